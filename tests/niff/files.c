/* Reads and writes the files that samples.js makes. */
#include "base/file.h"
#include "scene/combiner.h"
#include "support/testing.h"

#include <kerf/hit.h>
#include <kerf/niff.h>

#include <math.h>
#include <stdio.h>

static const kerf_host HOST = {sizeof HOST};

/* On the heap, so that the sanitizer sees any read past its end. */
static kerf_bytes load_sample(const char *name)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.niff", SAMPLES, name);
    input_file file;
    kerf_error error;
    assert_ok(input_file_open(&HOST, path, UINT32_MAX, &file, &error), &error);
    kerf_bytes bytes = {memory_copy(&HOST, file.bytes.data, file.bytes.size), file.bytes.size};
    input_file_close(&file);
    require(bytes.data);
    return bytes;
}

static kerf_scene *read_sample(const char *name)
{
    kerf_bytes bytes = load_sample(name);
    kerf_scene *scene;
    kerf_error error;
    assert_ok(kerf_niff_read(NULL, bytes.data, bytes.size, &scene, &error), &error);
    kerf_bytes_free(NULL, &bytes);
    return scene;
}

static void assert_writes(const kerf_scene *scene, kerf_bytes expected)
{
    kerf_bytes written;
    kerf_error error;
    assert_ok(kerf_niff_write(NULL, scene, &written, &error), &error);
    assert_int_equal(written.size, expected.size);
    assert_memory_equal(written.data, expected.data, expected.size);
    kerf_bytes_free(NULL, &written);
}

static void assert_comes_back(const char *name)
{
    kerf_bytes bytes = load_sample(name);
    kerf_scene *scene = read_sample(name);
    assert_writes(scene, bytes);
    kerf_scene_free(scene);
    kerf_bytes_free(NULL, &bytes);
}

static void every_byte_comes_back_with_unknown_blocks_anywhere(void **state)
{
    (void)state;
    for (int i = 0; i < 40; i++) {
        char name[32];
        snprintf(name, sizeof name, "everything-%d-%d", 1 + i % 2, i / 2);
        assert_comes_back(name);
    }
}

static void absent_lists_stay_absent_and_empty_ones_stay(void **state)
{
    (void)state;
    assert_comes_back("sparse");
    for (int major = 1; major <= 2; major++) {
        kerf_bytes expected = load_sample(major == 1 ? "empty-1" : "empty-2");
        assert_int_equal(expected.size, major == 1 ? 584 : 856);
        kerf_scene *scene = kerf_scene_create(NULL);
        scene->version = 0x03000000 | major << 8;
        assert_writes(scene, expected);
        kerf_scene_free(scene);
        kerf_bytes_free(NULL, &expected);
    }
}

static void the_stage_is_read_into_its_fields(void **state)
{
    (void)state;
    kerf_scene *scene = read_sample("everything-2-3");
    const kerf_cam *cam = kerf_scene_get(scene, KERF_KIND_CAM, 0);
    require(cam->far_clip == 500 && cam->top_clip == 3 && cam->fovy == 40 && cam->eye == 5);
    const kerf_env *env = kerf_scene_get(scene, KERF_KIND_ENV, 0);
    require(env->fog_color == 0x102030FF && env->fog_far == 990 && env->fill_color == 0x405060);
    const kerf_light *light = kerf_scene_get(scene, KERF_KIND_LIGHT, 1);
    require(light->ambient[2] == 0.3f && light->lamps.items->attenuation[1] == 0.125f);
    const kerf_obj *obj = kerf_scene_get(scene, KERF_KIND_OBJ, 0);
    assert_string_equal(kerf_scene_name(scene, obj->node.name), "root");
    require(obj->lods.items[0].distance == 50 && isnan(obj->lods.items[1].distance));
    require(obj->lods.items[1].obj == 4 && obj->external_lods.items->distance == 9);
    const kerf_coll *coll = kerf_scene_get(scene, KERF_KIND_COLL, 0);
    require(coll->volumes.items[2].normal[1] == 1 && coll->volumes.items[2].radius == 2);
    require(coll->volumes.items[4].height == 4 && coll->volumes.items[5].size[1] == 10);
    const kerf_anim *anim = kerf_scene_get(scene, KERF_KIND_ANIM, 4);
    for (int c = 0; c < KERF_CHANNEL_COUNT; c++)
        require(anim->channels[c].items->value[0] == c + 1 && !anim->channels[c].items->tangent[0]);
    require(anim->targets[KERF_AIM_X].kind == KERF_KIND_OBJ);
    kerf_scene_free(scene);
}

static void skins_order_their_groups_in_their_own_way(void **state)
{
    (void)state;
    kerf_scene *scene = read_sample("everything-2-4");
    const uint32_t expected[] = {[KERF_VTX] = 1,
                                 [KERF_VTX_NORMAL] = 0,
                                 [KERF_TRI_NORMAL] = 1,
                                 [KERF_VTX_COLOR] = 2,
                                 [KERF_TRI_COLOR] = 3};
    const kerf_skin *envelope = kerf_scene_get(scene, KERF_KIND_ENVELOPE, 0);
    const kerf_skin *cluster = kerf_scene_get(scene, KERF_KIND_CLUSTER, 0);
    for (uint32_t type = 0; type < KERF_SKIN_TYPE_COUNT; type++) {
        assert_memory_equal(envelope->parts[type].items->bones.items->groups, expected,
                            sizeof expected);
        assert_int_equal(envelope->tris.items->corners[type].type, type);
    }
    assert_memory_equal(cluster->parts[0].items->bones.items->groups, expected, sizeof expected);
    const kerf_skin_part *weighted = envelope->parts[KERF_SKIN_WEIGHTED].items;
    require(weighted->bones.count == 3 && weighted->external_count == 1);
    require(weighted->bones.items[1].node.kind == KERF_KIND_JOINT);
    kerf_scene_free(scene);
}

static void images_are_stored_from_the_bottom_up(void **state)
{
    (void)state;
    kerf_scene *scene = read_sample("everything-2-5");
    uint8_t rgba[16];
    require(kerf_tex_decode(scene, kerf_scene_get(scene, KERF_KIND_TEX, 0), 0, rgba));
    assert_memory_equal(rgba, "\0\0\xFF\xFF\xFF\xFF\xFF\x80\xFF\0\0\xFF\0\xFF\0\xFF", 16);
    require(kerf_tex_decode(scene, kerf_scene_get(scene, KERF_KIND_TEX, 2), 0, rgba));
    assert_memory_equal(rgba, "\0\0\xFF\xFF\xFF\xFF\xFF\0\xFF\0\0\xFF\0\xFF\0\xFF", 16);
    const kerf_tex *flipbook = kerf_scene_get(scene, KERF_KIND_TEX, 1);
    assert_int_equal(kerf_tex_wrap(flipbook->wrap_t), KERF_WRAP_CLAMP);
    assert_int_equal(kerf_tex_at(flipbook, 1 / 60.0).picture, 1);
    assert_near(kerf_tex_at(flipbook, 1 / 60.0).offset[0], 0.25, 1e-6);
    kerf_scene_free(scene);
}

static void version_1_0_refuses_what_it_cannot_hold(void **state)
{
    (void)state;
    kerf_scene *scene = read_sample("everything-2-0");
    scene->version = KERF_NIFF_1_0;
    kerf_bytes bytes;
    kerf_error error;
    assert_int_equal(kerf_niff_write(NULL, scene, &bytes, &error), KERF_ERROR_LIMIT);
    assert_contains(error.message, "NIFF 1.0 has no");
    kerf_scene_free(scene);
}

static void a_file_cut_off_anywhere_is_refused_with_its_place(void **state)
{
    (void)state;
    kerf_bytes whole = load_sample("everything-2-1");
    for (size_t size = 4; size < whole.size; size++) {
        void *start = memory_copy(&HOST, whole.data, size);
        kerf_scene *scene;
        kerf_error error;
        assert_int_equal(kerf_niff_read(NULL, start, size, &scene, &error), KERF_ERROR_BAD_INPUT);
        assert_null(scene);
        assert_contains(error.message, "cut off");
        assert_contains(error.message, " at byte ");
        memory_free(&HOST, start);
    }
    kerf_bytes_free(NULL, &whole);
}

/* Runs all that takes a sound scene. */
static kerf_status use_scene(const kerf_scene *scene)
{
    kerf_pose *pose;
    TRY(kerf_scene_validate(scene, KERF_VALIDATE_WARN, NULL));
    TRY(kerf_pose_create(scene, &pose, NULL));
    kerf_pose_set(pose, 0.51, (double[]){1, 2, 3});
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_SHAPE); i++) {
        const kerf_shape *shape = kerf_scene_get(scene, KERF_KIND_SHAPE, i);
        kerf_posed_tri tris[2];
        uint32_t mats[2];
        kerf_pose_tris(pose, 1, shape, 0, kerf_shape_tri_count(scene, shape), tris);
        kerf_shape_mats(scene, shape, KERF_NO_LINK, mats);
        mat_summarize(scene, kerf_scene_get(scene, KERF_KIND_MAT, i), true);
    }
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_TEX); i++) {
        const kerf_tex *tex = kerf_scene_get(scene, KERF_KIND_TEX, i);
        kerf_tex_decode(scene, tex, kerf_tex_at(tex, 0.51).picture, (uint8_t[32]){0});
    }
    kerf_collider *collider;
    kerf_status status = kerf_collider_create(pose, &collider, NULL);
    if (status == KERF_OK) {
        kerf_pose_set(pose, 0.7, NULL);
        status = kerf_collider_update(collider, NULL);
        kerf_hit_ray(collider, (double[]){-1, 0, 0}, (double[]){1, 0, 0}, INFINITY, NULL, 0);
        size_t count = kerf_hit_sphere(collider, (double[]){0, 0, 0}, 100, NULL, 0);
        require(status == KERF_OK || count == 0);
    }
    kerf_collider_free(collider);
    kerf_pose_free(pose);
    return status;
}

/* True if the file was accepted. */
static bool try_damaged(kerf_bytes file)
{
    kerf_scene *scene;
    kerf_error error;
    kerf_status status = kerf_niff_read(NULL, file.data, file.size, &scene, &error);
    if (status != KERF_OK) {
        assert_int_equal(status, KERF_ERROR_BAD_INPUT);
        assert_contains(error.message, ", field ");
        if (strstr(error.message, " list, ") && strstr(error.message, " at byte 0:"))
            fail_msg("no offset: %s", error.message);
        return false;
    }
    assert_writes(scene, file);
    assert_int_equal(use_scene(scene), KERF_OK);
    kerf_scene_free(scene);
    return true;
}

static void any_changed_word_is_refused_with_its_place_or_kept(void **state)
{
    (void)state;
    kerf_bytes file = load_sample("everything-2-0");
    size_t accepted = 0, tried = 0;
    for (uint8_t *at = file.data; at < file.data + file.size; at += 4) {
        uint32_t original = load_u32be(at);
        const uint32_t words[] = {0,          original + 1, original - 4,
                                  0x7F7FFFFF, 0x80000000,   UINT32_MAX};
        for (size_t i = 0; i < COUNT_OF(words); i++, tried++) {
            store_u32be(at, words[i]);
            accepted += try_damaged(file);
        }
        store_u32be(at, original);
    }
    require(accepted > tried / 5 && accepted < tried * 4 / 5);
    kerf_bytes_free(NULL, &file);
}

/* The images claim bytes that they lack, so nothing but measuring can have been done. */
static void a_scene_past_4_gib_is_refused_before_it_is_written(void **state)
{
    (void)state;
    kerf_scene *scene = kerf_scene_create(NULL);
    kerf_bytes file;
    kerf_error error;
    uint8_t pixel[4];
    for (int i = 0; i < 4; i++) {
        kerf_tex_img *image = kerf_scene_add(scene, KERF_KIND_TEX_IMG, NULL);
        require(image);
        image->pixels = (kerf_bytes){pixel, 1 << 30};
    }
    assert_int_equal(kerf_niff_write(NULL, scene, &file, &error), KERF_ERROR_LIMIT);
    assert_contains(error.message, "at most 4 GiB");
    kerf_scene_free(scene);
}

static kerf_status read_use_and_write(const kerf_host *host, void *input)
{
    const kerf_bytes *file = input;
    kerf_scene *scene;
    kerf_bytes written = {0};
    TRY(kerf_niff_read(host, file->data, file->size, &scene, NULL));
    kerf_status status = use_scene(scene);
    if (status == KERF_OK)
        status = kerf_niff_write(host, scene, &written, NULL);
    kerf_bytes_free(host, &written);
    kerf_scene_free(scene);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    kerf_bytes file = load_sample("everything-2-2");
    fail_each_allocation(read_use_and_write, &file);
    kerf_bytes_free(NULL, &file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_comes_back_with_unknown_blocks_anywhere),
        cmocka_unit_test(absent_lists_stay_absent_and_empty_ones_stay),
        cmocka_unit_test(the_stage_is_read_into_its_fields),
        cmocka_unit_test(skins_order_their_groups_in_their_own_way),
        cmocka_unit_test(images_are_stored_from_the_bottom_up),
        cmocka_unit_test(version_1_0_refuses_what_it_cannot_hold),
        cmocka_unit_test(a_file_cut_off_anywhere_is_refused_with_its_place),
        cmocka_unit_test(any_changed_word_is_refused_with_its_place_or_kept),
        cmocka_unit_test(a_scene_past_4_gib_is_refused_before_it_is_written),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
