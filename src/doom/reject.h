/* What becomes of a map's REJECT lump. */
#ifndef KERF_DOOM_REJECT_H
#define KERF_DOOM_REJECT_H

#include "doom/map_job.h"

kerf_status reject_build(map_job *job, const level *map);

#endif
