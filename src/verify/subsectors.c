/* Whether each subsector is convex and, in GL nodes, closed. */
#include "verify/checks.h"

/* A subsector's segs are compared with each other in runs of this many, so that a room of thousands
 * of walls does not cost their square. */
enum { RUN_LENGTH = 32 };
static const double NOTICEABLE_DENT = 1;

static void measure_runs(const kerf_bsp *tree, kerf_subsector leaf, kerf_box *runs)
{
    for (uint32_t i = 0; i < leaf.seg_count; i++) {
        if (i % RUN_LENGTH == 0)
            runs[i / RUN_LENGTH] = NO_EXTENT;
        extent_add_point(&runs[i / RUN_LENGTH], seg_end(tree, leaf.first_seg + i, 0));
        extent_add_point(&runs[i / RUN_LENGTH], seg_end(tree, leaf.first_seg + i, 1));
    }
}

/* A seg of the subsector that reaches behind the wall, or KERF_NONE. */
static uint32_t seg_behind(const tree_case *self, kerf_subsector leaf, const kerf_box *runs,
                           ruler wall, kerf_point *place)
{
    self->found->steps_left -= leaf.seg_count / RUN_LENGTH;
    for (uint32_t first = 0; first < leaf.seg_count; first += RUN_LENGTH) {
        if (!extent_reaches_left(runs[first / RUN_LENGTH], wall, self->slack))
            continue;
        self->found->steps_left -= MIN(RUN_LENGTH, leaf.seg_count);
        for (uint32_t i = first; i < MIN(first + RUN_LENGTH, leaf.seg_count); i++) {
            uint32_t seg = leaf.first_seg + i;
            for (int end = 0; end < 2 && self->tree->segs[seg].line != KERF_NONE; end++) {
                *place = seg_end(self->tree, seg, end);
                if (distance_left(wall, *place) > self->slack)
                    return seg;
            }
        }
    }
    return KERF_NONE;
}

static void check_convex(const tree_case *self, uint32_t index, kerf_box *runs)
{
    kerf_subsector leaf = self->tree->subsectors[index];
    measure_runs(self->tree, leaf, runs);
    for (uint32_t i = 0; i < leaf.seg_count && has_steps(self->found); i++) {
        const kerf_seg *seg = &self->tree->segs[leaf.first_seg + i];
        if (seg->line == KERF_NONE)
            continue;
        ruler wall = ruler_of_side(self->map, seg->line, seg->side);
        kerf_point place;
        uint32_t other = seg_behind(self, leaf, runs, wall, &place);
        if (other == KERF_NONE)
            continue;
        kerf_finding finding = finding_at_seg(self, KERF_FINDING_CONCAVE, other, place);
        finding.subsector = index;
        findings_add(self->found, FAULT, finding,
                     "subsector %" PRIu32 " is not convex: its seg of linedef %" PRIu32
                     " reaches " PLACE ", %.1f units behind linedef %" PRIu32
                     ". Players may see the far wall drawn over the near one.",
                     index, finding.line, XY(place), distance_left(wall, place), seg->line);
        return;
    }
}

static bool are_apart(kerf_point a, kerf_point b, double slack)
{
    return fabs(a.x - b.x) > slack || fabs(a.y - b.y) > slack;
}

static void report_open(const tree_case *self, uint32_t subsector, uint32_t seg, kerf_point place,
                        const char *cause)
{
    const kerf_bsp *tree = self->tree;
    uint32_t on_line = seg;
    if (tree->segs[seg].line == KERF_NONE) {
        on_line = first_seg_on_line(tree, subsector);
        self->found->steps_left -= on_line - tree->subsectors[subsector].first_seg;
    }
    kerf_finding finding = finding_at_seg(self, KERF_FINDING_OPEN, on_line, place);
    finding.seg = seg;
    finding.subsector = subsector;
    findings_add(self->found, FAULT, finding,
                 "GL subsector %" PRIu32 ", by %s, %s at " PLACE ". Hardware renderers may show a "
                 "crack or a hole in the floor and ceiling.",
                 subsector,
                 finding.line == KERF_NONE ? "no linedef"
                                           : level_line_label(self->map, finding.line).text,
                 cause, XY(place));
}

/* Segs that only close a subsector are on no line, so check_convex() does not see them bend. */
static void check_corner(const tree_case *self, uint32_t index, uint32_t seg, uint32_t next)
{
    const kerf_bsp *tree = self->tree;
    if (tree->segs[seg].line != KERF_NONE && tree->segs[next].line != KERF_NONE)
        return;
    kerf_point corner = seg_end(tree, seg, 1);
    double dent =
        -distance_left(ruler_between(seg_end(tree, seg, 0), seg_end(tree, next, 1)), corner);
    if (dent <= NOTICEABLE_DENT)
        return;
    kerf_finding finding = finding_at_seg(self, KERF_FINDING_CONCAVE, seg, corner);
    finding.subsector = index;
    findings_add(self->found, WARNING, finding,
                 "GL subsector %" PRIu32 " bends %.1f units inwards at " PLACE
                 ". Hardware renderers may draw its floor over its neighbour's.",
                 index, dent, XY(corner));
}

static void check_closed(const tree_case *self, uint32_t index)
{
    const kerf_bsp *tree = self->tree;
    kerf_subsector leaf = tree->subsectors[index];
    if (leaf.seg_count < 3)
        report_open(self, index, leaf.first_seg, seg_end(tree, leaf.first_seg, 0),
                    "has fewer than three segs and so no area");
    for (uint32_t i = 0; i < leaf.seg_count && has_steps(self->found); i++) {
        uint32_t seg = leaf.first_seg + i, partner = tree->segs[seg].partner;
        uint32_t next = i + 1 < leaf.seg_count ? seg + 1 : leaf.first_seg;
        kerf_point from = seg_end(tree, seg, 0), to = seg_end(tree, seg, 1);
        check_corner(self, index, seg, next);
        if (are_apart(to, seg_end(tree, next, 0), self->slack))
            report_open(self, index, seg, to, "has a gap between two segs");
        if (partner != KERF_NONE &&
            (partner == seg || are_apart(from, seg_end(tree, partner, 1), self->slack) ||
             are_apart(to, seg_end(tree, partner, 0), self->slack)))
            report_open(self, index, seg, from,
                        "has a seg whose partner does not run back along it");
    }
}

void check_subsectors(const tree_case *self)
{
    const kerf_bsp *tree = self->tree;
    kerf_box *runs = findings_scratch(self->found, tree->seg_count / RUN_LENGTH + 1, sizeof *runs);
    for (uint32_t i = 0; runs && i < tree->subsector_count; i++) {
        check_convex(self, i, runs);
        if (tree->closed)
            check_closed(self, i);
    }
    memory_free(self->map->host, runs);
}
