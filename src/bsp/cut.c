/* Sorting a set to the two sides of a partition. It decides sides with the very arithmetic that
 * scoring uses, so a partition always does what its score said. */
#include "bsp/edges.h"

#include "bsp/tolerance.h"

#include <string.h>

typedef float four_floats __attribute__((vector_size(16)));
typedef int32_t four_masks __attribute__((vector_size(16)));

/* A partition, laid out to be held against both ends of an edge at once. */
typedef struct blade {
    four_floats normal, limits;
} blade;

static blade blade_of(const geometry *self, uint32_t line)
{
    plane own = self->planes[self->line_planes[line]];
    float above = own.c + self->on_line, below = own.c - self->on_line;
    return (blade){{own.a, own.b, own.a, own.b}, {above, -below, above, -below}};
}

/* Of the start, twice, and then of the end. */
static inline four_floats distances(blade partition, const edge *each)
{
    four_floats ends;
    memcpy(&ends, &each->x1, sizeof ends);
    four_floats terms = ends * partition.normal;
    return terms + (four_floats){terms[1], terms[0], terms[3], terms[2]};
}

/* 1 if the edge reaches only to the right of the partition, -1 if only to the left, else 0. */
static inline int32_t leaning(blade partition, const edge *each)
{
    four_masks past = distances(partition, each) * (four_floats){1, -1, 1, -1} > partition.limits;
    past |= (four_masks){past[2], past[3], past[0], past[1]};
    return ((four_masks){past[1], past[0], past[3], past[2]} - past)[0];
}

/* For an edge that lies along the partition: each of its sides goes to the child that it faces. */
static inline void share_edge(const geometry *self, const edge *along, uint32_t line, edge *next[2])
{
    uint32_t own = self->line_planes[along->line], partition = self->line_planes[line];
    const plane *mine = &self->planes[own], *theirs = &self->planes[partition];
    float cosine = mine->a * theirs->a + mine->b * theirs->b;
    unsigned against = cosine < 0;
    /* An edge that is merely near the partition may point far from it, so it stays on offer. Not so
     * a stub that is shorter than the tolerance is wide: as a partition it would have nothing
     * beside it, and so lend its sector to all that it faces. */
    bool spent = own >> 1 == partition >> 1 || along->offer == NO_PLANE ||
                 fabsf(cosine) < (float)ALONG_COSINE;
    const edge whole = *along;
    uint32_t weights = 1 | (uint32_t)self->side_prices[whole.line] << PRICE_SHIFT;
    for (unsigned child = 0; child < 2; child++) {
        unsigned side = child ^ against;
        edge *half = next[child];
        *half = whole;
        half->weights = weights;
        half->offer = spent ? NO_PLANE : own ^ side;
        half->sides = 1u << side;
        half->rests_on = 2 * line + child;
        next[child] += whole.sides >> side & 1;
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
    blade partition = blade_of(self, line);
    edge *right = parts[KERF_RIGHT].edges, *left = parts[KERF_LEFT].edges;
    /* Edges that both children may need wait at the far end of the fresh memory. Then this loop
     * needs no branch, which would be mispredicted at each of them. */
    edge *end = (left == set.edges ? right : left) + set.count;
    edge *waiting = end;
    /* The next edge is judged before this one is stored, since a load waits for stores whose
     * places are not known yet. */
    const edge *last = set.edges + set.count - 1;
    ptrdiff_t lean = leaning(partition, set.edges);
    for (const edge *each = set.edges; each <= last; each++) {
        ptrdiff_t next_lean = leaning(partition, each + (each < last));
        size_t to_left = (size_t)(lean >> 1), to_right = (size_t)(-lean >> 1);
        size_t to_either = ~(to_left | to_right);
        waiting = (edge *)((char *)waiting - (sizeof(edge) & to_either));
        uintptr_t place = ((uintptr_t)left & to_left) | ((uintptr_t)right & to_right) |
                          ((uintptr_t)waiting & to_either);
        *(edge *)place = *each; /* NOLINT(performance-no-int-to-ptr): ?: would branch. */
        left = (edge *)((char *)left + (sizeof(edge) & to_left));
        right = (edge *)((char *)right + (sizeof(edge) & to_right));
        lean = next_lean;
    }
    edge *next[2] = {right, left};
    cut_cost cost = {0};
    for (const edge *each = waiting; each < end; each++) {
        four_floats away = distances(partition, each);
        if (MAX(away[0], away[2]) > partition.limits[0]) {
            int first = away[0] > away[2] ? KERF_RIGHT : KERF_LEFT;
            split_edge(self, *each, line, next[first]++, next[!first]++, &cost);
        } else {
            share_edge(self, each, line, next);
        }
    }
    for (int side = 0; side < 2; side++)
        parts[side].count = (uint32_t)(next[side] - parts[side].edges);
    return cost;
}
