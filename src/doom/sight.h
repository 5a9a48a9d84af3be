/* Which sectors can see each other, whatever heights their floors and ceilings take. */
#ifndef KERF_DOOM_SIGHT_H
#define KERF_DOOM_SIGHT_H

#include "base/tasks.h"
#include "doom/level.h"

#include <stdatomic.h>

/* A row of bits for each sector: set where a monster in it may see into another sector. Threads
 * only ever set bits, so their order cannot matter. */
typedef struct sight_table {
    const kerf_host *host;
    atomic_uint *bits;
    uint32_t sector_count, row_words;
} sight_table;

/* Works on `pool`, in which the caller is `worker`, and reports progress from 0 to 1 to the map's
 * host. Free the table even if this fails. */
kerf_status sight_find(const level *map, task_pool *pool, uint32_t worker, sight_table *table,
                       kerf_error *error);
void sight_table_free(sight_table *self);

static inline atomic_uint *sight_row(const sight_table *self, uint32_t viewer)
{
    return self->bits + (size_t)viewer * self->row_words;
}

static inline bool row_holds(const atomic_uint *row, uint32_t sector)
{
    return atomic_load_explicit(&row[sector / 32], memory_order_relaxed) >> sector % 32 & 1;
}

static inline bool sight_sees(const sight_table *self, uint32_t viewer, uint32_t target)
{
    return row_holds(sight_row(self, viewer), target);
}

static inline void sight_set(sight_table *self, uint32_t viewer, uint32_t target, bool sees)
{
    if (sight_sees(self, viewer, target) == sees)
        return;
    atomic_uint *word = &sight_row(self, viewer)[target / 32];
    if (sees)
        atomic_fetch_or_explicit(word, 1u << target % 32, memory_order_relaxed);
    else
        atomic_fetch_and_explicit(word, ~(1u << target % 32), memory_order_relaxed);
}

/* Gives each sector all that any sector with the same leader sees or is seen by. A leader is its
 * own leader. */
void sight_table_pool(sight_table *self, const uint32_t *leader);

#endif
