/* The chunks that are ready to draw, and the threads that prepare more in the background. All of
 * this is for the drawing thread to call. */
#ifndef KERF_VIEW_CHUNK_CACHE_H
#define KERF_VIEW_CHUNK_CACHE_H

#include "draw/painter.h"

#include <kerf/terrain.h>

typedef struct ready_chunk {
    kerf_chunk *chunk;
    draw_mesh mesh;
    draw_texture picture;
} ready_chunk;

typedef struct chunk_cache chunk_cache;

/* Past `byte_limit`, it forgets the chunks that have gone unused longest. */
kerf_status chunk_cache_open(const kerf_host *host, const kerf_terrain *terrain, size_t byte_limit,
                             chunk_cache **result, kerf_error *error);
/* Accepts NULL. The canvas must still be open. */
void chunk_cache_close(chunk_cache *cache);

/* The chunk, which then lasts through this frame; or NULL, and it is wanted. */
const ready_chunk *chunk_cache_get(chunk_cache *cache, uint32_t node);

/* Ends a frame: takes in what has been prepared, forgets old chunks if there are too many, and has
 * the wanted ones prepared in the order in which they were asked for. With `wait`, it returns when
 * they are in. `lacked` tells whether any was wanted. */
kerf_status chunk_cache_turn(chunk_cache *cache, bool wait, bool *lacked, kerf_error *error);

#endif
