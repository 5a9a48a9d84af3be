/* GDAL's cache fills to its limit whether or not that helps, so a job sets one that fits it. */
#ifndef KERF_TILES_GDAL_CACHE_H
#define KERF_TILES_GDAL_CACHE_H

#include "terrain/dem.h"

/* Never raises the limit. Returns the former one, for gdal_cache_restore(). */
int64_t gdal_cache_fit(const kerf_dem *dem, uint32_t thread_count);
void gdal_cache_restore(int64_t limit);

#endif
