/* Locating, walking and casting. */
#include "bsp/point.h"
#include "bsp/tree.h"

#include <kerf/query.h>
#include <string.h>

enum { LEVELS_WITHOUT_ALLOCATING = 128 };

/* Files hold boxes as whole numbers, and some builders round them inwards. */
static const double BOX_SLACK = 1;

/* The far children that a walk has yet to come back to, each as 2 * its parent + its side. */
typedef struct pending_stack {
    const kerf_host *host;
    uint32_t *items;
    size_t count, capacity;
    uint32_t first_items[LEVELS_WITHOUT_ALLOCATING];
} pending_stack;

static bool pending_push(pending_stack *stack, uint32_t item)
{
    if (stack->count == stack->capacity) {
        uint32_t *larger = memory_allocate(stack->host, 2 * stack->capacity, sizeof *larger);
        if (!larger)
            return false;
        memcpy(larger, stack->items, stack->count * sizeof *larger);
        if (stack->items != stack->first_items)
            memory_free(stack->host, stack->items);
        stack->items = larger;
        stack->capacity *= 2;
    }
    stack->items[stack->count++] = item;
    return true;
}

static uint32_t side_of(const kerf_node *node, kerf_point point)
{
    return point_cross(node->direction, point_minus(point, node->origin)) < 0 ? KERF_RIGHT
                                                                              : KERF_LEFT;
}

uint32_t kerf_bsp_locate(const kerf_bsp *tree, kerf_point point)
{
    uint32_t at = tree_root(tree);
    while (!(at & KERF_SUBSECTOR))
        at = tree->nodes[at].child[side_of(&tree->nodes[at], point)];
    return at & ~KERF_SUBSECTOR;
}

/* False for want of memory. */
static bool walk_in_order(const kerf_bsp *tree, const kerf_walk *walk, pending_stack *stack)
{
    for (uint32_t at = tree_root(tree);;) {
        if (!(at & KERF_SUBSECTOR)) {
            const kerf_node *node = &tree->nodes[at];
            uint32_t first = side_of(node, walk->eye) ^ walk->back_to_front;
            if (!pending_push(stack, 2 * at + !first))
                return false;
            if (!walk->enter || walk->enter(walk->user, &node->box[first])) {
                at = node->child[first];
                continue;
            }
        } else if (!walk->visit(walk->user, at & ~KERF_SUBSECTOR)) {
            return true;
        }
        uint32_t next;
        do {
            if (stack->count == 0)
                return true;
            next = stack->items[--stack->count];
        } while (walk->enter && !walk->enter(walk->user, &tree->nodes[next / 2].box[next % 2]));
        at = tree->nodes[next / 2].child[next % 2];
    }
}

kerf_status kerf_bsp_walk(const kerf_host *host, const kerf_bsp *tree, const kerf_walk *walk,
                          kerf_error *error)
{
    kerf_host own_host = host_resolve(host);
    kerf_walk own;
    TRY(sized_struct_read(&own, sizeof own, walk, error));
    if (!tree || !own.visit)
        return FAIL(error, KERF_ERROR_ARGUMENT, "a walk needs a tree and a visit callback");
    if (tree->subsector_count == 0)
        return KERF_OK;
    pending_stack stack;
    stack.host = &own_host;
    stack.items = stack.first_items;
    stack.count = 0;
    stack.capacity = COUNT_OF(stack.first_items);
    bool done = walk_in_order(tree, &own, &stack);
    if (stack.items != stack.first_items)
        memory_free(&own_host, stack.items);
    return done ? KERF_OK : FAIL_NO_MEMORY(error);
}

/* A cast is a walk that prunes by boxes. Stopping at the first subsector with a hit would be wrong:
 * a seg with a rounded end can reach a little way out of its subsector. */
typedef struct cast {
    const kerf_bsp *tree;
    kerf_ray ray;     /* With a direction of length 1. */
    kerf_point given; /* The direction as given: a ray aimed at a vertex then meets it exactly. */
    kerf_ray_hit nearest; /* Its distance starts as the reach. */
} cast;

static void narrow_to_slab(double start, double step, double least, double most, double span[2])
{
    least -= BOX_SLACK + start;
    most += BOX_SLACK - start;
    if (step != 0) {
        span[0] = MAX(span[0], (step > 0 ? least : most) / step);
        span[1] = MIN(span[1], (step > 0 ? most : least) / step);
    } else if (least > 0 || most < 0) {
        span[1] = -1;
    }
}

static bool cast_enters(void *user, const kerf_box *box)
{
    const cast *self = user;
    const kerf_ray *ray = &self->ray;
    double span[2] = {0, self->nearest.distance};
    narrow_to_slab(ray->origin.x, ray->direction.x, box->least.x, box->most.x, span);
    narrow_to_slab(ray->origin.y, ray->direction.y, box->least.y, box->most.y, span);
    return span[0] <= span[1];
}

/* Negative if the ray misses. Each vertex's side of the ray is worked out from that vertex alone,
 * so the segs that share it agree. */
static double distance_to_seg(const cast *self, const kerf_seg *seg)
{
    kerf_point from = point_minus(self->tree->vertices[seg->vertex[0]], self->ray.origin);
    kerf_point to = point_minus(self->tree->vertices[seg->vertex[1]], self->ray.origin);
    double from_side = point_cross(self->given, from), to_side = point_cross(self->given, to);
    bool facing = from_side >= 0 && to_side <= 0, away = from_side <= 0 && to_side >= 0;
    if (facing == away || (away && !seg->solid))
        return -1;
    kerf_point met = point_step(from, point_minus(to, from), from_side / (from_side - to_side));
    return point_dot(met, self->ray.direction);
}

static bool cast_visits(void *user, uint32_t subsector)
{
    cast *self = user;
    kerf_subsector area = self->tree->subsectors[subsector];
    for (uint32_t i = area.first_seg; i < area.first_seg + area.seg_count; i++) {
        const kerf_seg *seg = &self->tree->segs[i];
        if (seg->line == KERF_NONE || (!self->ray.stops && !seg->solid))
            continue;
        double distance = distance_to_seg(self, seg);
        bool nearer = distance < self->nearest.distance ||
                      (distance == self->nearest.distance && self->nearest.seg == KERF_NONE);
        if (distance >= 0 && nearer && (!self->ray.stops || self->ray.stops(self->ray.user, seg)))
            self->nearest = (kerf_ray_hit){.seg = i, .subsector = subsector, .distance = distance};
    }
    return true;
}

kerf_status kerf_bsp_cast(const kerf_host *host, const kerf_bsp *tree, const kerf_ray *ray,
                          kerf_ray_hit *hit, kerf_error *error)
{
    *hit = (kerf_ray_hit){.seg = KERF_NONE, .subsector = KERF_NONE};
    cast self = {.tree = tree, .nearest = *hit};
    TRY(sized_struct_read(&self.ray, sizeof self.ray, ray, error));
    double length = point_length(self.ray.direction);
    if (!(length > 0) || !isfinite(length + self.ray.origin.x + self.ray.origin.y) ||
        !(self.ray.reach >= 0))
        return FAIL(error, KERF_ERROR_ARGUMENT,
                    "a ray needs a finite origin, a direction, and a reach that is not negative");
    self.given = self.ray.direction;
    self.ray.direction = (kerf_point){self.given.x / length, self.given.y / length};
    self.nearest.distance = self.ray.reach > 0 ? self.ray.reach : INFINITY;
    kerf_walk walk = {sizeof walk, self.ray.origin, &self, cast_visits, cast_enters};
    TRY(kerf_bsp_walk(host, tree, &walk, error));
    if (self.nearest.seg != KERF_NONE) {
        *hit = self.nearest;
        hit->point = point_step(self.ray.origin, self.ray.direction, hit->distance);
    }
    return KERF_OK;
}
