/* Building a map's tree, with its picks and polyobjects, and storing it. */
#ifndef KERF_DOOM_MAP_NODES_H
#define KERF_DOOM_MAP_NODES_H

#include "doom/map_job.h"

kerf_status map_nodes_build(map_job *job, const level *map);

#endif
