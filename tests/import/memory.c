/* Importing, fitting and exporting survive any failed allocation. */
#include "base/file.h"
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
    fail_each_allocation(try_fitting_and_writing, "a.obj");
}

static kerf_status try_exporting(const kerf_host *host, void *path)
{
    kerf_scene *scene;
    TRY(kerf_scene_example(host, &scene, NULL));
    remove(path);
    kerf_status status = kerf_scene_export(host, scene, path, NULL, NULL);
    require((status == KERF_OK) == file_exists(path));
    kerf_scene_free(scene);
    return status;
}

static kerf_status try_importing_with_neighbours(const kerf_host *host, void *path)
{
    input_file file;
    kerf_scene *scene;
    TRY(input_file_open(host, path, UINT32_MAX, &file, NULL));
    kerf_import_options options = {sizeof options, path};
    kerf_status status =
        kerf_scene_import(host, file.bytes.data, file.bytes.size, &options, &scene, NULL);
    require(status != KERF_OK || kerf_scene_count(scene, KERF_KIND_TEX_IMG) == 1);
    kerf_scene_free(scene);
    input_file_close(&file);
    return status;
}

static void every_format_out_and_in(void **state)
{
    (void)state;
    static const char gltf[] =
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0}}}],"
        "\"textures\":[{\"source\":0}],\"images\":[{\"uri\":\"a-0.png\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5121,\"count\":4,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12}],"
        "\"buffers\":[{\"uri\":\"a.mtl\",\"byteLength\":12}]}";
    static const char obj[] =
        "mtllib a.mtl\nusemtl sphere_mat.0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    kerf_host host = host_resolve(NULL);
    fail_each_allocation(try_exporting, "a.glb");
    fail_each_allocation(try_exporting, "a.niff");
    fail_each_allocation(try_importing_with_neighbours, "a.niff");
    require(try_exporting(&host, "a.obj") == KERF_OK);
    require(file_save(&host, "a.gltf", gltf, strlen(gltf), NULL) == KERF_OK);
    require(file_save(&host, "a.obj", obj, strlen(obj), NULL) == KERF_OK);
    fail_each_allocation(try_importing_with_neighbours, "a.gltf");
    fail_each_allocation(try_importing_with_neighbours, "a.obj");
}

static char folder[] = "/tmp/kerf-test-XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    static const char *const names[] = {"a.mtl", "a-0.png", "a.obj", "a.glb", "a.gltf", "a.niff"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        remove(names[i]);
    return rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(importing_through_assimp),
        cmocka_unit_test(fitting_and_writing_obj),
        cmocka_unit_test(every_format_out_and_in),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
