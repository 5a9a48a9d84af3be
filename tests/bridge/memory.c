/* Turning a map or a terrain into a scene survives any failed allocation. */
#include "support/sketch.h"
#include "support/testing.h"

#include <kerf/bridge.h>
#include <stdio.h>
#include <unistd.h>

static kerf_status try_converting(const kerf_host *host, void *input)
{
    const kerf_bytes *file = input;
    kerf_scene *scene;
    kerf_status status = kerf_scene_from_wad(host, file->data, file->size, NULL, &scene, NULL);
    require(status != KERF_OK || (kerf_scene_count(scene, KERF_KIND_TEX) == 1 &&
                                  kerf_scene_count(scene, KERF_KIND_COLL) == 1));
    kerf_scene_free(scene);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    static const uint8_t zeros[4096];
    sketch map = {0};
    wad_draft draft;
    sketch_random(&map, 1, 3, 128, 2);
    wad_draft_open(&draft);
    wad_draft_map(&draft, "MAP01", &map, SKETCH_DOOM);
    wad_draft_lump(&draft, "PLAYPAL", zeros, 768);
    wad_draft_lump(&draft, "F_START", zeros, 0);
    wad_draft_lump(&draft, "FLOOR4_8", zeros, sizeof zeros);
    wad_draft_lump(&draft, "F_END", zeros, 0);
    kerf_bytes file = wad_draft_finish(&draft);
    fail_each_allocation(try_converting, &file);
    kerf_bytes_free(NULL, &file);
    sketch_free(&map);
}

static kerf_status try_selecting(const kerf_host *host, void *path)
{
    kerf_terrain *terrain;
    kerf_scene *scene;
    kerf_terrain_camera camera = {.struct_size = sizeof camera, .eye = {0, -3, 0}, .pixels = 500};
    TRY(kerf_terrain_open(host, path, &terrain, NULL));
    kerf_status status = kerf_scene_from_terrain(host, terrain, &camera, &scene, NULL);
    require(status != KERF_OK || kerf_scene_count(scene, KERF_KIND_COLL) == 1);
    kerf_scene_free(scene);
    if (status == KERF_OK) { /* The scene's host need not be the store's. */
        status = kerf_scene_from_terrain(NULL, terrain, &camera, &scene, NULL);
        kerf_scene_free(scene);
    }
    kerf_terrain_close(terrain);
    return status;
}

static void so_may_any_of_a_terrain(void **state)
{
    (void)state;
    char path[] = "/tmp/kerf-test-XXXXXX";
    kerf_error error;
    require(close(mkstemp(path)) == 0);
    kerf_terrain_options options = {sizeof options, .sphere = true, .tier_count = 1};
    assert_ok(kerf_terrain_build(NULL, NULL, &options, path, &error), &error);
    fail_each_allocation(try_selecting, path);
    remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(so_may_any_of_a_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
