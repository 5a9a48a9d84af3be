/* The BLOCKMAP lump of a binary map: which lines lie in each square of 128 units. */
#ifndef KERF_DOOM_BLOCKMAP_H
#define KERF_DOOM_BLOCKMAP_H

#include "base/buffer.h"
#include "doom/level.h"

/* Appends the lump to `out`, or nothing, with a notice, where no packing fits its 16-bit offsets.
 * KERF_EFFORT_BEST searches for the origin. `vanilla_tricks` allows lists that do not start with 0,
 * which the original engine reads and many ports do not. */
kerf_status blockmap_build(const level *map, kerf_effort effort, bool vanilla_tricks, buffer *out,
                           kerf_error *error);

#endif
