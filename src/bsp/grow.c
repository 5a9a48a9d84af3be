/* Choose a partition, cut, and go on with both sides. */
#include "bsp/grow.h"

#include "base/arena.h"
#include "bsp/branch.h"
#include "bsp/grazing.h"
#include "bsp/search.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum {
    LEAST_EDGES_FOR_A_TASK = 150, /* Below this, a hand-over costs more than it saves. */
    MOST_NESTED_TASKS = 20,
    EDGES_BETWEEN_REPORTS = 2048,
    /* n lines that cross can make n * n pieces. Real maps stay below one split a line. */
    SPLITS_ALWAYS_ALLOWED = 1 << 21,
    SPLITS_ALLOWED_PER_LINE = 4,
};

typedef struct workshop {
    searcher searcher;
    arena kept;
    branch_totals made;
    uint32_t unreported;
} workshop;

typedef struct builder {
    const kerf_host *host;
    const bsp_request *request;
    geometry shape;
    score_function *score;
    search_plan plan;
    task_pool *pool;
    workshop *workshops[MAX_THREADS]; /* Made by each worker when it first helps. */
    uint32_t edge_count;
    branch_totals made;
    uint64_t split_limit;
    atomic_uint_fast64_t splits, finished;
    atomic_int status;
    atomic_uint bad_pick;
} builder;

/* A subtree that is yet to be built. */
typedef struct sprout {
    builder *builder;
    edge_set set;
    zone_set zones;
    uint32_t pick, nested_tasks;
    branch *result;
} sprout;

static void stop(builder *self, kerf_status status)
{
    int ok = KERF_OK;
    atomic_compare_exchange_strong(&self->status, &ok, (int)status);
}

static workshop *workshop_of(builder *self, uint32_t worker)
{
    workshop *shop = self->workshops[worker];
    if (shop)
        return shop;
    shop = self->workshops[worker] = memory_zeroed(self->host, 1, sizeof *shop);
    if (shop) {
        searcher_open(&shop->searcher, &self->shape, self->score, &self->plan);
        shop->kept.host = self->host;
    }
    return shop;
}

static kerf_status make_leaf(workshop *shop, const sprout *leaf)
{
    builder *self = leaf->builder;
    edge *edges = arena_take(&shop->kept, leaf->set.count * sizeof *edges);
    if (!edges)
        return KERF_ERROR_NO_MEMORY;
    for (uint32_t i = 0; i < leaf->set.count; i++)
        edges[i] = leaf->set.edges[i];
    *leaf->result = (branch){.line = KERF_NONE, .edge_count = leaf->set.count, .edges = edges};
    shop->made.leaves++;
    shop->made.edges += leaf->set.count;
    shop->unreported += leaf->set.count;
    if (shop->unreported < EDGES_BETWEEN_REPORTS)
        return KERF_OK;
    /* Most lines end as two segs, some as more. */
    uint64_t finished = atomic_fetch_add(&self->finished, shop->unreported) + shop->unreported;
    double fraction = (double)finished / (2.0 * self->edge_count);
    shop->unreported = 0;
    shop->searcher.progress = MIN(fraction, 1);
    return host_progress(self->host, shop->searcher.progress) ? KERF_OK : KERF_ERROR_CANCELLED;
}

static bool holds_line(edge_set set, uint32_t line)
{
    for (uint32_t i = 0; i < set.count; i++) {
        if (set.edges[i].line == line)
            return true;
    }
    return false;
}

/* Of several bad picks the first in the list is named, whichever a thread meets first. */
static void refuse_pick(builder *self, uint32_t pick)
{
    unsigned first = self->bad_pick;
    while (pick < first && !atomic_compare_exchange_weak(&self->bad_pick, &first, pick))
        continue;
}

static void share_zones(const geometry *shape, zone_set zones, uint32_t line, zone_set parts[2])
{
    uint32_t on_right = 0;
    for (uint32_t i = 0; i < zones.count; i++) {
        const bsp_zone *zone = zones.zones[i];
        kerf_point spot = point_minus(zone->spot, line_start(shape, line));
        if (point_cross(line_direction(shape, line), spot) < 0) {
            zones.zones[i] = zones.zones[on_right];
            zones.zones[on_right++] = zone;
        }
    }
    parts[KERF_RIGHT] = (zone_set){zones.zones, on_right};
    parts[KERF_LEFT] = (zone_set){zones.zones + on_right, zones.count - on_right};
}

static void make_node(const geometry *shape, branch *node, uint32_t line, branch children[2])
{
    node->line = line;
    node->plane = shape->line_planes[line];
    node->child = children;
    const plane *own = &shape->planes[node->plane];
    uint64_t slants = node->slants_above | slants_grazed_by(own);
    const branch *slanted = own->a * own->b != 0 ? node : node->slanted_above;
    for (int side = 0; side < 2; side++) {
        children[side].parent = node;
        children[side].slanted_above = slanted;
        children[side].slants_above = slants;
    }
}

/* Turns `next` into its larger child, and fills in the `smaller`. One of them takes over its
 * memory, and the other `spare`. Fields are moved singly: a whole struct, read just after its
 * fields were written, stalls the CPU. */
static kerf_status divide(workshop *shop, sprout *next, uint32_t line, edge *spare, sprout *smaller)
{
    builder *self = next->builder;
    branch *results = arena_take(&shop->kept, 2 * sizeof *results);
    if (!spare || !results)
        return KERF_ERROR_NO_MEMORY;
    edge_set parts[2] = {{next->set.edges}, {spare}};
    uint32_t splits = cut_edges(&self->shape, next->set, line, parts).splits;
    if (splits && atomic_fetch_add(&self->splits, splits) + splits > self->split_limit)
        return KERF_ERROR_LIMIT;
    make_node(&self->shape, next->result, line, results);
    int side = parts[KERF_LEFT].count < parts[KERF_RIGHT].count;
    *smaller = (sprout){.builder = self,
                        .set = {parts[side].edges, parts[side].count},
                        .pick = KERF_NONE,
                        .nested_tasks = next->nested_tasks,
                        .result = results + side};
    next->set.edges = parts[!side].edges;
    next->set.count = parts[!side].count;
    next->result = results + !side;
    if (next->pick != KERF_NONE) {
        smaller->pick = self->request->picks[next->pick].child[side];
        next->pick = self->request->picks[next->pick].child[!side];
    }
    if (next->zones.count) {
        zone_set zones[2];
        share_zones(&self->shape, next->zones, line, zones);
        smaller->zones = zones[side];
        next->zones = zones[!side];
    }
    return KERF_OK;
}

static kerf_status choose_partition(workshop *shop, const sprout *parent, uint32_t *line)
{
    const builder *self = parent->builder;
    if (parent->pick != KERF_NONE) {
        uint32_t picked = self->request->picks[parent->pick].line;
        *line = holds_line(parent->set, picked) ? picked : KERF_NONE;
        return KERF_OK;
    }
    TRY(search_partition(&shop->searcher, parent->set, parent->zones, line));
    if (*line != KERF_NONE)
        *line = avoid_grazing(&shop->searcher.chooser, &self->plan.rules, parent->set,
                              parent->zones, parent->result, *line, !shop->searcher.splits_nothing);
    return KERF_OK;
}

static void grow_task(void *sprouts, size_t index, uint32_t worker);

/* Only the smaller child is a recursive call, and two buffers serve all the way down the larger
 * ones. So a tree of any depth needs little stack, and memory in proportion to its plan. */
static kerf_status grow(workshop *shop, sprout *next, uint32_t worker)
{
    builder *self = next->builder;
    edge *spare = NULL;
    for (;;) {
        uint32_t line, pick = next->pick;
        TRY(choose_partition(shop, next, &line));
        if (line == KERF_NONE && pick == KERF_NONE)
            return make_leaf(shop, next);
        if (!spare)
            spare = arena_take(&shop->searcher.scratch, next->set.count * sizeof *spare);
        sprout smaller;
        if (line != KERF_NONE)
            TRY(divide(shop, next, line, spare, &smaller));
        if (line == KERF_NONE || !smaller.set.count) {
            refuse_pick(self, pick);
            return KERF_OK;
        }
        /* Also on one thread: a search starts afresh in each task, so tasks must not vary. */
        if (smaller.set.count >= LEAST_EDGES_FOR_A_TASK && next->nested_tasks < MOST_NESTED_TASKS) {
            smaller.nested_tasks = ++next->nested_tasks;
            task_pool_run(self->pool, worker, grow_task, (sprout[]){*next, smaller}, 2);
            return (kerf_status)self->status;
        }
        spare = smaller.set.edges;
        arena *scratch = &shop->searcher.scratch;
        arena_mark mark = {scratch->top.block, scratch->top.at, scratch->top.end};
        TRY(grow(shop, &smaller, worker));
        scratch->top = mark;
    }
}

static void grow_task(void *sprouts, size_t index, uint32_t worker)
{
    sprout start = ((const sprout *)sprouts)[index];
    if (start.builder->status != KERF_OK)
        return;
    workshop *shop = workshop_of(start.builder, worker);
    if (!shop) {
        stop(start.builder, KERF_ERROR_NO_MEMORY);
        return;
    }
    searcher_begin(&shop->searcher, start.set.count);
    arena_mark mark = shop->searcher.scratch.top;
    kerf_status status = grow(shop, &start, worker);
    shop->searcher.scratch.top = mark;
    if (status != KERF_OK)
        stop(start.builder, status);
}

static kerf_status explain_failure(const builder *self, kerf_error *error)
{
    if (self->status == KERF_ERROR_LIMIT)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "its lines cross so often that they need more than the limit of %" PRIu64
                    " splits",
                    self->split_limit);
    if (self->status != KERF_OK)
        return self->status == KERF_ERROR_CANCELLED ? FAIL_CANCELLED(error) : FAIL_NO_MEMORY(error);
    if (self->bad_pick != KERF_NONE)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "picked line %" PRIu32 " does not divide its node",
                    self->request->picks[self->bad_pick].line);
    return KERF_OK;
}

static kerf_status grow_tree(builder *self, edge_set all, branch *root, kerf_error *error)
{
    const bsp_request *request = self->request;
    sprout start = {.builder = self, .set = all, .result = root};
    start.pick = request->pick_count ? 0 : KERF_NONE;
    start.zones.zones = memory_allocate(self->host, request->zone_count, sizeof(void *));
    if (!start.zones.zones)
        return FAIL_NO_MEMORY(error);
    for (; start.zones.count < request->zone_count; start.zones.count++)
        start.zones.zones[start.zones.count] = &request->zones[start.zones.count];
    self->edge_count = all.count;
    self->split_limit = SPLITS_ALWAYS_ALLOWED + (uint64_t)SPLITS_ALLOWED_PER_LINE * all.count;

    task_pool own_pool;
    self->pool = request->pool ? request->pool : &own_pool;
    if (!request->pool)
        task_pool_open(&own_pool, self->host);
    grow_task(&start, 0, request->pool ? request->worker : 0);
    if (!request->pool)
        task_pool_close(&own_pool);
    self->pool = NULL;
    memory_free(self->host, (void *)start.zones.zones);
    for (uint32_t i = 0; i < MAX_THREADS; i++) {
        if (self->workshops[i]) {
            searcher_close(&self->workshops[i]->searcher);
            self->made.leaves += self->workshops[i]->made.leaves;
            self->made.edges += self->workshops[i]->made.edges;
        }
    }
    return explain_failure(self, error);
}

kerf_status bsp_grow(const kerf_host *host, const bsp_request *request, kerf_bsp **tree,
                     uint32_t *bad_pick, kerf_error *error)
{
    *tree = NULL;
    builder self = {.host = host,
                    .request = request,
                    .score = score_function_for(request->options.cpu),
                    .plan = search_plan_for(request),
                    .bad_pick = KERF_NONE};
    if (bad_pick)
        *bad_pick = KERF_NONE;
    if (!self.score)
        return FAIL(error, KERF_ERROR_ARGUMENT,
                    "this machine lacks the CPU path that was asked for");
    edge_set all;
    branch root = {0};
    kerf_status status =
        geometry_open(host, &request->plan, request->options.closed, &self.shape, &all, error);
    if (status == KERF_OK)
        status = grow_tree(&self, all, &root, error);
    memory_free(host, all.edges);
    if (status == KERF_OK)
        status = branch_flatten(&self.shape, &root, self.made, tree, error);
    for (uint32_t i = 0; i < MAX_THREADS; i++) {
        if (self.workshops[i]) {
            arena_free(&self.workshops[i]->kept);
            memory_free(host, self.workshops[i]);
        }
    }
    geometry_close(&self.shape);
    if (bad_pick)
        *bad_pick = self.bad_pick;
    return status;
}
