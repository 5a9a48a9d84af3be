/* What each effort, favour and budget means for the search. */
#ifndef KERF_BSP_SEARCH_PLAN_H
#define KERF_BSP_SEARCH_PLAN_H

#include "bsp/choose.h"

enum { WIDEST_SEARCH = 64, WIDEST_PLAYOUT = 3 };

typedef struct search_plan {
    policy rules, playout_rules;
    /* In sets of up to `reach` edges, the `width` best-scored partitions are each played out... */
    uint32_t width, reach;
    int32_t slack; /* ...unless they score worse than the best by more than this. */
    /* Within a play-out, sets of up to these sizes try two, or three, partitions in turn. */
    uint32_t reach_of_two, reach_of_three;
    uint32_t
        allowance; /* Edges that a play-out may visit for each of its own, before it narrows. */
    uint32_t memo_bits;
    /* What a subtree costs: by the price of its splits, for each node, and for each edge that
     * passes a node. `sure_split` is for the splits of the partition in hand: later ones may yet be
     * saved. */
    int32_t split, sure_split, node, passage;
} search_plan;

search_plan search_plan_for(const bsp_request *request);

#endif
