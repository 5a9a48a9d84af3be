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

typedef struct view_check {
    looks map_looks;
    render_map map, as_saved;
    render_tree tree;
    renderer *saved_eye;
    survey seen;
} view_check;

/* The survey opens every door at once, which play may never do. */
static bool needs_open_doors(const view_check *self, const survey_spot *spot, int table,
                             findings *found)
{
    if (!renderer_stand(self->saved_eye, &self->tree, spot->place, spot->sector)) {
        found->failed = true;
        return false;
    }
    return render_frame(self->saved_eye, spot->degrees[table], NULL).used[table] <=
           render_limit(table);
}

/* `over` has room for every spot. */
static void report_overflows(const view_check *self, int table, const survey_spot **over,
                             findings *found)
{
    const survey *seen = &self->seen;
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
        size_t here = count - elsewhere;
        findings_add(found, WARNING, finding,
                     "from " PLACE " in sector %" PRIu32
                     ", facing %d degrees%s, a frame needs %" PRIu32
                     " %s, past the original engine's %" PRIu32 "; %zu spot%s here overflow%s. %s.",
                     XY(worst->place), worst->sector, worst->degrees[table],
                     needs_open_doors(self, worst, table, found) ? " with doors open" : "",
                     worst->most.used[table], TABLES[table].noun, render_limit(table), here,
                     here == 1 ? "" : "s", here == 1 ? "s" : "", TABLES[table].effect);
        count = elsewhere;
    }
}

static void publish(const view_check *self, kerf_limits_survey *result, findings *found)
{
    const survey *seen = &self->seen;
    size_t count = seen->spots.count;
    kerf_limits_spot *spots = findings_scratch(found, count, sizeof *spots);
    const survey_spot **over = findings_scratch(found, count, sizeof(const survey_spot *));
    *result = (kerf_limits_survey){.spots = spots, .spot_count = count, .spacing = seen->spacing};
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
        report_overflows(self, table, over, found);
    }
    memory_free(found->host, (void *)over);
}

static kerf_status look(view_check *self, const level *map, const kerf_bsp *tree, survey_crew crew,
                        kerf_error *error)
{
    TRY(looks_read(map, &self->map_looks, error));
    TRY(render_map_open(map, &self->map_looks, DOORS_OPEN, &self->map, error));
    TRY(render_map_open(map, &self->map_looks, DOORS_AS_SAVED, &self->as_saved, error));
    self->saved_eye = renderer_new(&self->as_saved);
    if (!self->saved_eye)
        return FAIL_NO_MEMORY(error);
    TRY(render_tree_open(&self->map, tree, &self->tree, error));
    TRY(survey_find_spots(&self->seen, &self->tree, error));
    return survey_look(&self->seen, &self->tree, RENDER_TABLES, crew, error);
}

kerf_status check_views(const level *map, const kerf_bsp *tree, uint32_t spacing, survey_crew crew,
                        kerf_limits_survey *result, findings *found, kerf_error *error)
{
    view_check check = {
        .seen = {.host = map->host, .spacing = spacing ? spacing : DEFAULT_SPACING}};
    kerf_status status = look(&check, map, tree, crew, error);
    if (status == KERF_OK)
        publish(&check, result, found);
    survey_free(&check.seen);
    render_tree_close(&check.tree);
    renderer_free(check.saved_eye);
    render_map_close(&check.as_saved);
    render_map_close(&check.map);
    looks_free(&check.map_looks);
    return status;
}
