/* Whether the segs of each side of a line add up to that side. */
#include "verify/checks.h"

typedef struct side_cover {
    double length; /* A seg that runs the wrong way counts against it. */
    uint32_t pieces, last_seg;
} side_cover;

static const char *const SIDE_NAMES[] = {"front", "back"};

kerf_finding finding_at_seg(const tree_case *self, kerf_finding_kind kind, uint32_t seg,
                            kerf_point place)
{
    kerf_finding finding = finding_at(kind, place);
    finding.seg = seg;
    finding.line = self->tree->segs[seg].line;
    if (finding.line != KERF_NONE)
        finding.sector = self->map->lines.items[finding.line].sector[self->tree->segs[seg].side];
    return finding;
}

static void check_side(const tree_case *self, uint32_t line, int side, side_cover cover)
{
    const level_line *item = &self->map->lines.items[line];
    ruler wall = ruler_of_side(self->map, line, side);
    kerf_finding finding =
        finding_at(KERF_FINDING_UNCOVERED, ruler_point(wall, wall.length / 2, 0));
    finding.line = line;
    finding.sector = item->sector[side];
    finding.seg = cover.pieces ? cover.last_seg : KERF_NONE;
    if (finding.sector == KERF_NONE) {
        finding.kind = KERF_FINDING_BROKEN;
        if (cover.pieces)
            findings_add(self->found, FAULT, finding,
                         "seg %" PRIu32 " lies on the %s of %s, which has no sidedef there. "
                         "Engines crash or draw rubbish.",
                         cover.last_seg, SIDE_NAMES[side], level_line_label(self->map, line).text);
        return;
    }
    if (wall.length == 0 || fabs(cover.length - wall.length) <= self->slack)
        return;
    line_label label = level_line_label(self->map, line);
    /* A subsector that has nothing else keeps a seg of no length. */
    if (cover.length == 0 && (item->effects & (EFFECT_NO_FRONT_SEG << side)))
        findings_add(self->found, WARNING, finding,
                     "the %s of %s, has no seg, as its special or texture asks. It is not drawn.",
                     SIDE_NAMES[side], label.text);
    else if (cover.pieces == 0)
        findings_add(self->found, FAULT, finding,
                     "the %s of %s, has no seg. It is not drawn: players see through it, or see a "
                     "hall of mirrors.",
                     SIDE_NAMES[side], label.text);
    else
        findings_add(self->found, FAULT, finding,
                     "the segs on the %s of %s, add up to %.1f of its %.1f units. %s",
                     SIDE_NAMES[side], label.text, cover.length, wall.length,
                     cover.length > wall.length
                         ? "Players see a wall where there is none, or a shifted texture."
                         : "Players see a gap in the wall, or a shifted texture.");
}

void check_coverage(const tree_case *self, kerf_checked_tree *sizes)
{
    const kerf_bsp *tree = self->tree;
    side_cover(*covers)[2] = findings_scratch(self->found, self->map->lines.count, sizeof *covers);
    if (!covers)
        return;
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        const kerf_seg *seg = &tree->segs[i];
        if (seg->line == KERF_NONE)
            continue;
        ruler wall = ruler_of_side(self->map, seg->line, seg->side);
        side_cover *cover = &covers[seg->line][seg->side];
        cover->length +=
            distance_along(wall, seg_end(tree, i, 1)) - distance_along(wall, seg_end(tree, i, 0));
        cover->last_seg = i;
        sizes->segs++;
        sizes->splits += cover->pieces++ > 0;
    }
    sizes->subsectors = tree->subsector_count;
    for (uint32_t line = 0; line < self->map->lines.count; line++) {
        check_side(self, line, KERF_RIGHT, covers[line][KERF_RIGHT]);
        check_side(self, line, KERF_LEFT, covers[line][KERF_LEFT]);
    }
    memory_free(self->map->host, covers);
}
