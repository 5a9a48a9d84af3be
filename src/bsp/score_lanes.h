/* The body of every score_function. A path defines LANES, the types `floats`, `ints` and `mask`,
 * and the small operations used below, then includes this; arithmetic uses C's own operators. */

/* Within 0.008, from the bits of the float: the exponent, and a parabola through the mantissa. */
static inline floats log2_roughly(floats value)
{
    ints bits = bits_of(value);
    floats exponent = to_floats((bits >> 23) - 127);
    floats part = to_floats(bits & 0x7FFFFF) * 0x1p-23f;
    return exponent + part * (1.3466f - 0.3466f * part);
}

typedef struct tally {
    ints count, pairs, price;
} tally;

static inline void add_run(tally *sums, ints packed)
{
    sums->count += packed & WEIGHT_RUN;
    sums->pairs += packed >> COUNT_BITS & WEIGHT_RUN;
    sums->price += packed >> PRICE_SHIFT;
}

typedef struct sorting {
    floats right, left, along, pairs, splits;
} sorting;

static inline floats cost_of(sorting sorted, const score_weights *weights)
{
    floats right = sorted.right + 0.5f * sorted.along, left = sorted.left + 0.5f * sorted.along;
    floats reward = sorted.pairs * weights->pair_reward;
    if (!weights->large)
        return sorted.splits - reward - sorted.along * weights->along_reward -
               right * left * weights->balance;
    floats whole = right + left;
    floats bits = whole * (log2_roughly(whole) + weights->least_gain) -
                  right * log2_roughly(right) - left * log2_roughly(left);
    return (sorted.splits + weights->node_price) * whole / (bits + reward);
}

static inline ints score_lanes(const geometry *shape, edge_set set, const score_weights *weights,
                               const uint32_t *planes)
{
    floats a, b, c, price_factor;
    load_planes(shape->planes, planes, &a, &b, &c, &price_factor);
    floats above = c + shape->on_line, below = c - shape->on_line;
    tally right = {0}, left = {0}, split = {0}, all = {0};
    for (const edge *each = set.edges, *last = each + set.count; each < last;) {
        ints to_right = {0}, to_left = {0}, to_both = {0};
        uint32_t total = 0;
        for (const edge *stop = each + MIN(last - each, WEIGHT_RUN); each < stop; each++) {
            floats start = each->x1 * a + each->y1 * b, end = each->x2 * a + each->y2 * b;
            mask on_right = greater(highest(start, end), above);
            mask on_left = greater(below, lowest(start, end));
            ints packed = spread(each->weights);
            to_right = add_where(on_right, to_right, packed);
            to_left = add_where(on_left, to_left, packed);
            to_both = add_where(both(on_right, on_left), to_both, packed);
            total += each->weights;
        }
        add_run(&right, to_right);
        add_run(&left, to_left);
        add_run(&split, to_both);
        add_run(&all, spread(total));
    }
    sorting sorted = {
        .right = to_floats(right.count),
        .left = to_floats(left.count),
        .along = to_floats(all.count - right.count - left.count + split.count),
        .pairs = to_floats(all.pairs - right.pairs - left.pairs + split.pairs),
        .splits = to_floats(split.price) * price_factor * (1.0f / PRICE_OF_A_SEG),
    };
    floats nothing = {0};
    ints rounded =
        to_ints(lowest(cost_of(sorted, weights) * (float)COST_OF_A_SEG, nothing + 0x1p28f));
    mask divides = greater(sorted.left + sorted.pairs, nothing);
    mask has_right = greater(sorted.right, nothing);
    return choose(divides, rounded, choose(has_right, spread(DIVIDES_NOTHING), spread(HOLDS_ALL)));
}

uint32_t SCORE_FUNCTION(const geometry *shape, edge_set set, const score_weights *weights,
                        batch *candidates, uint32_t first)
{
    uint32_t best = first;
    for (uint32_t i = first; i < candidates->count; i += LANES) {
#ifdef HALF_WIDTH_FUNCTION
        if (candidates->count - i <= LANES / 2) {
            uint32_t last = HALF_WIDTH_FUNCTION(shape, set, weights, candidates, i);
            return either(candidates->costs[last] < candidates->costs[best], last, best);
        }
#endif
        ints costs = LANES == 1 && candidates->planes[i] == NO_PLANE
                         ? spread(DIVIDES_NOTHING)
                         : score_lanes(shape, set, weights, candidates->planes + i);
        memcpy(candidates->costs + i, &costs, sizeof costs);
        uint32_t least = i + lane_of_least(costs);
        best = either(candidates->costs[least] < candidates->costs[best], least, best);
    }
    return best;
}
