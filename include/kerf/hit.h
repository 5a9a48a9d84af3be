/** Testing rays and spheres against the Colls of a posed scene. An Obj with no Coll is never hit,
 *  nor is one that the pose does not show. */
#ifndef KERF_HIT_H
#define KERF_HIT_H

#include <kerf/pose.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Where a ray or a sphere touches a volume. This struct never grows. */
typedef struct kerf_hit {
    uint32_t obj;      /**< Obj */
    uint32_t volume;   /**< Its position in that Obj's Coll. */
    uint32_t triangle; /**< Of a terrain's Shape; otherwise KERF_NO_LINK. */
    double distance;   /**< From the ray's origin or the sphere's centre to `point`. */
    double point[3];
    double normal[3]; /**< Of unit length: out of a solid, and otherwise towards the query. */
    double depth;     /**< How far along `normal` a sphere must move to come free; 0 for a ray. */
} kerf_hit;

/** A spatial index of a pose's Colls. Threads may share one for queries. */
typedef struct kerf_collider kerf_collider;

/** Indexes the Colls as `pose` now holds them. The pose must outlive the collider. On KERF_OK pass
 *  *collider to kerf_collider_free(); otherwise it is NULL. */
KERF_API kerf_status kerf_collider_create(const kerf_pose *pose, kerf_collider **collider,
                                          kerf_error *error);

/** Catches up with kerf_pose_set(). Only terrain that morphs or is skinned is indexed anew. After a
 *  failure nothing is hit. */
KERF_API kerf_status kerf_collider_update(kerf_collider *collider, kerf_error *error);

/** Frees a collider. Accepts NULL. */
KERF_API void kerf_collider_free(kerf_collider *collider);

/** The first surface that a ray meets within `reach`, which may be INFINITY; from within a solid,
 *  that is where it leaves. Both sides of a triangle count. `direction` may have any length. */
KERF_API bool kerf_hit_first(const kerf_collider *collider, const double origin[3],
                             const double direction[3], double reach, kerf_hit *hit);

/** As kerf_hit_first(), for each volume that the ray meets, and returns how many those are. `hits`
 *  gets the nearest, up to `capacity` and nearest first. */
KERF_API size_t kerf_hit_ray(const kerf_collider *collider, const double origin[3],
                             const double direction[3], double reach, kerf_hit *hits,
                             size_t capacity);

/** As kerf_hit_ray(), for each volume that a sphere touches. The point is the volume's nearest to
 *  the centre, which within a solid is the centre itself. */
KERF_API size_t kerf_hit_sphere(const kerf_collider *collider, const double center[3],
                                double radius, kerf_hit *hits, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
