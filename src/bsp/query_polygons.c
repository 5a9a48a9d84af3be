/* The polygons of subsectors. Those of a closed tree are its segs. In any other, each is what is
 * left of the map's box after cutting it by the partitions above, and then by its own segs. */
#include "bsp/point.h"
#include "bsp/tree.h"

#include <kerf/query.h>
#include <string.h>

/* In map units: a corner this near a cutting line is on it, and makes no second corner. */
static const double ON_LINE = 1e-7;

typedef ARRAY(kerf_point) corner_list;

typedef struct corner_run {
    size_t first, count;
} corner_run;

/* A part of the tree that is still to be done. Its region is on top of the stack of regions. */
typedef struct waiting_part {
    uint32_t child;
    size_t first_corner;
} waiting_part;

typedef struct whole_line {
    kerf_point end[2];
    bool seen;
} whole_line;

typedef struct shaper {
    const kerf_host *host;
    const kerf_bsp *tree;
    whole_line *lines;
    ARRAY(waiting_part) waiting;
    corner_list regions, shape, spare, finished;
    corner_run *runs; /* Of each subsector, in `finished`. */
} shaper;

static bool append(shaper *self, corner_list *list, const kerf_point *corners, size_t count)
{
    if (!ARRAY_RESERVE(self->host, list, count))
        return false;
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] = corners[i];
    return true;
}

/* Appends to `out` the part of the shape that is on the right of the line. */
static bool append_right_part(shaper *self, kerf_point origin, kerf_point direction,
                              corner_list *out)
{
    const corner_list *shape = &self->shape;
    if (!ARRAY_RESERVE(self->host, out, 2 * shape->count))
        return false;
    double slack = ON_LINE * point_length(direction);
    for (size_t i = 0; i < shape->count; i++) {
        kerf_point a = shape->items[i], b = shape->items[i + 1 < shape->count ? i + 1 : 0];
        double a_left = point_cross(direction, point_minus(a, origin));
        double b_left = point_cross(direction, point_minus(b, origin));
        if (a_left <= slack)
            out->items[out->count++] = a;
        if (MIN(a_left, b_left) < -slack && MAX(a_left, b_left) > slack)
            out->items[out->count++] = point_step(a, point_minus(b, a), a_left / (a_left - b_left));
    }
    return true;
}

static double distance_squared(kerf_point a, kerf_point b)
{
    return point_dot(point_minus(a, b), point_minus(a, b));
}

static void stretch(whole_line *line, kerf_point to)
{
    if (!line->seen)
        *line = (whole_line){{to, to}, true};
    int nearer = distance_squared(to, line->end[1]) < distance_squared(to, line->end[0]);
    if (distance_squared(to, line->end[!nearer]) > distance_squared(line->end[0], line->end[1]))
        line->end[nearer] = to;
}

/* A short seg with a rounded end can point degrees off its line, so cuts follow whole lines. */
static bool find_whole_lines(shaper *self)
{
    const kerf_bsp *tree = self->tree;
    size_t line_count = 0;
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        if (tree->segs[i].line != KERF_NONE)
            line_count = MAX(line_count, (size_t)tree->segs[i].line + 1);
    }
    self->lines = memory_zeroed(self->host, line_count, sizeof *self->lines);
    for (uint32_t i = 0; self->lines && i < tree->seg_count; i++) {
        for (int end = 0; end < 2 && tree->segs[i].line != KERF_NONE; end++)
            stretch(&self->lines[tree->segs[i].line], tree->vertices[tree->segs[i].vertex[end]]);
    }
    return self->lines != NULL;
}

static bool cut_by_seg(shaper *self, const kerf_seg *seg)
{
    if (seg->line == KERF_NONE)
        return true;
    const whole_line *line = &self->lines[seg->line];
    const kerf_point *vertices = self->tree->vertices;
    kerf_point direction = point_minus(line->end[1], line->end[0]);
    double along =
        point_dot(direction, point_minus(vertices[seg->vertex[1]], vertices[seg->vertex[0]]));
    if (along == 0)
        return true;
    self->spare.count = 0;
    if (!append_right_part(self, line->end[0], point_scaled(direction, along > 0 ? 1 : -1),
                           &self->spare))
        return false;
    corner_list cut = self->spare;
    self->spare = self->shape;
    self->shape = cut;
    return true;
}

static bool finish_subsector(shaper *self, uint32_t index)
{
    kerf_subsector area = self->tree->subsectors[index];
    for (uint32_t i = 0; i < area.seg_count; i++) {
        if (!cut_by_seg(self, &self->tree->segs[area.first_seg + i]))
            return false;
    }
    self->runs[index] = (corner_run){self->finished.count, self->shape.count};
    return append(self, &self->finished, self->shape.items, self->shape.count);
}

static bool divide(shaper *self, const kerf_node *node)
{
    for (int side = 0; side < 2; side++) {
        kerf_point direction = point_scaled(node->direction, side == KERF_RIGHT ? 1 : -1);
        waiting_part part = {node->child[side], self->regions.count};
        if (!ARRAY_PUSH(self->host, &self->waiting, part) ||
            !append_right_part(self, node->origin, direction, &self->regions))
            return false;
    }
    return true;
}

static bool shape_by_cutting(shaper *self)
{
    const kerf_bsp *tree = self->tree;
    kerf_box box = EMPTY_BOX;
    for (uint32_t i = 0; i < tree->seg_count; i++) {
        for (int end = 0; end < 2; end++)
            box = box_with(box, tree->vertices[tree->segs[i].vertex[end]]);
    }
    kerf_point frame[] = {
        box.least, {box.least.x, box.most.y}, box.most, {box.most.x, box.least.y}};
    bool ok = find_whole_lines(self) && append(self, &self->regions, frame, COUNT_OF(frame)) &&
              ARRAY_PUSH(self->host, &self->waiting, (waiting_part){tree_root(tree), 0});
    while (ok && self->waiting.count) {
        waiting_part part = self->waiting.items[--self->waiting.count];
        self->shape.count = 0;
        ok = append(self, &self->shape, self->regions.items + part.first_corner,
                    self->regions.count - part.first_corner);
        self->regions.count = part.first_corner;
        ok = ok &&
             (part.child & KERF_SUBSECTOR ? finish_subsector(self, part.child & ~KERF_SUBSECTOR)
                                          : divide(self, &tree->nodes[part.child]));
    }
    return ok;
}

static bool shape_from_segs(shaper *self)
{
    const kerf_bsp *tree = self->tree;
    for (uint32_t s = 0; s < tree->subsector_count; s++) {
        kerf_subsector area = tree->subsectors[s];
        self->runs[s] = (corner_run){self->finished.count, area.seg_count};
        for (uint32_t i = area.first_seg; i < area.first_seg + area.seg_count; i++) {
            if (!append(self, &self->finished, &tree->vertices[tree->segs[i].vertex[0]], 1))
                return false;
        }
    }
    return true;
}

/* One block: the polygons, and then their corners. */
static kerf_polygon *gather(const shaper *self)
{
    size_t count = self->tree->subsector_count;
    size_t corners_at = (count * sizeof(kerf_polygon) + sizeof(kerf_point)) / sizeof(kerf_point);
    kerf_point *block =
        memory_allocate(self->host, corners_at + self->finished.count, sizeof *block);
    if (!block)
        return NULL;
    if (self->finished.count)
        memcpy(block + corners_at, self->finished.items, self->finished.count * sizeof *block);
    kerf_polygon *polygons = (kerf_polygon *)block;
    for (size_t i = 0; i < count; i++)
        polygons[i] =
            (kerf_polygon){block + corners_at + self->runs[i].first, (uint32_t)self->runs[i].count};
    return polygons;
}

kerf_status kerf_bsp_polygons(const kerf_host *host, const kerf_bsp *tree, kerf_polygon **polygons,
                              kerf_error *error)
{
    *polygons = NULL;
    if (!tree)
        return FAIL(error, KERF_ERROR_ARGUMENT, "there is no tree to make polygons of");
    kerf_host own_host = host_resolve(host);
    shaper self = {.host = &own_host, .tree = tree};
    self.runs = memory_zeroed(self.host, tree->subsector_count, sizeof *self.runs);
    bool from_segs = tree->closed || tree->seg_count == 0;
    if (self.runs && (from_segs ? shape_from_segs(&self) : shape_by_cutting(&self)))
        *polygons = gather(&self);
    memory_free(self.host, self.runs);
    memory_free(self.host, self.lines);
    ARRAY_FREE(self.host, &self.waiting);
    ARRAY_FREE(self.host, &self.regions);
    ARRAY_FREE(self.host, &self.shape);
    ARRAY_FREE(self.host, &self.spare);
    ARRAY_FREE(self.host, &self.finished);
    return *polygons ? KERF_OK : FAIL_NO_MEMORY(error);
}

void kerf_polygons_free(const kerf_host *host, kerf_polygon *polygons)
{
    kerf_host own_host = host_resolve(host);
    memory_free(&own_host, polygons);
}
