/* Scoring candidate partitions against a set, one candidate a vector lane. Every path does the same
 * single-precision operations in the same order, so all give the same bits. */
#ifndef KERF_BSP_SCORE_H
#define KERF_BSP_SCORE_H

#include "bsp/edges.h"

enum { BATCH_SIZE = 256, WIDEST_VECTOR = 16, COST_OF_A_SEG = 256, DIVIDES_NOTHING = INT32_MAX };

/* A plane divides if something lies to its left, or a two-sided edge along it. */
typedef struct batch {
    uint32_t count;
    uint32_t planes[BATCH_SIZE];
    int32_t costs[BATCH_SIZE];
} batch;

/* In segs: the cost is the splits, less the rewards, plus the balance's weight times
 * (R log2 R + L log2 L - N log2 N) / sqrt(N) for the sizes of the two sides and of the whole. */
typedef struct score_weights {
    float balance;
    float pair_reward;  /* For each two-sided edge along the partition. */
    float along_reward; /* For each edge along it. */
} score_weights;

/* Fills in the costs. The planes past `count`, up to a whole vector, must be valid numbers too. */
typedef void score_function(const geometry *shape, edge_set set, const score_weights *weights,
                            batch *candidates);

score_function score_plain, score_avx2, score_avx512, score_neon;

/* NULL if this machine lacks that path. */
score_function *score_function_for(kerf_cpu cpu);

#endif
