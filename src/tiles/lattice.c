#include "tiles/lattice.h"

/* The height step is at most a metre, and at most this part of the level's error. */
enum { STEPS_PER_ERROR = 16 };

/* In tile sides from the first tile. Lines in the margin are the neighbours' own. */
static double line_position(uint32_t tile, int line)
{
    uint32_t ahead = (uint32_t)(line + TILE_CELLS), tiles_ahead = ahead / TILE_CELLS;
    return (double)(tile + tiles_ahead) - 1 + lattice_step(ahead % TILE_CELLS) / (double)TILE_SPAN;
}

static void place_points(lattice *self)
{
    tile_id tile = self->tile;
    uint32_t columns = level_columns(tile.level);
    double side = level_degrees(tile.level), longitudes[LATTICE_PITCH];
    for (int i = 0; i < LATTICE_PITCH; i++) {
        int line = i - LATTICE_MARGIN, step = (line >= TILE_CELLS) - (line < 0);
        uint32_t x = (tile.x + columns + (uint32_t)step) % columns;
        longitudes[i] = line_position(x, line - step * TILE_CELLS) * side - 180;
    }
    for (int row = 0, i = 0; row < LATTICE_PITCH; row++) {
        double latitude = clamp(line_position(tile.y, row - LATTICE_MARGIN) * side - 90, -90, 90);
        for (int column = 0; column < LATTICE_PITCH; column++, i++) {
            self->x[i] = fabs(latitude) == 90 ? 0 : longitudes[column]; /* A pole has one height. */
            self->y[i] = latitude;
        }
    }
}

/* The data is carried one point past its edge. Any drop to the sea then lies wholly outside it. */
static float apron_height(const float *at)
{
    float sum = 0, count = 0;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++) {
            float height = at[down * LATTICE_PITCH + across];
            sum += isnan(height) ? 0 : height;
            count += isnan(height) ? 0 : 1;
        }
    return count > 0 ? sum / count : NAN;
}

kerf_status lattice_sample(lattice *self, ground *from, tile_id tile, kerf_error *error)
{
    const tile_job *job = from->job;
    self->tile = tile;
    self->height_step = 1;
    while (self->height_step * STEPS_PER_ERROR > level_error(job->body, tile.level))
        self->height_step /= 2;
    place_points(self);
    TRY(dem_sample_layers(from->data.reader, (uint32_t)job->dem->layers.count, DEM_DEGREES,
                          LATTICE_POINTS, self->x, self->y, self->sampled, error));
    TRY(ground_geoid(from, LATTICE_POINTS, self->x, self->y, self->heights, error));
    for (int row = 1; row < LATTICE_PITCH - 1; row++)
        for (int i = row * LATTICE_PITCH + 1; i < (row + 1) * LATTICE_PITCH - 1; i++) {
            float height = self->sampled[i];
            if (isnan(height) && fabs(self->y[i]) < 90)
                height = apron_height(&self->sampled[i]);
            if (isnan(height) && job->has_sea)
                height = job->sea_level;
            self->heights[i] = lattice_round(self, self->heights[i] + height);
        }
    return KERF_OK;
}

static double rise_at(const float *at, int stride)
{
    double rise = ((double)at[stride] - at[-stride]) / 2;
    return isnan(rise) ? 0 : rise;
}

/* The cell that a u or v is in, and how far through it. */
static int cell_of(uint32_t step, double *fraction)
{
    uint32_t cell = MIN(step * TILE_CELLS / TILE_SPAN, TILE_CELLS - 1);
    *fraction = ((double)step - lattice_step(cell)) / (lattice_step(cell + 1) - lattice_step(cell));
    return (int)cell;
}

void lattice_slope(const lattice *self, uint32_t u, uint32_t v, double *east, double *north)
{
    double across, up;
    int column = cell_of(u, &across), row = cell_of(v, &up);
    *east = *north = 0;
    for (int corner = 0; corner < 4; corner++) {
        double weight = (corner & 1 ? across : 1 - across) * (corner & 2 ? up : 1 - up);
        const float *at = lattice_at(self, column + (corner & 1), row + (corner >> 1));
        *east += weight * rise_at(at, 1);
        *north += weight * rise_at(at, LATTICE_PITCH);
    }
}
