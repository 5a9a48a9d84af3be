/* Signs that the map was edited after its nodes were built. One finding says so for a tree. */
#include "verify/checks.h"

#define ADVICE " The map seems to have changed since its nodes were built: build them again."

static const double TURN = 6.283185307179586;
/* Builders differ in whether an angle is the linedef's or the seg's, and in how they round it. */
static const double ANGLE_SLACK = TURN / 360;
/* Builders that round at every split drift this much further than one rounding does. */
static const double DRIFT = 1;

/* A seg that has been left behind by its line. */
static bool find_seg_off_its_line(const tree_case *self)
{
    const kerf_bsp *tree = self->tree;
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        uint32_t line = tree->segs[i].line;
        if (line == KERF_NONE)
            continue;
        ruler wall = ruler_of_side(self->map, line, KERF_RIGHT);
        for (int end = 0; end < 2; end++) {
            kerf_point place = seg_end(tree, i, end);
            double distance = distance_from(wall, place);
            if (distance <= self->slack + DRIFT)
                continue;
            findings_add(self->found, FAULT, finding_at_seg(self, KERF_FINDING_STALE, i, place),
                         "seg %" PRIu32 " ends at " PLACE ", %.1f units from its %s. Players see "
                         "the wall in one place and bump into it in another." ADVICE,
                         i, XY(place), distance, level_line_label(self->map, line).text);
            return true;
        }
    }
    return false;
}

/* The shorter a seg, the further rounding its ends can turn it. */
static bool points_along(const tree_case *self, uint32_t seg, double angle, ruler wall)
{
    double length = ruler_between(seg_end(self->tree, seg, 0), seg_end(self->tree, seg, 1)).length;
    double allowed = ANGLE_SLACK + (self->slack + DRIFT) / MAX(length, 1);
    return cos(angle) * wall.along.x + sin(angle) * wall.along.y > cos(allowed);
}

/* Vanilla segs move with their vertices, but keep the angle that they were built with. */
static bool find_old_angle(const tree_case *self, verdict weight)
{
    if (self->stored->layout != STORED_VANILLA && self->stored->layout != STORED_DEEP)
        return false;
    const kerf_bsp *tree = self->tree;
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        const kerf_seg *seg = &tree->segs[i];
        ruler wall = ruler_of_side(self->map, seg->line, seg->side);
        uint8_t effects = self->map->lines.items[seg->line].effects;
        if (wall.length == 0 || (effects & (EFFECT_TURN_ANGLE | EFFECT_SET_ANGLE)))
            continue;
        double turns = stored_seg_angle(self->map, self->stored, i) / FIXED_STEPS;
        if (points_along(self, i, turns * TURN, wall))
            continue;
        findings_add(self->found, weight,
                     finding_at_seg(self, KERF_FINDING_STALE, i, seg_end(tree, i, 0)),
                     "seg %" PRIu32 " has an angle of %.1f degrees, which is not that of its %s. "
                     "Players see the wall skewed.%s",
                     i, turns * 360, level_line_label(self->map, seg->line).text,
                     weight == FAULT ? ADVICE : " Unless that is meant, build the nodes again.");
        return true;
    }
    return false;
}

static uint32_t last_line_with_seg(const kerf_bsp *tree)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        if (tree->segs[i].line != KERF_NONE)
            last = MAX(last, tree->segs[i].line);
    }
    return last;
}

/* Editors add new lines at the end. A vertex that was dragged out of one box has usually left the
 * boxes above it too, where damage would touch one. */
static void explain_faults(const tree_case *self, size_t first_fault)
{
    const kerf_finding *faults = self->found->lists[FAULT].items;
    uint32_t last_built = last_line_with_seg(self->tree);
    for (size_t i = first_fault; i < self->found->lists[FAULT].count; i++) {
        kerf_finding fault = faults[i];
        bool added = fault.kind == KERF_FINDING_UNCOVERED && fault.line > last_built;
        bool moved = fault.kind == KERF_FINDING_BOXES && i > first_fault &&
                     faults[i - 1].kind == KERF_FINDING_BOXES && faults[i - 1].seg == fault.seg;
        if (!added && !moved)
            continue;
        fault.kind = KERF_FINDING_STALE;
        findings_add(self->found, FAULT, fault, "%s, %s. Players see the old map there." ADVICE,
                     level_line_label(self->map, fault.line).text,
                     added ? "comes after the last line that the nodes know"
                           : "is not where the nodes expect it");
        return;
    }
}

void check_freshness(const tree_case *self, size_t first_fault)
{
    size_t others = self->found->lists[FAULT].count;
    bool faulty = others > first_fault;
    if (!find_seg_off_its_line(self) && !find_old_angle(self, faulty ? FAULT : WARNING) && faulty)
        explain_faults(self, first_fault);
    /* Stale nodes come first, as they explain the rest. */
    kerf_finding *faults = self->found->lists[FAULT].items;
    if (self->found->lists[FAULT].count > others) {
        kerf_finding stale = faults[others];
        for (size_t i = others; i > first_fault; i--)
            faults[i] = faults[i - 1];
        faults[first_fault] = stale;
    }
}
