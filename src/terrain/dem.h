/* What a kerf_dem is made of.
 *
 * Files that share a projection and a lattice of samples form a layer, which is read as one raster.
 * Layers lie over each other, finest first. In a layer's coordinates, the sample in column i and
 * row j is at exactly (i, j), whatever the files' pixel registration. */
#ifndef KERF_TERRAIN_DEM_H
#define KERF_TERRAIN_DEM_H

#include "base/thread.h"
#include "terrain/key_map.h"

#include <kerf/dem.h>

#define EARTH_RADIUS 6378137.0

/* In degrees, x is the longitude and y the latitude; max_x passes 180 where the box crosses the
 * antimeridian, and is min_x + 360 where it goes all the way round. */
typedef struct dem_box {
    double min_x, min_y, max_x, max_y;
} dem_box;

/* Columns from x and rows from y, which may lie outside the data. */
typedef struct dem_window {
    int64_t x, y, width, height;
} dem_window;

/* x' = x0 + xx * x + xy * y, and likewise y'. */
typedef struct map2 {
    double x0, xx, xy, y0, yx, yy;
} map2;

typedef enum dem_placement {
    DEM_UNPLACED, /* Lengths are known or assumed, but not where on the globe they lie. */
    DEM_GEOGRAPHIC,
    DEM_PROJECTED,
} dem_placement;

typedef struct dem_crs {
    dem_placement placement;
    char *wkt;           /* NULL if the files name none. */
    bool is_degrees;     /* Its coordinates are DEM_DEGREES as they stand. */
    double unit;         /* Degrees or metres in one of its units. */
    double radius;       /* At the equator, in metres. */
    double polar_radius; /* Likewise. */
} dem_crs;

typedef struct dem_file {
    char *path, *gdal_name;
    uint32_t crs, layer;
    map2 to_crs; /* From the file's own columns and rows. */
    bool has_transform, has_mask, has_unit;
    float nodata[2];      /* The file's and the user's, as stored; NaN for none. */
    double scale, offset; /* From a stored value to metres. */
    double unit;          /* Metres in the unit that the file states. */
    double step;          /* The least difference of heights that it can hold; 0 for floats. */
    dem_window window;    /* Its place in its layer. */
    dem_box degrees;      /* Around all its cells, if it is placed. */

    /* Under the mosaic's monitor. */
    void *dataset;
    bool busy;
    float suspect; /* A stored value that was read as a height but looks like a void; or 0. */
    uint64_t last_read;
} dem_file;

typedef struct dem_layer {
    uint32_t crs;
    uint32_t first_file, file_count;
    map2 to_crs, from_crs;
    int64_t width, height;
    double turn;      /* If geographic and unrotated, the columns in 360 degrees; or 0. */
    int64_t period;   /* `turn`, if the layer goes all the way round; or 0. */
    double cell_size; /* In metres; for degrees, as at the equator. */
} dem_layer;

struct kerf_dem {
    kerf_host host;
    kerf_dem_options options;
    ARRAY(dem_crs) systems;
    ARRAY(dem_file) files; /* By layer, then in the order given. */
    ARRAY(dem_layer) layers;
    bool is_placed; /* If not, neither is any file, and nothing converts to DEM_DEGREES. */
    double radius;  /* Of the body that the data lies on; the Earth's if unplaced. */
    dem_box degrees;

    monitor monitor;
    uint32_t open_count;
    uint64_t read_count;
    kerf_dem_holes holes;
    key_map counted_blocks;
};

static inline void map2_apply(const map2 *map, double *x, double *y)
{
    double from_x = *x, from_y = *y;
    *x = map->x0 + map->xx * from_x + map->xy * from_y;
    *y = map->y0 + map->yx * from_x + map->yy * from_y;
}

static inline double map2_determinant(const map2 *map)
{
    return map->xx * map->yy - map->xy * map->yx;
}

static inline map2 map2_inverse(const map2 *map)
{
    double d = map2_determinant(map);
    map2 inverse = {.xx = map->yy / d, .xy = -map->xy / d, .yx = -map->yx / d, .yy = map->xx / d};
    inverse.x0 = -(inverse.xx * map->x0 + inverse.xy * map->y0);
    inverse.y0 = -(inverse.yx * map->x0 + inverse.yy * map->y0);
    return inverse;
}

/* Whether two boxes in degrees meet. */
bool dem_boxes_meet(dem_box a, dem_box b);

/* The cell size of the finest file that meets a box in degrees, or INFINITY if none does. */
double dem_finest_within(const kerf_dem *dem, dem_box degrees);

/* Tells the host how many holes have been filled, and of voids that no file declared. */
void dem_report_holes(const kerf_host *host, kerf_dem *dem);

#endif
