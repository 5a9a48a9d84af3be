/* Importing, fitting and writing OBJ survive any failed allocation. */
#include "support/testing.h"

#include <kerf/import.h>
#include <stdio.h>
#include <unistd.h>

static const char COLLADA_PATH[] = "/usr/share/assimp/models/Collada/box_nested_animation.dae";

static kerf_status try_importing(const kerf_host *host, void *input)
{
    const kerf_bytes *file = input;
    kerf_scene *scene;
    kerf_status status = kerf_scene_import(host, file->data, file->size, NULL, &scene, NULL);
    require(status != KERF_OK || kerf_scene_count(scene, KERF_KIND_SHAPE) > 0);
    kerf_scene_free(scene);
    return status;
}

static void importing_through_assimp(void **state)
{
    (void)state;
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(COLLADA_PATH, "rb");
    require(file);
    kerf_bytes whole = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    fail_each_allocation(try_importing, &whole);
}

static kerf_status try_fitting_and_writing(const kerf_host *host, void *path)
{
    kerf_scene *scene;
    TRY(kerf_scene_example(host, &scene, NULL));
    kerf_obj *root = kerf_scene_get(scene, KERF_KIND_OBJ, 0);
    kerf_status status = KERF_OK;
    for (int i = 0; i < 40 && status == KERF_OK; i++) {
        const kerf_obj *child = kerf_scene_add(scene, KERF_KIND_OBJ, i ? NULL : "a name");
        if (!child || !kerf_scene_link(scene, &root->children, child->node.index))
            status = KERF_ERROR_NO_MEMORY;
    }
    if (status == KERF_OK)
        status = kerf_scene_fit(
            scene, &(kerf_fit_options){sizeof(kerf_fit_options), true, true, 16}, NULL);
    if (status == KERF_OK) {
        assert_int_equal(kerf_scene_count(scene, KERF_KIND_PALETTE), 1);
        assert_int_equal(root->children.count, 2);
        status = kerf_scene_export(host, scene, path, NULL, NULL);
    }
    kerf_scene_free(scene);
    return status;
}

static void fitting_and_writing_obj(void **state)
{
    (void)state;
    static const char *const names[] = {"a.mtl", "a-0.png", "a.obj"};
    char folder[] = "/tmp/kerf-test-XXXXXX", path[64];
    require(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/a.obj", folder);
    fail_each_allocation(try_fitting_and_writing, path);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        snprintf(path, sizeof path, "%s/%s", folder, names[i]);
        assert_int_equal(remove(path), 0);
    }
    assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(importing_through_assimp),
        cmocka_unit_test(fitting_and_writing_obj),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
