#include "tiles/gdal_cache.h"

/* A thread works within a square of about this many samples a side. */
enum { WORKING_SIDE = 768, BLOCKS_PER_SIDE = 3, FILES_AT_ONCE = 3, BLOCK_OVERHEAD = 256 };
/* Tiles are made square by square, so a strip that spans the file is unpacked again for each square
 * along it. The cache holds enough strips to keep that to this many times. */
enum { MOST_REREADS = 8 };
/* For tiles some levels above the deepest, which go over their samples several times. */
enum { LEAST_BYTES_PER_THREAD = 16 << 20 };

/* More than any limit, and small enough to be added up. */
static const double ALL_THERE_IS = 0x1p40;

static double bytes_needed(const dem_file *file, uint32_t thread_count)
{
    dem_storage storage = file->storage;
    double width = storage.block_width, height = storage.block_height;
    double columns =
        MIN(MAX(WORKING_SIDE, BLOCKS_PER_SIDE * width), MAX((double)file->window.width, width));
    double rows = MAX(WORKING_SIDE, BLOCKS_PER_SIDE * height) * thread_count;
    rows = MAX(rows, width / MOST_REREADS);
    return storage.seeks_cheaply
               ? rows * (columns * storage.sample_size + BLOCK_OVERHEAD) * storage.band_count
               : ALL_THERE_IS;
}

int64_t gdal_cache_need(const kerf_dem *dem, uint32_t thread_count)
{
    double most = 0, least = (double)LEAST_BYTES_PER_THREAD * thread_count;
    for (size_t i = 0; i < dem->files.count; i++)
        most = fmax(most, bytes_needed(&dem->files.items[i], thread_count));
    most *= (double)MIN(dem->files.count, FILES_AT_ONCE);
    return (int64_t)fmin(fmax(most, least), ALL_THERE_IS);
}
