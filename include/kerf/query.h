/** Questions to ask of a BSP tree, whether kerf_bsp_build() made it or kerf_map_load() read it.
 *
 *  None changes the tree, so threads may ask at once. A point exactly on a partition counts as
 *  being on its left. Walking and casting allocate only in a tree over 128 levels deep.
 *  Only kerf_walk and kerf_ray may gain fields.
 */
#ifndef KERF_QUERY_H
#define KERF_QUERY_H

#include <kerf/bsp.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The subsector that `point` falls in. A point outside the walls gets one too, as in Doom. */
KERF_API uint32_t kerf_bsp_locate(const kerf_bsp *tree, kerf_point point);

/** Where to walk a tree from, and whom to tell. */
typedef struct kerf_walk {
    size_t struct_size;
    kerf_point eye;
    void *user; /**< Passed to the callbacks. */
    /** Called for each subsector in turn. False ends the walk. */
    bool (*visit)(void *user, uint32_t subsector);
    /** If set, asked when a child's turn comes. False passes over all that is in its box. */
    bool (*enter)(void *user, const kerf_box *box);
    bool back_to_front; /**< The painter's order. */
} kerf_walk;

/** Visits subsectors from front to back: none can hide one that came before it. */
KERF_API kerf_status kerf_bsp_walk(const kerf_host *host, const kerf_bsp *tree,
                                   const kerf_walk *walk, kerf_error *error);

/** A ray, and what stops it. */
typedef struct kerf_ray {
    size_t struct_size;
    kerf_point origin, direction; /**< The direction may have any length but zero. */
    double reach;                 /**< In map units. Default: no limit. */
    void *user;                   /**< Passed to the callback. */
    /** Whether a seg stops the ray; asked in no set order. Default: the solid ones do. */
    bool (*stops)(void *user, const kerf_seg *seg);
} kerf_ray;

/** Where a ray stopped. */
typedef struct kerf_ray_hit {
    uint32_t seg, subsector; /**< KERF_NONE if the ray met nothing. */
    double distance;         /**< In map units. */
    kerf_point point;
} kerf_ray_hit;

/** Finds the nearest seg that stops the ray. Of a two-sided line, that is the side that faces the
 *  ray; a solid seg stops it from behind too. No ray slips between two segs that share a vertex. */
KERF_API kerf_status kerf_bsp_cast(const kerf_host *host, const kerf_bsp *tree, const kerf_ray *ray,
                                   kerf_ray_hit *hit, kerf_error *error);

/** A subsector's outline: clockwise, and convex but for the rounding of a closed tree's vertices.
 *  That of a subsector with no area may have fewer than three corners. */
typedef struct kerf_polygon {
    const kerf_point *corners;
    uint32_t corner_count;
} kerf_polygon;

/** Makes the polygon of every subsector, whether the tree is closed or not: (*polygons)[i] is that
 *  of subsector i. On KERF_OK pass *polygons to kerf_polygons_free(); otherwise it is NULL. */
KERF_API kerf_status kerf_bsp_polygons(const kerf_host *host, const kerf_bsp *tree,
                                       kerf_polygon **polygons, kerf_error *error);

/** Frees polygons. Accepts NULL. `host` is the one that made them. */
KERF_API void kerf_polygons_free(const kerf_host *host, kerf_polygon *polygons);

#ifdef __cplusplus
}
#endif

#endif
