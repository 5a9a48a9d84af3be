#include "doom/level/polyobjects.h"

#include "bsp/point.h"
#include "doom/level/tally.h"

#include <inttypes.h>
#include <kerf/query.h>
#include <string.h>

enum {
    HEXEN_ANCHOR =
        3000, /* Start spots are the next two. In Doom those are the imp and the demon. */
    ZDOOM_ANCHOR = 9300, /* Start spots are the next three. */
    POLYOBJ_START_LINE = 1,
    POLYOBJ_EXPLICIT_LINE = 5,
    MOST_SPOTS = 1024, /* Each costs a pass over the lines. */
    LONGEST_BORDER = 256,
};

static bool has_thing(const level *map, int32_t type)
{
    for (size_t i = 0; i < map->things.count; i++) {
        if (map->things.items[i].type == type)
            return true;
    }
    return false;
}

static bool is_hexen_spot(int32_t type)
{
    return type > HEXEN_ANCHOR && type <= HEXEN_ANCHOR + 2;
}

static bool uses_hexen_numbers(const level *map)
{
    if (has_thing(map, HEXEN_ANCHOR))
        return true;
    bool has_polyobject = false, all_numbered = true;
    for (size_t i = 0; i < map->lines.count; i++)
        has_polyobject |= map->lines.items[i].special == POLYOBJ_START_LINE ||
                          map->lines.items[i].special == POLYOBJ_EXPLICIT_LINE;
    /* A monster faces a point of the compass; a spot's angle is its polyobject's number. */
    for (size_t i = 0; i < map->things.count; i++)
        all_numbered &=
            !is_hexen_spot(map->things.items[i].type) || map->things.items[i].angle % 45;
    return (has_polyobject || all_numbered) && !has_thing(map, ZDOOM_ANCHOR);
}

/* Sides are numbered 2 * line + side here. `walls` gets the nearest to the west, east, south and
 * north of the spot, or KERF_NONE. */
static void find_walls(const level *map, kerf_point spot, uint32_t walls[4])
{
    double nearest[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    walls[0] = walls[1] = walls[2] = walls[3] = KERF_NONE;
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const level_line *line = &map->lines.items[i];
        kerf_point a = point_minus(line_end(map, line, 0), spot);
        kerf_point b = point_minus(line_end(map, line, 1), spot);
        double turn = point_cross(a, b);
        for (int axis = 0; axis < 2; axis++) {
            double from = axis ? -a.x : a.y, to = axis ? -b.x : b.y;
            if ((from > 0) == (to > 0) || line->sector[turn > 0] == KERF_NONE)
                continue;
            double reach = turn / (to - from);
            int way = 2 * axis + (reach > 0);
            if (fabs(reach) < nearest[way]) {
                nearest[way] = fabs(reach);
                walls[way] = 2 * i + (turn > 0);
            }
        }
    }
}

typedef struct side_links {
    uint32_t *first; /* By vertex, a side that starts there. */
    uint32_t *next;  /* By side, another that starts at the same vertex. */
} side_links;

static bool link_sides(const level *map, side_links *links)
{
    links->first = memory_allocate(map->host, map->vertices.count, sizeof *links->first);
    links->next = memory_allocate(map->host, 2 * map->lines.count, sizeof *links->next);
    if (!links->first || !links->next)
        return false;
    memset(links->first, 0xFF, map->vertices.count * sizeof *links->first);
    for (uint32_t side = 0; side < 2 * map->lines.count; side++) {
        uint32_t *first = &links->first[map->lines.items[side / 2].vertex[side % 2]];
        links->next[side] = *first;
        *first = side;
    }
    return true;
}

/* The side of the same sector that goes on from this one, turning most to the right. */
static uint32_t following_side(const level *map, const side_links *links, uint32_t side)
{
    const level_line *line = &map->lines.items[side / 2];
    int start = (int)(side % 2);
    kerf_point joint = line_end(map, line, !start);
    kerf_point heading = point_minus(joint, line_end(map, line, start));
    uint32_t best = KERF_NONE;
    double sharpest = -INFINITY;
    for (uint32_t next = links->first[line->vertex[!start]]; next != KERF_NONE;
         next = links->next[next]) {
        const level_line *other = &map->lines.items[next / 2];
        kerf_point onward = point_minus(line_end(map, other, !(next % 2)), joint);
        double ahead = point_dot(heading, onward), aside = point_cross(onward, heading);
        if (other == line || other->sector[next % 2] != line->sector[start] || (!ahead && !aside))
            continue;
        double turn = copysign(1 - ahead / (fabs(ahead) + fabs(aside)), aside);
        if (turn > sharpest) {
            sharpest = turn;
            best = next;
        }
    }
    return best;
}

static bool add_zone(const level *map, const side_links *links, uint32_t thing,
                     polyobject_zones *found)
{
    kerf_point spot = map->things.items[thing].place;
    size_t first = found->corners.count;
    uint32_t walls[4];
    find_walls(map, spot, walls);
    for (int way = 0; way < 4; way++) {
        uint32_t side = walls[way], start = side;
        for (int step = 0; side != KERF_NONE && step < LONGEST_BORDER; step++) {
            for (int later = way; later < 4; later++)
                walls[later] = walls[later] == side ? KERF_NONE : walls[later];
            if (!ARRAY_PUSH(map->host, &found->corners,
                            line_end(map, &map->lines.items[side / 2], (int)(side % 2))))
                return false;
            side = following_side(map, links, side);
            if (side == start)
                break;
        }
    }
    bsp_zone zone = {.corner_count = (uint32_t)(found->corners.count - first), .spot = spot};
    return ARRAY_PUSH(map->host, &found->zones, zone) &&
           ARRAY_PUSH(map->host, &found->things, thing);
}

kerf_status polyobjects_find(const level *map, polyobject_zones *found, kerf_error *error)
{
    if (!map->hexen_specials)
        return KERF_OK;
    bool hexen = uses_hexen_numbers(map), enough = true;
    side_links links = {0};
    for (uint32_t i = 0; enough && i < map->things.count && found->zones.count < MOST_SPOTS; i++) {
        int32_t type = map->things.items[i].type;
        if ((hexen && is_hexen_spot(type)) || (type > ZDOOM_ANCHOR && type <= ZDOOM_ANCHOR + 3))
            enough = (links.first || link_sides(map, &links)) && add_zone(map, &links, i, found);
    }
    memory_free(map->host, links.first);
    memory_free(map->host, links.next);
    /* Only now have the corners stopped moving. */
    for (size_t i = 0, first = 0; i < found->zones.count && found->corners.items; i++) {
        found->zones.items[i].corners = found->corners.items + first;
        first += found->zones.items[i].corner_count;
    }
    return enough ? KERF_OK : FAIL_NO_MEMORY(error);
}

void polyobjects_free(const level *map, polyobject_zones *found)
{
    ARRAY_FREE(map->host, &found->zones);
    ARRAY_FREE(map->host, &found->things);
    ARRAY_FREE(map->host, &found->corners);
}

void polyobjects_review(const level *map, const polyobject_zones *found, const kerf_bsp *tree)
{
    message_tally tally = {map->host, KERF_WARNING, "polyobjects that share a subsector"};
    uint32_t homes[MOST_SPOTS];
    for (size_t i = 0; i < found->zones.count; i++) {
        kerf_point spot = found->zones.items[i].spot;
        homes[i] = kerf_bsp_locate(tree, spot);
        size_t other = 0;
        while (homes[other] != homes[i])
            other++;
        if (other < i)
            TALLY_REPORT(&tally,
                         "the polyobject start spots thing %" PRIu32 " at (%.8g, %.8g) and thing "
                         "%" PRIu32 " at (%.8g, %.8g) share a subsector, which stops Hexen. Draw a "
                         "line between them.",
                         found->things.items[other], found->zones.items[other].spot.x,
                         found->zones.items[other].spot.y, found->things.items[i], spot.x, spot.y);
    }
    tally_close(&tally);
}
