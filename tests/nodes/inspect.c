#include "inspect.h"

#include "bsp/point.h"
#include "bsp/tree.h"
#include "doom/tree/tree_read.h"

#include <kerf/check.h>
#include <stdio.h>

kerf_bsp *stored_nodes(const rebuilt *built, bool last)
{
    stored_tree found[MAX_STORED_TREES];
    size_t count = tree_find_stored(built->map.map, found);
    require(count > 0);
    kerf_bsp *tree;
    kerf_error error;
    assert_ok(tree_read(&built->map, &found[last ? count - 1 : 0], &tree, NULL, &error), &error);
    return tree;
}

static int32_t wrapped_fixed(double units)
{
    return (int32_t)(uint32_t)(int64_t)nearest_whole(units * FIXED_STEPS);
}

static int engine_side(const kerf_node *node, kerf_point place)
{
    kerf_point offset = point_minus(place, node->origin), along = node->direction;
    if (along.x == 0)
        return (offset.x <= 0) == (along.y > 0);
    if (along.y == 0)
        return (offset.y <= 0) == (along.x < 0);
    return (int32_t)((int64_t)along.x * wrapped_fixed(offset.y) >> 16) >=
           (int32_t)((int64_t)along.y * wrapped_fixed(offset.x) >> 16);
}

uint32_t engine_subsector(const kerf_bsp *tree, kerf_point place)
{
    uint32_t at = tree_root(tree);
    while (!(at & KERF_SUBSECTOR)) {
        const kerf_node *node = &tree->nodes[at];
        at = node->child[tree->closed
                             ? point_cross(node->direction, point_minus(place, node->origin)) >= 1
                             : engine_side(node, place)];
    }
    return at & ~KERF_SUBSECTOR;
}

static int sector_of(const rebuilt *built, const kerf_bsp *tree, uint32_t subsector)
{
    const kerf_seg *first = &tree->segs[tree->subsectors[subsector].first_seg];
    require(first->line != KERF_NONE);
    return (int)built->map.lines.items[first->line].sector[first->side];
}

int engine_sector(const rebuilt *built, const kerf_bsp *tree, kerf_point place)
{
    return sector_of(built, tree, engine_subsector(tree, place));
}

size_t count_segs(const kerf_bsp *tree, uint32_t line, int side)
{
    size_t count = 0;
    for (uint32_t i = 0; i < tree->seg_count; i++)
        count += tree->segs[i].line == line && tree->segs[i].side == side;
    return count;
}

lump_list list_lumps(const rebuilt *built)
{
    lump_list list = {""};
    for (uint32_t i = 0; i < built->wad.lump_count; i++) {
        size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s ", built->wad.lumps[i].name);
    }
    return list;
}

void assert_no_faults(const rebuilt *built)
{
    kerf_check_report *report;
    kerf_error error;
    assert_ok(kerf_check(NULL, built->file.data, built->file.size, NULL, &report, &error), &error);
    for (size_t i = 0; i < report->map_count; i++) {
        if (report->maps[i]->fault_count)
            fail_at(__FILE__, __LINE__, "%s", report->maps[i]->faults[0].message);
    }
    kerf_check_free(report);
}

void assert_located_rightly(const rebuilt *built, const sketch *map, double clearance)
{
    enum { PROBES = 1500 };
    kerf_bsp *tree = stored_nodes(built, false);
    uint64_t state = 1;
    int inside = 0;
    for (int i = 0; i < PROBES; i++) {
        const sketch_line *line =
            &map->lines.items[random_below(&state, (uint32_t)map->lines.count)];
        kerf_point from = map->vertices.items[line->vertex[0]];
        kerf_point along = point_minus(map->vertices.items[line->vertex[1]], from);
        kerf_point place = point_step(from, along, random_between(&state, 0, 1));
        double spread = exp2(random_between(&state, -2, 6)), nearest;
        place.x += random_between(&state, -spread, spread);
        place.y += random_between(&state, -spread, spread);
        int sector = sketch_sector_at(map, place, &nearest);
        if (sector == SOLID || nearest <= clearance)
            continue;
        inside++;
        if (engine_sector(built, tree, place) != sector)
            fail_at(__FILE__, __LINE__, "(%.4f, %.4f) is in sector %d, not %d", place.x, place.y,
                    sector, engine_sector(built, tree, place));
    }
    require(inside > PROBES / 10);
    kerf_bsp_free(tree);
}

/* Returns its area. */
static double assert_loop(const kerf_bsp *tree, kerf_subsector leaf)
{
    require(leaf.seg_count >= 3);
    double area = 0;
    kerf_point start = tree->vertices[tree->segs[leaf.first_seg].vertex[0]];
    for (uint32_t i = 0; i < leaf.seg_count; i++) {
        const kerf_seg *seg = &tree->segs[leaf.first_seg + i];
        const kerf_seg *next = &tree->segs[leaf.first_seg + (i + 1) % leaf.seg_count];
        assert_int_equal(seg->vertex[1], next->vertex[0]);
        kerf_point from = tree->vertices[seg->vertex[0]], to = tree->vertices[seg->vertex[1]];
        kerf_point chord = point_minus(tree->vertices[next->vertex[1]], from);
        require(point_cross(point_minus(to, from), chord) <= 0.1 * point_length(chord));
        area -= point_cross(point_minus(from, start), point_minus(to, start)) / 2;
        assert_int_equal(seg->partner == KERF_NONE, seg->solid);
        if (seg->solid)
            continue;
        const kerf_seg *back = &tree->segs[seg->partner];
        require(back->partner == leaf.first_seg + i && back->line == seg->line);
        require(back->vertex[0] == seg->vertex[1] && back->vertex[1] == seg->vertex[0]);
    }
    return area;
}

void assert_closed(const rebuilt *built, const sketch *map)
{
    kerf_bsp *tree = stored_nodes(built, true);
    require(tree->closed);
    double *areas = calloc((size_t)map->sector_count, 2 * sizeof *areas);
    require(areas);
    double *borders = areas + map->sector_count;
    for (uint32_t i = 0; i < tree->subsector_count; i++)
        areas[sector_of(built, tree, i)] += assert_loop(tree, tree->subsectors[i]);
    for (size_t i = 0; i < 2 * map->lines.count; i++) {
        const sketch_line *line = &map->lines.items[i / 2];
        kerf_point from = built->map.vertices.items[line->vertex[i % 2]];
        kerf_point to = built->map.vertices.items[line->vertex[1 - i % 2]];
        if (line->sector[i % 2] != SOLID) {
            areas[line->sector[i % 2]] += point_cross(from, to) / 2;
            borders[line->sector[i % 2]] += point_length(point_minus(to, from));
        }
    }
    for (int i = 0; i < map->sector_count; i++)
        assert_near(areas[i], 0, 0.002 * borders[i]);
    free(areas);
    kerf_bsp_free(tree);
}
