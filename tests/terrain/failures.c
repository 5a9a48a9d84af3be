/* Every public entry of dem.h, terrain.h and selection.h runs out of memory at each allocation. */
#include "base/file.h"
#include "trials.h"

#include <kerf/selection.h>

#include <stdio.h>

typedef struct request {
    const char *paths[3];
    size_t path_count;
    kerf_dem_mesh_options mesh;
    kerf_terrain_options build;
    const char *store;
} request;

static kerf_status make_mesh(const kerf_host *host, trial *self)
{
    const request *asked = self->input;
    kerf_dem *dem;
    kerf_mesh mesh;
    TRY(kerf_dem_open(host, asked->paths, asked->path_count, NULL, &dem, &self->error));
    kerf_status status = kerf_dem_mesh(host, dem, &asked->mesh, &mesh, NULL, &self->error);
    require((status == KERF_OK) == (mesh.positions != NULL));
    kerf_dem_holes holes = kerf_dem_filled_holes(dem);
    trial_digest(self, &holes, sizeof holes);
    trial_digest_mesh(self, &mesh);
    kerf_mesh_free(host, &mesh);
    kerf_dem_close(dem);
    return status;
}

static kerf_status build(const kerf_host *host, trial *self)
{
    const request *asked = self->input;
    kerf_dem *dem = NULL;
    remove(asked->store);
    if (asked->path_count)
        TRY(kerf_dem_open(host, asked->paths, asked->path_count, NULL, &dem, &self->error));
    kerf_status status = kerf_terrain_build(host, dem, &asked->build, asked->store, &self->error);
    kerf_dem_close(dem);
    require((status == KERF_OK) == file_exists(asked->store));
    if (status == KERF_OK)
        trial_digest_path(self, asked->store);
    return status;
}

static kerf_status read_root(const kerf_terrain *terrain, trial *self)
{
    static kerf_relief_sample relief[128 * 128];
    kerf_chunk *chunk;
    double height;
    TRY(kerf_terrain_height_at(terrain, v3(1, 2, 3), &height, &self->error));
    trial_digest(self, &height, sizeof height);
    TRY(kerf_chunk_read(terrain, 0, &chunk, &self->error));
    require(chunk->columns * chunk->rows <= COUNT_OF(relief));
    kerf_status status = kerf_chunk_relief(chunk, relief, &self->error);
    trial_digest(self, relief, chunk->columns * chunk->rows * sizeof *relief);
    kerf_chunk_free(chunk);
    return status;
}

static kerf_status select_all(const kerf_host *host, const kerf_terrain *terrain, trial *self)
{
    kerf_selection *list;
    kerf_mesh mesh;
    kerf_terrain_camera camera = {sizeof camera, .pixels = 1e-6, .no_cull = true};
    TRY(kerf_selection_create(terrain, &list, &self->error));
    assert_ok(kerf_selection_update(list, &camera, &self->error), &self->error);
    kerf_status status = kerf_selection_mesh(host, list, true, &mesh, NULL, &self->error);
    require((status == KERF_OK) == (mesh.positions != NULL));
    trial_digest_mesh(self, &mesh);
    kerf_mesh_free(host, &mesh);
    kerf_selection_free(list);
    return status;
}

static kerf_status use(const kerf_host *host, trial *self)
{
    const request *asked = self->input;
    kerf_terrain *terrain;
    TRY(kerf_terrain_open(host, asked->store, &terrain, &self->error));
    kerf_status status = read_root(terrain, self);
    if (status == KERF_OK)
        status = select_all(host, terrain, self);
    kerf_terrain_close(terrain);
    return status;
}

static const char *saved(grid data, const char *name)
{
    const char *path = save_grid(&data, name);
    free(data.heights);
    return path;
}

/* With a void at its edge, and a hole across two blocks. */
static const char *holed_strip(int width)
{
    grid data = hills(width, 8, 300, 7);
    punch_disc(&data, 0, 0, 3);
    punch_disc(&data, 128, 4, 2);
    return saved(data, "strip.tif");
}

static void build_and_use(request asked)
{
    asked.build.struct_size = sizeof asked.build;
    asked.store = scratch_path("failing.kerf");
    trial_fail_each_allocation((trial){build, &asked});
    trial_fail_each_allocation((trial){use, &asked});
}

static void a_solid_of_two_pieces_at_the_best_effort(void **state)
{
    (void)state;
    kerf_dem_mesh_options options = {sizeof options, KERF_MESH_EFFORT_BEST, .solid = true,
                                     .max_error = 30};
    trial_fail_each_allocation((trial){make_mesh, &(request){{holed_strip(1290)}, 1, options}});
}

static void a_plane_with_voids(void **state)
{
    (void)state;
    build_and_use((request){{holed_strip(140)}, 1, .build = {.tier_count = 2}});
}

static void the_unit_sphere(void **state)
{
    (void)state;
    build_and_use((request){.build = {.sphere = true, .tier_count = 2}});
}

static void a_planet_of_two_layers_across_the_antimeridian(void **state)
{
    (void)state;
    grid east = hills(4, 4, 900, 1), west = hills(4, 4, 900, 2), coarse = hills(3, 3, 900, 3);
    request asked = {{saved((grid){4, 4, 172, 8, 2, 1e6, east.heights}, "east.tif"),
                      saved((grid){4, 4, -180, 8, 2, 1e6, west.heights}, "west.tif"),
                      saved((grid){3, 3, 160, 20, 9, 1e6, coarse.heights}, "coarse.tif")},
                     3,
                     .build = {.sphere = true, .has_max_error = true, .max_error = 5000}};
    build_and_use(asked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_solid_of_two_pieces_at_the_best_effort),
        cmocka_unit_test(a_plane_with_voids),
        cmocka_unit_test(the_unit_sphere),
        cmocka_unit_test(a_planet_of_two_layers_across_the_antimeridian),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
