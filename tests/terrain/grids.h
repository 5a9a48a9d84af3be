/* Elevation files for tests, and the stores made of them. */
#ifndef KERF_TESTS_TERRAIN_GRIDS_H
#define KERF_TESTS_TERRAIN_GRIDS_H

#include "base/buffer.h"
#include "geom/vector.h"
#include "support/testing.h"

#include <kerf/terrain.h>

#define EARTH_SIZED 6378137.0

/* In UTM metres; or, with a radius, in degrees on that sphere. */
typedef struct grid {
    int width, height;
    double left, top, cell; /* The outer corner of the first cell. */
    double radius;
    float *heights; /* NaN for a void. */
} grid;

/* Seeded hills of every size, up to about `relief` high. Free the heights with free(). */
grid hills(int width, int height, double relief, uint64_t seed);
/* The same over a whole globe, with longitudes from 0 to 360. */
grid planet(int rows, double radius, double relief, uint64_t seed);
void punch_disc(grid *data, int column, int row, double radius);

/* A path in a folder that is removed at exit. The last few stay valid. */
const char *scratch_path(const char *name);
/* Free the result with buffer_free(). */
buffer contents_of(const char *path);
const char *save_grid(const grid *data, const char *name);

/* A file of the folder of real data, read by GDAL alone. Skips the test if it is absent. */
grid shared_grid(const char *name, const char **path);

/* `path` may be NULL, for the bare sphere. */
kerf_terrain *built(const char *path, kerf_terrain_options options);

#endif
