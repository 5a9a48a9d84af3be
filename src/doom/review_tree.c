#include "doom/review.h"

#include "bsp/point.h"
#include "doom/tally.h"

#include <inttypes.h>
#include <stdlib.h>

/* In map units: how near and for how long two lines must run together to overlap. */
static const double OVERLAP_DISTANCE = 1.0 / 512, OVERLAP_LENGTH = 0.25;
enum { NEIGHBOURS_COMPARED = 16, MOST_CLASHES = 1 << 16 };

typedef struct clash {
    uint32_t line[2]; /* The lower number first. */
    uint32_t vertex;
} clash;

typedef struct clashes {
    clash *items;
    size_t count, capacity;
} clashes;

static bool add_clash(const level *map, clashes *found, uint32_t a, uint32_t b, uint32_t vertex)
{
    return found->count == MOST_CLASHES ||
           ARRAY_PUSH(map->host, found, (clash){{MIN(a, b), MAX(a, b)}, vertex});
}

static bool lines_overlap(const level *map, uint32_t one, uint32_t other)
{
    const level_line *a = &map->lines.items[one], *b = &map->lines.items[other];
    kerf_point start = line_end(map, a, 0), along = point_minus(line_end(map, a, 1), start);
    kerf_point from = point_minus(line_end(map, b, 0), start);
    kerf_point to = point_minus(line_end(map, b, 1), start);
    double length = point_length(along), first = point_dot(from, along),
           last = point_dot(to, along);
    return MAX(fabs(point_cross(along, from)), fabs(point_cross(along, to))) <
               OVERLAP_DISTANCE * length &&
           MIN(MAX(first, last), length * length) - MAX(MIN(first, last), 0) >
               OVERLAP_LENGTH * length;
}

/* Going the same way, each starts before the other ends. That is seldom so. */
static bool may_overlap(const kerf_bsp *tree, const kerf_seg *a, const kerf_seg *b)
{
    kerf_point from = tree->vertices[a->vertex[0]], to = tree->vertices[a->vertex[1]];
    kerf_point start = tree->vertices[b->vertex[0]], stop = tree->vertices[b->vertex[1]];
    kerf_point along = point_minus(to, from);
    double shared =
        MIN(point_dot(point_minus(to, start), along), point_dot(point_minus(stop, from), along));
    double apart = fabs(point_cross(point_minus(start, from), along));
    return MIN(shared, fabs(along.x) + fabs(along.y) - apart) > 0 && a->line != b->line;
}

/* Lines that overlap face the same way from one subsector. */
static bool find_overlaps(const level *map, const kerf_bsp *tree, kerf_subsector leaf,
                          clashes *found)
{
    const kerf_seg *recent[NEIGHBOURS_COMPARED],
        *end = tree->segs + leaf.first_seg + leaf.seg_count;
    size_t count = 0;
    for (const kerf_seg *seg = end - leaf.seg_count; seg < end; seg++) {
        if (seg->line == KERF_NONE)
            continue;
        for (size_t i = 0; i < MIN(count, NEIGHBOURS_COMPARED); i++) {
            if (may_overlap(tree, recent[i], seg) &&
                lines_overlap(map, recent[i]->line, seg->line) &&
                !add_clash(map, found, recent[i]->line, seg->line, seg->vertex[0]))
                return false;
        }
        recent[count++ % NEIGHBOURS_COMPARED] = seg;
    }
    return true;
}

/* A new vertex lies inside every line that uses it, so two such lines cross or overlap. */
static bool find_crossings(const level *map, const kerf_bsp *tree, clashes *found)
{
    size_t originals = map->vertices.count;
    uint32_t *users = memory_zeroed(map->host, tree->vertex_count - originals, sizeof *users);
    bool enough = users;
    for (const kerf_seg *seg = tree->segs; enough && seg < tree->segs + tree->seg_count; seg++) {
        if (seg->vertex[0] < originals || seg->line == KERF_NONE)
            continue;
        uint32_t *user = &users[seg->vertex[0] - originals];
        if (*user && *user != seg->line + 1)
            enough = add_clash(map, found, *user - 1, seg->line, seg->vertex[0]);
        *user = seg->line + 1;
    }
    memory_free(map->host, users);
    return enough;
}

static bool straddles(const level *map, const level_line *line, const level_line *other)
{
    kerf_point start = line_end(map, line, 0), along = point_minus(line_end(map, line, 1), start);
    return point_cross(along, point_minus(line_end(map, other, 0), start)) *
               point_cross(along, point_minus(line_end(map, other, 1), start)) <
           0;
}

static int compare_clashes(const void *one, const void *other)
{
    const clash *a = one, *b = other;
    for (int i = 0; i < 2; i++) {
        if (a->line[i] != b->line[i])
            return a->line[i] < b->line[i] ? -1 : 1;
    }
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static void report_clashes(const level *map, const kerf_bsp *tree, clashes *found)
{
    message_tally tally = {map->host, KERF_WARNING, "pairs of lines that overlap or cross"};
    qsort(found->items, found->count, sizeof *found->items, compare_clashes);
    for (size_t i = 0; i < found->count; i++) {
        const uint32_t *pair = found->items[i].line;
        if (i > 0 && memcmp(pair, found->items[i - 1].line, sizeof found->items[i].line) == 0)
            continue;
        const level_line *a = &map->lines.items[pair[0]], *b = &map->lines.items[pair[1]];
        kerf_point place = tree->vertices[found->items[i].vertex];
        if (lines_overlap(map, pair[0], pair[1]))
            TALLY_REPORT(&tally, "%s, overlaps %s", level_line_label(map, pair[0]).text,
                         level_line_label(map, pair[1]).text);
        else if (straddles(map, a, b) && straddles(map, b, a))
            TALLY_REPORT(&tally, "linedef %" PRIu32 " crosses linedef %" PRIu32 " at (%.8g, %.8g)",
                         pair[0], pair[1], place.x, place.y);
    }
    tally_close(&tally);
}

kerf_status review_tree(const level *map, const kerf_bsp *tree, kerf_error *error)
{
    clashes found = {0};
    bool enough = find_crossings(map, tree, &found);
    for (uint32_t i = 0; enough && i < tree->subsector_count; i++)
        enough = find_overlaps(map, tree, tree->subsectors[i], &found);
    if (enough && found.count)
        report_clashes(map, tree, &found);
    ARRAY_FREE(map->host, &found);
    return enough ? KERF_OK : FAIL_NO_MEMORY(error);
}
