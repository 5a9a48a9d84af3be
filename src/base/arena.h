/* Memory that is handed out in order and taken back to a mark, like a stack. */
#ifndef KERF_BASE_ARENA_H
#define KERF_BASE_ARENA_H

#include "base/host.h"

typedef struct arena_mark {
    struct arena_block *block;
    uint8_t *at, *end;
} arena_mark;

/* Start one as (arena){.host = host}. `top` is the mark to come back to. */
typedef struct arena {
    const kerf_host *host;
    arena_mark top;
    struct arena_block *first;
} arena;

enum { ARENA_ALIGNMENT = 8 };

static inline size_t arena_rounded(size_t size)
{
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

bool arena_next_block(arena *self, size_t size);

/* NULL for want of memory. `size` is not zero. */
static inline void *arena_take(arena *self, size_t size)
{
    size = arena_rounded(size);
    if ((uintptr_t)self->top.end - (uintptr_t)self->top.at < size && !arena_next_block(self, size))
        return NULL;
    self->top.at += size;
    return self->top.at - size;
}

void arena_free(arena *self);

#endif
