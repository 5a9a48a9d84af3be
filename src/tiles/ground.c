#include "tiles/ground.h"

/* Readers divide one allowance of cache by their number. A tile needs little and the next one lies
 * beside it, so they are told that they are many: memory then stays the same for any input. */
enum { LEAST_READERS = 16, GEOID_READERS = 1000 };

kerf_status ground_open(ground *self, const tile_job *job, range_memory *ranges, kerf_error *error)
{
    self->job = job;
    self->data.dem = job->dem;
    self->data.ranges = ranges;
    self->geoid.dem = job->options.geoid;
    if (self->geoid.dem)
        TRY(dem_reader_open(self->geoid.dem, GEOID_READERS, &self->geoid.reader, error));
    return dem_reader_open(job->dem, MAX(job->host->thread_count, LEAST_READERS),
                           &self->data.reader, error);
}

void ground_close(ground *self)
{
    source_close(&self->data);
    source_close(&self->geoid);
}

kerf_status ground_geoid(ground *self, size_t count, const double *x, const double *y,
                         float *heights, kerf_error *error)
{
    if (self->geoid.dem)
        TRY(dem_sample(self->geoid.reader, DEM_DEGREES, count, x, y, heights, error));
    for (size_t i = 0; i < count; i++)
        heights[i] = self->geoid.dem && !isnan(heights[i]) ? heights[i] : 0;
    return KERF_OK;
}

kerf_status ground_range(ground *self, dem_box box, height_range *range, kerf_error *error)
{
    height_range shift = {0, 0};
    TRY(source_range(&self->data, box, range, error));
    if (self->job->has_sea)
        *range = range_union(*range, (height_range){self->job->sea_level, self->job->sea_level});
    if (self->geoid.dem)
        TRY(source_range(&self->geoid, box, &shift, error));
    shift = range_union(shift, (height_range){0, 0});
    *range = (height_range){range->least + shift.least, range->most + shift.most};
    return KERF_OK;
}
