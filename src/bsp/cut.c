/* Sorting a set to the two sides of a partition. It decides sides with the very arithmetic that
 * scoring uses, so a partition always does what its score said. */
#include "bsp/edges.h"

#include "bsp/tolerance.h"

/* For an edge that lies along the partition: each of its sides goes to the child that it faces. */
static inline void share_edge(const geometry *self, edge along, uint32_t line, edge *next[2])
{
    uint32_t own = self->line_planes[along.line], partition = self->line_planes[line];
    const plane *mine = &self->planes[own], *theirs = &self->planes[partition];
    float cosine = mine->a * theirs->a + mine->b * theirs->b;
    bool against = cosine < 0;
    /* An edge that is merely near the partition may point far from it, so it stays on offer. Not so
     * a stub that is shorter than the tolerance is wide: as a partition it would have nothing
     * beside it, and so lend its sector to all that it faces. */
    bool spent = along.offer == NO_PLANE || own >> 1 == partition >> 1 ||
                 fabsf(cosine) < (float)ALONG_COSINE;
    along.weights = 1 | (uint32_t)self->side_prices[along.line] << PRICE_SHIFT;
    for (unsigned side = 0, sides = along.sides; side < 2; side++) {
        if (!(sides >> side & 1))
            continue;
        along.sides = 1u << side;
        along.offer = spent ? NO_PLANE : own ^ side;
        along.rests_on = 2 * line + (side ^ against);
        *next[side ^ against]++ = along;
    }
}

static bool is_stub(const edge *piece)
{
    return MAX(fabsf(piece->x2 - piece->x1), fabsf(piece->y2 - piece->y1)) < 1;
}

static void split_edge(const geometry *self, edge crossing, uint32_t line, edge *first,
                       edge *second, cut_cost *cost)
{
    enum { PRICE_OF_ROUNDING = 2, PRICE_OF_A_STUB = PRICE_OF_A_SEG };
    kerf_point at = point_minus(line_crossing(self, crossing.line, line), self->centre);
    *first = *second = crossing;
    first->x2 = second->x1 = (float)at.x;
    first->y2 = second->y1 = (float)at.y;
    first->cut_by[1] = second->cut_by[0] = line;

    uint32_t price = crossing.weights >> PRICE_SHIFT;
    kerf_point rounding = point_minus(at, point_snapped(at, 1));
    bool rounds = !self->closed & (fabs(rounding.x) + fabs(rounding.y) > self->on_line);
    cost->splits += 1 + (crossing.sides == BOTH_SIDES);
    cost->price += price / PRICE_OF_A_SEG * PRICE_OF_A_SEG + rounds * PRICE_OF_ROUNDING +
                   (is_stub(first) || is_stub(second) ? PRICE_OF_A_STUB : 0);
}

cut_cost cut_edges(const geometry *self, edge_set set, uint32_t line, edge_set parts[2])
{
    plane partition = self->planes[self->line_planes[line]];
    float above = partition.c + self->on_line, below = partition.c - self->on_line;
    edge *right = parts[KERF_RIGHT].edges, *left = parts[KERF_LEFT].edges;
    cut_cost cost = {0};
    for (const edge *each = set.edges; each < set.edges + set.count; each++) {
        float start = each->x1 * partition.a + each->y1 * partition.b;
        float end = each->x2 * partition.a + each->y2 * partition.b;
        bool on_right = MAX(start, end) > above, on_left = MIN(start, end) < below;
        if (on_right != on_left) {
            /* Chosen without a branch, which would often be mispredicted. */
            *(on_left ? left : right) = *each;
            right += on_right;
            left += on_left;
        } else if (on_right) {
            split_edge(self, *each, line, start > end ? right : left, start > end ? left : right,
                       &cost);
            right++;
            left++;
        } else {
            edge *next[2] = {right, left};
            share_edge(self, *each, line, next);
            right = next[KERF_RIGHT];
            left = next[KERF_LEFT];
        }
    }
    parts[KERF_RIGHT].count = (uint32_t)(right - parts[KERF_RIGHT].edges);
    parts[KERF_LEFT].count = (uint32_t)(left - parts[KERF_LEFT].edges);
    return cost;
}
