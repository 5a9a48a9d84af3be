/* Stores of each version of the format must open for ever. Those in fixtures/ were written by the
 * first kerf to have their version, and are never made again: a new version adds its own.
 *
 *   plane   9 by 9 samples of hill_height(), 10 m apart, of which the first 3 by 3 are void;
 *           --tiers 3 --max-error 0
 *   sphere  --sphere --tiers 1
 *   island  3 by 3 degrees at 1,000 m, from 150 E and 30 S; --sphere --tiers 8 --max-error 1000 */
#include "base/file.h"
#include "grids.h"

#include <stdio.h>
#include <zlib.h>

enum { VERSION_AT = 8 };

typedef struct fixture {
    const char *name;
    uint32_t version;
    void (*check_ground)(const kerf_terrain *terrain);
    uint32_t tier_count, node_count, triangle_count;
    uint32_t digest; /* Of all that can be read from it. */
} fixture;

static double height_at(const kerf_terrain *terrain, kerf_vec3 point)
{
    double height;
    kerf_error error;
    assert_ok(kerf_terrain_height_at(terrain, point, &height, &error), &error);
    return height;
}

static double hill_height(int column, int row)
{
    return 100 + (7 * column * column + 13 * row + 5 * column * row) % 23;
}

static void check_plane(const kerf_terrain *terrain)
{
    for (int row = 0; row < 9; row++)
        for (int column = 0; column < 9; column++) {
            double height = height_at(terrain, v3(10 * column - 40, 40 - 10 * row, 0));
            if (column < 3 && row < 3)
                require(isnan(height));
            else
                assert_near(height, hill_height(column, row), 1e-9);
        }
}

static void check_sphere(const kerf_terrain *terrain)
{
    assert_near(kerf_terrain_describe(terrain)->radius, 1, 0);
    assert_near(height_at(terrain, v3(0, 0, 5)), 0, 1e-9);
    assert_near(height_at(terrain, v3(1, -2, -3)), 0, 0.03);
}

static void check_island(const kerf_terrain *terrain)
{
    double east = 151.5 * RADIANS_PER_DEGREE, north = -28.5 * RADIANS_PER_DEGREE;
    kerf_vec3 middle = v3(cos(north) * cos(east), cos(north) * sin(east), sin(north));
    assert_near(kerf_terrain_describe(terrain)->radius, EARTH_SIZED, 0);
    assert_near(height_at(terrain, middle), 1000, 1000);
    require(isnan(height_at(terrain, v3_scale(middle, -1))));
}

static const fixture FIXTURES[] = {
    {"plane", 1, check_plane, 3, 21, 293, 0x141460D4},
    {"sphere", 1, check_sphere, 1, 1, 512, 0x6AF59B7B},
    {"island", 1, check_island, 8, 65, 45, 0xC6D4E6C4},
};

static void digest(uLong *sum, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[8];
        uint64_t bits = isnan(values[i]) ? UINT64_MAX : double_to_bits(values[i]);
        store_u32le(bytes, (uint32_t)bits);
        store_u32le(bytes + 4, (uint32_t)(bits >> 32));
        *sum = crc32(*sum, bytes, sizeof bytes);
    }
}

#define DIGEST(sum, ...)                                                                           \
    digest(sum, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))
#define XYZ(point) (point).x, (point).y, (point).z

static void digest_chunk(uLong *sum, const kerf_chunk *chunk)
{
    DIGEST(sum, chunk->vertex_count, chunk->inner_count, chunk->columns, chunk->rows);
    for (uint32_t i = 0; i < chunk->vertex_count; i++) {
        const kerf_chunk_vertex *v = &chunk->vertices[i];
        DIGEST(sum, XYZ(v->position), v->height, v->morph, v->column, v->row, v->side);
    }
    for (uint32_t i = 0; i < 3 * chunk->triangle_count; i++)
        DIGEST(sum, chunk->indices[i]);
    size_t count = (size_t)chunk->columns * chunk->rows;
    kerf_relief_sample *relief = calloc(count, sizeof *relief);
    kerf_error error;
    require(relief);
    assert_ok(kerf_chunk_relief(chunk, relief, &error), &error);
    for (size_t i = 0; i < count; i++)
        DIGEST(sum, relief[i].height, XYZ(v3_load(relief[i].normal)));
    free(relief);
}

static void check_contents(const kerf_terrain *terrain, const fixture *expected)
{
    const kerf_terrain_info *info = kerf_terrain_describe(terrain);
    uLong sum = 0;
    uint32_t triangle_count = 0;
    DIGEST(&sum, info->radius, info->lowest, info->highest);
    for (uint32_t i = 0; i < info->node_count; i++) {
        const kerf_terrain_node *node = kerf_terrain_node_at(terrain, i);
        DIGEST(&sum, node->tier, node->x, node->y, node->first_child, node->is_empty);
        if (!node->is_empty)
            DIGEST(&sum, XYZ(node->least), XYZ(node->most), XYZ(node->center), node->error,
                   node->bound);
        kerf_chunk *chunk;
        kerf_error error;
        assert_ok(kerf_chunk_read(terrain, i, &chunk, &error), &error);
        digest_chunk(&sum, chunk);
        triangle_count += chunk->triangle_count;
        kerf_chunk_free(chunk);
    }
    assert_int_equal(info->tier_count, expected->tier_count);
    assert_int_equal(info->node_count, expected->node_count);
    assert_int_equal(triangle_count, expected->triangle_count);
    assert_int_equal(sum, expected->digest);
}

static uint32_t version_of(const char *path)
{
    buffer bytes = contents_of(path);
    uint32_t version = load_u32le(bytes.data + VERSION_AT);
    buffer_free(&bytes);
    return version;
}

static void each_fixture_opens_with_its_recorded_contents(void **state)
{
    (void)state;
    for (const fixture *each = FIXTURES; each < FIXTURES + COUNT_OF(FIXTURES); each++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s-%u.kerf", FIXTURE_FOLDER, each->name,
                 (unsigned)each->version);
        kerf_terrain *terrain;
        kerf_error error;
        assert_ok(kerf_terrain_open(NULL, path, &terrain, &error), &error);
        assert_int_equal(version_of(path), each->version);
        each->check_ground(terrain);
        check_contents(terrain, each);
        kerf_terrain_close(terrain);
    }
}

static const char *new_store(void)
{
    const char *path = scratch_path("new.kerf");
    kerf_terrain_options options = {sizeof options, .sphere = true, .tier_count = 1};
    kerf_error error;
    assert_ok(kerf_terrain_build(NULL, NULL, &options, path, &error), &error);
    return path;
}

static void each_version_up_to_the_writers_has_a_fixture(void **state)
{
    (void)state;
    for (uint32_t version = version_of(new_store()); version > 0; version--) {
        bool found = false;
        for (size_t i = 0; i < COUNT_OF(FIXTURES); i++)
            found |= FIXTURES[i].version == version;
        if (!found)
            fail_at(__FILE__, __LINE__, "add a fixture of version %u", (unsigned)version);
    }
}

static void a_newer_version_is_refused_as_such(void **state)
{
    (void)state;
    const char *path = new_store();
    uint32_t newer = version_of(path) + 1;
    buffer bytes = contents_of(path);
    store_u32le(bytes.data + VERSION_AT, newer);
    kerf_terrain *terrain;
    kerf_error error;
    assert_ok(file_save(bytes.host, path, bytes.data, bytes.size, &error), &error);
    buffer_free(&bytes);
    assert_int_equal(kerf_terrain_open(NULL, path, &terrain, &error), KERF_ERROR_BAD_INPUT);
    char cause[64];
    snprintf(cause, sizeof cause, "new.kerf: the store is of version %u,", (unsigned)newer);
    assert_contains(error.message, cause);
    assert_contains(error.message, "use a newer kerf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fixture_opens_with_its_recorded_contents),
        cmocka_unit_test(each_version_up_to_the_writers_has_a_fixture),
        cmocka_unit_test(a_newer_version_is_refused_as_such),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
