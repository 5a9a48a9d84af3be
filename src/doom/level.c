#include "doom/level.h"

#include <inttypes.h>
#include <stdio.h>

line_label level_line_label(const level *self, uint32_t line)
{
    kerf_point from = line_end(self, &self->lines.items[line], 0);
    kerf_point to = line_end(self, &self->lines.items[line], 1);
    line_label label;
    snprintf(label.text, sizeof label.text,
             "linedef %" PRIu32 ", from (%.8g, %.8g) to (%.8g, %.8g)", line, from.x, from.y, to.x,
             to.y);
    return label;
}

/* A side that names a missing sector gets sector 0, as ports give it. */
static void find_sectors(level *self)
{
    for (size_t i = 0; i < self->lines.count; i++) {
        level_line *line = &self->lines.items[i];
        for (int side = 0; side < 2; side++) {
            line->sector[side] = KERF_NONE;
            if (line->side[side] < self->side_sectors.count) {
                uint32_t sector = self->side_sectors.items[line->side[side]];
                line->sector[side] = sector < self->sector_count ? sector : 0;
            }
        }
    }
}

kerf_status level_read(const kerf_host *host, const wad_map *map, level *self, kerf_error *error)
{
    *self = (level){.host = host, .map = map};
    bool text = map->format == MAP_UDMF;
    TRY(text ? level_read_udmf(self, error) : level_read_binary(self, error));
    if (self->lines.count == 0)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "%s holds no linedef; draw a sector first",
                    text ? "TEXTMAP" : "LINEDEFS");
    if (self->sector_count == 0)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "%s holds no sector; draw one first",
                    text ? "TEXTMAP" : "SECTORS");
    find_sectors(self);
    return KERF_OK;
}

void level_free(level *self)
{
    if (!self->host)
        return;
    ARRAY_FREE(self->host, &self->vertices);
    ARRAY_FREE(self->host, &self->lines);
    ARRAY_FREE(self->host, &self->side_sectors);
    ARRAY_FREE(self->host, &self->things);
}
