/* Whether the engine finds the right sector for every place.
 *
 * A subsector that reaches into another sector has to cross one of that sector's lines. So a path
 * close in front of each side is cut up by the tree, and each piece is located as the engine would.
 * Where that gives another sector, rays against the map's lines decide who is right. */
#include "verify/checks.h"

/* Nearer to a line than this, the engine's rounding and whole-unit vertices (0.71 each) can
 * misplace a point, and a player, who is 32 wide, cannot tell. */
static const double ROUNDING_REACH = 0.75;
/* Nearer than this, nothing is said. */
static const double LEAST_DEPTH = 0.25;
static const double PATH_MARGIN = 1.0 / 32;
static const double DEEPEST = 16;
/* The engine rounds length times distance to whole units: below this, no tree can be right. */
static const double LEAST_PRODUCT = 2;
enum { PROBES_WHERE_ROUNDED = 13 };

typedef struct fixed_partition {
    int32_t x, y, dx, dy;
    uint32_t child[2];
} fixed_partition;

typedef struct misplacement {
    kerf_point place;
    double depth; /* From the nearest line; zero if there is none. */
    uint32_t sector, line;
} misplacement;

typedef struct path_piece {
    uint32_t child;
    double from, to;
    bool rounded; /* So near a slanted partition that the engine may put only some of it wrong. */
} path_piece;

typedef struct place_check {
    const tree_case *subject;
    fixed_partition *partitions;
    uint32_t *sectors;   /* Of each subsector. */
    misplacement *worst; /* In each subsector. */
    path_piece *stack;
} place_check;

static int32_t to_fixed(double value)
{
    return (int32_t)(uint32_t)(int64_t)(value * FIXED_STEPS);
}

static int64_t wrapped_difference(int32_t a, int32_t b)
{
    return (int32_t)((uint32_t)a - (uint32_t)b);
}

static int classic_side(const fixed_partition *line, int32_t x, int32_t y)
{
    if (line->dx == 0)
        return (x <= line->x) == (line->dy > 0);
    if (line->dy == 0)
        return (y <= line->y) == (line->dx < 0);
    return (wrapped_difference(y, line->y) * (line->dx >> 16)) >> 16 >=
           (wrapped_difference(x, line->x) * (line->dy >> 16)) >> 16;
}

/* Ports that read GL nodes multiply in full precision. */
static int precise_side(const fixed_partition *line, int32_t x, int32_t y)
{
    return ((double)y - line->y) * line->dx > ((double)x - line->x) * line->dy;
}

static uint32_t engine_locate(const place_check *self, kerf_point place)
{
    const kerf_bsp *tree = self->subject->tree;
    int32_t x = to_fixed(place.x), y = to_fixed(place.y);
    uint32_t at = root_of(tree);
    while (!(at & KERF_SUBSECTOR)) {
        const fixed_partition *line = &self->partitions[at];
        self->subject->found->steps_left--;
        at = line->child[tree->closed ? precise_side(line, x, y) : classic_side(line, x, y)];
    }
    return at & ~KERF_SUBSECTOR;
}

/* Gives whether the place is misplaced. `expected` is the sector that it probably lies in. */
static bool probe(const place_check *self, kerf_point place, uint32_t line, uint32_t expected)
{
    uint32_t leaf = engine_locate(self, place);
    misplacement *worst = &self->worst[leaf];
    if (self->sectors[leaf] == expected || worst->depth >= DEEPEST / 2)
        return false;
    const line_grid *grid = self->subject->grid;
    uint32_t sector = line_grid_sector(grid, place, self->sectors[leaf]);
    if (sector == KERF_NONE)
        return false;
    double depth = line_grid_clearance(grid, place, DEEPEST);
    if (depth >= LEAST_DEPTH && depth > worst->depth)
        *worst = (misplacement){place, depth, sector, line};
    return true;
}

/* Cuts the piece down to the part in one subsector, and stacks the other parts. */
static void descend(const place_check *self, ruler path, path_piece *piece, size_t *depth)
{
    while (!(piece->child & KERF_SUBSECTOR)) {
        const kerf_node *node = &self->subject->tree->nodes[piece->child];
        self->subject->found->steps_left--;
        ruler partition = {node->origin, node->direction};
        double at_start = distance_left(partition, path.start);
        double rate = node->direction.x * path.along.y - node->direction.y * path.along.x;
        int first = at_start + rate * piece->from > 0, last = at_start + rate * piece->to > 0;
        if (first != last) {
            double cut = -at_start / rate;
            self->stack[(*depth)++] =
                (path_piece){node->child[last], cut, piece->to, piece->rounded};
            piece->to = cut;
        }
        piece->rounded |= fabs(at_start + rate * (piece->from + piece->to) / 2) < 1 &&
                          node->direction.x * node->direction.y != 0;
        piece->child = node->child[first];
    }
}

/* Probes the path that lies `offset` in front of a side. Gives whether any of it is misplaced. */
static bool sweep(const place_check *self, uint32_t line, int side, double offset)
{
    const level *map = self->subject->map;
    ruler path = ruler_of_side(map, line, side);
    if (!self->subject->tree->closed)
        offset = MAX(offset, LEAST_PRODUCT / path.length);
    path.start = ruler_point(path, 0, offset + PATH_MARGIN);
    double trim = MIN(offset, path.length / 4);
    bool found = false;
    size_t depth = 0;
    self->stack[depth++] = (path_piece){root_of(self->subject->tree), trim, path.length - trim};
    while (depth && has_steps(self->subject->found)) {
        path_piece piece = self->stack[--depth];
        descend(self, path, &piece, &depth);
        int probes = piece.rounded ? PROBES_WHERE_ROUNDED : 1;
        for (int i = 0; i < probes; i++) {
            double along = piece.from + (piece.to - piece.from) * (i + 0.5) / probes;
            found |=
                probe(self, ruler_point(path, along, 0), line, map->lines.items[line].sector[side]);
        }
    }
    return found;
}

static void check_line(const place_check *self, uint32_t line)
{
    const level *map = self->subject->map;
    if (ruler_of_side(map, line, 0).length == 0)
        return;
    for (int side = 0; side < 2; side++) {
        if (map->lines.items[line].sector[side] == KERF_NONE)
            continue;
        double offset = LEAST_DEPTH;
        while (offset <= DEEPEST && sweep(self, line, side, offset))
            offset *= ROUNDING_REACH / LEAST_DEPTH;
    }
}

static void report(const place_check *self, uint32_t leaf)
{
    misplacement worst = self->worst[leaf];
    kerf_finding finding = finding_at(KERF_FINDING_MISPLACED, worst.place);
    finding.line = worst.line;
    finding.sector = worst.sector;
    finding.subsector = leaf;
    char given[32] = "no sector";
    if (self->sectors[leaf] != KERF_NONE)
        snprintf(given, sizeof given, "sector %" PRIu32, self->sectors[leaf]);
    bool slight = worst.depth < ROUNDING_REACH;
    findings_add(self->subject->found, slight ? WARNING : FAULT, finding,
                 PLACE ", by linedef %" PRIu32 ", is in sector %" PRIu32
                       ", but the nodes put it in subsector %" PRIu32 " of %s. %s",
                 XY(worst.place), worst.line, worst.sector, leaf, given,
                 slight
                     ? "It is less than a unit from the line, so players are unlikely to notice."
                     : "Players and monsters there take the wrong floor, and sink, rise or stick.");
}

static void prepare(const place_check *self)
{
    const kerf_bsp *tree = self->subject->tree;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const kerf_node *node = &tree->nodes[i];
        self->partitions[i] = (fixed_partition){to_fixed(node->origin.x),
                                                to_fixed(node->origin.y),
                                                to_fixed(node->direction.x),
                                                to_fixed(node->direction.y),
                                                {node->child[0], node->child[1]}};
    }
    for (uint32_t i = 0; i < tree->subsector_count; i++) {
        const kerf_seg *seg = &tree->segs[first_seg_on_line(tree, i)];
        self->sectors[i] = seg->line == KERF_NONE
                               ? KERF_NONE
                               : self->subject->map->lines.items[seg->line].sector[seg->side];
    }
}

void check_places(const tree_case *self)
{
    const kerf_bsp *tree = self->tree;
    place_check check = {
        .subject = self,
        .partitions = findings_scratch(self->found, tree->node_count, sizeof *check.partitions),
        .sectors = findings_scratch(self->found, tree->subsector_count, sizeof *check.sectors),
        .worst = findings_scratch(self->found, tree->subsector_count, sizeof *check.worst),
        .stack = findings_scratch(self->found, tree->subsector_count, sizeof *check.stack),
    };
    if (check.partitions && check.sectors && check.worst && check.stack) {
        prepare(&check);
        for (uint32_t line = 0; line < self->map->lines.count; line++)
            check_line(&check, line);
        for (uint32_t leaf = 0; leaf < tree->subsector_count; leaf++) {
            if (check.worst[leaf].depth > 0)
                report(&check, leaf);
        }
    }
    memory_free(self->map->host, check.partitions);
    memory_free(self->map->host, check.sectors);
    memory_free(self->map->host, check.worst);
    memory_free(self->map->host, check.stack);
}
