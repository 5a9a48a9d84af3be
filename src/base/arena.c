#include "base/arena.h"

enum { LEAST_BLOCK_SIZE = 1 << 16 };

/* Blocks past the top are kept for reuse. */
typedef struct arena_block {
    struct arena_block *next;
    size_t size;
    uint8_t bytes[];
} arena_block;

bool arena_next_block(arena *self, size_t size)
{
    arena_block **link = self->top.block ? &self->top.block->next : &self->first;
    while (*link && (*link)->size < size) {
        arena_block *small = *link;
        *link = small->next;
        memory_free(self->host, small);
    }
    if (!*link) {
        size = MAX(size, LEAST_BLOCK_SIZE);
        *link = memory_allocate(self->host, 1, sizeof **link + size);
        if (!*link)
            return false;
        (*link)->next = NULL;
        (*link)->size = size;
    }
    self->top = (arena_mark){*link, (*link)->bytes, (*link)->bytes + (*link)->size};
    return true;
}

void arena_free(arena *self)
{
    while (self->first) {
        arena_block *block = self->first;
        self->first = block->next;
        memory_free(self->host, block);
    }
    self->top = (arena_mark){0};
}
