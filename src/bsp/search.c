/* Play-outs are cut short once they cost more than the best so far, and the same small sets come up
 * under many candidates, so their results are remembered. Work is counted in edges visited, never
 * in time, so the tree is the same on every machine. */
#include "bsp/search.h"

#include "base/bytes.h"

enum {
    LEAST_REMEMBERED = 5,        /* Smaller sets are solved sooner than they are looked up. */
    LARGEST_WELL_KNOWN_SET = 32, /* A plain play-out of one this small is near its best. */
    WORK_BETWEEN_REPORTS = 1 << 20,
    SEARCHES_A_TASK = 16, /* Full searches of all its edges that a task can pay for. */
    /* A play-out that needs more scratch is peeling a round pillar, where no choice is better. */
    ROOM_AN_EDGE = 32,
    ROOM_BESIDES = 20000,
};

#define UNBOUNDED (INT64_MAX / 4)

/* With no line, all that is known is that the set costs at least this much. */
typedef struct outcome {
    int64_t cost;
    uint32_t line;
} outcome;

typedef struct memo_entry {
    uint64_t key;
    outcome known;
} memo_entry;

void searcher_open(searcher *self, const geometry *shape, score_function *score,
                   const search_plan *plan)
{
    self->chooser.shape = shape;
    self->chooser.score = score;
    self->scratch.host = shape->host;
    self->plan = plan;
}

void searcher_close(searcher *self)
{
    arena_free(&self->scratch);
    memory_free(self->scratch.host, self->memo);
    self->memo = NULL;
}

void searcher_begin(searcher *self, uint32_t edge_count)
{
    self->epoch++;
    self->task_work =
        (int64_t)edge_count * self->plan->allowance * self->plan->width * SEARCHES_A_TASK;
}

static uint64_t hash_of(edge_set set)
{
    uint64_t sum = 0;
    for (const edge *each = set.edges; each < set.edges + set.count; each++) {
        uint64_t start = load_u64le((const uint8_t *)&each->x1);
        uint64_t end = load_u64le((const uint8_t *)&each->x2);
        uint64_t mixed = (start * 0x9E3779B97F4A7C15u ^ end) * 0xBF58476D1CE4E5B9u;
        mixed = ((mixed ^ mixed >> 32) + (each->line * 4u + each->sides)) * 0x94D049BB133111EBu;
        sum += mixed ^ mixed >> 29;
    }
    return sum;
}

static void count_work(searcher *self, uint32_t edges)
{
    self->task_work -= edges;
    self->playout_work -= edges;
    self->quiet_work -= edges;
    if (self->quiet_work < -WORK_BETWEEN_REPORTS) {
        self->quiet_work = 0;
        if (!host_progress(self->scratch.host, self->progress))
            self->status = KERF_ERROR_CANCELLED;
    }
    self->gave_up |= self->room < 0 || self->status != KERF_OK;
}

static outcome play_out(searcher *self, edge_set set, int64_t bound);

/* The cost of the subtree under `line`; or `bound` or more, if it is no less. */
static int64_t try_partition(searcher *self, edge_set set, uint32_t line, int32_t split,
                             int64_t bound)
{
    const search_plan *plan = self->plan;
    arena_mark mark = self->scratch.top;
    self->room -= set.count;
    count_work(self, set.count);
    edge *memory = self->gave_up ? NULL : arena_take(&self->scratch, 2 * sizeof(edge) * set.count);
    if (!memory) {
        self->status = self->gave_up ? self->status : KERF_ERROR_NO_MEMORY;
        self->gave_up = true;
        return bound;
    }
    edge_set parts[2] = {{memory}, {memory + set.count}};
    int64_t cost = (int64_t)cut_edges(self->chooser.shape, set, line, parts).price * split +
                   plan->node + (int64_t)plan->passage * set.count;
    /* The smaller side goes first, as it may show cheaply that the larger is not worth playing. */
    int smaller = parts[1].count < parts[0].count;
    if (cost < bound)
        cost += play_out(self, parts[smaller], bound - cost).cost;
    if (cost < bound)
        cost += play_out(self, parts[!smaller], bound - cost).cost;
    self->room += set.count;
    self->scratch.top = mark;
    return cost;
}

static bool is_hopeless(const searcher *self, const choice *ranked, uint32_t at, outcome best)
{
    return best.cost <= self->plan->node || ranked[at].cost - ranked[0].cost > self->plan->slack;
}

static outcome play_out(searcher *self, edge_set set, int64_t bound)
{
    const search_plan *plan = self->plan;
    memo_entry *entry = NULL;
    uint64_t key = 0;
    if (set.count >= LEAST_REMEMBERED) {
        uint64_t hash = hash_of(set);
        entry = &self->memo[hash >> (64 - plan->memo_bits)];
        key = hash + self->epoch;
        if (entry->key == key && (entry->known.line != KERF_NONE || entry->known.cost >= bound))
            return entry->known;
    }
    uint32_t width = 1;
    if (self->playout_work > 0)
        width += (set.count <= plan->reach_of_two) + (set.count <= plan->reach_of_three);
    choice ranked[WIDEST_PLAYOUT];
    uint32_t count =
        rank_partitions(&self->chooser, &plan->playout_rules, set, (zone_set){0}, ranked, width);
    outcome best = {count ? bound : 0, KERF_NONE};
    for (uint32_t i = 0; i < count && !is_hopeless(self, ranked, i, best); i++) {
        int64_t cost = try_partition(self, set, ranked[i].line, plan->split, best.cost);
        if (cost < best.cost)
            best = (outcome){cost, ranked[i].line};
    }
    if (entry && count && !self->gave_up)
        *entry = (memo_entry){key, best};
    return best;
}

static void begin_playout(searcher *self, edge_set set)
{
    self->playout_work = (int64_t)self->plan->allowance * set.count;
    self->room = (int64_t)ROOM_AN_EDGE * set.count + ROOM_BESIDES;
    self->gave_up = false;
}

static uint32_t play_candidates(searcher *self, edge_set set, zone_set zones)
{
    const search_plan *plan = self->plan;
    outcome best = {UNBOUNDED, KERF_NONE};
    /* In a small set the play-out's own choice is one to beat, and is most often known already. */
    bool small = set.count <= MAX(plan->reach_of_two, LARGEST_WELL_KNOWN_SET);
    if (small && !zones.count) {
        begin_playout(self, set);
        best = play_out(self, set, UNBOUNDED);
        self->splits_nothing = best.cost <= plan->node;
        if (self->splits_nothing)
            return best.line;
    }
    choice ranked[WIDEST_SEARCH];
    uint32_t count = rank_partitions(&self->chooser, &plan->rules, set, zones, ranked, plan->width);
    for (uint32_t i = 0; count > 1 && i < count && !is_hopeless(self, ranked, i, best); i++) {
        if (ranked[i].line == best.line)
            continue;
        begin_playout(self, set);
        int32_t split = small ? plan->split : plan->sure_split;
        int64_t cost = try_partition(self, set, ranked[i].line, split, best.cost);
        if (cost < best.cost)
            best = (outcome){cost, ranked[i].line};
    }
    return best.line == KERF_NONE && count ? ranked[0].line : best.line;
}

kerf_status search_partition(searcher *self, edge_set set, zone_set zones, uint32_t *line)
{
    const search_plan *plan = self->plan;
    self->splits_nothing = false;
    if (set.count > plan->reach || set.count < LEAST_REMEMBERED - 1 || self->task_work < 0) {
        choice best;
        bool divides = rank_partitions(&self->chooser, &plan->rules, set, zones, &best, 1);
        *line = divides ? best.line : KERF_NONE;
        return KERF_OK;
    }
    if (!self->memo)
        self->memo = memory_zeroed(self->scratch.host, 1 << plan->memo_bits, sizeof *self->memo);
    if (!self->memo)
        return KERF_ERROR_NO_MEMORY;
    *line = play_candidates(self, set, zones);
    return self->status;
}
