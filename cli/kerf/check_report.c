#include "check_report.h"

#include "base/text.h"

#include <inttypes.h>

enum { SHOWN_OF_A_KIND = 5 };

static const char *table_name(int table)
{
    return kerf_finding_name((kerf_finding_kind)(KERF_FINDING_VISPLANES + table));
}

static kerf_checked_tree first_tree(const kerf_checked_map *map)
{
    return map->tree_count ? map->trees[0] : (kerf_checked_tree){0};
}

static void put_json_place(buffer *out, kerf_point place)
{
    buffer_text(out, "\"x\": ");
    text_put_json_number(out, place.x);
    buffer_text(out, ", \"y\": ");
    text_put_json_number(out, place.y);
}

static void put_json_index(buffer *out, const char *name, uint32_t index)
{
    if (index != KERF_NONE)
        buffer_printf(out, ", \"%s\": %" PRIu32, name, index);
}

static void put_json_findings(buffer *out, const char *name, const kerf_finding *list, size_t count)
{
    buffer_printf(out, ",\n   \"%s\": [", name);
    for (size_t i = 0; i < count; i++) {
        const kerf_finding *finding = &list[i];
        buffer_printf(out, "%s\n    {\"kind\": \"%s\", \"message\": ", i ? "," : "",
                      kerf_finding_name(finding->kind));
        text_put_json(out, finding->message);
        buffer_text(out, ", ");
        put_json_place(out, finding->place);
        put_json_index(out, "linedef", finding->line);
        put_json_index(out, "sector", finding->sector);
        put_json_index(out, "seg", finding->seg);
        put_json_index(out, "subsector", finding->subsector);
        put_json_index(out, "node", finding->node);
        buffer_printf(out, ", \"tree\": %" PRIu32 "}", finding->tree);
    }
    buffer_text(out, "]");
}

static void put_json_sizes(buffer *out, const char *format, kerf_checked_tree tree)
{
    buffer_printf(out,
                  "\"format\": \"%s\", \"segs\": %" PRIu32 ", \"splits\": %" PRIu32
                  ", \"subsectors\": %" PRIu32,
                  format, tree.segs, tree.splits, tree.subsectors);
}

static void put_json_survey(buffer *out, const kerf_render_survey *survey)
{
    buffer_printf(out, ",\n   \"limits\": {\"spots\": %zu, \"spacing\": %.0f", survey->spot_count,
                  survey->spacing);
    for (int table = 0; table < KERF_RENDER_TABLES && survey->spot_count; table++) {
        const kerf_render_spot *worst = &survey->spots[survey->worst[table]];
        buffer_printf(out, ",\n    \"%s\": {\"worst\": %" PRIu32 ", \"limit\": %" PRIu32 ", ",
                      table_name(table), worst->most[table], survey->limit[table]);
        put_json_place(out, worst->place);
        buffer_printf(out, ", \"angle\": %d}", worst->degrees[table]);
    }
    buffer_text(out, "}");
}

void check_report_json(buffer *out, const kerf_check_report *report)
{
    buffer_text(out, "{\"maps\": [");
    for (size_t i = 0; i < report->map_count; i++) {
        const kerf_checked_map *map = report->maps[i];
        buffer_printf(out, "%s\n  {\"name\": ", i ? "," : "");
        text_put_json(out, map->name);
        buffer_printf(out, ", \"lines\": %" PRIu32 ", ", map->lines);
        put_json_sizes(out, map->format, first_tree(map));
        buffer_text(out, ",\n   \"trees\": [");
        for (size_t k = 0; k < map->tree_count; k++) {
            buffer_printf(out, "%s{\"variant\": \"%s\", ", k ? ", " : "", map->trees[k].variant);
            put_json_sizes(out, map->trees[k].format, map->trees[k]);
            buffer_text(out, "}");
        }
        buffer_text(out, "]");
        if (map->survey)
            put_json_survey(out, map->survey);
        put_json_findings(out, "faults", map->faults, map->fault_count);
        put_json_findings(out, "warnings", map->warnings, map->warning_count);
        buffer_printf(out, ", \"omitted\": %zu}", map->omitted);
    }
    buffer_text(out, "\n]}\n");
}

static void put_findings(buffer *out, const char *map, const char *weight, const kerf_finding *list,
                         size_t count, bool all)
{
    /* Stale nodes come first, as they explain the rest. */
    for (int turn = -1; turn <= KERF_FINDING_SOLIDSEGS; turn++) {
        kerf_finding_kind kind = turn < 0 ? KERF_FINDING_STALE : (kerf_finding_kind)turn;
        size_t seen = 0;
        for (size_t i = 0; i < count && turn != KERF_FINDING_STALE; i++) {
            if (list[i].kind != kind || (++seen > SHOWN_OF_A_KIND && !all))
                continue;
            text_put_printable(out, map);
            buffer_printf(out, ": %s: %s: %s\n", weight, kerf_finding_name(kind), list[i].message);
        }
        if (seen > SHOWN_OF_A_KIND && !all) {
            text_put_printable(out, map);
            buffer_printf(out, ": %s: %s: and %zu more, which --all lists\n", weight,
                          kerf_finding_name(kind), seen - SHOWN_OF_A_KIND);
        }
    }
}

static void put_table(buffer *out, const kerf_check_report *report, bool limits)
{
    int width = 8;
    for (size_t i = 0; i < report->map_count; i++)
        width = MAX(width, (int)strlen(report->maps[i]->name));
    buffer_printf(out, "%-*s %-8s %7s %7s %10s %6s %8s", width, "map", "format", "segs", "splits",
                  "subsectors", "faults", "warnings");
    for (int table = 0; limits && table < KERF_RENDER_TABLES; table++)
        buffer_printf(out, " %9s", table_name(table));
    buffer_text(out, "\n");
    for (size_t i = 0; i < report->map_count; i++) {
        const kerf_checked_map *map = report->maps[i];
        kerf_checked_tree tree = first_tree(map);
        text_put_printable(out, map->name);
        buffer_fill(out, ' ', (size_t)width - strlen(map->name));
        buffer_printf(out, " %-8s %7" PRIu32 " %7" PRIu32 " %10" PRIu32 " %6zu %8zu", map->format,
                      tree.segs, tree.splits, tree.subsectors, map->fault_count,
                      map->warning_count);
        const kerf_render_survey *survey = map->survey;
        for (int table = 0; survey && survey->spot_count && table < KERF_RENDER_TABLES; table++)
            buffer_printf(out, " %9" PRIu32, survey->spots[survey->worst[table]].most[table]);
        buffer_text(out, "\n");
    }
}

void check_report_text(buffer *out, const kerf_check_report *report, bool limits, bool all)
{
    size_t omitted = 0;
    for (size_t i = 0; i < report->map_count; i++) {
        const kerf_checked_map *map = report->maps[i];
        put_findings(out, map->name, "fault", map->faults, map->fault_count, all);
        put_findings(out, map->name, "warning", map->warnings, map->warning_count, all);
        omitted += map->omitted;
    }
    if (out->size)
        buffer_text(out, "\n");
    put_table(out, report, limits);
    buffer_printf(out, "\n%zu fault%s and %zu warning%s in %zu map%s", report->fault_count,
                  plural(report->fault_count), report->warning_count, plural(report->warning_count),
                  report->map_count, plural(report->map_count));
    if (omitted)
        buffer_printf(out, ", and %zu more findings of the same kinds", omitted);
    buffer_text(out, ".\n");
}
