#include "tiles/lattice.h"

/* The height step is at most a metre, and at most this part of the level's error. */
enum { STEPS_PER_ERROR = 16 };

void lattice_places(const lattice *self, int row, int first, int count, double *x, double *y)
{
    for (int i = 0; i < count; i++) {
        y[i] = self->latitudes[row];
        x[i] = is_pole(y[i]) ? 0 : self->longitudes[first + i]; /* A pole has one height. */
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

static kerf_status finish_row(lattice *self, ground *from, int row, kerf_error *error)
{
    const tile_job *job = from->job;
    float geoid[LATTICE_PITCH] = {0}, sea_level = job->has_sea ? job->sea_level : NAN;
    if (job->options.geoid) {
        double x[LATTICE_PITCH], y[LATTICE_PITCH];
        lattice_places(self, row, 0, LATTICE_PITCH, x, y);
        TRY(ground_geoid(from, LATTICE_PITCH, x, y, geoid, error));
    }
    for (int column = 1, i = row * LATTICE_PITCH + 1; column < LATTICE_PITCH - 1; column++, i++) {
        float height = self->sampled[i];
        if (isnan(height) && !is_pole(self->latitudes[row]))
            height = apron_height(&self->sampled[i]);
        self->land[i] = height + geoid[column];
        self->heights[i] =
            lattice_round(self, (isnan(height) ? sea_level : height) + geoid[column]);
    }
    return KERF_OK;
}

kerf_status lattice_sample(lattice *self, ground *from, tile_id tile, kerf_error *error)
{
    self->tile = tile;
    self->height_step = 1;
    while (self->height_step * STEPS_PER_ERROR > level_error(from->job->body, tile.level))
        self->height_step /= 2;
    for (int i = 0; i < LATTICE_PITCH; i++) {
        self->longitudes[i] = line_longitude(tile, i - LATTICE_MARGIN);
        self->latitudes[i] = line_latitude(tile, i - LATTICE_MARGIN);
    }
    for (int i = 0; i < LATTICE_POINTS; i++)
        self->sampled[i] = NAN;
    TRY(lattice_read(self, &from->data, error));
    for (int row = 1; row < LATTICE_PITCH - 1; row++)
        TRY(finish_row(self, from, row, error));
    return KERF_OK;
}

/* The drop to the sea has none: its shade would spread over the large triangles beside it. */
static double rise_at(const float *at, int stride)
{
    double rise = ((double)at[stride] - at[-stride]) / 2;
    return isnan(rise + *at) ? 0 : rise;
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
        const float *at = &self->land[lattice_index(column + (corner & 1), row + (corner >> 1))];
        *east += weight * rise_at(at, 1);
        *north += weight * rise_at(at, LATTICE_PITCH);
    }
}
