/* A level's conversion survives any failed allocation. */
#include "support/sketch.h"
#include "support/testing.h"

#include <kerf/bridge.h>

static kerf_status try_converting(const kerf_host *host, void *input)
{
    const kerf_bytes *file = input;
    kerf_scene *scene;
    kerf_status status = kerf_scene_from_level(host, file->data, file->size, NULL, &scene, NULL);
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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
