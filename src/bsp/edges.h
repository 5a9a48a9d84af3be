/* What the builder sorts into sides: one edge a line, with a mask of the sides that it still has.
 * An edge parts into its two segs only when a partition runs along it, which nearly halves the
 * work.
 */
#ifndef KERF_BSP_EDGES_H
#define KERF_BSP_EDGES_H

#include "bsp/point.h"

enum { BOTH_SIDES = 1 << KERF_RIGHT | 1 << KERF_LEFT };

/* Scoring adds up three small numbers at once, packed in an edge's `weights`: one for the edge, one
 * if it has both sides, and the price of splitting it. The sums of WEIGHT_RUN edges still fit. */
enum {
    WEIGHT_RUN = 255,
    COUNT_BITS = 8,
    PRICE_SHIFT = 2 * COUNT_BITS,
    PRICE_OF_A_SEG = 16,
    HIGHEST_PRICE = 255,
};

/* The points with a x + b y = c, where (a, b) is a unit long and points to the right. Coordinates
 * are from the plan's centre. Collinear lines share a plane; planes 2 i and 2 i + 1 are opposite.
 */
typedef struct plane {
    float a, b, c;
    float price_factor; /* Slanted partitions seldom cut at whole coordinates. */
} plane;

/* Everything is to its right, so it divides nothing. */
enum { NO_PLANE = 0 };

typedef struct edge {
    float x1, y1, x2, y2; /* The way its line runs. */
    uint32_t weights;
    uint32_t offer; /* The plane that it could partition by; NO_PLANE once an ancestor has. */
    uint32_t line : 30, sides : 2;
    uint32_t cut_by[2]; /* The lines that made its ends, which give them exactly; or KERF_NONE. */
    uint32_t rests_on;  /* 2 * line + side of a partition that runs along it; or KERF_NONE. */
} edge;

typedef struct edge_set {
    edge *edges;
    uint32_t count;
} edge_set;

/* A plan, prepared for building. Read-only once it is made. */
typedef struct geometry {
    const kerf_host *host;
    kerf_plan plan;
    bool closed;
    kerf_box bounds;
    kerf_point centre;
    float reach; /* No point is further from the centre. */
    float on_line;
    plane *planes;
    uint32_t *line_planes; /* NO_PLANE for a line that is passed over. */
    uint8_t *side_prices;  /* By line, of splitting an edge that has one of its sides. */
} geometry;

/* Also makes the first set, for the caller to free. Close the geometry even if this fails. */
kerf_status geometry_open(const kerf_host *host, const kerf_plan *plan, bool closed, geometry *self,
                          edge_set *all, kerf_error *error);
void geometry_close(geometry *self);

static inline kerf_point line_start(const geometry *self, uint32_t line)
{
    return self->plan.vertices[self->plan.lines[line].vertex[0]];
}

static inline kerf_point line_direction(const geometry *self, uint32_t line)
{
    return point_minus(self->plan.vertices[self->plan.lines[line].vertex[1]],
                       line_start(self, line));
}

/* Where `line` meets `other`, in full precision. Both are whole lines of the plan, never pieces
 * with rounded ends, so errors do not pile up with depth. */
kerf_point line_crossing(const geometry *self, uint32_t line, uint32_t other);

/* What a cut has cost. */
typedef struct cut_cost {
    uint32_t splits;
    uint32_t price; /* With a little more for each vertex that will have to be rounded. */
} cut_cost;

/* Sorts `set` to the two sides of `line`. Each of `parts` needs room for the whole set, and one may
 * be the set's own memory. */
cut_cost cut_edges(const geometry *self, edge_set set, uint32_t line, edge_set parts[2]);

#endif
