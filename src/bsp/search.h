/* Choosing a partition by playing candidates out: finishing the subtree under each, and keeping the
 * one whose subtree costs least. */
#ifndef KERF_BSP_SEARCH_H
#define KERF_BSP_SEARCH_H

#include "base/arena.h"
#include "bsp/search_plan.h"

/* One thread's working memory. */
typedef struct searcher {
    chooser chooser;
    arena scratch;
    const search_plan *plan;
    double progress; /* Told to the host now and then, so that it can cancel a long search. */

    struct memo_entry *memo;
    uint64_t epoch;
    /* In edges visited: what is left for this task, for this play-out, and until the next report.
     */
    int64_t task_work, playout_work, quiet_work;
    int64_t room; /* Edges that the scratch stack may still take. */
    bool gave_up;
    bool splits_nothing; /* Known of the partition last chosen. */
    kerf_status status;
} searcher;

/* `self` is all zeros. */
void searcher_open(searcher *self, const geometry *shape, score_function *score,
                   const search_plan *plan);
void searcher_close(searcher *self);

/* Starts a task. It forgets what earlier ones learnt, as which those were depends on timing. */
void searcher_begin(searcher *self, uint32_t edge_count);

/* *line is KERF_NONE if the set is convex. */
kerf_status search_partition(searcher *self, edge_set set, zone_set zones, uint32_t *line);

#endif
