#include "doom/tree/tree_figures.h"

#include "bsp/point.h"

kerf_status tree_measure(const level *map, const kerf_bsp *tree, kerf_built_map *figures,
                         kerf_error *error)
{
    uint8_t *seen = memory_zeroed(map->host, 2, map->lines.count);
    uint32_t *heights = memory_zeroed(map->host, tree->node_count, sizeof *heights);
    bool allocated = seen && heights;
    figures->segs = figures->splits = figures->depth = 0;
    for (uint32_t i = 0; allocated && i < tree->seg_count; i++) {
        if (tree->segs[i].line == KERF_NONE)
            continue;
        uint8_t *side = &seen[2 * (size_t)tree->segs[i].line + tree->segs[i].side];
        figures->segs++;
        figures->splits += *side;
        *side = 1;
    }
    for (uint32_t i = 0; allocated && i < tree->node_count; i++) {
        const uint32_t *child = tree->nodes[i].child;
        /* A subsector takes the node's own height, which is still 0. */
        uint32_t right = heights[either(child[0] < i, child[0], i)];
        uint32_t left = heights[either(child[1] < i, child[1], i)];
        figures->depth = heights[i] = 1 + MAX(right, left);
    }
    figures->subsectors = tree->subsector_count;
    figures->nodes = tree->node_count;
    memory_free(map->host, seen);
    memory_free(map->host, heights);
    return allocated ? KERF_OK : FAIL_NO_MEMORY(error);
}
