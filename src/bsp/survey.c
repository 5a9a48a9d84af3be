#include "bsp/survey.h"

#include "bsp/edges.h"

#include <inttypes.h>
#include <stdlib.h>

/* Edges in columns of a fixed length, which compilers turn into vector code. */
enum { BLOCK_EDGES = 64 };

typedef struct edge_block {
    float x1[BLOCK_EDGES], y1[BLOCK_EDGES], x2[BLOCK_EDGES], y2[BLOCK_EDGES];
    float a[BLOCK_EDGES], b[BLOCK_EDGES];
    uint32_t has_right[BLOCK_EDGES], has_left[BLOCK_EDGES]; /* Both 0 past the set's end. */
} edge_block;

static kerf_status take_step(const geometry *shape, edge_set *set, edge *spare, bsp_step step,
                             kerf_error *error)
{
    edge_set parts[2] = {{spare}, {spare}};
    parts[step.side].edges = set->edges;
    uint32_t at = 0;
    while (at < set->count && set->edges[at].line != step.line)
        at++;
    if (at < set->count)
        cut_edges(shape, *set, step.line, parts);
    if (parts[KERF_RIGHT].count == 0 || parts[KERF_LEFT].count == 0)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "line %" PRIu32 " does not divide its node",
                    step.line);
    *set = parts[step.side];
    return KERF_OK;
}

static void fill_blocks(const geometry *shape, edge_set set, edge_block *blocks)
{
    for (uint32_t i = 0; i < set.count; i++) {
        const edge *each = &set.edges[i];
        edge_block *block = &blocks[i / BLOCK_EDGES];
        uint32_t at = i % BLOCK_EDGES;
        block->x1[at] = each->x1;
        block->y1[at] = each->y1;
        block->x2[at] = each->x2;
        block->y2[at] = each->y2;
        block->a[at] = shape->planes[shape->line_planes[each->line]].a;
        block->b[at] = shape->planes[shape->line_planes[each->line]].b;
        block->has_right[at] = each->sides >> KERF_RIGHT & 1;
        block->has_left[at] = each->sides >> KERF_LEFT & 1;
    }
}

/* Counts what cut_edges() would do, with its arithmetic, but moves nothing. */
static void count_block(const edge_block *block, plane cut, float on_line, bsp_candidate *sums)
{
    float above = cut.c + on_line, below = cut.c - on_line;
    uint32_t splits = 0, right = 0, left = 0;
    for (int i = 0; i < BLOCK_EDGES; i++) {
        float start = block->x1[i] * cut.a + block->y1[i] * cut.b;
        float end = block->x2[i] * cut.a + block->y2[i] * cut.b;
        uint32_t on_right = (0u - (start > above)) | (0u - (end > above));
        uint32_t on_left = (0u - (start < below)) | (0u - (end < below));
        uint32_t against = 0u - (block->a[i] * cut.a + block->b[i] * cut.b < 0);
        uint32_t segs = block->has_right[i] + block->has_left[i], along = ~(on_right | on_left);
        uint32_t facing_right = (against & block->has_left[i]) | (~against & block->has_right[i]);
        splits += on_right & on_left & segs;
        right += (on_right & segs) | (along & facing_right);
        left += (on_left & segs) | (along & (segs - facing_right));
    }
    sums->splits += splits;
    sums->segs[KERF_RIGHT] += right;
    sums->segs[KERF_LEFT] += left;
}

/* `counted` is by pair of opposite planes, as seen from the even one; all zero until it is known.
 */
static void list_candidates(const geometry *shape, edge_set set, const edge_block *blocks,
                            bsp_candidate *counted, bsp_survey_result *found)
{
    for (uint32_t i = 0; i < set.count; i++) {
        uint32_t line = set.edges[i].line, id = shape->line_planes[line];
        bsp_candidate *sums = &counted[id / 2];
        bool known = sums->segs[KERF_RIGHT] || sums->segs[KERF_LEFT];
        for (uint32_t first = 0; first < set.count && !known; first += BLOCK_EDGES)
            count_block(&blocks[first / BLOCK_EDGES], shape->planes[id & ~1u], shape->on_line,
                        sums);
        bsp_candidate each = {line, sums->splits, {sums->segs[id % 2], sums->segs[1 - id % 2]}};
        found->lines[found->count++] = each;
        found->dividing += each.segs[0] && each.segs[1];
    }
}

static int compare_candidates(const void *first, const void *second)
{
    const bsp_candidate *a = first, *b = second;
    uint32_t a_least = MIN(a->segs[0], a->segs[1]), b_least = MIN(b->segs[0], b->segs[1]);
    if (!a_least != !b_least)
        return a_least ? -1 : 1;
    if (a->splits != b->splits)
        return a->splits < b->splits ? -1 : 1;
    if (a_least != b_least)
        return a_least > b_least ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static kerf_status survey_set(const geometry *shape, edge_set set, bsp_survey_result *found,
                              kerf_error *error)
{
    const kerf_host *host = shape->host;
    edge_block *blocks = memory_zeroed(host, set.count / BLOCK_EDGES + 1, sizeof *blocks);
    bsp_candidate *counted = memory_zeroed(host, shape->plan.line_count + 1, sizeof *counted);
    found->lines =
        blocks && counted ? memory_allocate(host, set.count, sizeof *found->lines) : NULL;
    if (blocks && counted && found->lines) {
        fill_blocks(shape, set, blocks);
        list_candidates(shape, set, blocks, counted, found);
        qsort(found->lines, found->count, sizeof *found->lines, compare_candidates);
    }
    memory_free(host, blocks);
    memory_free(host, counted);
    return found->lines ? KERF_OK : FAIL_NO_MEMORY(error);
}

kerf_status bsp_survey(const kerf_host *host, const kerf_plan *plan, const bsp_step *path,
                       size_t step_count, bsp_survey_result *found, kerf_error *error)
{
    *found = (bsp_survey_result){0};
    geometry shape;
    edge_set set;
    edge *spare = NULL;
    kerf_status status = geometry_open(host, plan, false, &shape, &set, error);
    if (status == KERF_OK)
        spare = memory_allocate(host, set.count, sizeof *spare);
    if (status == KERF_OK && !spare)
        status = FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < step_count && status == KERF_OK; i++)
        status = take_step(&shape, &set, spare, path[i], error);
    if (status == KERF_OK)
        status = survey_set(&shape, set, found, error);
    memory_free(host, spare);
    memory_free(host, set.edges);
    geometry_close(&shape);
    return status;
}
