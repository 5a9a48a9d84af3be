/* A seeded generator that gives the same numbers on every machine (SplitMix64). */
#ifndef KERF_BASE_RANDOM_H
#define KERF_BASE_RANDOM_H

#include <stdint.h>

/* Spreads every bit of `value` over the result; also serves as a hash. */
static inline uint64_t mix_bits(uint64_t value)
{
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

static inline uint64_t random_next(uint64_t *state)
{
    return mix_bits(*state += 0x9E3779B97F4A7C15u);
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    return (uint32_t)((random_next(state) >> 32) * bound >> 32);
}

/* In [low, high). */
static inline double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * ((double)(random_next(state) >> 11) * 0x1p-53);
}

#endif
