/* Millions of seeded lines of sight, against the model of the engine. */
#include "engine_sight.h"

#include "base/file.h"
#include "doom/reject/sight_table.h"

/* A random map, with a sector for each loop of sides instead of one for several. */
static void draw_rooms(sketch *map, uint64_t seed, int slant_odds)
{
    sketch_random(map, seed, 9, 48, slant_odds);
    sketch_line *lines = map->lines.items;
    uint32_t sides = 2 * (uint32_t)map->lines.count, *loop = calloc(sides, sizeof *loop);
    require(loop);
    for (uint32_t i = 0; i < sides; i++)
        loop[i] = i;
    for (uint32_t i = 0; i < sides * sides; i++) {
        uint32_t a = i / sides, b = i % sides;
        if (lines[a / 2].sector[a % 2] == lines[b / 2].sector[b % 2] &&
            lines[a / 2].vertex[a % 2] == lines[b / 2].vertex[1 - b % 2]) {
            uint32_t one = leader_of(loop, a), other = leader_of(loop, b);
            loop[MAX(one, other)] = MIN(one, other);
        }
    }
    map->sector_count = 0;
    for (uint32_t i = 0; i < sides; i++) {
        int *sector = &lines[i / 2].sector[i % 2];
        uint32_t first = leader_of(loop, i);
        if (*sector != SOLID)
            *sector = first == i ? map->sector_count++ : lines[first / 2].sector[first % 2];
    }
    free(loop);
}

static void a_sound_map_hides_nothing_visible_and_nearly_all_else(void **state)
{
    (void)state;
    rebuilt built = {.options.reject = KERF_REJECT_REAL};
    size_t lines = 0, seen = 0, shown = 0, through_walls = 0;
    for (int seed = 0; seed < 12; seed++) {
        sketch map = {0};
        draw_rooms(&map, (uint64_t)seed, seed % 3);
        assert_ok(rebuild_sketch(&built, &map, SKETCH_DOOM), &built.error);
        sight_trial trial = try_sight_lines(&built, (uint64_t)seed, 1200, true);
        lines += trial.lines;
        seen += trial.seen_pairs;
        through_walls += trial.through_walls;
        shown += (size_t)map.sector_count * (size_t)map.sector_count - count_hidden(&built);
        sketch_free(&map);
    }
    print_message("%zu lines, %zu through walls; %zu of the %zu pairs left visible were seen\n",
                  lines, through_walls, seen, shown);
    assert_true(lines > 5000000);
    assert_true(seen > shown * 9 / 10);
    assert_true(through_walls < lines / 100000);
    rebuilt_free(&built);
}

static void damage(sketch *map, uint64_t *random, int kind)
{
    sketch_line *line = &map->lines.items[random_below(random, map->lines.count)];
    kerf_point at = map->vertices.items[line->vertex[0]];
    int any_sector = (int)random_below(random, (uint32_t)map->sector_count), own = line->sector[0];
    switch (kind) {
    case 0: *line = map->lines.items[--map->lines.count]; break;
    case 1: line->sector[0] = any_sector; break;
    case 2: line->sector[1] = SOLID; break;
    case 3: sketch_wall(map, at, (kerf_point){at.x + 67, at.y + 29}, own, own); break;
    case 4: sketch_join(map, line->vertex[0], line->vertex[1], any_sector, any_sector); break;
    default: {
        int hidden = map->sector_count;
        sketch_box(map, at.x + 12, at.y + 22, at.x + 20, at.y + 30, hidden, hidden);
    }
    }
}

/* Gaps, wrong and missing sides, crossing and overlapping lines, and self-referencing sectors. */
static void a_damaged_map_hides_nothing_visible(void **state)
{
    (void)state;
    enum { KINDS = 6 };
    rebuilt built = {.options.reject = KERF_REJECT_REAL};
    size_t lines = 0;
    for (uint64_t seed = 0; seed < 8 * (uint64_t)KINDS; seed++) {
        sketch map = {0};
        uint64_t random = seed;
        draw_rooms(&map, seed, 2);
        for (int i = 0; i < 3; i++)
            damage(&map, &random, (int)(seed % KINDS));
        assert_ok(rebuild_sketch(&built, &map, SKETCH_DOOM), &built.error);
        lines += try_sight_lines(&built, seed, 400, false).lines;
        sketch_free(&map);
    }
    print_message("%zu lines\n", lines);
    assert_true(lines > 1000000);
    rebuilt_free(&built);
}

static void freedoom_hides_nothing_visible_and_nearly_all_else(void **state)
{
    (void)state;
    kerf_host host = host_resolve(NULL);
    input_file file;
    if (input_file_open(&host, "/usr/share/games/doom/freedoom2.wad", INT32_MAX, &file, NULL))
        skip();
    rebuilt built = {.options.reject = KERF_REJECT_REAL, .thread_count = 2};
    assert_ok(rebuild_file(&built, file.bytes), &built.error);
    input_file_close(&file);
    size_t lines = 0, hidden = 0, through_walls = 0;
    for (size_t i = 0; i < built.wad.maps.count; i++) {
        rebuilt_choose(&built, i);
        sight_trial trial = try_sight_lines(&built, i, 400, false);
        lines += trial.lines;
        through_walls += trial.through_walls;
        hidden += count_hidden(&built);
    }
    print_message("%zu lines; %zu pairs hidden\n", lines, hidden);
    assert_true(lines > 3000000);
    assert_true(through_walls < lines / 1000000);
    assert_true(hidden >= 6100000);
    rebuilt_free(&built);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_map_hides_nothing_visible_and_nearly_all_else),
        cmocka_unit_test(a_damaged_map_hides_nothing_visible),
        cmocka_unit_test(freedoom_hides_nothing_visible_and_nearly_all_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
