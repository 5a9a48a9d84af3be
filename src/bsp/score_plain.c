/* Scoring in plain C: the reference that the vector paths are tested against. */
#include "bsp/score.h"

#include "base/bytes.h"

#define SCORE_FUNCTION score_plain
enum { LANES = 1 };
typedef float floats;
typedef uint32_t ints;
typedef uint32_t mask;

#define greater(a, b) (0u - ((a) > (b)))
#define both(a, b) ((a) & (b))
#define highest(a, b) MAX(a, b)
#define lowest(a, b) MIN(a, b)
#define spread(value) ((ints)(value))
#define add_where(where, sum, value) ((sum) + ((where) & (value)))
#define choose(where, a, b) ((where) ? (a) : (b))
#define bits_of(value) float_to_bits(value)
#define to_floats(value) ((float)(int32_t)(value))
#define to_ints(value) ((ints)(int32_t)(value))
#define lane_of_least(value) 0

static inline void load_planes(const plane *table, const uint32_t *ids, floats *a, floats *b,
                               floats *c, floats *price_factor)
{
    *a = table[*ids].a;
    *b = table[*ids].b;
    *c = table[*ids].c;
    *price_factor = table[*ids].price_factor;
}

#include "bsp/score_lanes.h"
