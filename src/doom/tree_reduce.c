#include "doom/tree_reduce.h"

#include "bsp/point.h"
#include "bsp/tree.h"

typedef struct reducer {
    const level *map;
    const kerf_bsp *tree;
    tree_draft draft;
    kerf_point *rounded; /* Every vertex of the tree. */
    uint32_t *numbers;   /* What each becomes; KERF_NONE for a new one that no seg has used yet. */
} reducer;

static bool is_hidden(const reducer *self, const kerf_seg *seg)
{
    return self->map->lines.items[seg->line].effects >> seg->side & 1;
}

static bool rounds_to_nothing(const reducer *self, const kerf_seg *seg)
{
    kerf_point along = point_minus(self->rounded[seg->vertex[1]], self->rounded[seg->vertex[0]]);
    return point_dot(along, along) == 0;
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

static void reduce_subsector(reducer *self, kerf_subsector leaf)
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
        while (self->tree->closed && each + 1 < end && each[1].line == seg.line &&
               each[1].vertex[0] == seg.vertex[1])
            seg.vertex[1] = (++each)->vertex[1];
        if (is_hidden(self, &seg) || rounds_to_nothing(self, &seg))
            lead_gone |= leads;
        else
            draft->segs.items[draft->segs.count++] = seg;
    }
    if (lead_gone)
        restore_lead(self, *lead, first);
    draft->subsectors.items[draft->subsectors.count++] =
        (kerf_subsector){(uint32_t)first, (uint32_t)(draft->segs.count - first)};
}

/* Drops the new vertices that no seg uses any longer. */
static void renumber_vertices(reducer *self)
{
    tree_draft *draft = &self->draft;
    for (uint32_t i = 0; i < self->tree->vertex_count; i++)
        self->numbers[i] = i < self->map->vertices.count ? i : KERF_NONE;
    for (size_t i = 0; i < 2 * draft->segs.count; i++)
        self->numbers[draft->segs.items[i / 2].vertex[i % 2]] = 0;
    for (uint32_t i = 0; i < self->tree->vertex_count; i++) {
        if (self->numbers[i] != KERF_NONE) {
            self->numbers[i] = (uint32_t)draft->vertices.count;
            draft->vertices.items[draft->vertices.count++] = self->rounded[i];
        }
    }
    for (kerf_seg *seg = draft->segs.items; seg < draft->segs.items + draft->segs.count; seg++) {
        seg->vertex[0] = self->numbers[seg->vertex[0]];
        seg->vertex[1] = self->numbers[seg->vertex[1]];
        seg->partner = KERF_NONE;
    }
}

static bool reduce(reducer *self, double steps)
{
    const kerf_bsp *tree = self->tree;
    tree_draft *draft = &self->draft;
    self->rounded = memory_allocate(draft->host, tree->vertex_count, sizeof *self->rounded);
    self->numbers = memory_allocate(draft->host, tree->vertex_count, sizeof *self->numbers);
    if (!self->rounded || !self->numbers ||
        !ARRAY_RESERVE(draft->host, &draft->vertices, tree->vertex_count) ||
        !ARRAY_RESERVE(draft->host, &draft->segs, tree->seg_count) ||
        !ARRAY_RESERVE(draft->host, &draft->subsectors, tree->subsector_count) ||
        !ARRAY_RESERVE(draft->host, &draft->nodes, tree->node_count))
        return false;
    memcpy(self->rounded, tree->vertices, self->map->vertices.count * sizeof(kerf_point));
    for (size_t i = self->map->vertices.count; i < tree->vertex_count; i++)
        self->rounded[i] = point_snapped(tree->vertices[i], steps);
    draft->nodes.count = tree->node_count;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        kerf_node *node = &draft->nodes.items[i];
        *node = tree->nodes[i];
        for (int side = 0; side < 2; side++) /* Rounding keeps the outermost vertices outermost. */
            node->box[side] = (kerf_box){point_snapped(node->box[side].least, steps),
                                         point_snapped(node->box[side].most, steps)};
    }
    for (uint32_t i = 0; i < tree->subsector_count; i++)
        reduce_subsector(self, tree->subsectors[i]);
    renumber_vertices(self);
    if (tree->closed)
        tree_draft_fit_boxes(draft);
    return true;
}

kerf_status tree_reduce(const level *map, const kerf_bsp *tree, double steps, kerf_bsp **reduced,
                        kerf_error *error)
{
    *reduced = NULL;
    reducer self = {.map = map, .tree = tree, .draft = {.host = map->host}};
    bool done = reduce(&self, steps);
    memory_free(map->host, self.rounded);
    memory_free(map->host, self.numbers);
    if (done)
        return tree_draft_finish(&self.draft, reduced, error);
    tree_draft_free(&self.draft);
    return FAIL_NO_MEMORY(error);
}
