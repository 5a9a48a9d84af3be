#include "tiles/scheme.h"

/* In tile sides: a box that ends on a tile's border, give or take rounding, stays out of it. */
static const double BORDER_SLACK = 1e-6;
/* Cells that are this little finer than a lattice do not call for four times the tiles. */
static const double CELL_SLACK = 1.01;

/* How far a line is through the tile that it belongs to, and how many tiles ahead that is. */
static double line_fraction(int line, int *tiles_ahead)
{
    *tiles_ahead = (line >= TILE_CELLS) - (line < 0);
    return lattice_step((uint32_t)(line - *tiles_ahead * TILE_CELLS)) / (double)TILE_SPAN;
}

double line_longitude(tile_id tile, int line)
{
    int ahead;
    double fraction = line_fraction(line, &ahead);
    uint32_t x = (tile.x + (uint32_t)ahead) % level_columns(tile.level);
    return (x + fraction) * level_degrees(tile.level) - 180;
}

double line_latitude(tile_id tile, int line)
{
    int ahead;
    double fraction = line_fraction(line, &ahead);
    return clamp(((double)tile.y + ahead + fraction) * level_degrees(tile.level) - 90, -90, 90);
}

dem_box tile_box(tile_id tile, double margin)
{
    double side = level_degrees(tile.level);
    return (dem_box){(tile.x - margin) * side - 180, fmax((tile.y - margin) * side - 90, -90),
                     (tile.x + 1 + margin) * side - 180,
                     fmin((tile.y + 1 + margin) * side - 90, 90)};
}

tile_range tiles_in_box(uint32_t level, dem_box box)
{
    double side = level_degrees(level), last_row = level_rows(level) - 1;
    double min_x = floor((box.min_x + 180) / side + BORDER_SLACK);
    double min_y = clamp(floor((box.min_y + 90) / side + BORDER_SLACK), 0, last_row);
    double max_x = floor((box.max_x + 180) / side - BORDER_SLACK);
    double max_y = floor((box.max_y + 90) / side - BORDER_SLACK);
    return (tile_range){(uint32_t)min_x, (uint32_t)min_y,
                        (uint32_t)clamp(max_x, min_x, min_x + level_columns(level) - 1),
                        (uint32_t)clamp(max_y, min_y, last_row)};
}

uint32_t level_for_cells(ellipsoid body, double cell_size)
{
    uint32_t level = 0;
    while (level < KERF_TILES_MAX_ZOOM &&
           body.radius * PI / TILE_CELLS / level_rows(level) > cell_size * CELL_SLACK)
        level++;
    return level;
}

/* Taylor's series, within 45 degrees of a right angle's multiple. */
sine_pair sine_of_degrees(double degrees)
{
    static const double inverse_factorials[][2] = {
        {1 / 355687428096000.0, 1 / 20922789888000.0},
        {1 / 1307674368000.0, 1 / 87178291200.0},
        {1 / 6227020800.0, 1 / 479001600.0},
        {1 / 39916800.0, 1 / 3628800.0},
        {1 / 362880.0, 1 / 40320.0},
        {1 / 5040.0, 1 / 720.0},
        {1 / 120.0, 1 / 24.0},
        {1 / 6.0, 1 / 2.0},
        {1, 1},
    };
    int quarters = (int)(degrees / 90 + 8.5) - 8;
    double x = (degrees - 90 * quarters) * RADIANS_PER_DEGREE, sine = 0, cosine = 0;
    for (size_t i = 0; i < COUNT_OF(inverse_factorials); i++) {
        sine = inverse_factorials[i][0] - x * x * sine;
        cosine = inverse_factorials[i][1] - x * x * cosine;
    }
    sine *= x;
    sine_pair turned = quarters & 1 ? (sine_pair){cosine, -sine} : (sine_pair){sine, cosine};
    return quarters & 2 ? (sine_pair){-turned.sine, -turned.cosine} : turned;
}

kerf_vec3 ellipsoid_point(ellipsoid body, sine_pair longitude, sine_pair latitude, double height)
{
    double squash = body.polar_radius * body.polar_radius / (body.radius * body.radius);
    double to_axis = body.radius / sqrt(1 - (1 - squash) * latitude.sine * latitude.sine);
    double from_axis = (to_axis + height) * latitude.cosine;
    return v3(from_axis * longitude.cosine, from_axis * longitude.sine,
              (to_axis * squash + height) * latitude.sine);
}
