/* What lies behind a kerf_collider: a tree of all volumes, and one of each terrain's triangles. */
#ifndef KERF_SCENE_COLLIDER_H
#define KERF_SCENE_COLLIDER_H

#include "scene/tri_index.h"

#include <kerf/hit.h>

/* One volume of one Obj. */
typedef struct body {
    uint32_t place, obj, number;
    const kerf_volume *volume;
    box3 bounds; /* Empty while it cannot be hit. */
    placed_volume placed;
    const tri_index *terrain; /* NULL for a plain volume. */
    affine world, inverse;    /* Between the terrain's index and the world. */
    tri_index own_index;      /* In the world, for terrain that deforms. */
} body;

struct kerf_collider {
    const kerf_pose *pose;
    const kerf_host *host;
    ARRAY(body) bodies;
    tri_index *shape_indexes; /* By Shape, in its own space; built when first needed. */
    uint32_t shape_count;
    bvh tree;
};

#endif
