/* The builder as the page calls it (page/builder.js). The page first hands over the map, a piece a
 * call. Each question then leaves tables, or the text of an error, at answer_data(). */
#include "bsp/build.h"
#include "bsp/survey.h"
#include "explain/tables.h"

#define EXPORTED(name, type, ...)                                                                  \
    __attribute__((export_name(#name))) type name(__VA_ARGS__);                                    \
    type name(__VA_ARGS__)

/* An instance of the module serves one page, so its globals are that page's. */
static const kerf_host HOST = {.struct_size = sizeof HOST, .thread_count = 1};
static ARRAY(kerf_point) vertices, corners;
static ARRAY(kerf_line) lines;
static ARRAY(bsp_zone) zones;
static ARRAY(bsp_pick) picks;
static ARRAY(bsp_step) steps;
static buffer answer = {.host = &HOST};

EXPORTED(add_vertex, bool, double x, double y)
{
    return ARRAY_PUSH(&HOST, &vertices, (kerf_point){x, y});
}

EXPORTED(add_line, bool, uint32_t from, uint32_t to, uint32_t right, uint32_t left, bool keep_whole)
{
    return ARRAY_PUSH(&HOST, &lines, (kerf_line){{from, to}, {right, left}, keep_whole});
}

/* All corners come before the first zone, which takes the first of them. */
EXPORTED(add_corner, bool, double x, double y)
{
    return ARRAY_PUSH(&HOST, &corners, (kerf_point){x, y});
}

EXPORTED(add_zone, bool, uint32_t corner_count, double x, double y)
{
    const bsp_zone *last = zones.count ? &zones.items[zones.count - 1] : NULL;
    bsp_zone zone = {
        last ? last->corners + last->corner_count : corners.items, corner_count, {x, y}};
    return ARRAY_PUSH(&HOST, &zones, zone);
}

EXPORTED(add_pick, bool, uint32_t line, uint32_t right, uint32_t left)
{
    return ARRAY_PUSH(&HOST, &picks, (bsp_pick){line, {right, left}});
}

EXPORTED(add_step, bool, uint32_t line, uint32_t side)
{
    return ARRAY_PUSH(&HOST, &steps, (bsp_step){line, side});
}

EXPORTED(answer_data, const uint8_t *, void)
{
    return answer.data;
}

EXPORTED(answer_size, size_t, void)
{
    return answer.size;
}

static kerf_plan whole_plan(void)
{
    return (kerf_plan){vertices.items, lines.items, (uint32_t)vertices.count,
                       (uint32_t)lines.count};
}

static bool conclude(kerf_status status, kerf_error *error)
{
    picks.count = steps.count = 0;
    if (status == KERF_OK && answer.failed)
        status = FAIL_NO_MEMORY(error);
    if (status != KERF_OK) {
        buffer_free(&answer);
        buffer_text(&answer, error->message);
    }
    return status == KERF_OK;
}

/* Builds with the picks added since the last question. */
EXPORTED(build, bool, bool closed)
{
    bsp_request request = {
        .plan = whole_plan(),
        .options = {.struct_size = sizeof request.options, .closed = closed},
        .picks = picks.items,
        .pick_count = (uint32_t)picks.count,
        .zones = zones.items,
        .zone_count = (uint32_t)zones.count,
    };
    kerf_bsp *tree;
    anatomy parts = {0};
    kerf_error error;
    buffer_free(&answer);
    kerf_status status = bsp_build(&HOST, &request, &tree, NULL, &error);
    if (status == KERF_OK)
        status = anatomy_make(&HOST, &request.plan, tree, &parts, &error);
    if (status == KERF_OK)
        tables_put_anatomy(&answer, &parts);
    anatomy_free(&parts);
    kerf_bsp_free(tree);
    return conclude(status, &error);
}

/* Surveys the node at the end of the steps added since the last question. */
EXPORTED(survey, bool, void)
{
    kerf_plan plan = whole_plan();
    bsp_survey_result found;
    kerf_error error;
    buffer_free(&answer);
    kerf_status status = bsp_survey(&HOST, &plan, steps.items, steps.count, &found, &error);
    table rows = table_start(&answer, "candidates", 4, found.dividing, "line splits right left");
    for (const bsp_candidate *each = found.lines; each < found.lines + found.dividing; each++)
        TABLE_ROW(rows, each->line, each->splits, each->segs[KERF_RIGHT], each->segs[KERF_LEFT]);
    memory_free(&HOST, found.lines);
    return conclude(status, &error);
}
