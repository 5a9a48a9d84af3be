/* Rotations and affine transforms, in doubles. */
#ifndef KERF_GEOM_MATRIX_H
#define KERF_GEOM_MATRIX_H

#include "geom/vector.h"

/* A rotation, as a quaternion of unit length. */
typedef struct quaternion {
    double x, y, z, w;
} quaternion;

/* Where the three axes and the origin go: the columns of a 4 x 4 matrix with no perspective. */
typedef struct affine {
    kerf_vec3 x, y, z, origin;
} affine;

/* Scales, then rotates, then translates, as a glTF node does. */
typedef struct affine_parts {
    kerf_vec3 translation;
    quaternion rotation;
    kerf_vec3 scale;
} affine_parts;

#define QUATERNION_IDENTITY ((quaternion){0, 0, 0, 1})
#define AFFINE_IDENTITY ((affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* Counter-clockwise about `axis`, which has unit length. */
quaternion quaternion_about(kerf_vec3 axis, double radians);
/* Rotates by `b`, then by `a`. */
quaternion quaternion_multiply(quaternion a, quaternion b);
/* Zero becomes the identity. */
quaternion quaternion_normalize(quaternion a);
/* At a steady speed, the short way round. */
quaternion quaternion_slerp(quaternion a, quaternion b, double t);
kerf_vec3 quaternion_rotate(quaternion rotation, kerf_vec3 a);

static inline kerf_vec3 affine_direction(const affine *m, kerf_vec3 a)
{
    return v3_add_scaled(v3_add_scaled(v3_scale(m->x, a.x), m->y, a.y), m->z, a.z);
}

static inline kerf_vec3 affine_point(const affine *m, kerf_vec3 a)
{
    return v3_add(affine_direction(m, a), m->origin);
}

static inline double affine_determinant(const affine *m)
{
    return v3_dot(m->x, v3_cross(m->y, m->z));
}

/* The unit normal of the transformed surface, on the same side of it as before. */
kerf_vec3 affine_normal(const affine *m, kerf_vec3 normal);
/* Applies `b`, then `a`. */
affine affine_multiply(const affine *a, const affine *b);
/* False, leaving `inverse` alone, if `m` flattens space. */
bool affine_invert(const affine *m, affine *inverse);
affine affine_compose(affine_parts parts);
/* Loses any shear. A mirror becomes a negative scale of x. */
affine_parts affine_decompose(const affine *m);

#endif
