/* A WAD of one map with only what its build and its check read, for the builder in the page. */
#ifndef KERF_EXPLAIN_BARE_MAP_H
#define KERF_EXPLAIN_BARE_MAP_H

#include "base/buffer.h"
#include "doom/files/wad.h"

/* Fills the empty `out`. The map is always called MAP01, and loses its scripts and its nodes. */
void bare_map_put(buffer *out, const wad_map *map);

#endif
