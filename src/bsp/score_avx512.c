#include "bsp/score.h"

#include <immintrin.h>
#include <string.h>

#define SCORE_FUNCTION score_avx512
#define HALF_WIDTH_FUNCTION score_avx2 /* Most sets are tiny, and it starts up sooner. */
enum { LANES = 16 };
typedef __m512 floats;
typedef uint32_t ints __attribute__((vector_size(64)));
typedef __mmask16 mask;

#define greater(a, b) _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ)
#define both(a, b) _mm512_kand(a, b)
#define highest(a, b) _mm512_max_ps(a, b)
#define lowest(a, b) _mm512_min_ps(a, b)
#define spread(value) ((ints)_mm512_set1_epi32((int)(value)))
#define add_where(where, sum, value)                                                               \
    ((ints)_mm512_mask_add_epi32((__m512i)(sum), where, (__m512i)(sum), (__m512i)(value)))
#define choose(where, a, b) ((ints)_mm512_mask_mov_epi32((__m512i)(b), where, (__m512i)(a)))
#define bits_of(value) ((ints)(value))
#define to_floats(value) _mm512_cvtepi32_ps((__m512i)(value))
#define to_ints(value) ((ints)_mm512_cvttps_epi32(value))

static inline uint32_t lane_of_least(ints values)
{
    __m512i all = (__m512i)values;
    __m512i least = _mm512_min_epi32(all, _mm512_shuffle_i32x4(all, all, 0x4E));
    least = _mm512_min_epi32(least, _mm512_shuffle_i32x4(least, least, 0xB1));
    least = _mm512_min_epi32(least, _mm512_shuffle_epi32(least, _MM_PERM_BADC));
    least = _mm512_min_epi32(least, _mm512_shuffle_epi32(least, _MM_PERM_CDAB));
    return (uint32_t)__builtin_ctz(_mm512_cmpeq_epi32_mask(all, least));
}

/* Planes ids[0], ids[4], ids[8] and ids[12], one in each quarter. */
static inline floats load_quarters(const plane *table, const uint32_t *ids)
{
    floats row = _mm512_castps128_ps512(_mm_loadu_ps(&table[ids[0]].a));
    row = _mm512_mask_broadcast_f32x4(row, 0x00F0, _mm_loadu_ps(&table[ids[4]].a));
    row = _mm512_mask_broadcast_f32x4(row, 0x0F00, _mm_loadu_ps(&table[ids[8]].a));
    return _mm512_mask_broadcast_f32x4(row, 0xF000, _mm_loadu_ps(&table[ids[12]].a));
}

/* Loading whole planes and transposing them is quicker than four gathers. */
static inline void load_planes(const plane *table, const uint32_t *ids, floats *a, floats *b,
                               floats *c, floats *price_factor)
{
    floats row0 = load_quarters(table, ids), row1 = load_quarters(table, ids + 1);
    floats row2 = load_quarters(table, ids + 2), row3 = load_quarters(table, ids + 3);
    floats low01 = _mm512_unpacklo_ps(row0, row1), low23 = _mm512_unpacklo_ps(row2, row3);
    floats high01 = _mm512_unpackhi_ps(row0, row1), high23 = _mm512_unpackhi_ps(row2, row3);
    *a = _mm512_shuffle_ps(low01, low23, 0x44);
    *b = _mm512_shuffle_ps(low01, low23, 0xEE);
    *c = _mm512_shuffle_ps(high01, high23, 0x44);
    *price_factor = _mm512_shuffle_ps(high01, high23, 0xEE);
}

#include "bsp/score_lanes.h"
