/* A tree as the builder grows it, before its parts are numbered. */
#ifndef KERF_BSP_BRANCH_H
#define KERF_BSP_BRANCH_H

#include "bsp/edges.h"

typedef struct branch {
    uint32_t line; /* The partition, or KERF_NONE for a leaf. */
    union {
        uint32_t plane;
        uint32_t edge_count; /* Of a leaf. Each of its edges has one side. */
    };
    const struct branch *parent, *slanted_above; /* The latter is the nearest such ancestor. */
    uint64_t slants_above; /* What slanted ancestors may graze; see grazing.h. */
    union {
        struct branch *child; /* The right one, and after it the left. */
        const edge *edges;
    };
} branch;

typedef struct branch_totals {
    size_t leaves, edges;
} branch_totals;

/* Numbers nodes, subsectors, segs and new vertices, and closes the subsectors if asked to. */
kerf_status branch_flatten(const geometry *shape, const branch *root, branch_totals totals,
                           kerf_bsp **tree, kerf_error *error);

#endif
