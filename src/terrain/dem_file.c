#include "terrain/dem_file.h"

#include "base/text.h"
#include "terrain/dem_crs.h"
#include "terrain/dem_unit.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <errno.h>
#include <gdal.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MAX_OPEN_FILES = 64, GDAL_CACHE_BYTES = 256 << 20, MAX_SIDE = 1 << 28 };

/* No height is this large: such values are the usual undeclared marks of a void. */
static const float LARGEST_HEIGHT = 1e20f;
/* The highest of the other usual marks. The sea's floor does reach it. */
static const float COMMON_VOID_MARK = -9999;

void dem_start_gdal(void)
{
    GDALAllRegister();
    if (!CPLGetConfigOption("GDAL_CACHEMAX", NULL) && GDALGetCacheMax64() > GDAL_CACHE_BYTES)
        GDALSetCacheMax64(GDAL_CACHE_BYTES);
}

/* Until speak(), GDAL prints nothing on this thread and leaves no index beside a gzip file. */
static void hush(void)
{
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
    CPLSetThreadLocalConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
}

static void speak(void)
{
    CPLSetThreadLocalConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", NULL);
    CPLPopErrorHandler();
}

static GDALDatasetH open_dataset(const char *name)
{
    return GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
}

/* GDAL looks inside most archives only when the name tells it to. */
static const char *archive_prefix(const char *path, int *system_error)
{
    uint8_t start[4] = {0};
    FILE *stream = fopen(path, "rb");
    *system_error = stream ? 0 : errno;
    if (!stream)
        return NULL;
    byte_span magic = {start, fread(start, 1, sizeof start, stream)};
    fclose(stream);
    return span_starts_with(magic, "\x1f\x8b", 2) ? "/vsigzip/"
           : span_starts_with(magic, "PK\3\4", 4) ? "/vsizip/"
                                                  : NULL;
}

static char *joined(const kerf_host *host, const char *first, const char *second)
{
    size_t size = strlen(first) + strlen(second) + 1;
    char *text = memory_allocate(host, size, 1);
    if (text)
        snprintf(text, size, "%s%s", first, second);
    return text;
}

static bool is_named_as_srtm(const char *path)
{
    return text_ends_with_caseless(path, ".hgt") || text_ends_with_caseless(path, ".hgt.gz") ||
           text_ends_with_caseless(path, ".hgt.zip");
}

static kerf_status open_first_time(kerf_dem *dem, const char *path, dem_file *file,
                                   kerf_error *error)
{
    int system_error;
    const char *prefix = archive_prefix(path, &system_error);
    file->dataset = open_dataset(path);
    bool as_archive = prefix && !file->dataset;
    file->path = joined(&dem->host, "", path);
    file->gdal_name = joined(&dem->host, as_archive ? prefix : "", path);
    if (as_archive && file->gdal_name)
        file->dataset = open_dataset(file->gdal_name);
    dem->open_count += file->dataset != NULL;
    if (!file->path || !file->gdal_name)
        return FAIL_NO_MEMORY(error);
    if (file->dataset)
        return KERF_OK;
    if (system_error)
        return FAIL(error, KERF_ERROR_IO, "cannot read it: %s", strerror(system_error));
    if (is_named_as_srtm(path))
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "no heights can be read from it: it is cut off, or has been renamed; an SRTM "
                    "tile takes its place from a name such as N42E001.hgt (GDAL says: %s)",
                    CPLGetLastErrorMsg());
    return FAIL(error, KERF_ERROR_BAD_INPUT, "no heights can be read from it (GDAL says: %s)",
                CPLGetLastErrorMsg());
}

/* Editors often save a grey height map as RGB, so the colours decide, not the bands. */
static bool is_colour_picture(GDALDatasetH dataset)
{
    enum { SIDE = 32 };
    GDALColorTableH palette = GDALGetRasterColorTable(GDALGetRasterBand(dataset, 1));
    if (palette && GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)) == GDT_Byte)
        for (int i = 0; i < GDALGetColorEntryCount(palette); i++) {
            const GDALColorEntry *colour = GDALGetColorEntry(palette, i);
            if (colour->c1 != colour->c2 || colour->c1 != colour->c3)
                return true;
        }
    if (GDALGetRasterCount(dataset) < 3 ||
        GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, 1)) != GCI_RedBand)
        return false;
    uint16_t rgb[3][SIDE * SIDE];
    return GDALDatasetRasterIO(dataset, GF_Read, 0, 0, GDALGetRasterXSize(dataset),
                               GDALGetRasterYSize(dataset), rgb, SIDE, SIDE, GDT_UInt16, 3, NULL, 0,
                               0, 0) == CE_None &&
           (memcmp(rgb[0], rgb[1], sizeof *rgb) != 0 || memcmp(rgb[0], rgb[2], sizeof *rgb) != 0);
}

static kerf_status check_holds_heights(GDALDatasetH dataset, kerf_error *error)
{
    if (GDALGetRasterCount(dataset) == 0) {
        const char *part =
            CSLFetchNameValue(GDALGetMetadata(dataset, "SUBDATASETS"), "SUBDATASET_1_NAME");
        if (part)
            return FAIL(error, KERF_ERROR_BAD_INPUT,
                        "it holds several grids; name the one with the heights, such as %s", part);
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it holds no heights: it has no raster band");
    }
    if (GDALGetRasterXSize(dataset) > MAX_SIDE || GDALGetRasterYSize(dataset) > MAX_SIDE)
        return FAIL(error, KERF_ERROR_LIMIT, "it has more than %d samples a side", MAX_SIDE);
    if (GDALDataTypeIsComplex(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1))))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it holds complex numbers, and no heights");
    if (is_colour_picture(dataset))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it holds a colour picture, and no heights");
    return KERF_OK;
}

/* GDAL takes an alpha band for the mask only if it is of 8 or 16 unsigned bits. */
static GDALRasterBandH mask_band(GDALDatasetH dataset)
{
    GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
    GDALRasterBandH last = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
    if (GDALGetMaskFlags(first) & GMF_PER_DATASET)
        return GDALGetMaskBand(first);
    return last != first && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand ? last : NULL;
}

static void describe_heights(const kerf_dem *dem, dem_file *file)
{
    GDALRasterBandH band = GDALGetRasterBand(file->dataset, 1);
    int has_nodata;
    double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
    file->nodata[0] = has_nodata && fabs(nodata) < LARGEST_HEIGHT ? (float)nodata : NAN;
    if (!has_nodata && GDALGetRasterDataType(band) == GDT_Int16)
        file->nodata[0] = INT16_MIN; /* SRTM's mark, which copies often keep but do not declare. */
    file->nodata[1] = dem->options.has_nodata && fabs(dem->options.nodata) < LARGEST_HEIGHT
                          ? (float)dem->options.nodata
                          : NAN;
    file->has_mask = mask_band(file->dataset) != NULL;

    double unit = dem_unit_metres(GDALGetRasterUnitType(band));
    file->has_unit = unit > 0;
    file->unit = file->has_unit ? unit : 1;
    double offset = GDALGetRasterOffset(band, NULL) * file->unit;
    double radius = dem->systems.items[file->crs].radius;
    if (fabs(offset - radius) < 0.01 * radius) /* Planetary grids often give radii, not heights. */
        offset -= radius;
    file->scale = GDALGetRasterScale(band, NULL) * file->unit * dem->options.z_scale;
    file->offset = offset * dem->options.z_scale;
    file->step = GDALDataTypeIsInteger(GDALGetRasterDataType(band)) ? fabs(file->scale) : 0;
}

static kerf_status describe_place(kerf_dem *dem, dem_file *file, kerf_error *error)
{
    /* GDAL's transform is to the corners of cells, whatever the file's registration. */
    double t[6];
    file->has_transform = GDALGetGeoTransform(file->dataset, t) == CE_None &&
                          !(t[0] == 0 && t[1] == 1 && t[3] == 0 && t[5] == 1);
    file->to_crs = (map2){.xx = 1, .yy = -1};
    if (file->has_transform)
        file->to_crs =
            (map2){t[0] + (t[1] + t[2]) / 2, t[1], t[2], t[3] + (t[4] + t[5]) / 2, t[4], t[5]};
    if (!isnormal(map2_determinant(&file->to_crs)) || !isfinite(file->to_crs.x0 + file->to_crs.y0))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "its georeference gives its cells no size");
    return dem_crs_assign(dem, file, file->has_transform ? GDALGetSpatialRef(file->dataset) : NULL,
                          error);
}

static kerf_status describe(kerf_dem *dem, const char *path, dem_file *file, kerf_error *error)
{
    TRY(open_first_time(dem, path, file, error));
    TRY(check_holds_heights(file->dataset, error));
    file->window.width = GDALGetRasterXSize(file->dataset);
    file->window.height = GDALGetRasterYSize(file->dataset);
    TRY(describe_place(dem, file, error));
    describe_heights(dem, file);
    if (!isnormal(file->scale) || !isfinite(file->offset))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "its scale (%g) and offset (%g) give no heights",
                    file->scale, file->offset);
    return KERF_OK;
}

void dem_file_close(kerf_dem *dem, dem_file *file)
{
    if (!file->dataset)
        return;
    hush();
    GDALClose(file->dataset);
    speak();
    file->dataset = NULL;
    dem->open_count--;
}

kerf_status dem_file_add(kerf_dem *dem, const char *path, kerf_error *error)
{
    if (!ARRAY_PUSH(&dem->host, &dem->files, (dem_file){0}))
        return FAIL_NO_MEMORY(error);
    dem_file *file = &dem->files.items[dem->files.count - 1];
    hush();
    kerf_status status = describe(dem, path, file, error);
    speak();
    if (status != KERF_OK)
        error_prefix(error, "%s", path);
    if (dem->open_count > MAX_OPEN_FILES)
        dem_file_close(dem, file);
    return status;
}

static void close_stalest(kerf_dem *dem)
{
    dem_file *stalest = NULL;
    for (size_t i = 0; i < dem->files.count; i++) {
        dem_file *file = &dem->files.items[i];
        if (!file->busy && file->dataset && (!stalest || file->last_read < stalest->last_read))
            stalest = file;
    }
    if (stalest)
        dem_file_close(dem, stalest);
}

/* Threads take turns at one handle a file. With a handle each, every thread would unpack the same
 * strips, and keep its own copy of them in GDAL's cache. */
static void take_turn(kerf_dem *dem, dem_file *file)
{
    monitor_lock(&dem->monitor);
    while (file->busy)
        monitor_wait(&dem->monitor);
    file->busy = true;
    file->last_read = ++dem->read_count;
    if (!file->dataset) {
        if (dem->open_count >= MAX_OPEN_FILES)
            close_stalest(dem);
        file->dataset = open_dataset(file->gdal_name);
        dem->open_count += file->dataset != NULL;
    }
    monitor_unlock(&dem->monitor);
}

static void end_turn(kerf_dem *dem, dem_file *file)
{
    monitor_lock(&dem->monitor);
    file->busy = false;
    monitor_wake_all(&dem->monitor);
    monitor_unlock(&dem->monitor);
}

static bool read_band(GDALRasterBandH band, dem_window window, void *values, GDALDataType type)
{
    int width = (int)window.width, height = (int)window.height;
    return GDALRasterIO(band, GF_Read, (int)window.x, (int)window.y, width, height, values, width,
                        height, type, 0, 0) == CE_None;
}

/* Most windows have no void, and a loop with no branch finds that out several times as fast. */
static bool has_void(const dem_file *file, const float *values, size_t count)
{
    enum { LANES = 4 };
    float first = file->nodata[0], second = file->nodata[1];
    int found[LANES] = {0};
    for (size_t i = 0; i + LANES <= count; i += LANES)
        for (int k = 0; k < LANES; k++)
            found[k] |= (values[i + k] == first) | (values[i + k] == second) |
                        (values[i + k] <= COMMON_VOID_MARK) | (values[i + k] >= LARGEST_HEIGHT);
    return count % LANES || found[0] || found[1] || found[2] || found[3];
}

/* A usual mark of a void, far below the sample before it. */
static bool looks_like_void(float value, float before)
{
    bool is_mark = value == COMMON_VOID_MARK || value == -32767 || value == -32768 ||
                   value == -99999 || value == -999999;
    return is_mark && before - value > -COMMON_VOID_MARK / 2;
}

static void clear_voids(kerf_dem *dem, dem_file *file, float *values, const uint8_t *mask,
                        size_t count)
{
    float suspect = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] == file->nodata[0] || values[i] == file->nodata[1] ||
            fabsf(values[i]) >= LARGEST_HEIGHT || (mask && !mask[i]))
            values[i] = NAN;
        else if (i > 0 && values[i] < suspect && looks_like_void(values[i], values[i - 1]))
            suspect = values[i];
    monitor_lock(&dem->monitor);
    file->suspect = MIN(file->suspect, suspect);
    monitor_unlock(&dem->monitor);
}

static void to_metres(const dem_file *file, float *values, size_t count)
{
    if (file->scale == 1 && file->offset == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        double metres = values[i] * file->scale + file->offset;
        values[i] = fabs(metres) < LARGEST_HEIGHT ? (float)metres : NAN;
    }
}

kerf_status dem_file_read(kerf_dem *dem, dem_file *file, dem_window window, float *heights,
                          uint8_t *scratch, kerf_error *error)
{
    hush();
    take_turn(dem, file);
    GDALRasterBandH band = file->dataset ? GDALGetRasterBand(file->dataset, 1) : NULL;
    bool done = band && read_band(band, window, heights, GDT_Float32) &&
                (!file->has_mask || read_band(mask_band(file->dataset), window, scratch, GDT_Byte));
    end_turn(dem, file);
    speak();
    if (!done)
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "%s: cannot read the heights from row %" PRId64 ", column %" PRId64
                    ": the file is cut off or damaged (GDAL says: %s)",
                    file->path, window.y, window.x, CPLGetLastErrorMsg());
    size_t count = (size_t)(window.width * window.height);
    if (file->has_mask || has_void(file, heights, count))
        clear_voids(dem, file, heights, file->has_mask ? scratch : NULL, count);
    to_metres(file, heights, count);
    return KERF_OK;
}
