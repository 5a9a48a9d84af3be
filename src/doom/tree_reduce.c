#include "doom/tree_reduce.h"

#include "bsp/point.h"
#include "bsp/weld.h"

typedef struct reducer {
    const level *map;
    const kerf_bsp *tree;
    double steps;
    tree_draft draft;
    welder welder;
} reducer;

static kerf_point rounded_place(const reducer *self, uint32_t vertex)
{
    return point_snapped(self->tree->vertices[vertex], self->steps);
}

/* A split that rounds onto an end of its line is that end. */
static uint32_t rounded_vertex(reducer *self, const kerf_seg *seg, int end)
{
    if (seg->vertex[end] < self->map->vertices.count)
        return seg->vertex[end];
    kerf_point place = rounded_place(self, seg->vertex[end]);
    const level_line *line = &self->map->lines.items[seg->line];
    for (int i = 0; i < 2; i++) {
        if (point_equal(place, line_end(self->map, line, i)))
            return line->vertex[i];
    }
    return welder_place(&self->welder, place);
}

static bool is_hidden(const reducer *self, const kerf_seg *seg)
{
    return self->map->lines.items[seg->line].effects >> seg->side & 1;
}

static bool rounds_to_nothing(const reducer *self, const kerf_seg *seg)
{
    return MAX(seg->vertex[0], seg->vertex[1]) >= self->map->vertices.count &&
           point_equal(rounded_place(self, seg->vertex[0]), rounded_place(self, seg->vertex[1]));
}

static uint32_t sector_of(const reducer *self, const kerf_seg *seg)
{
    return self->map->lines.items[seg->line].sector[seg->side];
}

/* The first seg names the sector. If it has gone, another of that sector takes its place; failing
 * that it stays, with no length, so that it draws nothing. */
static void restore_lead(reducer *self, kerf_seg lead, size_t first)
{
    kerf_seg *segs = self->draft.segs.items;
    size_t at = first;
    while (at < self->draft.segs.count && sector_of(self, &segs[at]) != sector_of(self, &lead))
        at++;
    if (at < self->draft.segs.count) {
        lead = segs[at];
    } else {
        lead.vertex[1] = is_hidden(self, &lead) ? lead.vertex[0] : lead.vertex[1];
        self->draft.segs.count++;
    }
    segs[at] = segs[first];
    segs[first] = lead;
}

static bool reduce_subsector(reducer *self, kerf_subsector leaf)
{
    tree_draft *draft = &self->draft;
    size_t first = draft->segs.count;
    const kerf_seg *lead = self->tree->segs + leaf.first_seg, *end = lead + leaf.seg_count;
    bool lead_gone = false;
    for (const kerf_seg *each = lead; each < end; each++) {
        if (each->line == KERF_NONE)
            continue;
        kerf_seg seg = *each;
        bool leads = each == lead;
        /* Joins again what was split only to match a partner. */
        while (each + 1 < end && each[1].line == seg.line && each[1].vertex[0] == seg.vertex[1])
            seg.vertex[1] = (++each)->vertex[1];
        if (is_hidden(self, &seg) || rounds_to_nothing(self, &seg))
            lead_gone |= leads;
        else
            draft->segs.items[draft->segs.count++] = seg;
    }
    if (lead_gone)
        restore_lead(self, *lead, first);
    for (size_t i = first; i < draft->segs.count; i++) {
        kerf_seg *seg = &draft->segs.items[i];
        seg->partner = KERF_NONE;
        for (int at = 0; at < 2; at++) {
            seg->vertex[at] = rounded_vertex(self, seg, at);
            if (seg->vertex[at] == KERF_NONE)
                return false;
        }
    }
    draft->subsectors.items[draft->subsectors.count++] =
        (kerf_subsector){(uint32_t)first, (uint32_t)(draft->segs.count - first)};
    return true;
}

static bool reduce(reducer *self)
{
    const kerf_bsp *tree = self->tree;
    tree_draft *draft = &self->draft;
    if (!ARRAY_RESERVE(draft->host, &draft->vertices, tree->vertex_count) ||
        !ARRAY_RESERVE(draft->host, &draft->segs, tree->seg_count) ||
        !ARRAY_RESERVE(draft->host, &draft->subsectors, tree->subsector_count) ||
        !ARRAY_RESERVE(draft->host, &draft->nodes, tree->node_count))
        return false;
    draft->vertices.count = self->map->vertices.count;
    memcpy(draft->vertices.items, tree->vertices, draft->vertices.count * sizeof(kerf_point));
    draft->nodes.count = tree->node_count;
    if (tree->node_count)
        memcpy(draft->nodes.items, tree->nodes, tree->node_count * sizeof(kerf_node));
    for (uint32_t i = 0; i < tree->subsector_count; i++) {
        if (!reduce_subsector(self, tree->subsectors[i]))
            return false;
    }
    tree_draft_fit_boxes(draft);
    return true;
}

kerf_status tree_reduce(const level *map, const kerf_bsp *tree, double steps, kerf_bsp **reduced,
                        kerf_error *error)
{
    *reduced = NULL;
    reducer self = {.map = map, .tree = tree, .steps = steps, .draft = {.host = map->host}};
    self.welder.draft = &self.draft;
    bool done = reduce(&self);
    welder_close(&self.welder);
    if (done)
        return tree_draft_finish(&self.draft, reduced, error);
    tree_draft_free(&self.draft);
    return FAIL_NO_MEMORY(error);
}
