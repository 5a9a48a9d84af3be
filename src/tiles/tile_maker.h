/* One thread's way from a tile's number to its file. */
#ifndef KERF_TILES_TILE_MAKER_H
#define KERF_TILES_TILE_MAKER_H

#include "tiles/tile_shape.h"

#include <zlib.h>

typedef struct tile_maker {
    ground ground;
    tile_mesher mesher;
    tile_shape shape;
    buffer plain, packed;
    z_stream packer; /* Started when first needed. */
    uint64_t written, kept, bytes, cut_short;
} tile_maker;

/* Whatever happens, pass *maker to tile_maker_close(), which accepts NULL. */
kerf_status tile_maker_open(const tile_job *job, range_memory *ranges, tile_maker **maker,
                            kerf_error *error);
void tile_maker_close(tile_maker *self);

/* These write whichever of their files are not there yet. */
kerf_status tile_maker_make(tile_maker *self, tile_id tile, kerf_error *error);
kerf_status tile_maker_make_index(tile_maker *self, kerf_error *error);

#endif
