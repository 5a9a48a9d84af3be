#include "bsp/grazing.h"

#include "bsp/reach.h"
#include "bsp/tolerance.h"

enum { MOST_ANCESTORS = 100, MOST_CHOICES = 24 };

static float distance_to(const plane *line, float x, float y)
{
    return x * line->a + y * line->b - line->c;
}

/* Whether two nearly parallel planes that face the same way come together within the set. */
static bool meet_within(const plane *one, const plane *other, edge_set set, float distance)
{
    float least = INFINITY, most = -INFINITY;
    for (const edge *each = set.edges; each < set.edges + set.count; each++) {
        float start = distance_to(one, each->x1, each->y1) - distance_to(other, each->x1, each->y1);
        float end = distance_to(one, each->x2, each->y2) - distance_to(other, each->x2, each->y2);
        least = MIN(least, MIN(start, end));
        most = MAX(most, MAX(start, end));
    }
    return least < distance && most > -distance;
}

static bool grazes(const geometry *shape, edge_set set, const branch *node, uint32_t line)
{
    const plane *own = &shape->planes[shape->line_planes[line]];
    float distance = 2 * shape->on_line, offset = fabsf(own->c);
    /* Most ancestors are level, and those graze only what is nearly level without being so. */
    float tilt = fabsf(own->a * own->b);
    bool all = (tilt > 0) & (tilt < (float)GRAZING_SINE);
    if (!(all | ((node->slants_above & slant_bit(own->a * own->b)) != 0)))
        return false;
    const branch *above = node;
    for (int i = 0; i < MOST_ANCESTORS && (above = all ? above->parent : above->slanted_above);
         i++) {
        const plane *other = &shape->planes[above->plane];
        float sine = fabsf(own->a * other->b - own->b * other->a);
        float apart = fabsf(offset - fabsf(other->c)) - sine * shape->reach;
        if (MAX(sine - (float)GRAZING_SINE, apart - distance) > 0)
            continue;
        bool against = own->a * other->a + own->b * other->b < 0;
        if (meet_within(own, &shape->planes[above->plane ^ against], set, distance))
            return true;
    }
    return false;
}

static bool cuts_off_stub(const geometry *shape, edge_set set, uint32_t line)
{
    const plane *own = &shape->planes[shape->line_planes[line]];
    float middle = ((float)SHORTEST_PIECE + shape->on_line) / 2, nearest = INFINITY;
    for (const edge *each = set.edges; each < set.edges + set.count; each++) {
        float start = distance_to(own, each->x1, each->y1),
              end = distance_to(own, each->x2, each->y2);
        float overhang = MIN(MAX(start, end), -MIN(start, end));
        nearest = MIN(nearest, fabsf(overhang - middle));
    }
    return nearest < middle - shape->on_line;
}

static bool is_out_of_reach(const geometry *shape, edge_set set, uint32_t line)
{
    kerf_box region = EMPTY_BOX;
    for (const edge *each = set.edges; each < set.edges + set.count; each++)
        region = box_with(box_with(region, (kerf_point){each->x1, each->y1}),
                          (kerf_point){each->x2, each->y2});
    /* One whole step of the direction is sure to hold a point with whole coordinates. */
    stretch_of_line safe = safe_origins(point_minus(line_start(shape, line), shape->centre),
                                        line_direction(shape, line), region);
    return ceil(safe.first) > safe.last;
}

static bool should_wait(const geometry *shape, edge_set set, const branch *node, uint32_t line,
                        bool may_split)
{
    return grazes(shape, set, node, line) ||
           (may_split && shape->closed && cuts_off_stub(shape, set, line)) ||
           (2 * shape->reach > ENGINE_REACH && is_out_of_reach(shape, set, line));
}

/* Whether no edge has both sides, and none is noticeably behind the side that `line` has here. */
static bool only_shaves(const geometry *shape, edge_set set, uint32_t line)
{
    const edge *own = set.edges;
    while (own->line != line)
        own++;
    const plane *facing = &shape->planes[shape->line_planes[line] ^ own->sides >> KERF_LEFT];
    float most = 0;
    for (const edge *each = set.edges; each < set.edges + set.count; each++) {
        float start = distance_to(facing, each->x1, each->y1);
        float end = distance_to(facing, each->x2, each->y2);
        if (each->sides == BOTH_SIDES || MIN(start, end) < -(float)DENT_ALLOWED)
            return false;
        most = MAX(most, MAX(start, end));
    }
    return most > (float)DENT_ALLOWED;
}

uint32_t avoid_grazing(chooser *self, const policy *rules, edge_set set, zone_set zones,
                       const branch *node, uint32_t line, bool may_split)
{
    if (!should_wait(self->shape, set, node, line, may_split))
        return line;
    choice ranked[MOST_CHOICES];
    policy wider = *rules;
    wider.sample = MAX(rules->sample, BATCH_SIZE);
    uint32_t count = rank_partitions(self, &wider, set, zones, ranked, MOST_CHOICES);
    for (uint32_t i = 0; i < count; i++) {
        if (!should_wait(self->shape, set, node, ranked[i].line, true))
            return ranked[i].line;
    }
    if (count == MOST_CHOICES || set.count > wider.sample)
        return line;
    for (uint32_t i = 0; i < count; i++) {
        if (!only_shaves(self->shape, set, ranked[i].line))
            return ranked[i].line;
    }
    return KERF_NONE;
}
