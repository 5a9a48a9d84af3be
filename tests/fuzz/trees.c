#include "fuzz/trees.h"

#include "bsp/point.h"

#include <kerf/query.h>

void require_sound_links(const kerf_bsp *tree, const kerf_plan *plan)
{
    REQUIRE(tree->subsector_count == tree->node_count + 1 && tree->seg_count > 0);
    for (const kerf_node *node = tree->nodes; node != tree->nodes + tree->node_count; node++) {
        for (int side = 0; side < 2; side++) {
            uint32_t child = node->child[side];
            REQUIRE((child & ~KERF_SUBSECTOR) <
                    (child & KERF_SUBSECTOR ? tree->subsector_count : tree->node_count));
        }
    }
    bool *used = calloc(tree->seg_count, sizeof *used);
    REQUIRE(used);
    for (uint32_t i = 0; i < tree->subsector_count; i++) {
        kerf_subsector leaf = tree->subsectors[i];
        REQUIRE(leaf.seg_count > 0 && (uint64_t)leaf.first_seg + leaf.seg_count <= tree->seg_count);
        for (uint32_t seg = leaf.first_seg; seg < leaf.first_seg + leaf.seg_count; seg++) {
            REQUIRE(!used[seg]);
            used[seg] = true;
        }
    }
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        const kerf_seg *seg = &tree->segs[i];
        REQUIRE(used[i] && seg->side <= KERF_LEFT);
        REQUIRE(seg->vertex[0] < tree->vertex_count && seg->vertex[1] < tree->vertex_count);
        REQUIRE(seg->line == KERF_NONE || seg->line < plan->line_count);
        REQUIRE(seg->partner == KERF_NONE || seg->partner < tree->seg_count);
    }
    free(used);
}

typedef struct tour {
    bool *visited;
    uint32_t count, first;
} tour;

static bool visit(void *user, uint32_t subsector)
{
    tour *self = user;
    REQUIRE(!self->visited[subsector]);
    self->visited[subsector] = true;
    if (self->count++ == 0)
        self->first = subsector;
    return true;
}

static void walk_from(const kerf_bsp *tree, kerf_point eye)
{
    tour made = {.visited = calloc(tree->subsector_count, sizeof(bool))};
    REQUIRE(made.visited);
    kerf_walk walk = {.struct_size = sizeof walk, .eye = eye, .user = &made, .visit = visit};
    REQUIRE(kerf_bsp_walk(NULL, tree, &walk, NULL) == KERF_OK);
    REQUIRE(made.count == tree->subsector_count && made.first == kerf_bsp_locate(tree, eye));
    free(made.visited);
}

static void cast(const kerf_bsp *tree, kerf_point origin, kerf_point direction)
{
    kerf_ray ray = {.struct_size = sizeof ray, .origin = origin, .direction = direction};
    kerf_ray_hit hit;
    REQUIRE(kerf_bsp_cast(NULL, tree, &ray, &hit, NULL) == KERF_OK);
    if (hit.seg == KERF_NONE)
        return;
    kerf_subsector leaf = tree->subsectors[hit.subsector];
    REQUIRE(hit.seg - leaf.first_seg < leaf.seg_count && tree->segs[hit.seg].solid);
    REQUIRE(hit.distance >= 0 && isfinite(hit.point.x) && isfinite(hit.point.y));
}

void ask_queries(const kerf_bsp *tree, const kerf_plan *plan)
{
    enum { LINES_ASKED_AT = 3 };
    for (uint32_t i = 0; i < plan->line_count && i < LINES_ASKED_AT; i++) {
        kerf_point start = plan->vertices[plan->lines[i].vertex[0]];
        kerf_point beside = {start.x + 8, start.y - 8};
        walk_from(tree, i ? beside : start);
        cast(tree, beside, (kerf_point){-1, 1});
        cast(tree, start, (kerf_point){1, i});
    }
    kerf_polygon *polygons;
    REQUIRE(kerf_bsp_polygons(NULL, tree, &polygons, NULL) == KERF_OK);
    for (uint32_t i = 0; i < tree->subsector_count; i++) {
        for (uint32_t k = 0; k < polygons[i].corner_count; k++)
            REQUIRE(isfinite(polygons[i].corners[k].x) && isfinite(polygons[i].corners[k].y));
    }
    kerf_polygons_free(NULL, polygons);
}
