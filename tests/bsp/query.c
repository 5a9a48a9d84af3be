/* Each query against brute force, on built and on loaded trees. */
#include "doom/rebuilt.h"

#include "bsp/point.h"

#include <kerf/map.h>
#include <kerf/nodes.h>
#include <kerf/query.h>

enum { CELLS = 14, CELL_SIZE = 64, REACH = CELLS * CELL_SIZE / 2 + 40, TRIALS = 1500 };
typedef enum tree_kind { BUILT, BUILT_CLOSED, LOADED_VANILLA, LOADED_UDMF, TREE_KINDS } tree_kind;

typedef struct subject {
    sketch map;
    kerf_plan plan;
    const kerf_bsp *tree;
    kerf_polygon *polygons;
    double rounding; /* How far the tree's vertices may be from their lines. */
    uint64_t seed;
} subject;

static void on_every_tree(void (*check)(subject *self))
{
    for (uint64_t trial = 0; trial < 3 * (uint64_t)TREE_KINDS; trial++) {
        tree_kind kind = (tree_kind)(trial % TREE_KINDS);
        subject self = {.seed = trial, .rounding = kind == LOADED_VANILLA ? 1.5 : 0.05};
        sketch_random(&self.map, trial, CELLS, CELL_SIZE, 2);
        if (kind != LOADED_VANILLA && trial >= TREE_KINDS)
            sketch_turn(&self.map, 17.0 * (double)trial, (kerf_point){0.25, -0.5});
        self.plan = sketch_plan(&self.map);
        kerf_bsp *built = NULL;
        kerf_map *loaded = NULL;
        kerf_error error;
        if (kind <= BUILT_CLOSED) {
            kerf_bsp_options options = {sizeof options, .closed = kind == BUILT_CLOSED};
            assert_ok(kerf_bsp_build(NULL, &self.plan, &options, &built, &error), &error);
        } else {
            rebuilt made = {0};
            assert_ok(
                rebuild_sketch(&made, &self.map, kind == LOADED_UDMF ? SKETCH_UDMF : SKETCH_DOOM),
                &made.error);
            assert_ok(kerf_map_load(NULL, made.file.data, made.file.size, "map01", &loaded, &error),
                      &error);
            rebuilt_free(&made);
            assert_string_equal(loaded->name, "MAP01");
            self.plan = loaded->plan;
        }
        self.tree = loaded ? loaded->tree : built;
        require(self.tree && self.tree->subsector_count > 50);
        assert_ok(kerf_bsp_polygons(NULL, self.tree, &self.polygons, &error), &error);
        check(&self);
        kerf_polygons_free(NULL, self.polygons);
        kerf_bsp_free(built);
        kerf_map_free(loaded);
        sketch_free(&self.map);
    }
}

static kerf_point random_point(subject *self)
{
    double x = random_between(&self->seed, -REACH, REACH);
    return (kerf_point){x, random_between(&self->seed, -REACH, REACH)};
}

/* By the winding number, so only a clockwise polygon holds anything. */
static bool polygon_holds(kerf_polygon polygon, kerf_point point)
{
    int turns = 0;
    for (uint32_t i = 0; i < polygon.corner_count; i++) {
        kerf_point from = point_minus(polygon.corners[i], point);
        kerf_point to = point_minus(polygon.corners[(i + 1) % polygon.corner_count], point);
        if ((from.y > 0) != (to.y > 0) && (point_cross(from, to) < 0) == (from.y > 0))
            turns += from.y > 0 ? 1 : -1;
    }
    return turns == 1;
}

static void check_places(subject *self)
{
    int inside = 0, outside = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        kerf_point point = random_point(self);
        double clearance;
        int sector = sketch_sector_at(&self->map, point, &clearance);
        if (clearance < self->rounding)
            continue;
        uint32_t found = kerf_bsp_locate(self->tree, point);
        for (uint32_t i = 0; i < self->tree->subsector_count; i++)
            assert_int_equal(polygon_holds(self->polygons[i], point),
                             sector != SOLID && i == found);
        const kerf_seg *seg = &self->tree->segs[self->tree->subsectors[found].first_seg];
        if (sector != SOLID)
            assert_int_equal(self->plan.lines[seg->line].sector[seg->side], sector);
        *(sector == SOLID ? &outside : &inside) += 1;
    }
    require(inside > TRIALS / 10 && outside > TRIALS / 10);
}

static void a_point_is_located_in_its_sector_and_in_the_one_polygon_that_holds_it(void **state)
{
    (void)state;
    on_every_tree(check_places);
}

static void check_area(subject *self)
{
    double floor = 0, covered = 0;
    for (const kerf_line *line = self->plan.lines; line < self->plan.lines + self->plan.line_count;
         line++)
        floor += point_cross(self->plan.vertices[line->vertex[1]],
                             self->plan.vertices[line->vertex[0]]) *
                 ((line->sector[KERF_RIGHT] != KERF_NONE) - (line->sector[KERF_LEFT] != KERF_NONE));
    for (uint32_t s = 0; s < self->tree->subsector_count; s++) {
        kerf_polygon polygon = self->polygons[s];
        for (uint32_t i = 0; i < polygon.corner_count; i++)
            covered +=
                point_cross(polygon.corners[(i + 1) % polygon.corner_count], polygon.corners[i]);
    }
    assert_near(covered / floor, 1, 1e-4);
}

static void the_polygons_add_up_to_the_floor(void **state)
{
    (void)state;
    on_every_tree(check_area);
}

typedef struct visits {
    uint32_t order[2048], count, most;
    kerf_point wanted;
} visits;

static bool record(void *user, uint32_t subsector)
{
    visits *self = user;
    require(self->count < COUNT_OF(self->order));
    self->order[self->count++] = subsector;
    return self->count != self->most;
}

static void walk_into(const kerf_bsp *tree, kerf_walk walk, visits *seen)
{
    kerf_error error;
    walk.struct_size = sizeof walk;
    walk.user = seen;
    walk.visit = record;
    assert_ok(kerf_bsp_walk(NULL, tree, &walk, &error), &error);
}

static void check_order(subject *self)
{
    uint32_t count = self->tree->subsector_count;
    for (int trial = 0; trial < 10; trial++) {
        kerf_point eye = random_point(self);
        visits forward = {0}, backward = {0};
        uint32_t rank[COUNT_OF(forward.order)] = {0};
        walk_into(self->tree, (kerf_walk){.eye = eye}, &forward);
        walk_into(self->tree, (kerf_walk){.eye = eye, .back_to_front = true}, &backward);
        require(forward.count == count && backward.count == count);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(rank[forward.order[i]], 0);
            assert_int_equal(forward.order[i], backward.order[count - 1 - i]);
            rank[forward.order[i]] = i + 1;
        }
        /* Along any line of sight, the polygons met must come in the walk's order. */
        kerf_point sight = point_minus(random_point(self), eye);
        for (uint32_t step = 0, last = 0; step < 300; step++) {
            for (uint32_t s = 0; s < count; s++) {
                if (polygon_holds(self->polygons[s], point_step(eye, sight, step / 200.0))) {
                    require(rank[s] >= last);
                    last = rank[s];
                }
            }
        }
    }
}

static void a_walk_meets_every_subsector_once_and_none_after_one_that_it_hides(void **state)
{
    (void)state;
    on_every_tree(check_order);
}

static bool box_holds_wanted(void *user, const kerf_box *box)
{
    kerf_point at = ((const visits *)user)->wanted;
    return at.x >= box->least.x - 1 && at.x <= box->most.x + 1 && at.y >= box->least.y - 1 &&
           at.y <= box->most.y + 1;
}

static void check_pruning(subject *self)
{
    visits few = {.most = 3};
    walk_into(self->tree, (kerf_walk){0}, &few);
    assert_int_equal(few.count, 3);
    for (uint32_t s = 0; s < self->tree->subsector_count; s++) {
        const kerf_seg *seg = &self->tree->segs[self->tree->subsectors[s].first_seg];
        visits near = {.wanted = self->tree->vertices[seg->vertex[0]]};
        walk_into(self->tree, (kerf_walk){.enter = box_holds_wanted}, &near);
        bool met = false;
        for (uint32_t i = 0; i < near.count; i++)
            met |= near.order[i] == s;
        require(met && near.count < 20);
    }
}

static void a_walk_stops_and_passes_over_boxes_when_told(void **state)
{
    (void)state;
    on_every_tree(check_pruning);
}

static bool stops_at_all(void *user, const kerf_seg *seg)
{
    (void)user, (void)seg;
    return true;
}

static double nearest_by_brute_force(const kerf_bsp *tree, const kerf_ray *ray)
{
    double nearest = INFINITY;
    for (const kerf_seg *seg = tree->segs; seg < tree->segs + tree->seg_count; seg++) {
        kerf_point from = point_minus(tree->vertices[seg->vertex[0]], ray->origin);
        kerf_point along =
            point_minus(tree->vertices[seg->vertex[1]], tree->vertices[seg->vertex[0]]);
        double turn = point_cross(ray->direction, along);
        if (seg->line == KERF_NONE || turn == 0 || !(seg->solid || (ray->stops && turn < 0)))
            continue;
        double on_seg = point_cross(from, ray->direction) / turn;
        double distance = point_cross(from, along) / turn * point_length(ray->direction);
        if (on_seg >= 0 && on_seg <= 1 && distance >= 0 && (!ray->reach || distance <= ray->reach))
            nearest = MIN(nearest, distance);
    }
    return nearest;
}

static void check_casts(subject *self)
{
    int hits = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        kerf_ray ray = {sizeof ray, .origin = random_point(self), .reach = trial % 3 ? 0 : 60,
                        .stops = trial % 2 ? stops_at_all : NULL};
        ray.direction = trial % 5 ? random_point(self) : (kerf_point){0, -3};
        kerf_ray_hit hit;
        kerf_error error;
        assert_ok(kerf_bsp_cast(NULL, self->tree, &ray, &hit, &error), &error);
        double expected = nearest_by_brute_force(self->tree, &ray), clearance;
        assert_int_equal(hit.seg == KERF_NONE, expected == INFINITY);
        if (hit.seg == KERF_NONE)
            continue;
        hits++;
        assert_near(hit.distance, expected, 1e-6);
        kerf_subsector area = self->tree->subsectors[hit.subsector];
        assert_in_range(hit.seg, area.first_seg, area.first_seg + area.seg_count - 1);
        sketch_sector_at(&self->map, hit.point, &clearance);
        require(clearance <= self->rounding);
    }
    require(hits > TRIALS / 4 && hits < TRIALS);
}

static void a_cast_finds_the_nearest_seg_that_stops_it(void **state)
{
    (void)state;
    on_every_tree(check_casts);
}

static void check_leaks(subject *self)
{
    kerf_ray ray = {sizeof ray};
    double clearance;
    do
        ray.origin = point_snapped(random_point(self), 1);
    while (sketch_sector_at(&self->map, ray.origin, &clearance) == SOLID || clearance < 2);
    for (uint32_t i = 0; i < self->tree->vertex_count; i++) {
        kerf_ray_hit hit;
        kerf_error error;
        ray.direction = point_minus(self->tree->vertices[i], ray.origin);
        assert_ok(kerf_bsp_cast(NULL, self->tree, &ray, &hit, &error), &error);
        require(hit.seg != KERF_NONE);
    }
}

static void no_ray_aimed_at_a_vertex_leaks_out_of_the_map(void **state)
{
    (void)state;
    on_every_tree(check_leaks);
}

static void a_ray_that_is_no_ray_is_refused(void **state)
{
    (void)state;
    const kerf_ray rays[] = {{sizeof *rays},
                             {sizeof *rays, {NAN, 0}, {1, 0}},
                             {sizeof *rays, {0, 0}, {INFINITY, 0}},
                             {sizeof *rays, {0, 0}, {1, 0}, -1}};
    kerf_ray_hit hit;
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_int_equal(kerf_bsp_cast(NULL, &(kerf_bsp){0}, &rays[i], &hit, NULL),
                         KERF_ERROR_ARGUMENT);
}

static kerf_status load_and_ask(const kerf_host *host, void *input)
{
    const byte_span *file = input;
    kerf_map *map;
    TRY(kerf_map_load(host, file->data, file->size, NULL, &map, NULL));
    visits seen = {0};
    kerf_walk walk = {sizeof walk, .user = &seen, .visit = record};
    kerf_polygon *polygons = NULL;
    kerf_status status = kerf_bsp_walk(host, map->tree, &walk, NULL);
    if (status == KERF_OK) {
        assert_int_equal(seen.count, map->tree->subsector_count);
        status = kerf_bsp_polygons(host, map->tree, &polygons, NULL);
    }
    kerf_polygons_free(host, polygons);
    kerf_map_free(map);
    return status;
}

/* Every side of a round platform is a partition above its middle. */
static void a_deep_tree_is_walked_and_any_failed_allocation_is_survived(void **state)
{
    (void)state;
    sketch map = {0};
    sketch_box(&map, -30000, -30000, 30000, 30000, 0, SOLID);
    sketch_circle(&map, (kerf_point){0, 0}, 29000, 300, true, 1, 0);
    rebuilt made = {0};
    assert_ok(rebuild_sketch(&made, &map, SKETCH_DOOM), &made.error);
    fail_each_allocation(load_and_ask, &made.file);
    rebuilt_free(&made);
    sketch_free(&map);
}

static void a_map_without_nodes_loads_with_no_tree(void **state)
{
    (void)state;
    sketch room = {0};
    sketch_i_room(&room);
    kerf_bytes file = sketch_wad(&room, SKETCH_HEXEN);
    kerf_map *map;
    kerf_error error;
    assert_int_equal(kerf_map_load(NULL, file.data, file.size, "E1M1", &map, &error),
                     KERF_ERROR_BAD_INPUT);
    assert_ok(kerf_map_load(NULL, file.data, file.size, NULL, &map, &error), &error);
    require(!map->tree && map->plan.line_count == 12);
    assert_string_equal(map->format, "none");
    kerf_map_free(map);
    kerf_bytes_free(NULL, &file);
    sketch_free(&room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_is_located_in_its_sector_and_in_the_one_polygon_that_holds_it),
        cmocka_unit_test(the_polygons_add_up_to_the_floor),
        cmocka_unit_test(a_walk_meets_every_subsector_once_and_none_after_one_that_it_hides),
        cmocka_unit_test(a_walk_stops_and_passes_over_boxes_when_told),
        cmocka_unit_test(a_cast_finds_the_nearest_seg_that_stops_it),
        cmocka_unit_test(no_ray_aimed_at_a_vertex_leaks_out_of_the_map),
        cmocka_unit_test(a_ray_that_is_no_ray_is_refused),
        cmocka_unit_test(a_deep_tree_is_walked_and_any_failed_allocation_is_survived),
        cmocka_unit_test(a_map_without_nodes_loads_with_no_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
