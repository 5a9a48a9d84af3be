/* The tree of 3D Tiles 1.1, cut into a tileset every few levels so that each file stays small.
 * Bounds come from the source, not from the tiles, which other shards may not have made yet. */
#include "base/text.h"
#include "tiles/index.h"

#include <inttypes.h>

enum { TILESET_LEVELS = 4 };
/* The root has no content. With this many times its children's error, they show from afar. */
enum { ROOT_ERRORS = 256 };

typedef struct tileset {
    buffer *out;
    ground *from;
    const tile_job *job;
    const char *to_folder; /* From the tileset's file. */
    uint32_t top_level;
} tileset;

bool tileset_starts_at(const tile_job *job, tile_id tile)
{
    uint32_t depth = tile.level - job->tiles.first_level;
    if (!job_is_3d_tiles(job) || depth == 0 || depth % TILESET_LEVELS)
        return false;
    for (uint32_t i = 0; i < 4; i++)
        if (coverage_has(&job->tiles, tile_child(tile, i)))
            return true;
    return false;
}

/* Heights are widened to whole metres, and by the tile's skirt. */
static void put_bounds(tileset *self, dem_box box, height_range range, uint32_t level, double error)
{
    double own_error = level_error(self->job->body, level);
    range = range.least <= range.most ? range : (height_range){0, 0};
    double region[] = {box.min_x * RADIANS_PER_DEGREE,
                       box.min_y * RADIANS_PER_DEGREE,
                       box.max_x * RADIANS_PER_DEGREE,
                       box.max_y * RADIANS_PER_DEGREE,
                       floor(range.least - (SKIRT_DEPTH + 1) * own_error),
                       ceil(range.most + own_error / 8)};
    buffer_text(self->out, "\"boundingVolume\":{\"region\":");
    index_put_numbers(self->out, region, COUNT_OF(region));
    buffer_text(self->out, "},\"geometricError\":");
    text_put_json_number(self->out, error);
}

/* A tile's apron takes heights from one lattice cell beyond it; the top tile's reach farthest. */
static kerf_status read_range(tileset *self, tile_id tile, height_range *range, kerf_error *error)
{
    TRY(job_go_on(self->job, error));
    double margin = (double)level_rows(tile.level - self->top_level) / TILE_CELLS;
    return ground_range(self->from, tile_box(tile, 1.01 * margin), range, error);
}

static kerf_status put_tile(tileset *self, tile_id tile, height_range *range, kerf_error *error);

static kerf_status put_children(tileset *self, tile_id tile, height_range *range, kerf_error *error)
{
    int count = 0;
    *range = NO_HEIGHTS;
    for (uint32_t i = 0; i < 4; i++) {
        tile_id child = tile_child(tile, i);
        height_range part;
        if (coverage_has(&self->job->tiles, child)) {
            buffer_text(self->out, count++ ? "," : "\"children\":[");
            TRY(put_tile(self, child, &part, error));
        } else {
            TRY(read_range(self, child, &part, error));
        }
        *range = range_union(*range, part);
    }
    buffer_text(self->out, count ? "]," : "");
    return KERF_OK;
}

static kerf_status put_tile(tileset *self, tile_id tile, height_range *range, kerf_error *error)
{
    bool is_link = tile.level > self->top_level && tileset_starts_at(self->job, tile);
    buffer_text(self->out, "\n{");
    if (is_link || tile.level == self->job->tiles.last_level)
        TRY(read_range(self, tile, range, error));
    else
        TRY(put_children(self, tile, range, error));
    put_bounds(self, tile_box(tile, 0), *range, tile.level,
               level_error(self->job->body, tile.level));
    buffer_printf(self->out,
                  ",\"content\":{\"uri\":\"%s%" PRIu32 "/%" PRIu32 "/%" PRIu32 ".%s\"}%s}",
                  self->to_folder, tile.level, tile.x, tile.y, is_link ? "json" : "glb",
                  tile.level == self->top_level ? ",\"refine\":\"REPLACE\"" : "");
    return KERF_OK;
}

/* West is greater than east where it crosses the antimeridian. */
static dem_box root_box(const tile_job *job)
{
    uint32_t level = job->tiles.first_level, columns = level_columns(level);
    tile_range all = tiles_in_box(level, job->dem->degrees);
    bool goes_round = all.max_x - all.min_x + 1 == columns;
    dem_box first = tile_box((tile_id){level, goes_round ? 0 : all.min_x % columns, all.min_y}, 0);
    dem_box last =
        tile_box((tile_id){level, goes_round ? columns - 1 : all.max_x % columns, all.max_y}, 0);
    return (dem_box){first.min_x, first.min_y, last.max_x, last.max_y};
}

static kerf_status put_root(tileset *self, double root_error, kerf_error *error)
{
    const range_list *top = &self->job->tiles.levels[self->top_level];
    height_range range = NO_HEIGHTS, part;
    int count = 0;
    buffer_text(self->out, "{\"refine\":\"REPLACE\",\"children\":[");
    for (size_t i = 0; i < top->count; i++)
        for (uint32_t y = top->items[i].min_y; y <= top->items[i].max_y; y++)
            for (uint32_t x = top->items[i].min_x; x <= top->items[i].max_x; x++) {
                buffer_text(self->out, count++ ? "," : "");
                TRY(put_tile(self, (tile_id){self->top_level, x, y}, &part, error));
                range = range_union(range, part);
            }
    buffer_text(self->out, "],");
    put_bounds(self, root_box(self->job), range, self->top_level, root_error);
    buffer_u8(self->out, '}');
    return KERF_OK;
}

kerf_status tileset_put(buffer *out, ground *from, const tile_id *top, kerf_error *error)
{
    const tile_job *job = from->job;
    tileset self = {out, from, job, top ? "../../" : "", top ? top->level : job->tiles.first_level};
    double own_error = (top ? 2 : ROOT_ERRORS) * level_error(job->body, self.top_level);
    height_range range;
    buffer_text(out, "{\"asset\":{\"version\":\"1.1\"},\"geometricError\":");
    text_put_json_number(out, own_error);
    buffer_text(out, ",\"root\":");
    TRY(top ? put_tile(&self, *top, &range, error) : put_root(&self, own_error, error));
    buffer_text(out, "}\n");
    return KERF_OK;
}
