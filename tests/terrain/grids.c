#include "grids.h"

#include "base/file.h"

#include <cpl_vsi.h>
#include <gdal.h>
#include <ogr_srs_api.h>
#include <stdio.h>
#include <unistd.h>

static const double NODATA = -32768;

grid hills(int width, int height, double relief, uint64_t seed)
{
    grid data = {
        width, height, 500000, 4000000, 30, 0, calloc((size_t)width * height, sizeof(float))};
    require(data.heights);
    for (int wave = 0; wave < 14; wave++) {
        double length = 300 / pow(1.45, wave), angle = random_between(&seed, 0, 2 * PI);
        double phase = random_between(&seed, 0, 2 * PI), amplitude = relief / 3 / pow(1.4, wave);
        double across = 2 * PI * cos(angle) / length, down = 2 * PI * sin(angle) / length;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                data.heights[y * width + x] +=
                    (float)(amplitude * sin(phase + x * across + y * down));
    }
    return data;
}

grid planet(int rows, double radius, double relief, uint64_t seed)
{
    grid data = hills(2 * rows, rows, relief, seed);
    return (grid){data.width, data.height, 0, 90, 180.0 / rows, radius, data.heights};
}

void punch_disc(grid *data, int column, int row, double radius)
{
    for (int y = 0; y < data->height; y++)
        for (int x = 0; x < data->width; x++)
            if (hypot(x - column, y - row) <= radius)
                data->heights[y * data->width + x] = NAN;
}

static char folder[256];

static void remove_folder(void)
{
    VSIRmdirRecursive(folder);
}

const char *scratch_path(const char *name)
{
    static char paths[16][512];
    static size_t count;
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/kerf-test-XXXXXX", parent ? parent : "/tmp");
        require(mkdtemp(folder));
        atexit(remove_folder);
    }
    char *path = paths[count++ % COUNT_OF(paths)];
    snprintf(path, sizeof *paths, "%s/%s", folder, name);
    return path;
}

buffer contents_of(const char *path)
{
    static const kerf_host plain = {sizeof plain};
    input_file file;
    kerf_error error;
    buffer bytes = {&plain};
    assert_ok(input_file_open(&plain, path, SIZE_MAX, &file, &error), &error);
    buffer_put(&bytes, file.bytes.data, file.bytes.size);
    input_file_close(&file);
    return bytes;
}

const char *save_grid(const grid *data, const char *name)
{
    const char *path = scratch_path(name);
    GDALAllRegister();
    GDALDatasetH file = GDALCreate(GDALGetDriverByName("GTiff"), path, data->width, data->height, 1,
                                   GDT_Float32, NULL);
    require(file);
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    if (data->radius > 0)
        OSRSetGeogCS(system, "globe", "globe", "globe", data->radius, 0, NULL, 0, NULL, 0);
    else
        OSRImportFromEPSG(system, 32610);
    GDALSetSpatialRef(file, system);
    OSRRelease(system);
    GDALSetGeoTransform(file, (double[]){data->left, data->cell, 0, data->top, 0, -data->cell});
    GDALRasterBandH band = GDALGetRasterBand(file, 1);
    GDALSetRasterNoDataValue(band, NODATA);
    require(GDALRasterIO(band, GF_Write, 0, 0, data->width, data->height, data->heights,
                         data->width, data->height, GDT_Float32, 0, 0) == CE_None);
    GDALClose(file);
    return path;
}

grid shared_grid(const char *name, const char **path)
{
    static char full[512];
    const char *shared = getenv("KERF_SHARED");
    snprintf(full, sizeof full, "%s/data/terrain/%s", shared ? shared : "../shared", name);
    *path = full;
    if (access(full, R_OK) != 0)
        skip();
    GDALAllRegister();
    GDALDatasetH file = GDALOpen(full, GA_ReadOnly);
    double place[6] = {0};
    require(file && GDALGetGeoTransform(file, place) == CE_None);
    OGRSpatialReferenceH system = GDALGetSpatialRef(file);
    grid data = {GDALGetRasterXSize(file),
                 GDALGetRasterYSize(file),
                 place[0],
                 place[3],
                 place[1],
                 OSRIsGeographic(system) ? OSRGetSemiMajor(system, NULL) : 0};
    data.heights = calloc((size_t)data.width * data.height, sizeof(float));
    GDALRasterBandH band = GDALGetRasterBand(file, 1);
    require(data.heights && GDALRasterIO(band, GF_Read, 0, 0, data.width, data.height, data.heights,
                                         data.width, data.height, GDT_Float32, 0, 0) == CE_None);
    int has_nodata;
    double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
    for (int i = 0; has_nodata && i < data.width * data.height; i++)
        data.heights[i] = data.heights[i] == nodata ? NAN : data.heights[i];
    GDALClose(file);
    return data;
}

kerf_terrain *built(const char *path, kerf_terrain_options options)
{
    kerf_host host = {sizeof host, .thread_count = 2};
    kerf_dem *dem = NULL;
    kerf_terrain *terrain;
    kerf_error error;
    const char *store = scratch_path("built.kerf");
    options.struct_size = sizeof options;
    if (path)
        assert_ok(kerf_dem_open(&host, &path, 1, NULL, &dem, &error), &error);
    assert_ok(kerf_terrain_build(&host, dem, &options, store, &error), &error);
    kerf_dem_close(dem);
    assert_ok(kerf_terrain_open(NULL, store, &terrain, &error), &error);
    return terrain;
}

/* GDAL takes each new lock of its own while it holds the one for making locks, and later the other
 * way round. No other thread can hold a lock that is being made, so that cannot deadlock. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "deadlock:CPLCreateOrAcquireMutexEx";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
