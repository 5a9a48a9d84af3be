/* An engine draws a polyobject only as part of the subsector that holds its start spot. So the room
 * around a spot should be one subsector, and hold one polyobject. */
#ifndef KERF_DOOM_POLYOBJECTS_H
#define KERF_DOOM_POLYOBJECTS_H

#include "bsp/build.h"
#include "doom/level/level.h"

/* All zeros is none. */
typedef struct polyobject_zones {
    ARRAY(bsp_zone) zones;
    ARRAY(uint32_t) things; /* The start spot of each zone. */
    ARRAY(kerf_point) corners;
} polyobject_zones;

/* Free them even if this fails. */
kerf_status polyobjects_find(const level *map, polyobject_zones *found, kerf_error *error);
void polyobjects_free(const level *map, polyobject_zones *found);

/* Warns of start spots that share a subsector. */
void polyobjects_review(const level *map, const polyobject_zones *found, const kerf_bsp *tree);

#endif
