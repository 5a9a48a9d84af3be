#include "explain/page.h"

#include "base/json.h"
#include "base/text.h"
#include "doom/files/deflate.h"
#include "explain/tables.h"

enum { PLAYER_START = 1 };

/* The policy keeps the page off the network, whatever a map's text may hold. */
static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob:\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

static void put_packed(buffer *out, const char *id, byte_span bytes)
{
    buffer packed = {.host = out->host};
    if (bytes.size)
        deflate_into(&packed, bytes, DEFLATE_ZLIB);
    buffer_printf(out, "<script type=\"application/octet-stream\" id=\"%s\">", id);
    text_put_base64(out, buffer_span(&packed));
    buffer_text(out, "</script>\n");
    out->failed |= packed.failed;
    buffer_free(&packed);
}

/* All that the builder in the page needs to make the tree that `kerf nodes` would. */
static void put_request(buffer *out, const bsp_request *request, const map_picks *picks)
{
    const kerf_plan *plan = &request->plan;
    table rows = table_start(out, "vertices", 8, plan->vertex_count, "x y");
    for (uint32_t i = 0; i < plan->vertex_count; i++)
        TABLE_ROW(rows, plan->vertices[i].x, plan->vertices[i].y);
    rows = table_start(out, "lines", 4, plan->line_count, "from to right left keepWhole");
    for (const kerf_line *line = plan->lines; line < plan->lines + plan->line_count; line++)
        TABLE_ROW(rows, line->vertex[0], line->vertex[1], index_cell(line->sector[KERF_RIGHT]),
                  index_cell(line->sector[KERF_LEFT]), line->keep_whole);
    size_t corner_count = 0;
    rows = table_start(out, "zones", 8, request->zone_count, "corners x y");
    for (uint32_t i = 0; i < request->zone_count; i++) {
        const bsp_zone *zone = &request->zones[i];
        TABLE_ROW(rows, zone->corner_count, zone->spot.x, zone->spot.y);
        corner_count += zone->corner_count;
    }
    rows = table_start(out, "zoneCorners", 8, corner_count, "x y");
    for (uint32_t i = 0; i < request->zone_count; i++) {
        const bsp_zone *zone = &request->zones[i];
        for (uint32_t corner = 0; corner < zone->corner_count; corner++)
            TABLE_ROW(rows, zone->corners[corner].x, zone->corners[corner].y);
    }
    rows = table_start(out, "picks", 4, picks->count, "line right left");
    for (uint32_t i = 0; i < picks->count; i++)
        TABLE_ROW(rows, picks->picks[i].line, index_cell(picks->picks[i].child[KERF_RIGHT]),
                  index_cell(picks->picks[i].child[KERF_LEFT]));
}

static void put_survey(buffer *out, const kerf_limits_survey *survey)
{
    table rows = table_start(out, "spots", 4, survey->spot_count,
                             "x y visplanes drawsegs openings solidsegs visplanesFacing "
                             "drawsegsFacing openingsFacing solidsegsFacing");
    for (size_t i = 0; i < survey->spot_count; i++) {
        const kerf_limits_spot *spot = &survey->spots[i];
        TABLE_ROW(rows, spot->place.x, spot->place.y, spot->most[KERF_VISPLANES],
                  spot->most[KERF_DRAWSEGS], spot->most[KERF_OPENINGS], spot->most[KERF_SOLIDSEGS],
                  spot->degrees[KERF_VISPLANES], spot->degrees[KERF_DRAWSEGS],
                  spot->degrees[KERF_OPENINGS], spot->degrees[KERF_SOLIDSEGS]);
    }
    const uint32_t *limit = survey->limit;
    TABLE_ROW(table_start(out, "limits", 4, 1, "spacing visplanes drawsegs openings solidsegs"),
              survey->spacing, limit[KERF_VISPLANES], limit[KERF_DRAWSEGS], limit[KERF_OPENINGS],
              limit[KERF_SOLIDSEGS]);
}

static void put_tables(buffer *out, const page_contents *contents)
{
    const kerf_limits_survey *survey = contents->checked->survey;
    buffer tables = {.host = out->host};
    tables_put_anatomy(&tables, contents->tree);
    put_request(&tables, &contents->map->plan.request, contents->picks);
    put_survey(&tables, survey ? survey : &(kerf_limits_survey){0});
    put_packed(out, "tables", buffer_span(&tables));
    out->failed |= tables.failed;
    buffer_free(&tables);
}

static void put_place(buffer *out, kerf_point place)
{
    json_number(out, "x", place.x);
    json_number(out, "y", place.y);
}

static void put_findings(buffer *out, const kerf_checked_map *checked, uint32_t line_count)
{
    json_open_array(out, "findings");
    for (size_t i = 0; i < checked->fault_count + checked->warning_count; i++) {
        bool fault = i < checked->fault_count;
        const kerf_finding *each =
            fault ? &checked->faults[i] : &checked->warnings[i - checked->fault_count];
        json_new_line(out);
        json_open_object(out, NULL);
        json_text(out, "kind", kerf_finding_name(each->kind));
        json_bool(out, "fault", fault);
        json_number(out, "line", index_cell(each->line < line_count ? each->line : KERF_NONE));
        put_place(out, each->place);
        json_text(out, "message", each->message);
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_start(buffer *out, const level *map)
{
    for (size_t i = map->things.count; i-- > 0;) { /* Of several, the last is the player. */
        if (map->things.items[i].type == PLAYER_START) {
            json_open_object(out, "start");
            put_place(out, map->things.items[i].place);
            json_close_object(out);
            return;
        }
    }
}

static void put_picks_name(buffer *out, const source *input)
{
    buffer name = {.host = out->host};
    picks_put_map(&name, input, input->maps.items);
    buffer_u8(&name, 0);
    json_text(out, "picksName", name.failed ? "" : (const char *)name.data);
    out->failed |= name.failed;
    buffer_free(&name);
}

static void put_about(buffer *out, const page_contents *contents)
{
    const loaded_map *map = contents->map;
    buffer_text(out, "<script type=\"application/json\" id=\"about\">\n");
    json_open_object(out, NULL);
    json_text(out, "map", map->name);
    put_picks_name(out, &map->source);
    json_text(out, "origin", contents->origin);
    json_text(out, "whyNoLimits", contents->why_no_limits);
    put_start(out, &map->level);
    json_bool(out, "closed", map->plan.request.options.closed);
    json_unsigned(out, "selected", contents->selected);
    json_unsigned(out, "omitted", contents->checked->omitted);
    put_findings(out, contents->checked, map->map.plan.line_count);
    json_close_document(out);
    buffer_text(out, "</script>\n");
}

void page_put(buffer *out, const page_contents *contents)
{
    buffer_text(out, HEAD);
    buffer_text(out, "<title>");
    text_put_markup(out, contents->map->name);
    buffer_text(out, " - kerf explain</title>\n<style>\n");
    buffer_put(out, PAGE_STYLE.data, PAGE_STYLE.size);
    buffer_text(out, "</style>\n</head>\n<body>\n");
    buffer_put(out, PAGE_BODY.data, PAGE_BODY.size);
    put_about(out, contents);
    put_tables(out, contents);
    put_packed(out, "builder", PAGE_BUILDER);
    buffer_text(out, "<script type=\"module\">\n");
    buffer_put(out, PAGE_SCRIPT.data, PAGE_SCRIPT.size);
    buffer_text(out, "</script>\n</body>\n</html>\n");
}
