/* The sizes by which people compare trees. */
#ifndef KERF_DOOM_TREE_FIGURES_H
#define KERF_DOOM_TREE_FIGURES_H

#include "doom/level/level.h"

#include <kerf/nodes.h>

/* Sets the figures of the tree, in which children must come before their parents. */
kerf_status tree_measure(const level *map, const kerf_bsp *tree, kerf_built_map *figures,
                         kerf_error *error);

#endif
