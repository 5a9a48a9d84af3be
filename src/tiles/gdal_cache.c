#include "tiles/gdal_cache.h"

#include <gdal.h>
#include <string.h>

/* A thread works within a square of about this many samples a side. */
enum { WORKING_SIDE = 768, BLOCKS_PER_SIDE = 3, FILES_AT_ONCE = 3, BLOCK_OVERHEAD = 256 };
/* Tiles are made square by square, so a strip that spans the file is unpacked again for each square
 * along it. The cache holds enough strips to keep that to this many times. */
enum { MOST_REREADS = 8 };
/* For tiles some levels above the deepest, which go over their samples several times. */
enum { LEAST_BYTES_PER_THREAD = 16 << 20 };

/* Others may have to start again from the top, as PNG does, or hide their blocks, as a VRT does. */
static bool seeks_cheaply(GDALDatasetH dataset)
{
    static const char *const drivers[] = {"GTiff", "SRTMHGT", "EHdr", "ENVI"};
    const char *name = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        if (strcmp(name, drivers[i]) == 0)
            return true;
    return false;
}

static double bytes_needed(GDALDatasetH dataset, uint32_t thread_count)
{
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    int width, height;
    GDALGetBlockSize(band, &width, &height);
    double sample = GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band));
    double columns = MIN(MAX(WORKING_SIDE, BLOCKS_PER_SIDE * (double)width),
                         MAX(GDALGetRasterXSize(dataset), width));
    double rows = MAX(WORKING_SIDE, BLOCKS_PER_SIDE * (double)height) * thread_count;
    rows = MAX(rows, (double)width / MOST_REREADS);
    return rows * (columns * sample + BLOCK_OVERHEAD) * GDALGetRasterCount(dataset);
}

/* Of a large mosaic only the first files are open, and they stand for the rest. */
int64_t gdal_cache_fit(const kerf_dem *dem, uint32_t thread_count)
{
    int64_t former = GDALGetCacheMax64();
    double most = 0;
    for (size_t i = 0; i < dem->files.count; i++) {
        GDALDatasetH dataset = dem->files.items[i].dataset;
        if (dataset && !seeks_cheaply(dataset))
            return former;
        if (dataset)
            most = MAX(most, bytes_needed(dataset, thread_count));
    }
    most *= (double)MIN(dem->files.count, FILES_AT_ONCE);
    double least = (double)LEAST_BYTES_PER_THREAD * thread_count;
    if (most > 0)
        GDALSetCacheMax64((int64_t)MIN(MAX(most, least), (double)former));
    return former;
}

void gdal_cache_restore(int64_t limit)
{
    GDALSetCacheMax64(limit);
}
