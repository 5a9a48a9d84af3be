/* Scoring candidate partitions against a set, one candidate a vector lane. Every path does the same
 * single-precision operations in the same order, so all give the same bits. */
#ifndef KERF_BSP_SCORE_H
#define KERF_BSP_SCORE_H

#include "bsp/edges.h"

enum { BATCH_SIZE = 256, WIDEST_VECTOR = 16, COST_OF_A_SEG = 256 };

/* A plane divides if something lies to its left, or a two-sided edge along it. One that does not
 * gets one of these costs: the lower if every edge lies along it. */
enum { HOLDS_ALL = INT32_MAX - 1, DIVIDES_NOTHING = INT32_MAX };

typedef struct batch {
    uint32_t count;
    uint32_t planes[BATCH_SIZE + WIDEST_VECTOR];
    int32_t costs[BATCH_SIZE];
} batch;

/* In a large set, a partition costs its splits for each bit of sorting that it does:
 *
 *     (splits + node_price) / (entropy of the two sides + least_gain + pair_reward * pairs / n)
 *
 * where pairs are the two-sided edges along it. A ratio needs no tuning to how many splits a map is
 * prone to. In a small set single splits are what counts, and balance only settles near ties:
 *
 *     splits - pair_reward * pairs - along_reward * (edges along it) - balance * right * left */
typedef struct score_weights {
    bool large;
    float pair_reward;
    float node_price, least_gain;
    float along_reward, balance;
} score_weights;

/* Fills in the costs from `first` on, and gives the place of the first that is least. The planes
 * past `count`, up to a whole vector, must be NO_PLANE or repeat earlier ones. */
typedef uint32_t score_function(const geometry *shape, edge_set set, const score_weights *weights,
                                batch *candidates, uint32_t first);

score_function score_plain, score_avx2, score_avx512, score_neon;

/* NULL if this machine lacks that path. */
score_function *score_function_for(kerf_cpu cpu);

#endif
