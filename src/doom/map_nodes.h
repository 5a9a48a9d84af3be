/* Building a map's tree, and storing it in the formats that were asked for. */
#ifndef KERF_DOOM_MAP_NODES_H
#define KERF_DOOM_MAP_NODES_H

#include "doom/map_job.h"

kerf_status map_nodes_build(map_job *job, const level *map);

#endif
