#include "bsp/score.h"

#include <arm_neon.h>
#include <string.h>

#define SCORE_FUNCTION score_neon
enum { LANES = 4 };
typedef float32x4_t floats;
typedef uint32x4_t ints;
typedef ints mask;

#define greater(a, b) vcgtq_f32(a, b)
#define both(a, b) vandq_u32(a, b)
#define highest(a, b) vmaxq_f32(a, b)
#define lowest(a, b) vminq_f32(a, b)
#define spread(value) vdupq_n_u32(value)
#define add_where(where, sum, value) vaddq_u32(sum, vandq_u32(where, value))
#define choose(where, a, b) vbslq_u32(where, a, b)
#define bits_of(value) vreinterpretq_u32_f32(value)
#define to_floats(value) vcvtq_f32_s32(vreinterpretq_s32_u32(value))
#define to_ints(value) vreinterpretq_u32_s32(vcvtq_s32_f32(value))

static inline uint32_t lane_of_least(ints values)
{
    int32x4_t all = vreinterpretq_s32_u32(values);
    mask is_least = vceqq_s32(all, vdupq_n_s32(vminvq_s32(all)));
    return vminvq_u32(vornq_u32((ints){0, 1, 2, 3}, is_least));
}

static inline void load_planes(const plane *table, const uint32_t *ids, floats *a, floats *b,
                               floats *c, floats *price_factor)
{
    float32x4x4_t columns = vld4q_dup_f32(&table[ids[0]].a);
    columns = vld4q_lane_f32(&table[ids[1]].a, columns, 1);
    columns = vld4q_lane_f32(&table[ids[2]].a, columns, 2);
    columns = vld4q_lane_f32(&table[ids[3]].a, columns, 3);
    *a = columns.val[0];
    *b = columns.val[1];
    *c = columns.val[2];
    *price_factor = columns.val[3];
}

#include "bsp/score_lanes.h"
