/* The checker's own arithmetic. It repeats a little of the builder's on purpose: a mistake that
 * both shared would be found by neither. */
#ifndef KERF_VERIFY_PLANE_H
#define KERF_VERIFY_PLANE_H

#include "doom/level/level.h"

#include <math.h>

/* A directed line whose `along` is one unit long, or zero if it has no direction. */
typedef struct ruler {
    kerf_point start, along;
    double length;
} ruler;

static inline ruler ruler_along(kerf_point start, double dx, double dy)
{
    double length = sqrt(dx * dx + dy * dy), scale = length > 0 ? 1 / length : 0;
    return (ruler){start, {dx * scale, dy * scale}, length};
}

static inline ruler ruler_between(kerf_point from, kerf_point to)
{
    return ruler_along(from, to.x - from.x, to.y - from.y);
}

/* Runs so that the side's sector is on its right. */
static inline ruler ruler_of_side(const level *map, uint32_t line, int side)
{
    const level_line *item = &map->lines.items[line];
    return ruler_between(line_end(map, item, side), line_end(map, item, !side));
}

static inline double distance_left(ruler line, kerf_point at)
{
    return line.along.x * (at.y - line.start.y) - line.along.y * (at.x - line.start.x);
}

static inline double distance_along(ruler line, kerf_point at)
{
    return line.along.x * (at.x - line.start.x) + line.along.y * (at.y - line.start.y);
}

static inline kerf_point ruler_point(ruler line, double along, double right)
{
    return (kerf_point){line.start.x + line.along.x * along + line.along.y * right,
                        line.start.y + line.along.y * along - line.along.x * right};
}

/* From the piece of the line between its start and its length. */
static inline double distance_from(ruler line, kerf_point at)
{
    double along = distance_along(line, at);
    return ruler_between(ruler_point(line, MAX(0, MIN(along, line.length)), 0), at).length;
}

#define NO_EXTENT ((kerf_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline void extent_add(kerf_box *extent, kerf_box more)
{
    extent->least.x = MIN(extent->least.x, more.least.x);
    extent->least.y = MIN(extent->least.y, more.least.y);
    extent->most.x = MAX(extent->most.x, more.most.x);
    extent->most.y = MAX(extent->most.y, more.most.y);
}

static inline void extent_add_point(kerf_box *extent, kerf_point at)
{
    extent_add(extent, (kerf_box){at, at});
}

/* Whether any of the extent is more than `slack` to the left of the line. */
static inline bool extent_reaches_left(kerf_box extent, ruler line, double slack)
{
    kerf_point corner = {line.along.y < 0 ? extent.most.x : extent.least.x,
                         line.along.x > 0 ? extent.most.y : extent.least.y};
    return extent.least.x <= extent.most.x && distance_left(line, corner) > slack;
}

/* The squares of a unit grid that a segment passes through, in order. A square holds its west and
 * south borders. */
typedef struct square_walk {
    int64_t column, row;
    double enters, leaves; /* In multiples of the step. */
    kerf_point from, step;
} square_walk;

static inline double border_ahead(int64_t square, double from, double step)
{
    return step == 0 ? INFINITY : ((double)(square + (step > 0)) - from) / step;
}

static inline square_walk square_walk_start(kerf_point from, kerf_point step)
{
    square_walk walk = {(int64_t)floor(from.x), (int64_t)floor(from.y), 0, 0, from, step};
    walk.leaves =
        MIN(border_ahead(walk.column, from.x, step.x), border_ahead(walk.row, from.y, step.y));
    return walk;
}

static inline void square_walk_next(square_walk *walk)
{
    double across = border_ahead(walk->column, walk->from.x, walk->step.x);
    double up = border_ahead(walk->row, walk->from.y, walk->step.y);
    if (across <= up) {
        walk->column += walk->step.x > 0 ? 1 : -1;
        across = border_ahead(walk->column, walk->from.x, walk->step.x);
    } else {
        walk->row += walk->step.y > 0 ? 1 : -1;
        up = border_ahead(walk->row, walk->from.y, walk->step.y);
    }
    walk->enters = walk->leaves;
    walk->leaves = MIN(across, up);
}

#endif
