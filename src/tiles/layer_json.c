#include "base/text.h"
#include "tiles/index.h"

#include <inttypes.h>

void index_put_numbers(buffer *out, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_u8(out, i ? ',' : '[');
        text_put_json_number(out, numbers[i]);
    }
    buffer_u8(out, ']');
}

static void put_available(buffer *out, const coverage *tiles)
{
    for (uint32_t level = 0; level <= tiles->last_level; level++) {
        buffer_text(out, level ? ",\n    [" : "\n    [");
        for (size_t i = 0; i < tiles->levels[level].count; i++) {
            tile_range range = tiles->levels[level].items[i];
            buffer_printf(out,
                          "%s{\"startX\":%" PRIu32 ",\"startY\":%" PRIu32 ",\"endX\":%" PRIu32
                          ",\"endY\":%" PRIu32 "}",
                          i ? "," : "", range.min_x, range.min_y, range.max_x, range.max_y);
        }
        buffer_u8(out, ']');
    }
}

/* To a millionth of a degree, so that the last bits of a projection do not show. */
static double rounded(double degrees)
{
    return round(degrees * 1e6) / 1e6;
}

void layer_json_put(buffer *out, const tile_job *job)
{
    dem_box box = job->dem->degrees;
    bool wraps = box.max_x > 180; /* TileJSON's bounds cannot. */
    double bounds[] = {wraps ? -180 : rounded(box.min_x), rounded(box.min_y),
                       wraps ? 180 : rounded(box.max_x), rounded(box.max_y)};
    buffer_printf(out,
                  "{\n  \"tilejson\": \"2.1.0\",\n  \"format\": \"quantized-mesh-1.0\",\n"
                  "  \"version\": \"1.0.0\",\n  \"scheme\": \"tms\",\n"
                  "  \"projection\": \"EPSG:4326\",\n"
                  "  \"tiles\": [\"{z}/{x}/{y}.terrain\"],\n"
                  "  \"extensions\": [\"octvertexnormals\"],\n"
                  "  \"minzoom\": 0,\n  \"maxzoom\": %" PRIu32 ",\n  \"bounds\": ",
                  job->tiles.last_level);
    index_put_numbers(out, bounds, COUNT_OF(bounds));
    if (job->body.radius != EARTH_RADIUS) {
        buffer_text(out, ",\n  \"radii\": ");
        index_put_numbers(
            out, (double[]){job->body.radius, job->body.radius, job->body.polar_radius}, 3);
    }
    buffer_text(out, ",\n  \"available\": [");
    put_available(out, &job->tiles);
    buffer_text(out, "\n  ]\n}\n");
}
