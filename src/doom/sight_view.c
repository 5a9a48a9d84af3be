#include "doom/sight_view.h"

#include <string.h>

/* x is ahead of the eye and y to its left. */
static inline kerf_point in_view(const sight_view *self, kerf_point place)
{
    kerf_point offset = point_minus(place, self->eye);
    return (kerf_point){point_dot(self->ahead, offset), point_cross(self->ahead, offset)};
}

/* Rises with the angle. One division, so that points in line give the very same number. */
static inline double direction_of(kerf_point seen)
{
    return -seen.x / (fabs(seen.x) + seen.y);
}

/* The arc of a segment that has the eye on its left. Empty if it is out of view. */
static inline arc arc_of(const sight_view *self, kerf_point from, kerf_point to)
{
    kerf_point a = in_view(self, from), b = in_view(self, to);
    if (a.y <= 0 && b.y <= 0)
        return (arc){1, -1};
    return (arc){a.y > 0 ? direction_of(a) : -1, b.y > 0 ? direction_of(b) : 1};
}

/* The first open arc that reaches past `direction`, or the count. */
static inline size_t first_open_after(const sight_view *self, double direction)
{
    size_t low = 0, high = self->open.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->open.items[middle].high > direction)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static inline bool box_shows(const sight_view *self, const kerf_box *box)
{
    kerf_point eye = self->eye;
    bool west = eye.x<box->least.x - SIGHT_TOUCH, east = eye.x> box->most.x + SIGHT_TOUCH;
    bool south = eye.y<box->least.y - SIGHT_TOUCH, north = eye.y> box->most.y + SIGHT_TOUCH;
    if (!(west | east | south | north))
        return true;
    /* The corners at the right and the left of its outline. */
    const double xs[2] = {box->least.x, box->most.x}, ys[2] = {box->least.y, box->most.y};
    kerf_point right = {xs[south | (east & !north)], ys[east | (north & !west)]};
    kerf_point left = {xs[north | (east & !south)], ys[west | (north & !east)]};
    arc covered = arc_of(self, right, left);
    size_t at = first_open_after(self, covered.low);
    return at < self->open.count && self->open.items[at].low < covered.high;
}

static void close_arc(sight_view *self, arc wall)
{
    size_t first = first_open_after(self, wall.low), end = first;
    while (end < self->open.count && self->open.items[end].low < wall.high)
        end++;
    if (end == first || wall.high <= wall.low)
        return;
    arc before = {self->open.items[first].low, wall.low};
    arc after = {wall.high, self->open.items[end - 1].high};
    size_t keep_before = before.high - before.low > NARROWEST_ARC;
    size_t keep_after = after.high - after.low > NARROWEST_ARC;
    if (!ARRAY_RESERVE(self->tree->host, &self->open, 1)) {
        self->failed = true;
        return;
    }
    arc *open = self->open.items;
    size_t new_end = first + keep_before + keep_after;
    if (new_end != end && end < self->open.count)
        memmove(open + new_end, open + end, (self->open.count - end) * sizeof *open);
    self->open.count += new_end - end;
    if (keep_before)
        open[first] = before;
    if (keep_after)
        open[new_end - 1] = after;
}

static void report(sight_view *self, const sight_edge *edge)
{
    kerf_point along = point_minus(edge->to, edge->from);
    if (point_cross(along, point_minus(self->eye, edge->from)) <=
        SIGHT_TOUCH * (fabs(along.x) + fabs(along.y)))
        return;
    arc covered = arc_of(self, edge->from, edge->to);
    for (size_t i = first_open_after(self, covered.low);
         i < self->open.count && self->open.items[i].low < covered.high; i++) {
        arc open = self->open.items[i];
        sighting seen = {{MAX(open.low, covered.low), MIN(open.high, covered.high)}, edge->owner};
        if (seen.arc.high - seen.arc.low > NARROWEST_ARC)
            self->failed |= !ARRAY_PUSH(self->tree->host, self->seen, seen);
    }
}

/* Gives true if there is neither a wall nor an unknown zone at or below `child`. */
static bool look_into(sight_view *self, uint32_t child)
{
    if ((child & SIGHT_CELL) || (self->known && self->spent[child] == self->known_mark))
        return true;
    const sight_node *node = &self->tree->nodes.items[child];
    if (self->open.count == 0 || !box_shows(self, &node->box))
        return false;
    double offset = node_offset(node, self->eye);
    bool spent = look_into(self, node->child[offset > 0]) && self->known && !node->has_solid;
    const sight_edge *edges = self->tree->edges.items + node->first_edge;
    for (uint32_t i = node->solid_count; i < node->edge_count; i++) {
        if (!self->known || !row_holds(self->known, edges[i].owner)) {
            report(self, &edges[i]);
            spent = false;
        }
    }
    for (uint32_t i = 0; i < node->solid_count && fabs(offset) > node->touch; i++) {
        kerf_point from = edges[i].from, to = edges[i].to;
        bool on_left = point_cross(point_minus(to, from), point_minus(self->eye, from)) > 0;
        close_arc(self, arc_of(self, on_left ? from : to, on_left ? to : from));
    }
    spent &= look_into(self, node->child[offset <= 0]);
    if (spent)
        self->spent[child] = self->known_mark;
    return spent;
}

void sight_view_look(sight_view *self, double limit, sightings *seen)
{
    self->seen = seen;
    seen->count = self->open.count = 0;
    if (limit + 1 <= NARROWEST_ARC)
        return;
    self->failed |= !ARRAY_PUSH(self->tree->host, &self->open, (arc){-1, limit});
    look_into(self, 0);
}

static void touch_wall(const sight_view *self, kerf_point end, surroundings *found)
{
    kerf_point seen = in_view(self, end);
    double touch = SIGHT_TOUCH * (fabs(self->ahead.x) + fabs(self->ahead.y));
    found->on_wall = true;
    if (seen.y > touch)
        found->wall_on_left = MIN(found->wall_on_left, direction_of(seen));
    else if (seen.y < -touch)
        found->wall_on_right = MIN(found->wall_on_right, direction_of(point_scaled(seen, -1)));
    else if (seen.x > touch)
        found->wall_ahead = true;
    else if (seen.x < -touch)
        found->wall_on_right = -1;
}

static void touch_outline(const sight_view *self, const sight_edge *start, const sight_edge *edge,
                          surroundings *found)
{
    if (edge->owner != start->owner || !point_equal(edge->to, self->eye) ||
        (edge->margin && !start->margin))
        return;
    kerf_point onward = point_scaled(in_view(self, edge->from), -1);
    found->arrival = MIN(found->arrival, onward.y > 0 ? direction_of(onward) : -1);
}

static void feel_around(const sight_view *self, uint32_t child, const sight_edge *start,
                        surroundings *found)
{
    while (!(child & SIGHT_CELL)) {
        const sight_node *node = &self->tree->nodes.items[child];
        double offset = node_offset(node, self->eye);
        child = node->child[offset > 0];
        if (fabs(offset) > node->touch)
            continue;
        feel_around(self, node->child[offset <= 0], start, found);
        for (uint32_t i = 0; i < (start->solid ? node->solid_count : node->edge_count); i++) {
            const sight_edge *edge = &self->tree->edges.items[node->first_edge + i];
            if (!edge->solid) {
                touch_outline(self, start, edge, found);
            } else if (edge_holds(edge, self->eye)) {
                touch_wall(self, edge->from, found);
                touch_wall(self, edge->to, found);
            }
        }
    }
}

surroundings sight_view_place(sight_view *self, const sight_edge *start)
{
    self->eye = start->from;
    self->ahead = point_minus(start->to, start->from);
    surroundings found = {.wall_on_left = 1, .wall_on_right = 1, .arrival = 1};
    feel_around(self, 0, start, &found);
    return found;
}

void sight_view_free(sight_view *self)
{
    ARRAY_FREE(self->tree->host, &self->open);
    memory_free(self->tree->host, self->spent);
}
