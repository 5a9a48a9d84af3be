#include "bsp/first_seg.h"

enum { MOST_SEGS_COMPARED = 256 };

typedef struct leaf_view {
    const geometry *shape;
    const kerf_point *vertices;
    kerf_seg *segs;
    size_t count;
} leaf_view;

static uint32_t sector_of(const leaf_view *leaf, const kerf_seg *seg)
{
    return leaf->shape->plan.lines[seg->line].sector[seg->side];
}

/* The far wall of a sliver too thin to divide ends up beside the near one, but hidden behind it. */
static bool is_hidden(const leaf_view *leaf, const kerf_seg *seg)
{
    kerf_point from = leaf->vertices[seg->vertex[0]];
    kerf_point along = point_minus(leaf->vertices[seg->vertex[1]], from);
    kerf_point middle = point_step(from, along, 0.5);
    for (size_t i = 0; i < MIN(leaf->count, MOST_SEGS_COMPARED); i++) {
        const kerf_seg *other = &leaf->segs[i];
        if (other->line == KERF_NONE || sector_of(leaf, other) == sector_of(leaf, seg))
            continue;
        kerf_point start = leaf->vertices[other->vertex[0]];
        kerf_point span = point_minus(leaf->vertices[other->vertex[1]], start);
        kerf_point offset = point_minus(middle, start);
        double reach = point_dot(offset, span);
        if (point_dot(along, span) > 0 && reach > 0 && reach < point_dot(span, span) &&
            point_cross(span, offset) > 0)
            return true;
    }
    return false;
}

/* A line with one sector on both sides is a trick or a leftover, and says little of where it is. */
static double authority(const leaf_view *leaf, const kerf_seg *seg)
{
    const kerf_line *line = &leaf->shape->plan.lines[seg->line];
    double length =
        point_length(point_minus(leaf->vertices[seg->vertex[1]], leaf->vertices[seg->vertex[0]]));
    const double rank = 1 << 17; /* Longer than any seg. */
    if (length < 4 * leaf->shape->on_line)
        return length;
    return length + rank * (1 + !is_hidden(leaf, seg) + 2 * (line->sector[0] != line->sector[1]));
}

static void reverse(kerf_seg *segs, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        kerf_seg kept = segs[i];
        segs[i] = segs[count - 1 - i];
        segs[count - 1 - i] = kept;
    }
}

void put_telling_seg_first(const geometry *shape, tree_draft *draft, size_t first)
{
    leaf_view leaf = {shape, draft->vertices.items, draft->segs.items + first,
                      draft->segs.count - first};
    size_t best = 0;
    double highest = -1;
    for (size_t i = 0; i < leaf.count; i++) {
        double claim = leaf.segs[i].line == KERF_NONE ? -1 : authority(&leaf, &leaf.segs[i]);
        if (claim > highest) {
            highest = claim;
            best = i;
        }
    }
    reverse(leaf.segs, best);
    reverse(leaf.segs + best, leaf.count - best);
    reverse(leaf.segs, leaf.count);
}
