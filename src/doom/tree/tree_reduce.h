/* Cutting a tree down to what ordinary nodes hold. */
#ifndef KERF_DOOM_TREE_REDUCE_H
#define KERF_DOOM_TREE_REDUCE_H

#include "doom/level/level.h"

/* Copies a built tree without the segs that close subsectors or that effects hide, and with its new
 * vertices rounded to 1 / `steps`. The partitions are untouched, so rounding never changes which
 * subsector a place is in. Pass *reduced to kerf_bsp_free(). */
kerf_status tree_reduce(const level *map, const kerf_bsp *tree, double steps, kerf_bsp **reduced,
                        kerf_error *error);

#endif
