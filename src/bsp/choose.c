#include "bsp/choose.h"

#include "base/random.h"
#include "bsp/tolerance.h"

#include <string.h>

enum { LARGEST_SMALL_SET = 20, MOST_TRIED_FOR_A_ZONE = 2048, GREATEST_JITTER = COST_OF_A_SEG };

typedef struct ranking {
    chooser *chooser;
    const policy *rules;
    score_weights weights;
    edge_set set;
    zone_set zones;
    choice *ranked;
    uint32_t count, wanted;
    bool in_one_line; /* Some plane holds every edge. */
} ranking;

static bool cuts_zone(const geometry *shape, const plane *partition, const bsp_zone *zone)
{
    bool right = false, left = false;
    for (uint32_t i = 0; i < zone->corner_count; i++) {
        kerf_point corner = point_minus(zone->corners[i], shape->centre);
        double distance = corner.x * partition->a + corner.y * partition->b - partition->c;
        right |= distance > shape->on_line;
        left |= distance < -shape->on_line;
    }
    return right && left;
}

/* Gives the place of the first cost that is then least. */
static uint32_t adjust_costs(const ranking *self, batch *candidates)
{
    const geometry *shape = self->chooser->shape;
    uint32_t best = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (candidates->costs[i] >= HOLDS_ALL)
            continue;
        uint32_t id = candidates->planes[i];
        uint64_t seed = (uint64_t)self->rules->variation << 32 | id >> 1;
        if (self->rules->variation)
            candidates->costs[i] += (int32_t)random_below(&seed, GREATEST_JITTER);
        bool cuts = false;
        for (uint32_t z = 0; z < self->zones.count && !cuts; z++)
            cuts = cuts_zone(shape, &shape->planes[id], self->zones.zones[z]);
        candidates->costs[i] += cuts ? COST_OF_CUTTING_A_ZONE : 0;
        best = candidates->costs[i] < candidates->costs[best] ? i : best;
    }
    return best;
}

/* Comparisons are strict, so the earliest candidate keeps a tie. */
static void keep_cheapest(ranking *self, const batch *candidates, uint32_t at)
{
    if (candidates->costs[at] < (self->count ? self->ranked[0].cost : HOLDS_ALL)) {
        self->ranked[0] = (choice){self->chooser->lines[at], candidates->costs[at]};
        self->count = 1;
    }
}

static bool is_ranked(const ranking *self, uint32_t plane_id)
{
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->chooser->shape->line_planes[self->ranked[i].line] >> 1 == plane_id >> 1)
            return true;
    }
    return false;
}

static void keep_several(ranking *self, const batch *candidates)
{
    for (uint32_t i = 0; i < candidates->count; i++) {
        int32_t cost = candidates->costs[i];
        bool full = self->count == self->wanted;
        if (cost >= (full ? self->ranked[self->count - 1].cost : HOLDS_ALL) ||
            is_ranked(self, candidates->planes[i]))
            continue;
        uint32_t at = full ? self->count - 1 : self->count++;
        for (; at > 0 && cost < self->ranked[at - 1].cost; at--)
            self->ranked[at] = self->ranked[at - 1];
        self->ranked[at] = (choice){self->chooser->lines[i], cost};
    }
}

static inline void score_batch(ranking *self, uint32_t count)
{
    batch *candidates = &self->chooser->candidates;
    candidates->count = count;
    memset(candidates->planes + count, NO_PLANE, WIDEST_VECTOR * sizeof *candidates->planes);
    uint32_t best =
        self->chooser->score(self->chooser->shape, self->set, &self->weights, candidates, 0);
    self->in_one_line |= candidates->costs[best] == HOLDS_ALL;
    if (self->zones.count || self->rules->variation)
        best = adjust_costs(self, candidates);
    if (self->wanted == 1)
        keep_cheapest(self, candidates, best);
    else
        keep_several(self, candidates);
}

/* In a set that fits a vector, scoring a plane twice is quicker than looking whether it is new; and
 * loops of a fixed length are never mispredicted. */
static inline void try_all_of_few(ranking *self, uint32_t lanes)
{
#pragma GCC unroll 8
    for (uint32_t i = 0; i < lanes; i++) {
        const edge *each = &self->set.edges[MIN(i, self->set.count - 1)];
        self->chooser->candidates.planes[i] = each->offer;
        self->chooser->lines[i] = each->line;
    }
    score_batch(self, self->set.count);
}

/* Tries the plane of every `stride`th edge, each plane once, up to `most` of them. */
static uint32_t try_edges(ranking *self, uint32_t stride, uint32_t most)
{
    chooser *memory = self->chooser;
    uint32_t *planes = memory->candidates.planes;
    uint32_t count = 0, tried = 0;
    for (uint32_t phase = 0; phase < stride && tried + count < most; phase++) {
        for (uint32_t i = phase; i < self->set.count && tried + count < most; i += stride) {
            const edge *each = &self->set.edges[i];
            uint8_t *seen = &memory->seen[each->offer % SEEN_SLOTS];
            bool fresh =
                (each->offer != NO_PLANE) & !((*seen < count) & (planes[*seen] == each->offer));
            *seen = fresh ? (uint8_t)count : *seen;
            planes[count] = each->offer;
            memory->lines[count] = each->line;
            count += fresh;
            if (count == BATCH_SIZE) {
                score_batch(self, count);
                tried += count;
                count = 0;
            }
        }
    }
    if (count)
        score_batch(self, count);
    return tried + count;
}

/* Scores miss one way to divide: edges that all lie on one line, but face both ways. */
static uint32_t find_back_to_back(const geometry *shape, edge_set set)
{
    const edge *offering = set.edges;
    while (offering->offer == NO_PLANE)
        offering++;
    plane own = shape->planes[offering->offer];
    float above = own.c + shape->on_line;
    bool opposed = false;
    for (const edge *each = set.edges; each < set.edges + set.count; each++) {
        if (MAX(each->x1 * own.a + each->y1 * own.b, each->x2 * own.a + each->y2 * own.b) > above)
            return KERF_NONE;
        const plane *facing = &shape->planes[shape->line_planes[each->line] ^ each->sides >> 1];
        opposed |= facing->a * own.a + facing->b * own.b <= -(float)ALONG_COSINE;
    }
    return opposed ? offering->line : KERF_NONE;
}

/* The numbers come from a search over Freedoom and other maps; the optimum is broad. */
static score_weights weights_for(const policy *rules, uint32_t count)
{
    float size = (float)count, root = sqrtf(size);
    if (count > LARGEST_SMALL_SET)
        return (score_weights){.large = true,
                               .pair_reward = 2 * rules->merging,
                               .node_price = (0.08f * root + 0.005f * size) * rules->balance,
                               .least_gain = 0.01f};
    return (score_weights){.pair_reward = 0.15f * rules->merging,
                           .along_reward = 0.1f,
                           .balance = 0.4f * rules->balance / (size * root)};
}

static void try_sample(ranking *self)
{
    uint32_t sample = MAX(self->rules->sample, 1), count = self->set.count;
    uint32_t stride = count <= sample ? 1 : 1 + (count - 1) / sample;
    if (try_edges(self, stride, sample) < sample || count <= sample)
        return;
    if (self->count == 0)
        try_edges(self, 1, UINT32_MAX);
    else if (self->ranked[0].cost > COST_OF_CUTTING_A_ZONE / 2)
        try_edges(self, 1 + count / MOST_TRIED_FOR_A_ZONE, MOST_TRIED_FOR_A_ZONE);
}

uint32_t rank_partitions(chooser *self, const policy *rules, edge_set set, zone_set zones,
                         choice *ranked, uint32_t wanted)
{
    if (set.count == 1 && set.edges->sides != BOTH_SIDES)
        return 0;
    ranking state = {self, rules, weights_for(rules, set.count), set, zones, ranked, 0, wanted};
    if (set.count <= WIDEST_VECTOR / 2)
        try_all_of_few(&state, WIDEST_VECTOR / 2);
    else if (set.count <= WIDEST_VECTOR)
        try_all_of_few(&state, WIDEST_VECTOR);
    else
        try_sample(&state);
    if (state.count || !state.in_one_line)
        return state.count;
    ranked[0] = (choice){find_back_to_back(self->shape, set), 0};
    return ranked[0].line != KERF_NONE;
}
