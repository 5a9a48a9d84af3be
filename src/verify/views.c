/* Where views overflow the original renderer's tables. */
#include "verify/checks.h"

enum { DEFAULT_SPACING = 32 };

/* Overflows this near a worse one are counted with it. */
static const double AREA_RADIUS = 512;

static const struct {
    const char *noun, *effect;
} TABLES[] = {
    [VISPLANES] = {"visplanes", "The game stops with an error"},
    [DRAWSEGS] = {"drawsegs", "Far walls are not drawn, and leave a hall of mirrors"},
    [OPENINGS] = {"openings", "Sprites and grates are garbled, and the game may crash"},
    [SOLIDSEGS] = {"solid segs", "Memory is overwritten, and the game may crash"},
};

_Static_assert((int)VISPLANES == KERF_VISPLANES && (int)DRAWSEGS == KERF_DRAWSEGS &&
                   (int)OPENINGS == KERF_OPENINGS && (int)SOLIDSEGS == KERF_SOLIDSEGS,
               "the walk and the public header number the tables alike");

/* `over` has room for every spot. */
static void report_overflows(const survey *seen, int table, const survey_spot **over,
                             findings *found)
{
    size_t count = 0;
    for (size_t i = 0; i < seen->spots.count; i++) {
        if (seen->spots.items[i].most.used[table] > render_limit(table))
            over[count++] = &seen->spots.items[i];
    }
    while (count) {
        const survey_spot *worst = over[0];
        for (size_t i = 1; i < count; i++)
            worst = over[i]->most.used[table] > worst->most.used[table] ? over[i] : worst;
        size_t elsewhere = 0;
        for (size_t i = 0; i < count; i++) {
            if (ruler_between(worst->place, over[i]->place).length > AREA_RADIUS)
                over[elsewhere++] = over[i];
        }
        kerf_finding finding =
            finding_at((kerf_finding_kind)(KERF_FINDING_VISPLANES + table), worst->place);
        finding.sector = worst->sector;
        findings_add(
            found, WARNING, finding,
            "from " PLACE " in sector %" PRIu32 ", facing %d degrees, a frame needs %" PRIu32
            " %s, past the original engine's %" PRIu32 " (%zu spot%s nearby). %s.",
            XY(worst->place), worst->sector, worst->degrees[table], worst->most.used[table],
            TABLES[table].noun, render_limit(table), count - elsewhere,
            count - elsewhere == 1 ? " overflows" : "s overflow", TABLES[table].effect);
        count = elsewhere;
    }
}

static void publish(const survey *seen, kerf_render_survey *result, findings *found)
{
    size_t count = seen->spots.count;
    kerf_render_spot *spots = findings_scratch(found, count, sizeof *spots);
    const survey_spot **over = findings_scratch(found, count, sizeof(const survey_spot *));
    *result = (kerf_render_survey){.spots = spots, .spot_count = count, .spacing = seen->spacing};
    for (int table = 0; spots && over && table < RENDER_TABLES; table++) {
        result->limit[table] = render_limit(table);
        result->worst[table] = survey_worst(seen, table);
        for (size_t i = 0; i < count; i++) {
            const survey_spot *spot = &seen->spots.items[i];
            spots[i].place = spot->place;
            spots[i].sector = spot->sector;
            spots[i].most[table] = spot->most.used[table];
            spots[i].degrees[table] = spot->degrees[table];
        }
        report_overflows(seen, table, over, found);
    }
    memory_free(found->host, (void *)over);
}

typedef struct view_check {
    looks map_looks;
    render_map map;
    render_tree tree;
    survey seen;
} view_check;

static kerf_status look(view_check *self, const level *map, const kerf_bsp *tree, survey_crew crew,
                        kerf_error *error)
{
    TRY(looks_read(map, &self->map_looks, error));
    TRY(render_map_open(map, &self->map_looks, &self->map, error));
    TRY(render_tree_open(&self->map, tree, &self->tree, error));
    TRY(survey_find_spots(&self->seen, &self->tree, error));
    return survey_look(&self->seen, &self->tree, RENDER_TABLES, crew, error);
}

kerf_status check_views(const level *map, const kerf_bsp *tree, uint32_t spacing, survey_crew crew,
                        kerf_render_survey *result, findings *found, kerf_error *error)
{
    view_check check = {
        .seen = {.host = map->host, .spacing = spacing ? spacing : DEFAULT_SPACING}};
    kerf_status status = look(&check, map, tree, crew, error);
    if (status == KERF_OK)
        publish(&check.seen, result, found);
    survey_free(&check.seen);
    render_tree_close(&check.tree);
    render_map_close(&check.map);
    looks_free(&check.map_looks);
    return status;
}
