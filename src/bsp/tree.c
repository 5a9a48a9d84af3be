#include "bsp/tree.h"

#include "bsp/point.h"

typedef struct owned_tree {
    kerf_bsp tree; /* First, so that the two share an address. */
    kerf_host host;
    tree_draft arrays;
} owned_tree;

static kerf_box box_of(const tree_draft *draft, uint32_t child)
{
    if (!(child & KERF_SUBSECTOR))
        return box_joined(draft->nodes.items[child].box[0], draft->nodes.items[child].box[1]);
    kerf_subsector leaf = draft->subsectors.items[child & ~KERF_SUBSECTOR];
    kerf_box box = EMPTY_BOX;
    for (uint32_t i = leaf.first_seg; i < leaf.first_seg + leaf.seg_count; i++) {
        for (int end = 0; end < 2; end++)
            box = box_with(box, draft->vertices.items[draft->segs.items[i].vertex[end]]);
    }
    return box;
}

void tree_draft_fit_boxes(tree_draft *draft)
{
    for (size_t i = 0; i < draft->nodes.count; i++) {
        kerf_node *node = &draft->nodes.items[i];
        for (int side = 0; side < 2; side++)
            node->box[side] = box_of(draft, node->child[side]);
    }
}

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
