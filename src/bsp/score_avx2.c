#include "bsp/score.h"

#include <immintrin.h>
#include <string.h>

#define SCORE_FUNCTION score_avx2
enum { LANES = 8 };
typedef __m256 floats;
typedef uint32_t ints __attribute__((vector_size(32)));
typedef ints mask;

#define greater(a, b) ((mask)_mm256_cmp_ps(a, b, _CMP_GT_OQ))
#define both(a, b) ((a) & (b))
#define highest(a, b) _mm256_max_ps(a, b)
#define lowest(a, b) _mm256_min_ps(a, b)
#define spread(value) ((ints)_mm256_set1_epi32((int)(value)))
#define add_where(where, sum, value) ((sum) + ((where) & (value)))
#define choose(where, a, b) (((where) & (a)) | (~(where) & (b)))
#define bits_of(value) ((ints)(value))
#define to_floats(value) _mm256_cvtepi32_ps((__m256i)(value))
#define to_ints(value) ((ints)_mm256_cvttps_epi32(value))

static inline uint32_t lane_of_least(ints values)
{
    __m256i all = (__m256i)values;
    __m256i least = _mm256_min_epi32(all, _mm256_permute2x128_si256(all, all, 1));
    least = _mm256_min_epi32(least, _mm256_shuffle_epi32(least, 0x4E));
    least = _mm256_min_epi32(least, _mm256_shuffle_epi32(least, 0xB1));
    return (uint32_t)__builtin_ctz(_mm256_movemask_ps((floats)_mm256_cmpeq_epi32(all, least)));
}

/* Planes ids[0] and ids[4], one in each half. */
static inline floats load_halves(const plane *table, const uint32_t *ids)
{
    return _mm256_loadu2_m128(&table[ids[4]].a, &table[ids[0]].a);
}

static inline void load_planes(const plane *table, const uint32_t *ids, floats *a, floats *b,
                               floats *c, floats *price_factor)
{
    floats row0 = load_halves(table, ids), row1 = load_halves(table, ids + 1);
    floats row2 = load_halves(table, ids + 2), row3 = load_halves(table, ids + 3);
    floats low01 = _mm256_unpacklo_ps(row0, row1), low23 = _mm256_unpacklo_ps(row2, row3);
    floats high01 = _mm256_unpackhi_ps(row0, row1), high23 = _mm256_unpackhi_ps(row2, row3);
    *a = _mm256_shuffle_ps(low01, low23, 0x44);
    *b = _mm256_shuffle_ps(low01, low23, 0xEE);
    *c = _mm256_shuffle_ps(high01, high23, 0x44);
    *price_factor = _mm256_shuffle_ps(high01, high23, 0xEE);
}

#include "bsp/score_lanes.h"
