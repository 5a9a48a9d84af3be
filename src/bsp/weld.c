#include "bsp/weld.h"

#include "bsp/point.h"
#include "bsp/tolerance.h"

/* Cells hold whole and half coordinates well inside, so that most look-ups need only one. */
enum { CELLS_PER_UNIT = 2, MOST_PROBES = 64 };

static int32_t cell_of(double coordinate)
{
    return (int32_t)nearest_whole(coordinate * CELLS_PER_UNIT + 0.25);
}

static size_t first_slot(const welder *self, int32_t x, int32_t y)
{
    uint64_t mixed = ((uint64_t)(uint32_t)x << 32 | (uint32_t)y) * 0x9E3779B97F4A7C15u;
    return (size_t)((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9u >> 32) & (self->slot_count - 1);
}

/* Giving up in a crowd of vertices only leaves two of them unwelded. */
static void remember(welder *self, uint32_t vertex)
{
    kerf_point place = self->draft->vertices.items[vertex];
    size_t slot = first_slot(self, cell_of(place.x), cell_of(place.y));
    for (int probe = 0; probe < MOST_PROBES; probe++, slot = (slot + 1) & (self->slot_count - 1)) {
        if (!self->slots[slot]) {
            self->slots[slot] = vertex + 1;
            self->known++;
            return;
        }
    }
}

bool welder_reserve(welder *self, size_t count)
{
    if (3 * (self->known + count) <= self->slot_count)
        return true;
    welder grown = {.draft = self->draft, .radius = self->radius, .slot_count = 256};
    while (grown.slot_count < 3 * (self->known + count))
        grown.slot_count *= 2;
    grown.slots = memory_zeroed(self->draft->host, grown.slot_count, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < self->slot_count; i++) {
        if (self->slots[i])
            remember(&grown, self->slots[i] - 1);
    }
    welder_close(self);
    *self = grown;
    return true;
}

static uint32_t find_in_cell(const welder *self, int32_t x, int32_t y, kerf_point place,
                             double radius)
{
    size_t slot = first_slot(self, x, y);
    for (int probe = 0; probe < MOST_PROBES && self->slots[slot]; probe++) {
        kerf_point gap = point_minus(self->draft->vertices.items[self->slots[slot] - 1], place);
        if (point_dot(gap, gap) <= radius * radius)
            return self->slots[slot] - 1;
        slot = (slot + 1) & (self->slot_count - 1);
    }
    return KERF_NONE;
}

uint32_t welder_adopt(welder *self, uint32_t vertex)
{
    if (!welder_reserve(self, 1))
        return KERF_NONE;
    kerf_point place = self->draft->vertices.items[vertex];
    uint32_t twin = find_in_cell(self, cell_of(place.x), cell_of(place.y), place, 0);
    if (twin != KERF_NONE)
        return twin;
    remember(self, vertex);
    return vertex;
}

uint32_t welder_place(welder *self, kerf_point place)
{
    if (!welder_reserve(self, 1))
        return KERF_NONE;
    place = point_snapped(place, VERTEX_STEPS);
    double radius = self->radius;
    for (int32_t y = cell_of(place.y - radius); y <= cell_of(place.y + radius); y++) {
        for (int32_t x = cell_of(place.x - radius); x <= cell_of(place.x + radius); x++) {
            uint32_t near = find_in_cell(self, x, y, place, radius);
            if (near != KERF_NONE)
                return near;
        }
    }
    if (!ARRAY_PUSH(self->draft->host, &self->draft->vertices, place))
        return KERF_NONE;
    uint32_t added = (uint32_t)self->draft->vertices.count - 1;
    remember(self, added);
    return added;
}

void welder_close(welder *self)
{
    memory_free(self->draft->host, self->slots);
    self->slots = NULL;
}
