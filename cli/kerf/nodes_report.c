/* The figures of a build, as a table or as JSON. */
#include "nodes_command.h"

#include "base/text.h"

#include <inttypes.h>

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
    buffer_printf(out,
                  "\"lines\": %" PRIu32 ", \"segs\": %" PRIu32 ", \"splits\": %" PRIu32
                  ", \"subsectors\": %" PRIu32 ", \"nodes\": %" PRIu32 ", \"depth\": %" PRIu32
                  ", \"seconds\": %.6f}",
                  map->lines, map->segs, map->splits, map->subsectors, map->nodes, map->depth,
                  map->seconds);
}

static void put_json(const nodes_command *command, const kerf_nodes *built, buffer *out)
{
    buffer_text(out, "{\"maps\": [");
    for (size_t i = 0; i < built->map_count; i++) {
        buffer_text(out, i ? ",\n  {\"name\": " : "\n  {\"name\": ");
        text_put_json(out, built->maps[i]->name);
        buffer_printf(out, ", \"format\": \"%s\", ", built->maps[i]->format);
        put_json_figures(built->maps[i], out);
    }
    kerf_built_map total = total_of(built);
    buffer_text(out, "\n], \"total\": {");
    put_json_figures(&total, out);
    kerf_cpu cpu = command->options.cpu ? command->options.cpu : kerf_cpu_best();
    buffer_printf(
        out, ",\n\"warning_count\": %" PRIu32 ", \"cpu\": \"%s\", \"threads\": %" PRIu32 "}\n",
        command->terminal.warning_count, CPU_NAMES[cpu], command->terminal.host.thread_count);
}

static void put_row(const kerf_built_map *map, size_t name_width, bool times, buffer *out)
{
    text_put_printable(out, map->name);
    buffer_fill(out, ' ', name_width - strlen(map->name));
    buffer_printf(out, " %-7s %7" PRIu32 " %7" PRIu32 " %7" PRIu32 " %10" PRIu32 " %5" PRIu32,
                  map->format, map->lines, map->segs, map->splits, map->subsectors, map->depth);
    if (times)
        buffer_printf(out, " %7.1f ms", 1000 * map->seconds);
    buffer_u8(out, '\n');
}

static void put_table(const kerf_nodes *built, bool times, buffer *out)
{
    size_t width = 8;
    for (size_t i = 0; i < built->map_count; i++)
        width = MAX(width, strlen(built->maps[i]->name));
    buffer_printf(out, "%-*s format    lines    segs  splits subsectors depth%s\n", (int)width,
                  "map", times ? "       time" : "");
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
