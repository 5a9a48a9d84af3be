/* Boxes along the axes, and spheres. */
#ifndef KERF_GEOM_BOUNDS_H
#define KERF_GEOM_BOUNDS_H

#include "geom/matrix.h"

typedef struct box3 {
    kerf_vec3 min, max;
} box3;

typedef struct sphere3 {
    kerf_vec3 center;
    double radius;
} sphere3;

static inline box3 box3_empty(void)
{
    return (box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool box3_is_empty(box3 box)
{
    return box.min.x > box.max.x;
}

static inline box3 box3_add(box3 box, kerf_vec3 point)
{
    return (box3){v3_min(box.min, point), v3_max(box.max, point)};
}

static inline box3 box3_union(box3 a, box3 b)
{
    return (box3){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}

static inline kerf_vec3 box3_center(box3 box)
{
    return v3_scale(v3_add(box.min, box.max), 0.5);
}

/* Zero for a point inside. */
static inline double box3_distance_squared(box3 box, kerf_vec3 point)
{
    return v3_distance_squared(point, v3_max(box.min, v3_min(box.max, point)));
}

static inline box3 box3_around(const kerf_vec3 *points, size_t count)
{
    box3 box = box3_empty();
    for (size_t i = 0; i < count; i++)
        box = box3_add(box, points[i]);
    return box;
}

/* The box around the corners of `box`, which is not empty, once `m` has moved them. */
static inline box3 box3_transform(box3 box, const affine *m)
{
    box3 result = box3_empty();
    for (int i = 0; i < 8; i++) {
        kerf_vec3 corner = v3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                              i & 4 ? box.max.z : box.min.z);
        result = box3_add(result, affine_point(m, corner));
    }
    return result;
}

/* Holds every point, of which there is at least one. It is centred on their box. */
static inline sphere3 sphere3_around(const kerf_vec3 *points, size_t count)
{
    kerf_vec3 center = box3_center(box3_around(points, count));
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = v3_distance_squared(center, points[i]);
        farthest = distance > farthest ? distance : farthest;
    }
    return (sphere3){center, sqrt(farthest)};
}

#endif
