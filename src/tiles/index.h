/* The JSON that tells a client which tiles there are. */
#ifndef KERF_TILES_INDEX_H
#define KERF_TILES_INDEX_H

#include "base/buffer.h"
#include "tiles/ground.h"

#define LAYER_FILE "layer.json"
#define TILESET_FILE "tileset.json"

void layer_json_put(buffer *out, const tile_job *job);

/* Whether the tree from this tile down is in a tileset of its own, beside the tile's content. */
bool tileset_starts_at(const tile_job *job, tile_id tile);

/* That tileset, or with NULL the topmost one. This reads the heights under all of it. */
kerf_status tileset_put(buffer *out, ground *from, const tile_id *top, kerf_error *error);

#endif
