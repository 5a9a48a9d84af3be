/* A bounding volume hierarchy of four children a node and up to four items a leaf.
 *
 * It works in floats about its own middle, with every box widened by more than their rounding. So
 * it only ever offers too many items, and the caller's exact test has the last word. */
#ifndef KERF_SCENE_BVH_H
#define KERF_SCENE_BVH_H

#include "base/host.h"
#include "geom/bounds.h"
#include "scene/lanes.h"

#define BVH_LEAF 0x80000000u
#define BVH_NO_ITEM 0xFFFFFFFFu

/* Past the first depth, halving takes over from the cost estimate, which bounds the second. */
enum { BVH_SMART_DEPTH = 32, BVH_MAX_DEPTH = BVH_SMART_DEPTH + 17 };
enum { BVH_STACK_SIZE = 3 * BVH_MAX_DEPTH + 4 };

typedef struct bvh_node {
    lanes sides[6];       /* Least and greatest x, then y, then z. An unused child's are crossed. */
    uint32_t children[4]; /* A node, or BVH_LEAF | a leaf. */
} bvh_node;

typedef struct bvh_leaf {
    uint32_t items[4]; /* BVH_NO_ITEM after the last. */
} bvh_leaf;

typedef struct bvh {
    ARRAY(bvh_node) nodes; /* The root is first; none if there are no items. */
    ARRAY(bvh_leaf) leaves;
    kerf_vec3 middle; /* Exact as floats. */
    double radius; /* Of a sphere about the middle that holds every box. */
    double margin; /* By which boxes are widened. */
} bvh;

typedef box3 bvh_box_of(const void *items, uint32_t index);

/* Leaves out items whose box is empty or not finite. False for want of memory; free it anyway. */
bool bvh_build(const kerf_host *host, bvh_box_of *box_of, const void *items, uint32_t count,
               bvh *tree);
void bvh_free(const kerf_host *host, bvh *tree);

/* Calls `visit` for each leaf that comes within `*radius` of `center`, nearer leaves
 * first. `visit` may lower the radius. Distances in the tree count `scale` times their size. */
void bvh_near(const bvh *tree, kerf_vec3 center, double scale, const double *radius,
              void (*visit)(void *user, uint32_t leaf), void *user);

typedef struct ray {
    kerf_vec3 origin, direction; /* The direction has unit length. */
    double reach;
} ray;

/* A ray in the tree's own terms. It starts near the tree, so that floats do not lose it. */
typedef struct bvh_ray {
    float origin[3], direction[3];
    double start;
} bvh_ray;

static inline bool bvh_enter(const bvh *tree, const ray *r, bvh_ray *local)
{
    kerf_vec3 origin = v3_sub(r->origin, tree->middle);
    local->start = MAX(-v3_dot(origin, r->direction) - tree->radius, 0);
    origin = v3_add_scaled(origin, r->direction, local->start);
    v3_store(local->origin, origin);
    v3_store(local->direction, r->direction);
    return tree->nodes.count && v3_dot(origin, origin) <= 4 * tree->radius * tree->radius;
}

typedef struct bvh_visit {
    uint32_t child;
    float distance;
} bvh_visit;

/* Calls `visit` for each leaf that the ray may touch, nearer ones first. `visit` may lower the
 * ray's reach. Always inlined, so that `visit` is too. */
static inline __attribute__((always_inline)) void bvh_cast(const bvh *tree, const ray *r,
                                                           const bvh_ray *local,
                                                           void (*visit)(void *user, uint32_t leaf),
                                                           void *user)
{
    lanes origin[3], inverse[3];
    size_t entry[3];
#pragma GCC unroll 3
    for (size_t a = 0; a < 3; a++) {
        float direction = local->direction[a];
        origin[a] = lanes_of(local->origin[a]);
        inverse[a] = lanes_of(1 / (fabsf(direction) < 1e-20f ? 1e-20f : direction));
        entry[a] = 2 * a + (direction <= -1e-20f);
    }
    float reach = (float)MIN(r->reach - local->start + tree->margin, 4 * tree->radius);
    bvh_visit stack[BVH_STACK_SIZE], *top = stack;
    for (uint32_t child = 0;;) {
        while (!(child & BVH_LEAF)) {
            const bvh_node *node = &tree->nodes.items[child];
            lanes in[3], out[3];
#pragma GCC unroll 3
            for (int a = 0; a < 3; a++) {
                in[a] = (node->sides[entry[a]] - origin[a]) * inverse[a];
                out[a] = (node->sides[entry[a] ^ 1] - origin[a]) * inverse[a];
            }
            lanes near = lanes_max(lanes_max(in[0], in[1]), lanes_max(in[2], lanes_of(0)));
            lanes far = lanes_min(lanes_min(out[0], out[1]), lanes_min(out[2], lanes_of(reach)));
            unsigned touched = lanes_bits(near <= far);
            if (!touched)
                break;
            int first = __builtin_ctz(touched);
            bvh_visit nearest = {node->children[first], near[first]};
            for (bvh_visit *base = top; (touched &= touched - 1); top++) {
                int i = __builtin_ctz(touched);
                bvh_visit other = {node->children[i], near[i]}, *slot = top;
                if (other.distance < nearest.distance) {
                    *slot = nearest;
                    nearest = other;
                    continue;
                }
                for (; slot > base && slot[-1].distance < other.distance; slot--)
                    *slot = slot[-1];
                *slot = other;
            }
            child = nearest.child;
        }
        if (child & BVH_LEAF) {
            visit(user, child & ~BVH_LEAF);
            reach = MIN(reach, (float)(r->reach - local->start + tree->margin));
        }
        do {
            if (top == stack)
                return;
        } while ((--top)->distance > reach);
        child = top->child;
    }
}

#endif
