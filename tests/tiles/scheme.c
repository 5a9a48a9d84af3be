/* The list of a job's tiles against brute force, and the tiler's own sines against the C library's.
 */
#include "support/testing.h"
#include "tiles/coverage.h"

#include <string.h>

enum { DEEPEST = 4, COLUMNS = 2 << DEEPEST, ROWS = 1 << DEEPEST, ALL_TILES = 682 };

typedef struct tile_list {
    bool has[DEEPEST + 1][COLUMNS][ROWS];
    tile_id ordered[ALL_TILES];
    size_t count;
} tile_list;

static void add_random_range(const kerf_host *host, coverage *tiles, tile_list *expected,
                             uint64_t *seed)
{
    uint32_t last = 2 + random_below(seed, DEEPEST - 1), rows = level_rows(last);
    uint32_t x = random_below(seed, 2 * rows), y = random_below(seed, rows);
    tile_range range = {x, y, x + random_below(seed, rows), y + random_below(seed, rows - y)};
    for (uint32_t level = 0; level <= last; level++) {
        uint32_t up = last - level;
        tile_range own = {range.min_x >> up, range.min_y >> up, range.max_x >> up,
                          range.max_y >> up};
        require(coverage_add(host, tiles, level, own));
        for (uint32_t column = own.min_x; column <= own.max_x; column++)
            for (uint32_t row = own.min_y; row <= own.max_y; row++)
                expected->has[level][column % level_columns(level)][row] = true;
    }
}

static void list_depth_first(const coverage *tiles, tile_list *list, tile_id tile)
{
    bool has = tile.level >= tiles->first_level && list->has[tile.level][tile.x][tile.y];
    assert_int_equal(coverage_has(tiles, tile), has);
    if (has)
        list->ordered[list->count++] = tile;
    for (uint32_t i = 0; i < 4 && tile.level < DEEPEST; i++)
        list_depth_first(tiles, list, tile_child(tile, i));
}

static void seeking_and_stepping_find_every_tile_once(void **state)
{
    (void)state;
    kerf_host host = host_resolve(NULL);
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        coverage tiles = {.first_level = round % 3};
        tile_list expected = {0};
        for (uint64_t i = 0; i <= round % 7; i++)
            add_random_range(&host, &tiles, &expected, &seed);
        for (uint32_t level = 0; level <= DEEPEST; level++)
            require(coverage_tidy(&host, &tiles, level));
        list_depth_first(&tiles, &expected, (tile_id){0, 0, 0});
        list_depth_first(&tiles, &expected, (tile_id){0, 1, 0});
        assert_int_equal(coverage_count(&tiles), expected.count);
        for (size_t i = 0; i < expected.count; i++) {
            tile_id sought = coverage_seek(&tiles, i);
            tile_id stepped = i ? coverage_next(&tiles, expected.ordered[i - 1]) : sought;
            assert_memory_equal(&sought, &expected.ordered[i], sizeof sought);
            assert_memory_equal(&stepped, &sought, sizeof sought);
        }
        coverage_free(&host, &tiles);
    }
}

static void sines_agree_with_the_c_library(void **state)
{
    (void)state;
    for (int step = -1800; step <= 1800; step++) {
        sine_pair pair = sine_of_degrees(step / 10.0);
        assert_near(pair.sine, sin(step / 10.0 * RADIANS_PER_DEGREE), 1e-15);
        assert_near(pair.cosine, cos(step / 10.0 * RADIANS_PER_DEGREE), 1e-15);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_and_stepping_find_every_tile_once),
        cmocka_unit_test(sines_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
