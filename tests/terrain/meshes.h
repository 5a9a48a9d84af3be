/* Judging meshes, with none of the geometry that made them. */
#ifndef KERF_TESTS_TERRAIN_MESHES_H
#define KERF_TESTS_TERRAIN_MESHES_H

#include "grids.h"

/* The greatest vertical distance from some triangles to the samples over or under them. Positions
 * are a terrain's. `covered`, unless NULL, has a byte for each sample, which is set for those. */
double greatest_error(const grid *data, const kerf_mesh *mesh, uint32_t first, uint32_t count,
                      uint8_t *covered);

/* Fails if two triangles have the same edge in the same direction. Returns the length, seen from
 * above on a plane, of the edges that no triangle has in the other direction. */
double open_length(const kerf_mesh *mesh);

/* The area seen from above: in steradians on a sphere. Fails if a triangle faces down or sideways.
 */
double area_from_above(const kerf_mesh *mesh, bool is_sphere);

#endif
