/* KERF_FAVOUR_VISPLANES: a tree whose worst view needs few of the original renderer's visplanes. */
#ifndef KERF_DOOM_FAVOUR_VISPLANES_H
#define KERF_DOOM_FAVOUR_VISPLANES_H

#include "bsp/build.h"
#include "doom/level/level.h"

/* Replaces *tree, which was built from `request`, if it finds a better one. Whatever happens, *tree
 * is then still the caller's to free. The request must have a pool. */
kerf_status favour_visplanes(const level *map, const bsp_request *request, kerf_bsp **tree,
                             kerf_error *error);

#endif
