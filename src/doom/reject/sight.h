/* Which sectors can see each other, whatever heights their floors and ceilings take. */
#ifndef KERF_DOOM_SIGHT_H
#define KERF_DOOM_SIGHT_H

#include "base/tasks.h"
#include "doom/level/level.h"
#include "doom/reject/sight_table.h"

typedef enum sight_rounding {
    SIGHT_EXACT,
    SIGHT_ROUNDED, /* Also what engines see because they round positions to whole units. */
} sight_rounding;

/* Works on `pool`, in which the caller is `worker`, and reports progress from 0 to 1 to the map's
 * host. Threads only set bits, so their order cannot matter. Free the table even if this fails. */
kerf_status sight_find(const level *map, sight_rounding rounding, task_pool *pool, uint32_t worker,
                       sight_table *table, kerf_error *error);

#endif
