/* The list of a job's tiles against brute force, and the library's calls without the command. */
#include "support/testing.h"
#include "tiles/coverage.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

typedef struct workplace {
    char folder[256], grid[300], tiles[300];
    kerf_tiles_options options;
    kerf_tiles_summary summary;
} workplace;

static int make_workplace(void **state)
{
    workplace *place = *state = calloc(1, sizeof *place);
    const char *temporary = getenv("TMPDIR");
    require(place);
    place->options.struct_size = sizeof place->options;
    snprintf(place->folder, sizeof place->folder, "%s/kerf-XXXXXX", temporary ? temporary : "/tmp");
    require(mkdtemp(place->folder));
    snprintf(place->grid, sizeof place->grid, "%s/grid.asc", place->folder);
    snprintf(place->tiles, sizeof place->tiles, "%s/tiles", place->folder);
    FILE *grid = fopen(place->grid, "w");
    require(grid);
    fputs("ncols 3\nnrows 2\nxllcorner -0.07\nyllcorner 40\ncellsize 0.05\n9 30000 7\n1 2 3\n",
          grid);
    return fclose(grid);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static int remove_workplace(void **state)
{
    int result = nftw(((workplace *)*state)->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static kerf_status write_tiles(const kerf_host *host, void *input)
{
    workplace *place = input;
    kerf_dem *dem;
    place->summary.struct_size = sizeof place->summary;
    TRY(kerf_dem_open(host, &(const char *){place->grid}, 1, NULL, &dem, NULL));
    kerf_status status =
        kerf_tiles_write(host, dem, &place->options, place->tiles, &place->summary, NULL);
    kerf_dem_close(dem);
    return status;
}

static void failed_allocations_leak_nothing(void **state)
{
    workplace *place = *state;
    place->options = (kerf_tiles_options){sizeof place->options, .has_max_zoom = true,
                                          .max_zoom = 2, .gzip = true, .overwrite = true};
    fail_each_allocation(write_tiles, place);
    place->options.format = KERF_TILES_3D_TILES;
    fail_each_allocation(write_tiles, place);
}

static bool stop_half_way(void *user, double fraction)
{
    double *last = user;
    assert_true(fraction >= *last && fraction <= 1);
    *last = fraction;
    return fraction < 0.5;
}

static void a_cancelled_call_resumes(void **state)
{
    workplace *place = *state;
    double fraction = 0;
    kerf_host host = {sizeof host, &fraction, .progress = stop_half_way};
    assert_int_equal(write_tiles(&host, place), KERF_ERROR_CANCELLED);
    assert_int_equal(write_tiles(NULL, place), KERF_OK);
    assert_int_equal(place->summary.job_tiles, 14);
    assert_int_equal(place->summary.kept, 7);
    assert_int_equal(place->summary.written, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_and_stepping_find_every_tile_once),
        cmocka_unit_test(sines_agree_with_the_c_library),
        cmocka_unit_test_setup_teardown(failed_allocations_leak_nothing, make_workplace,
                                        remove_workplace),
        cmocka_unit_test_setup_teardown(a_cancelled_call_resumes, make_workplace, remove_workplace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
