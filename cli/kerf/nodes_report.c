/* The figures of a build, as a table or as JSON. */
#include "nodes_command.h"

#include "base/json.h"
#include "name_column.h"

#include <inttypes.h>
#include <math.h>

static kerf_built_map total_of(const kerf_nodes *built)
{
    kerf_built_map total = {.name = "total", .format = ""};
    for (size_t i = 0; i < built->map_count; i++) {
        const kerf_built_map *map = built->maps[i];
        total.lines += map->lines;
        total.segs += map->segs;
        total.splits += map->splits;
        total.subsectors += map->subsectors;
        total.nodes += map->nodes;
        total.depth = MAX(total.depth, map->depth);
        total.seconds += map->seconds;
    }
    return total;
}

static void put_json_figures(const kerf_built_map *map, buffer *out)
{
    json_unsigned(out, "lines", map->lines);
    json_unsigned(out, "segs", map->segs);
    json_unsigned(out, "splits", map->splits);
    json_unsigned(out, "subsectors", map->subsectors);
    json_unsigned(out, "nodes", map->nodes);
    json_unsigned(out, "depth", map->depth);
    json_number(out, "seconds", round(map->seconds * 1e6) / 1e6);
}

static void put_json(const nodes_command *command, const kerf_nodes *built, buffer *out)
{
    json_open_object(out, NULL);
    json_open_array(out, "maps");
    for (size_t i = 0; i < built->map_count; i++) {
        json_new_line(out);
        json_open_object(out, NULL);
        json_text(out, "name", built->maps[i]->name);
        json_text(out, "format", built->maps[i]->format);
        json_bool(out, "stepped_up", built->maps[i]->stepped_up);
        put_json_figures(built->maps[i], out);
        json_close_object(out);
    }
    json_close_array(out);
    json_new_line(out);
    json_open_object(out, "total");
    kerf_built_map total = total_of(built);
    put_json_figures(&total, out);
    json_close_object(out);
    json_new_line(out);
    json_unsigned(out, "warning_count", command->terminal.warning_count);
    json_text(out, "cpu", CPU_NAMES[command->options.cpu ? command->options.cpu : kerf_cpu_best()]);
    json_unsigned(out, "threads", command->terminal.host.thread_count);
    json_close_document(out);
}

static void put_row(const kerf_built_map *map, size_t width, bool times, buffer *out)
{
    put_name_cell(out, map->name, width);
    buffer_printf(out, " %-7s %7" PRIu32, map->format, map->lines);
    if (map->subsectors)
        buffer_printf(out, " %7" PRIu32 " %7" PRIu32 " %10" PRIu32 " %5" PRIu32, map->segs,
                      map->splits, map->subsectors, map->depth);
    else /* The nodes were kept, and so not read. */
        buffer_printf(out, " %7s %7s %10s %5s", "-", "-", "-", "-");
    if (times)
        buffer_printf(out, " %7.1f ms", 1000 * map->seconds);
    buffer_u8(out, '\n');
}

static void put_table(const kerf_nodes *built, bool times, buffer *out)
{
    size_t width = LEAST_NAME_WIDTH;
    for (size_t i = 0; i < built->map_count; i++)
        width = MAX(width, name_width(built->maps[i]->name));
    put_name_cell(out, "map", width);
    buffer_printf(out, " format    lines    segs  splits subsectors depth%s\n",
                  times ? "       time" : "");
    for (size_t i = 0; i < built->map_count; i++)
        put_row(built->maps[i], width, times, out);
    kerf_built_map total = total_of(built);
    if (built->map_count > 1)
        put_row(&total, width, times, out);
}

void nodes_report(const nodes_command *command, const kerf_nodes *built, buffer *out)
{
    if (command->json)
        put_json(command, built, out);
    else if (!command->quiet)
        put_table(built, !command->no_times, out);
}
