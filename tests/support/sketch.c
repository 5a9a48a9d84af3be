#include "support/sketch.h"

#include "base/random.h"
#include "bsp/point.h"

#include <stdlib.h>

static const kerf_host HOST = {.struct_size = sizeof(kerf_host)};
static const double RADIANS_A_DEGREE = 3.14159265358979323846 / 180;

#define PUSH(array, ...) (ARRAY_PUSH(&HOST, array, __VA_ARGS__) ? (void)0 : abort())

void sketch_free(sketch *self)
{
    ARRAY_FREE(&HOST, &self->vertices);
    ARRAY_FREE(&HOST, &self->lines);
    ARRAY_FREE(&HOST, &self->things);
    ARRAY_FREE(&HOST, &self->plan_lines);
    *self = (sketch){0};
}

static uint32_t new_vertex(sketch *self, kerf_point place)
{
    PUSH(&self->vertices, place);
    return (uint32_t)self->vertices.count - 1;
}

uint32_t sketch_vertex(sketch *self, kerf_point place)
{
    enum { LATELY = 256 };
    for (size_t back = 1; back <= MIN(self->vertices.count, LATELY); back++) {
        if (point_equal(self->vertices.items[self->vertices.count - back], place))
            return (uint32_t)(self->vertices.count - back);
    }
    return new_vertex(self, place);
}

sketch_line *sketch_join(sketch *self, uint32_t from, uint32_t to, int right, int left)
{
    PUSH(&self->lines, (sketch_line){.vertex = {from, to}, .sector = {right, left}});
    self->sector_count = MAX(self->sector_count, MAX(right, left) + 1);
    return &self->lines.items[self->lines.count - 1];
}

sketch_line *sketch_wall(sketch *self, kerf_point from, kerf_point to, int right, int left)
{
    uint32_t start = sketch_vertex(self, from);
    return sketch_join(self, start, sketch_vertex(self, to), right, left);
}

/* Turned round if need be, so that it has a front. */
static void join_areas(sketch *self, uint32_t from, uint32_t to, int right, int left)
{
    if (right == SOLID)
        sketch_join(self, to, from, left, SOLID);
    else
        sketch_join(self, from, to, right, left);
}

void sketch_loop(sketch *self, const kerf_point *corners, size_t count, int inside, int outside)
{
    uint32_t first = sketch_vertex(self, corners[0]), from = first;
    for (size_t i = 1; i <= count; i++) {
        uint32_t to = i < count ? sketch_vertex(self, corners[i]) : first;
        join_areas(self, from, to, inside, outside);
        from = to;
    }
}

void sketch_box(sketch *self, double west, double south, double east, double north, int inside,
                int outside)
{
    const kerf_point corners[] = {{west, south}, {west, north}, {east, north}, {east, south}};
    sketch_loop(self, corners, COUNT_OF(corners), inside, outside);
}

void sketch_circle(sketch *self, kerf_point centre, double radius, int count, bool whole,
                   int inside, int outside)
{
    uint32_t first = (uint32_t)self->vertices.count;
    for (int i = 0; i < count; i++) {
        double angle = -360 * RADIANS_A_DEGREE * i / count;
        kerf_point place = point_step(centre, (kerf_point){cos(angle), sin(angle)}, radius);
        new_vertex(self, point_snapped(place, whole ? 1 : 1000));
    }
    for (int i = 0; i < count; i++)
        join_areas(self, first + i, first + (i + 1) % count, inside, outside);
}

void sketch_add_thing(sketch *self, kerf_point place, int type, int angle)
{
    PUSH(&self->things, (sketch_thing){place, type, angle});
}

void sketch_i_room(sketch *self)
{
    const kerf_point corners[] = {{0, 384},  {384, 384}, {384, 288}, {240, 288},
                                  {240, 96}, {384, 96},  {384, 0},   {0, 0},
                                  {0, 96},   {144, 96},  {144, 288}, {0, 288}};
    sketch_loop(self, corners, COUNT_OF(corners), 0, SOLID);
    sketch_add_thing(self, (kerf_point){192, 48}, 1, 90);
}

typedef struct grid {
    sketch *map;
    uint64_t seed;
    int across, cell_size, slant_odds;
    uint32_t *vertices; /* Plus one; made when first used. */
} grid;

static uint64_t noise(const grid *self, int x, int y, int salt)
{
    return mix_bits(mix_bits(self->seed + (uint64_t)salt) + ((uint64_t)x << 32 | (uint32_t)y));
}

static uint32_t grid_vertex(grid *self, int x, int y)
{
    uint32_t *known = &self->vertices[y * (self->across + 1) + x];
    if (!*known) {
        uint64_t state = noise(self, x, y, 0);
        int half = self->across / 2, reach = self->cell_size / 5;
        kerf_point place = {(x - half) * self->cell_size, (y - half) * self->cell_size};
        if (self->slant_odds && random_below(&state, self->slant_odds) == 0) {
            place.x += (int)random_below(&state, 2 * reach + 1) - reach;
            place.y += (int)random_below(&state, 2 * reach + 1) - reach;
        }
        *known = new_vertex(self->map, place) + 1;
    }
    return *known - 1;
}

/* Half 0 of a cell is its north-west triangle. Sectors gather in patches, as rooms do. */
static int grid_sector(const grid *self, int x, int y, int half)
{
    enum { PATCH = 6, KINDS = 3, MOST_SECTORS = 4000 };
    if (MIN(x, y) < 0 || MAX(x, y) >= self->across)
        return SOLID;
    bool divided = noise(self, x, y, 1) % 3 == 0;
    uint64_t kind = noise(self, x, y, 2 + (divided && half)) % (KINDS + 1);
    int patch = y / PATCH * (self->across / PATCH + 1) + x / PATCH;
    return kind == KINDS && (x || y) ? SOLID : (patch * KINDS + (int)(kind % KINDS)) % MOST_SECTORS;
}

static void grid_line(grid *self, int x, int y, int dx, int dy, int right, int left)
{
    if (right == left)
        return;
    uint32_t from = grid_vertex(self, x, y), to = grid_vertex(self, x + dx, y + dy);
    if (noise(self, x + dx, y, 4 + dy) % 2)
        join_areas(self->map, from, to, right, left);
    else
        join_areas(self->map, to, from, left, right);
}

void sketch_random(sketch *self, uint64_t seed, int cells_across, int cell_size, int slant_odds)
{
    size_t points = (size_t)(cells_across + 1) * (cells_across + 1);
    grid cells = {self,      seed,       cells_across,
                  cell_size, slant_odds, calloc(points, sizeof(uint32_t))};
    if (!cells.vertices)
        abort();
    for (int y = 0; y <= cells_across; y++) {
        for (int x = 0; x <= cells_across; x++) {
            int upper = grid_sector(&cells, x, y, 0), lower = grid_sector(&cells, x, y, 1);
            grid_line(&cells, x, y, 0, 1, upper, grid_sector(&cells, x - 1, y, 1));
            grid_line(&cells, x, y, 1, 0, grid_sector(&cells, x, y - 1, 0), lower);
            grid_line(&cells, x, y, 1, 1, lower, upper);
        }
    }
    free(cells.vertices);
    int half = cells_across / 2;
    double start = (0.5 - half) * cell_size;
    sketch_add_thing(self, (kerf_point){start, start}, 1, 45);
}

void sketch_turn(sketch *self, double degrees, kerf_point shift)
{
    kerf_point east = {cos(degrees * RADIANS_A_DEGREE), sin(degrees * RADIANS_A_DEGREE)};
    kerf_point north = {-east.y, east.x};
    for (size_t i = 0; i < self->vertices.count + self->things.count; i++) {
        kerf_point *place = i < self->vertices.count
                                ? &self->vertices.items[i]
                                : &self->things.items[i - self->vertices.count].place;
        *place =
            point_snapped(point_step(point_step(shift, east, place->x), north, place->y), 1000);
    }
}

kerf_plan sketch_plan(sketch *self)
{
    self->plan_lines.count = 0;
    for (size_t i = 0; i < self->lines.count; i++) {
        const sketch_line *line = &self->lines.items[i];
        PUSH(&self->plan_lines,
             (kerf_line){.vertex = {line->vertex[0], line->vertex[1]},
                         .sector = {(uint32_t)line->sector[0], (uint32_t)line->sector[1]}});
    }
    return (kerf_plan){self->vertices.items, self->plan_lines.items, (uint32_t)self->vertices.count,
                       (uint32_t)self->lines.count};
}

int sketch_sector_at(const sketch *self, kerf_point place, double *clearance)
{
    const kerf_point ray = {0.8, 0.3141592653}; /* Meets no vertex but by a freak. */
    double nearest_hit = INFINITY;
    int sector = SOLID;
    *clearance = INFINITY;
    for (size_t i = 0; i < self->lines.count; i++) {
        const sketch_line *line = &self->lines.items[i];
        kerf_point a = point_minus(self->vertices.items[line->vertex[0]], place);
        kerf_point b = point_minus(self->vertices.items[line->vertex[1]], place);
        kerf_point along = point_minus(b, a);
        double part = -point_dot(a, along) / MAX(point_dot(along, along), 1e-30);
        *clearance = MIN(*clearance, point_length(point_step(a, along, MAX(0, MIN(part, 1)))));
        if ((point_cross(ray, a) > 0) == (point_cross(ray, b) > 0))
            continue;
        double reach = point_cross(a, along) / point_cross(ray, along);
        if (reach > 0 && reach < nearest_hit) {
            nearest_hit = reach;
            sector = line->sector[point_cross(a, b) > 0];
        }
    }
    return sector;
}
