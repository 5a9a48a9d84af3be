/* The triangles of a terrain Coll, indexed for rays and spheres. */
#ifndef KERF_SCENE_TRI_INDEX_H
#define KERF_SCENE_TRI_INDEX_H

#include "scene/volume.h"

#include <kerf/pose.h>

typedef struct tri_corners {
    float at[3][3];
} tri_corners;

/* The triangles of one leaf, about the tree's middle: a corner, and the edges from it. */
typedef struct tri_packet {
    lanes corner[3], first[3], second[3];
    lanes slack; /* More than rounding can put on the test of an edge; below zero if unused. */
} tri_packet;

typedef struct tri_index {
    bvh tree;
    tri_corners *tris;
    tri_packet *packets; /* One for each leaf. */
    box3 bounds;
} tri_index;

/* Takes the triangles as kerf_pose_tris() gives them. False for want of memory; free it anyway. */
bool tri_index_build(const kerf_pose *pose, uint32_t place, const kerf_shape *shape,
                     tri_index *index);
/* Accepts a zeroed or a freed one. */
void tri_index_free(const kerf_host *host, tri_index *index);

/* No ray passes between triangles that share an edge. The normal is not yet of unit length. */
bool tri_index_cast(const tri_index *index, ray r, contact *result);

/* The nearest triangle within `radius` of `point`, when `world` has moved them all. */
bool tri_index_nearest(const tri_index *index, const affine *world, const affine *inverse,
                       kerf_vec3 point, double radius, contact *result);

#endif
