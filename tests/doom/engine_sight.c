#include "engine_sight.h"

#include "bsp/point.h"
#include "bsp/tree.h"
#include "doom/tree/tree_read.h"

typedef struct fixed_point {
    int64_t x, y;
} fixed_point;

typedef struct engine {
    const level *map;
    kerf_bsp *tree;
} engine;

enum { ON_THE_LINE = 2 };

static fixed_point to_fixed(kerf_point place)
{
    return (fixed_point){(int64_t)(place.x * FIXED_STEPS), (int64_t)(place.y * FIXED_STEPS)};
}

static fixed_point fixed_minus(fixed_point a, fixed_point b)
{
    return (fixed_point){a.x - b.x, a.y - b.y};
}

/* Off the axes, the sight check drops every fraction before it multiplies. */
static int sight_side(fixed_point origin, fixed_point direction, fixed_point place)
{
    fixed_point offset = fixed_minus(place, origin);
    int dropped = direction.x && direction.y ? 16 : 0;
    int64_t turn = (direction.x >> dropped) * (offset.y >> dropped) -
                   (direction.y >> dropped) * (offset.x >> dropped);
    return turn == 0 ? ON_THE_LINE : turn > 0 ? KERF_LEFT : KERF_RIGHT;
}

static bool parts(fixed_point from, fixed_point to, fixed_point one, fixed_point other)
{
    fixed_point direction = fixed_minus(to, from);
    return sight_side(from, direction, one) != sight_side(from, direction, other);
}

static bool is_wall(const level_line *line)
{
    return line->sector[0] == KERF_NONE || line->sector[1] == KERF_NONE;
}

static bool crosses_subsector(const engine *self, uint32_t index, fixed_point eye,
                              fixed_point target)
{
    kerf_subsector subsector = self->tree->subsectors[index];
    for (uint32_t i = 0; i < subsector.seg_count; i++) {
        const kerf_seg *seg = &self->tree->segs[subsector.first_seg + i];
        if (seg->line == KERF_NONE || !is_wall(&self->map->lines.items[seg->line]))
            continue;
        fixed_point from = to_fixed(line_end(self->map, &self->map->lines.items[seg->line], 0));
        fixed_point to = to_fixed(line_end(self->map, &self->map->lines.items[seg->line], 1));
        if (parts(eye, target, from, to) && parts(from, to, eye, target))
            return false;
    }
    return true;
}

/* The far side of a partition is searched only if the target is not on the eye's side. */
static bool sees(const engine *self, uint32_t child, fixed_point eye, fixed_point target)
{
    if (child & KERF_SUBSECTOR)
        return crosses_subsector(self, child & ~KERF_SUBSECTOR, eye, target);
    const kerf_node *node = &self->tree->nodes[child];
    fixed_point origin = to_fixed(node->origin), direction = to_fixed(node->direction);
    int side = sight_side(origin, direction, eye) == KERF_LEFT;
    return sees(self, node->child[side], eye, target) &&
           (side == sight_side(origin, direction, target) ||
            sees(self, node->child[!side], eye, target));
}

/* Placing a thing rounds each product to whole units instead. */
static uint32_t sector_at(const engine *self, fixed_point place)
{
    uint32_t child = tree_root(self->tree);
    while (!(child & KERF_SUBSECTOR)) {
        const kerf_node *node = &self->tree->nodes[child];
        fixed_point offset = fixed_minus(place, to_fixed(node->origin));
        fixed_point along = to_fixed(node->direction);
        bool left = along.x == 0 ? (offset.x <= 0) == (along.y > 0)
                    : along.y == 0
                        ? (offset.y <= 0) == (along.x < 0)
                        : (offset.y * (along.x >> 16)) >> 16 >= (offset.x * (along.y >> 16)) >> 16;
        child = node->child[left];
    }
    const kerf_seg *seg =
        &self->tree->segs[self->tree->subsectors[child & ~KERF_SUBSECTOR].first_seg];
    return self->map->lines.items[seg->line].sector[seg->side];
}

/* Whether a thing can walk from `start` to `place`, and stand there. */
static bool can_stand(const level *map, kerf_point start, kerf_point place)
{
    kerf_point walk = point_minus(place, start);
    for (size_t i = 0; i < map->lines.count; i++) {
        if (!is_wall(&map->lines.items[i]))
            continue;
        kerf_point a = point_minus(line_end(map, &map->lines.items[i], 0), place);
        kerf_point b = point_minus(line_end(map, &map->lines.items[i], 1), place);
        kerf_point along = point_minus(b, a);
        double turn = point_cross(a, b), part = -point_dot(a, along) / point_dot(along, along);
        if (point_length(point_step(a, along, MAX(0, MIN(part, 1)))) < 2 ||
            (point_cross(walk, a) * point_cross(walk, b) <= 0 &&
             turn * (turn - point_cross(along, walk)) <= 0))
            return false;
    }
    return true;
}

static fixed_point scatter(const level *map, uint64_t *random)
{
    for (;;) {
        const level_line *line = &map->lines.items[random_below(random, map->lines.count)];
        int side = (int)random_below(random, 2);
        kerf_point from = line_end(map, line, side);
        kerf_point along = point_minus(line_end(map, line, !side), from);
        if (line->sector[side] == KERF_NONE || point_length(along) == 0)
            continue;
        kerf_point inward = point_scaled((kerf_point){along.y, -along.x}, 1 / point_length(along));
        kerf_point start = point_step(from, along, random_between(random, 0, 1));
        kerf_point place = point_step(start, inward, exp2(random_between(random, -6, 6)));
        if (can_stand(map, point_step(start, inward, 1e-3), place))
            return to_fixed(place);
    }
}

static bool meets_a_wall(const level *map, fixed_point from, fixed_point to)
{
    for (size_t i = 0; i < map->lines.count; i++) {
        const level_line *line = &map->lines.items[i];
        fixed_point a = to_fixed(line_end(map, line, 0)), b = to_fixed(line_end(map, line, 1));
        if (is_wall(line) && parts(from, to, a, b) && parts(a, b, from, to))
            return true;
    }
    return false;
}

/* The engine picks the walls to test along one rounded line and tests them against another. If the
 * two pass on either side of a vertex, it can see through a wall that stops both. */
static bool is_through_a_wall(const level *map, fixed_point eye, fixed_point target)
{
    const int64_t whole = ~(int64_t)0xFFFF;
    return meets_a_wall(map, eye, target) &&
           meets_a_wall(map, (fixed_point){eye.x & whole, eye.y & whole},
                        (fixed_point){target.x & whole, target.y & whole});
}

sight_trial try_sight_lines(const rebuilt *built, uint64_t seed, size_t count, bool all_pairs)
{
    engine self = {.map = &built->map};
    stored_tree stored[MAX_STORED_TREES];
    kerf_error error;
    require(tree_find_stored(self.map->map, stored) > 0);
    assert_ok(tree_read(self.map, stored, &self.tree, NULL, &error), &error);
    size_t sectors = self.map->sector_count;
    struct {
        fixed_point place;
        uint32_t sector;
    } *things = calloc(count, sizeof *things);
    bool *seen = calloc(sectors * sectors, sizeof *seen);
    require(things && seen);
    for (size_t i = 0; i < count; i++) {
        things[i].place = scatter(self.map, &seed);
        things[i].sector = sector_at(&self, things[i].place);
    }
    sight_trial trial = {0};
    for (size_t i = 0; i < count * count; i++) {
        fixed_point eye = things[i / count].place, target = things[i % count].place;
        uint32_t from = things[i / count].sector, to = things[i % count].sector;
        bool hidden = is_hidden(built, from, to);
        if (!hidden && (!all_pairs || seen[from * sectors + to]))
            continue;
        trial.lines++;
        if (!sees(&self, tree_root(self.tree), eye, target))
            continue;
        if (hidden && is_through_a_wall(self.map, eye, target)) {
            trial.through_walls++;
            continue;
        }
        if (hidden)
            fail_at(__FILE__, __LINE__, "%s: sector %u at (%f, %f) sees sector %u at (%f, %f)",
                    self.map->map->name, from, (double)eye.x / FIXED_STEPS,
                    (double)eye.y / FIXED_STEPS, to, (double)target.x / FIXED_STEPS,
                    (double)target.y / FIXED_STEPS);
        seen[from * sectors + to] = true;
        trial.seen_pairs++;
    }
    free(things);
    free(seen);
    kerf_bsp_free(self.tree);
    return trial;
}
