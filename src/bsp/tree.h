/* A kerf_bsp that is still being filled in, by the builder or by a file's reader. */
#ifndef KERF_BSP_TREE_H
#define KERF_BSP_TREE_H

#include "base/host.h"

#include <kerf/bsp.h>

/* Start one as (tree_draft){.host = host}. */
typedef struct tree_draft {
    const kerf_host *host;
    ARRAY(kerf_point) vertices;
    ARRAY(kerf_seg) segs;
    ARRAY(kerf_subsector) subsectors;
    ARRAY(kerf_node) nodes;
    bool closed;
} tree_draft;

/* Sets every node's boxes from the segs below it. Children must come before their parents. */
void tree_draft_fit_boxes(tree_draft *draft);

/* Turns the draft into a tree for kerf_bsp_free(). Either way the draft is then empty. */
kerf_status tree_draft_finish(tree_draft *draft, kerf_bsp **tree, kerf_error *error);
void tree_draft_free(tree_draft *draft);

static inline uint32_t tree_root(const kerf_bsp *tree)
{
    return tree->node_count ? tree->node_count - 1 : KERF_SUBSECTOR;
}

#endif
