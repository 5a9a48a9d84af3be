/* The triangles of a terrain Coll, indexed for rays and spheres. */
#ifndef KERF_SCENE_TRI_INDEX_H
#define KERF_SCENE_TRI_INDEX_H

#include "scene/volume.h"

#include <kerf/pose.h>

/* The triangles of one leaf, with all that a test needs in one place. */
typedef struct tri_packet {
    lanes corners[3][3]; /* By corner, then by axis. NaN in a lane that is not used. */
    bvh_leaf leaf;
} tri_packet;

typedef struct tri_index {
    bvh tree;            /* Its leaves have moved into the packets. */
    tri_packet *packets; /* NULL until it is built. */
    uint32_t count;
} tri_index;

/* The triangles of one of an index's Shapes. */
typedef struct tri_range {
    const kerf_shape *shape;
    uint32_t first, count; /* Their numbers in the index. */
    box3 bounds;
} tri_range;

/* Takes the triangles as kerf_pose_tris() gives them, and fills in the rest of each range. False
 * for want of memory; free it anyway. */
bool tri_index_build(const kerf_pose *pose, uint32_t place, tri_range *ranges, size_t range_count,
                     tri_index *index);
/* Accepts a zeroed or a freed one. */
void tri_index_free(const kerf_host *host, tri_index *index);

/* No ray passes between triangles that share an edge. The normal is not yet of unit length.
 * `range` may be NULL for all. */
bool tri_index_cast(const tri_index *index, const tri_range *range, const ray *r, contact *result);

/* The nearest triangle within `radius` of `point`, when `world` has moved them all. */
bool tri_index_nearest(const tri_index *index, const tri_range *range, const affine *world,
                       const affine *inverse, kerf_vec3 point, double radius, contact *result);

#endif
