/* Ranking the lines of a set as partitions, by their score alone. */
#ifndef KERF_BSP_CHOOSE_H
#define KERF_BSP_CHOOSE_H

#include "bsp/build.h"
#include "bsp/score.h"

enum { SEEN_SLOTS = 2048 };

/* Added to the cost of a partition that cuts a zone. It is above any score. */
enum { COST_OF_CUTTING_A_ZONE = 1 << 30 };

typedef struct choice {
    uint32_t line;
    int32_t cost;
} choice;

typedef struct zone_set {
    const bsp_zone **zones;
    uint32_t count;
} zone_set;

typedef struct policy {
    uint32_t sample; /* About how many lines of a large set are tried. */
    float balance;   /* 1 is usual; more gives a shallower tree, and more splits. */
    float merging;   /* 1 is usual; more gives fewer subsectors, and more splits. */
    uint32_t variation;
} policy;

/* One thread's working memory. All zeros, with the first two fields set, is ready. */
typedef struct chooser {
    const geometry *shape;
    score_function *score;
    batch candidates;
    uint32_t lines[BATCH_SIZE];
    uint8_t seen[SEEN_SLOTS]; /* By plane, where in the batch it may be already. */
} chooser;

/* Fills `ranked` with up to `wanted` partitions, cheapest first, and returns how many. None means
 * that the set is convex. */
uint32_t rank_partitions(chooser *self, const policy *rules, edge_set set, zone_set zones,
                         choice *ranked, uint32_t wanted);

#endif
