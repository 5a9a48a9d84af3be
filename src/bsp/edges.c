#include "bsp/edges.h"

#include "base/bytes.h"
#include "base/random.h"
#include "bsp/tolerance.h"

#include <inttypes.h>

enum { MAX_LINES = 1 << 24, MAX_COORDINATE = 32768 };

static bool is_slanted(kerf_point direction)
{
    return direction.x * direction.y != 0;
}

/* Splitting both sides at once takes more from what later partitions can avoid, so it is priced a
 * little above two segs. Level and diagonal lines pass through many whole points; splitting others
 * needs rounding, which causes slime trails. */
static uint32_t split_price(const kerf_line *line, kerf_point along, bool both_sides)
{
    uint32_t price = either(both_sides, 2 * PRICE_OF_A_SEG + 4, PRICE_OF_A_SEG);
    bool awkward = is_slanted(along) & (fabs(along.x) != fabs(along.y));
    return line->keep_whole ? HIGHEST_PRICE : price + awkward * (price / 8);
}

kerf_point line_crossing(const geometry *self, uint32_t line, uint32_t other)
{
    kerf_point start = line_start(self, line), along = line_direction(self, line);
    kerf_point across = line_direction(self, other);
    double part = point_cross(point_minus(line_start(self, other), start), across) /
                  point_cross(along, across);
    return point_step(start, along, part);
}

static unsigned sides_of(const kerf_line *line)
{
    /* Only KERF_NONE carries. Comparing would become a branch, which lines take in any order. */
    uint64_t no_right = (line->sector[KERF_RIGHT] + UINT64_C(1)) >> 32;
    uint64_t no_left = (line->sector[KERF_LEFT] + UINT64_C(1)) >> 32;
    return (unsigned)(no_right << KERF_RIGHT | no_left << KERF_LEFT) ^ BOTH_SIDES;
}

static kerf_status measure(geometry *self, kerf_error *error)
{
    const kerf_plan *plan = &self->plan;
    if (plan->line_count > MAX_LINES)
        return FAIL(error, KERF_ERROR_LIMIT, "more than the limit of %d lines", MAX_LINES);
    kerf_box bounds = EMPTY_BOX;
    bool fine = false;
    for (uint32_t i = 0; i < plan->line_count; i++) {
        for (int end = 0; end < 2; end++) {
            uint32_t vertex = plan->lines[i].vertex[end];
            if (vertex >= plan->vertex_count)
                return FAIL(error, KERF_ERROR_BAD_INPUT,
                            "line %" PRIu32 " names vertex %" PRIu32
                            ", but there are only %" PRIu32,
                            i, vertex, plan->vertex_count);
            kerf_point place = plan->vertices[vertex];
            if (!(fabs(place.x) <= MAX_COORDINATE && fabs(place.y) <= MAX_COORDINATE))
                return FAIL(error, KERF_ERROR_LIMIT,
                            "vertex %" PRIu32 " at (%g, %g) is outside -%d to %d", vertex, place.x,
                            place.y, MAX_COORDINATE, MAX_COORDINATE);
            bounds = box_with(bounds, place);
        }
        double square = point_dot(line_direction(self, i), line_direction(self, i));
        fine |= (square > 0) & (square < FINE_DETAIL * FINE_DETAIL);
    }
    kerf_point size = point_minus(bounds.most, bounds.least);
    self->bounds = bounds;
    self->centre = point_snapped(box_centre(bounds), 1);
    self->reach = (float)(point_length(size) / 2 + 1);
    self->on_line = (float)MAX(fine ? FINEST_ON_LINE : ON_LINE,
                               MAX(size.x, size.y) / 2 * ON_LINE_PER_UNIT_OF_REACH);
    return KERF_OK;
}

typedef struct plane_index {
    uint32_t *slots;
    uint32_t mask, plane_count;
} plane_index;

/* Of its two directions, the one that does not point down; so collinear lines agree. */
static plane plane_through(kerf_point start, kerf_point along, bool *reversed)
{
    *reversed = (along.y < 0) | ((along.y == 0) & (along.x > 0));
    double length = point_length(along) * (1 - 2 * *reversed);
    kerf_point normal = {along.y / length, -along.x / length};
    /* Adding zero turns -0 into 0, which has other bits. */
    return (plane){(float)normal.x + 0.0f, (float)normal.y + 0.0f,
                   (float)point_dot(normal, start) + 0.0f, 1 + 0.05f * (float)is_slanted(along)};
}

/* Lines whose equations round to the same floats sort every point alike, so they are one plane. */
static uint32_t find_plane(geometry *self, plane_index *index, plane wanted)
{
    uint64_t key = ((uint64_t)float_to_bits(wanted.c) << 32 | float_to_bits(wanted.b)) +
                   float_to_bits(wanted.a);
    uint32_t slot = (uint32_t)mix_bits(key) & index->mask;
    for (; index->slots[slot]; slot = (slot + 1) & index->mask) {
        const plane *known = &self->planes[index->slots[slot]];
        if ((known->c == wanted.c) & (known->a == wanted.a) & (known->b == wanted.b))
            return index->slots[slot];
    }
    index->slots[slot] = index->plane_count;
    self->planes[index->plane_count++] = wanted;
    self->planes[index->plane_count++] =
        (plane){-wanted.a, -wanted.b, -wanted.c, wanted.price_factor};
    return index->slots[slot];
}

/* The look-ups are a loop of their own: their mispredicted branches would stall the divisions. Each
 * line's plane waits in the highest place that the table could need for it. */
static void share_planes(geometry *self, plane_index *index, edge_set all)
{
    self->planes[NO_PLANE] = self->planes[NO_PLANE + 1] = (plane){.c = -1};
    for (uint32_t i = 0; i < all.count; i++) {
        edge *each = &all.edges[i];
        uint32_t shared = find_plane(self, index, self->planes[2 * i + 2]);
        self->line_planes[each->line] += shared;
        each->offer += shared;
    }
}

static void make_edges(geometry *self, edge_set *all)
{
    for (uint32_t i = 0; i < self->plan.line_count; i++) {
        const kerf_line *line = &self->plan.lines[i];
        kerf_point from = point_minus(self->plan.vertices[line->vertex[0]], self->centre);
        kerf_point to = point_minus(self->plan.vertices[line->vertex[1]], self->centre);
        kerf_point along = point_minus(to, from);
        unsigned sides = sides_of(line);
        self->line_planes[i] = NO_PLANE;
        if (!sides || MAX(fabs(along.x), fabs(along.y)) < 0.5 / VERTEX_STEPS)
            continue;
        bool reversed;
        self->planes[2 * all->count + 2] = plane_through(from, along, &reversed);
        self->line_planes[i] = reversed;
        bool pair = sides == BOTH_SIDES;
        /* In a closed tree a seg's partner is split with it, wherever that has gone. */
        self->side_prices[i] = (uint8_t)split_price(line, along, pair & self->closed);
        all->edges[all->count++] = (edge){
            .x1 = (float)from.x,
            .y1 = (float)from.y,
            .x2 = (float)to.x,
            .y2 = (float)to.y,
            .weights = 1 | pair << COUNT_BITS | split_price(line, along, pair) << PRICE_SHIFT,
            .offer = (reversed ^ sides >> KERF_LEFT) & ~(uint32_t)pair,
            .line = i,
            .sides = sides,
            .cut_by = {KERF_NONE, KERF_NONE},
            .rests_on = KERF_NONE,
        };
    }
}

kerf_status geometry_open(const kerf_host *host, const kerf_plan *plan, bool closed, geometry *self,
                          edge_set *all, kerf_error *error)
{
    *self = (geometry){.host = host, .plan = *plan, .closed = closed};
    *all = (edge_set){0};
    TRY(measure(self, error));
    plane_index index = {.mask = 15, .plane_count = NO_PLANE + 2};
    while (index.mask < 2 * plan->line_count)
        index.mask += index.mask + 1;
    index.slots = memory_zeroed(host, (size_t)index.mask + 1, sizeof *index.slots);
    self->planes = memory_allocate(host, 2 * (size_t)plan->line_count + 2, sizeof *self->planes);
    self->line_planes = memory_allocate(host, plan->line_count, sizeof *self->line_planes);
    self->side_prices = memory_allocate(host, plan->line_count, sizeof *self->side_prices);
    all->edges = memory_allocate(host, plan->line_count, sizeof *all->edges);
    bool allocated =
        index.slots && self->planes && self->line_planes && self->side_prices && all->edges;
    if (allocated) {
        make_edges(self, all);
        share_planes(self, &index, *all);
    }
    memory_free(host, index.slots);
    if (!allocated)
        return FAIL_NO_MEMORY(error);
    if (all->count == 0)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "no line has both a side and a length");
    return KERF_OK;
}

void geometry_close(geometry *self)
{
    memory_free(self->host, self->planes);
    memory_free(self->host, self->line_planes);
    memory_free(self->host, self->side_prices);
}
