/* A quick BSP tree for sight alone. Unlike the map's own, it rounds nothing, keeps the void, and
 * carries edges that divide nothing. */
#ifndef KERF_DOOM_SIGHT_TREE_H
#define KERF_DOOM_SIGHT_TREE_H

#include "bsp/point.h"

/* Map units within which a point is on a line: far above the rounding of doubles, and far below
 * what engines can tell apart. */
#define SIGHT_TOUCH 1e-7

/* Set in a child that is an empty, convex cell; the other bits are 2 * its parent + its side. */
#define SIGHT_CELL 0x80000000u

typedef struct sight_edge {
    kerf_point from, to;
    uint32_t owner; /* The caller's. */
    bool solid;
    bool margin; /* The caller's too. */
} sight_edge;

typedef ARRAY(sight_edge) sight_edges;

/* Its edges lie on its partition, the solid ones first. Edges that need no ordering may instead be
 * a heap, in a node whose direction is zero. */
typedef struct sight_node {
    kerf_box box; /* Around its edges and all below. */
    kerf_point origin, direction;
    double touch; /* SIGHT_TOUCH times the direction's length. */
    uint32_t child[2];
    uint32_t first_edge, solid_count, edge_count;
    uint32_t first_owner, owner_end; /* Of the other edges, here and below. */
    bool has_solid;                  /* Here or below. */
} sight_node;

/* Start one as (sight_tree){.host = host}. */
typedef struct sight_tree {
    const kerf_host *host;
    ARRAY(sight_node) nodes; /* The root is first. */
    sight_edges edges;
    ARRAY(uint32_t) owners; /* May repeat. */
} sight_tree;

/* The part of a segment that lies in one cell. */
typedef struct sight_span {
    kerf_point from, to;
    uint32_t cell;
    bool after_solid; /* It starts on a solid edge. */
} sight_span;

typedef ARRAY(sight_span) sight_spans;

/* Solid edges always end up on partitions; others only if `all_divide`. Gives KERF_ERROR_LIMIT
 * where edges cross so often that the tree would outgrow them many times over. */
kerf_status sight_tree_build(sight_tree *self, const sight_edges *edges, bool all_divide);
void sight_tree_free(sight_tree *self);

/* Replaces `spans` with the cells that a segment passes below `child`, in order. Where it runs
 * along a partition, those on its right. False for want of memory. */
bool sight_tree_trace(const sight_tree *self, uint32_t child, kerf_point from, kerf_point to,
                      sight_spans *spans);

uint32_t sight_tree_cell_at(const sight_tree *self, kerf_point place);

/* Whether `place`, which is on the edge's line, is within its ends. */
static inline bool edge_holds(const sight_edge *edge, kerf_point place)
{
    return place.x >= MIN(edge->from.x, edge->to.x) - SIGHT_TOUCH &&
           place.x <= MAX(edge->from.x, edge->to.x) + SIGHT_TOUCH &&
           place.y >= MIN(edge->from.y, edge->to.y) - SIGHT_TOUCH &&
           place.y <= MAX(edge->from.y, edge->to.y) + SIGHT_TOUCH;
}

/* Positive on the partition's left; compare it with `touch`. */
static inline double node_offset(const sight_node *node, kerf_point place)
{
    return point_cross(node->direction, point_minus(place, node->origin));
}

#endif
