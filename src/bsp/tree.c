#include "bsp/tree.h"

typedef struct owned_tree {
    kerf_bsp tree; /* First, so that the two share an address. */
    kerf_host host;
    tree_draft arrays;
} owned_tree;

kerf_status tree_draft_finish(tree_draft *draft, kerf_bsp **tree, kerf_error *error)
{
    *tree = NULL;
    owned_tree *owned = memory_allocate(draft->host, 1, sizeof *owned);
    if (!owned) {
        tree_draft_free(draft);
        return FAIL_NO_MEMORY(error);
    }
    owned->tree = (kerf_bsp){
        .vertices = draft->vertices.items,
        .segs = draft->segs.items,
        .subsectors = draft->subsectors.items,
        .nodes = draft->nodes.items,
        .vertex_count = (uint32_t)draft->vertices.count,
        .seg_count = (uint32_t)draft->segs.count,
        .subsector_count = (uint32_t)draft->subsectors.count,
        .node_count = (uint32_t)draft->nodes.count,
        .closed = draft->closed,
    };
    owned->host = *draft->host;
    owned->arrays = *draft;
    owned->arrays.host = &owned->host;
    *draft = (tree_draft){.host = draft->host};
    *tree = &owned->tree;
    return KERF_OK;
}

void tree_draft_free(tree_draft *draft)
{
    ARRAY_FREE(draft->host, &draft->vertices);
    ARRAY_FREE(draft->host, &draft->segs);
    ARRAY_FREE(draft->host, &draft->subsectors);
    ARRAY_FREE(draft->host, &draft->nodes);
}

void kerf_bsp_free(kerf_bsp *tree)
{
    if (!tree)
        return;
    owned_tree *owned = (owned_tree *)tree;
    kerf_host host = owned->host;
    tree_draft_free(&owned->arrays);
    memory_free(&host, owned);
}
