/* Choosing and drawing the chunks of one frame. */
#ifndef KERF_VIEW_TERRAIN_FRAME_H
#define KERF_VIEW_TERRAIN_FRAME_H

#include "view/chunk_cache.h"
#include "view/flight.h"

#include <kerf/selection.h>

typedef struct terrain_frame {
    const kerf_host *host;
    const kerf_terrain *terrain;
    painter painter;
    chunk_cache *cache;
    kerf_selection *selection;
    ARRAY(const kerf_chunk *) chunks; /* By place in the selection. */
    ARRAY(draw_vertex) stitches;
    draw_mesh stitch_mesh;
    uint32_t width, height;
    double pixels;
    bool wireframe, show_tiers, no_morph;
    uint64_t triangle_count; /* Last drawn. */
} terrain_frame;

/* The root must be in the cache. */
kerf_status terrain_frame_select(terrain_frame *self, const flight *pilot, kerf_error *error);
kerf_status terrain_frame_draw(terrain_frame *self, const flight *pilot, kerf_error *error);

#endif
