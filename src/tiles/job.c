/* Telling one job from another. Paths and dates play no part, so that copies of the data on several
 * machines make one job. */
#include "base/json.h"
#include "base/random.h"
#include "tiles/folder.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Raise it whenever the same input gives other tiles. */
enum { JOB_VERSION = 1 };
/* Inputs up to this size are read whole, and larger ones in evenly spread pieces. */
enum { MOST_BYTES_READ = 128 << 20, PIECE = 1 << 14 };

static uint64_t digest_add(uint64_t digest, uint64_t value)
{
    return mix_bits(digest + 0x9E3779B97F4A7C15u + value);
}

/* What only GDAL can open, such as one grid of a netCDF file, is known by its heights alone. */
static uint64_t file_size(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? (uint64_t)about.st_size : 0;
}

static uint64_t content_digest(const char *path, uint64_t stride)
{
    uint64_t size = file_size(path), digest = size;
    int descriptor = size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return digest;
    uint8_t piece[PIECE];
    for (uint64_t at = 0; at < size; at += stride) {
        ssize_t got = pread(descriptor, piece, sizeof piece, (off_t)at);
        digest = digest_add(digest, crc32(0, piece, (uInt)MAX(got, 0)));
    }
    close(descriptor);
    return digest;
}

static uint64_t mosaic_digest(const kerf_dem *dem)
{
    uint64_t total = 0, digest = 0;
    for (size_t i = 0; i < dem->files.count; i++)
        total += file_size(dem->files.items[i].path);
    for (size_t i = 0; i < dem->files.count; i++) {
        const dem_file *file = &dem->files.items[i];
        map2 map = file->to_crs;
        double facts[] = {map.x0,
                          map.xx,
                          map.xy,
                          map.y0,
                          map.yx,
                          map.yy,
                          file->scale,
                          file->offset,
                          isnan(file->nodata[0]) ? INFINITY : file->nodata[0],
                          round(file->degrees.min_x * 1e5),
                          round(file->degrees.min_y * 1e5)};
        for (size_t k = 0; k < COUNT_OF(facts); k++)
            digest = digest_add(digest, double_to_bits(facts[k]));
        digest =
            digest_add(digest, content_digest(file->path, (total / MOST_BYTES_READ + 1) * PIECE));
    }
    return digest;
}

static void put_digest(buffer *out, const char *key, uint64_t digest)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, digest);
    json_text(out, key, text);
}

kerf_status job_describe(const tile_job *job, buffer *out, kerf_error *error)
{
    const kerf_dem_options *reading = &job->dem->options;
    json_open_object(out, NULL);
    json_unsigned(out, "kerf_tiles", JOB_VERSION);
    json_text(out, "format", job_is_3d_tiles(job) ? "3d-tiles" : "quantized-mesh");
    json_bool(out, "gzip", job->options.gzip);
    json_unsigned(out, "max_zoom", job->tiles.last_level);
    json_number(out, "nodata", reading->has_nodata ? reading->nodata : NAN);
    json_number(out, "fill", reading->has_fill ? reading->fill : NAN);
    json_number(out, "z_scale", reading->z_scale);
    json_new_line(out);
    if (job->options.geoid)
        put_digest(out, "geoid", mosaic_digest(job->options.geoid));
    json_unsigned(out, "files", job->dem->files.count);
    put_digest(out, "data", digest_add(mosaic_digest(job->dem), job->sample_digest));
    json_unsigned(out, "tiles", coverage_count(&job->tiles));
    json_close_document(out);
    return out->failed ? FAIL_NO_MEMORY(error) : KERF_OK;
}
