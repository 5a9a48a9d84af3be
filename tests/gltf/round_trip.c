/* Seeded scenes through glTF and back, with extras and without. */
#include "gltf/counterpart.h"
#include "random_scene.h"
#include "support/testing.h"

#include <kerf/gltf.h>
#include <kerf/niff.h>

enum { SEED_COUNT = 40 };

static kerf_scene *through_gltf(const kerf_scene *scene, kerf_gltf_extras extras, bool text)
{
    kerf_error error;
    kerf_bytes file;
    kerf_scene *back;
    kerf_gltf_write_options options = {sizeof options, text, extras};
    assert_ok(kerf_gltf_write(NULL, scene, &options, &file, &error), &error);
    assert_ok(kerf_gltf_read(NULL, file.data, file.size, NULL, &back, &error), &error);
    assert_ok(kerf_scene_validate(back, KERF_VALIDATE_STRICT, &error), &error);
    kerf_bytes_free(NULL, &file);
    return back;
}

static void with_extras_every_byte_comes_back(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
        kerf_scene *scene = random_scene(seed);
        kerf_scene *back = through_gltf(scene, KERF_GLTF_EXTRAS_EXACT, seed % 2);
        kerf_bytes before, after;
        require(kerf_niff_write(NULL, scene, &before, NULL) == KERF_OK);
        require(kerf_niff_write(NULL, back, &after, NULL) == KERF_OK);
        if (before.size != after.size || memcmp(before.data, after.data, before.size) != 0)
            fail_msg("seed %d came back changed", (int)seed);
        kerf_bytes_free(NULL, &before);
        kerf_bytes_free(NULL, &after);
        kerf_scene_free(scene);
        kerf_scene_free(back);
    }
}

/* A triangle as it is drawn: its corners in the order of its front, and its Mat's share in them. */
typedef struct drawn {
    float positions[3][3], normals[3][3], colors[3][4], st[3][2];
    mat_look look;
    bool is_skinned;
} drawn;

typedef struct picture {
    const kerf_scene *scene;
    drawn tris[400];
    size_t count;
} picture;

static void draw_shape(picture *out, const kerf_pose *pose, uint32_t index, const kerf_shape *shape)
{
    const kerf_branch *branch = &kerf_pose_place(pose, index)->branch;
    uint32_t mats[16], count = kerf_shape_tri_count(out->scene, shape);
    require(count <= COUNT_OF(mats) && out->count + count <= COUNT_OF(out->tris));
    kerf_shape_mats(out->scene, shape, branch->mat, mats);
    for (uint32_t i = 0; i < count; i++) {
        kerf_posed_tri posed;
        drawn *tri = &out->tris[out->count++];
        kerf_pose_tris(pose, index, shape, i, 1, &posed);
        tri->look = look_of_mat(out->scene, kerf_scene_get(out->scene, KERF_KIND_MAT, mats[i]),
                                variant_of((const kerf_obj *)branch->node, shape));
        tri->is_skinned = shape->geometry.kind != KERF_KIND_TRI;
        for (int k = 0; k < 3; k++) {
            int from = shape->flags & KERF_SHAPE_CULL_FRONT ? (3 - k) % 3 : k;
            memcpy(tri->positions[k], posed.positions[from], sizeof *tri->positions);
            memcpy(tri->normals[k], tri->look.flat ? posed.normal : posed.normals[from],
                   sizeof *tri->normals);
            memcpy(tri->st[k], posed.st[from], sizeof *tri->st);
            look_mix_color(&tri->look, posed.colors[tri->look.blocky ? 0 : from], posed.color,
                           tri->colors[k]);
            for (int c = 0; c < 4; c++)
                tri->colors[k][c] *= tri->look.material.color[c];
        }
    }
}

static void draw(picture *out, const kerf_pose *pose)
{
    out->count = 0;
    for (uint32_t i = 0; i < kerf_pose_count(pose); i++) {
        const kerf_place *place = kerf_pose_place(pose, i);
        const kerf_scene_node *node = place->branch.node;
        const kerf_shape *shape =
            node->kind == KERF_KIND_OBJ ? shape_of_obj(out->scene, (const kerf_obj *)node) : NULL;
        if (shape && place->shown)
            draw_shape(out, pose, i, shape);
    }
}

static bool agree(const float *a, const float *b, size_t count, double tolerance)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(a[i] - b[i]) <= tolerance))
            return false;
    return true;
}

static void assert_same_texture(const picture *a, const mat_look *look, const picture *b,
                                const mat_look *other)
{
    uint8_t pixels[2][100] = {{0}};
    require(other->tex && look->tex->width == other->tex->width &&
            look->tex->height == other->tex->height);
    require(kerf_tex_decode(a->scene, look->tex, 0, pixels[0]) &&
            kerf_tex_decode(b->scene, other->tex, 0, pixels[1]));
    assert_memory_equal(pixels[0], pixels[1], sizeof *pixels);
    assert_int_equal(look->material.wrap_s, other->material.wrap_s);
    assert_int_equal(look->material.wrap_t, other->material.wrap_t);
    assert_int_equal(look->material.nearest, other->material.nearest);
}

static void assert_same_picture(const picture *a, const picture *b, uint64_t seed, int tick)
{
    assert_int_equal(a->count, b->count);
    for (const drawn *tri = a->tris; tri < a->tris + a->count; tri++) {
        const drawn *twin = b->tris;
        while (twin < b->tris + b->count &&
               !agree((const float *)tri->positions, (const float *)twin->positions, 9, 0.01))
            twin++;
        if (twin == b->tris + b->count)
            fail_at(__FILE__, __LINE__, "seed %d, tick %d: triangle %d is lost", (int)seed, tick,
                    (int)(tri - a->tris));
        for (int k = 0; k < 3; k++) {
            require(agree(tri->colors[k], twin->colors[k],
                          tri->look.material.alpha == ALPHA_OPAQUE ? 3 : 4, 1e-4));
            require(!tri->look.tex || agree(tri->st[k], twin->st[k], 2, 1e-5));
            /* The generator does not turn a skin's normals with its bones, so they disagree. */
            require(!tri->look.summary.lit || tri->is_skinned ||
                    agree(tri->normals[k], twin->normals[k], 3, 0.01));
        }
        assert_int_equal(tri->look.material.unlit, twin->look.material.unlit);
        assert_int_equal(tri->look.material.double_sided, twin->look.material.double_sided);
        require(tri->look.material.alpha <= twin->look.material.alpha);
        if (tri->look.tex)
            assert_same_texture(a, &tri->look, b, &twin->look);
    }
}

static void assert_same_view(const kerf_scene *scene, const kerf_pose *pose, const kerf_scene *back,
                             const kerf_pose *other)
{
    const kerf_cam *cam = kerf_scene_get(scene, KERF_KIND_CAM, 0),
                   *twin = kerf_scene_get(back, KERF_KIND_CAM, 0);
    require(twin && twin->type == cam->type);
    require(cam->type == KERF_CAM_ORTHOGRAPHIC || fabsf(cam->fovy - twin->fovy) < 1e-4);
    kerf_posed_cam a = kerf_pose_cam(pose, cam), b = kerf_pose_cam(other, twin);
    for (int i = 0; i < 3; i++) {
        assert_near(b.eye[i], a.eye[i], 0.002);
        assert_near(b.forward[i], a.forward[i], 0.002);
        assert_near(b.up[i], a.up[i], 0.002);
    }
}

static void assert_same_lamps(const kerf_scene *scene, const kerf_scene *back)
{
    const kerf_light *light = kerf_scene_get(scene, KERF_KIND_LIGHT, 0),
                     *twin = kerf_scene_get(back, KERF_KIND_LIGHT, 0);
    for (uint32_t i = 0; i < light->lamps.count; i++) {
        require(twin && twin->type == light->type && twin->lamps.count == light->lamps.count);
        kerf_vec3 a = v3_load(light->lamps.items[i].vector),
                  b = v3_load(twin->lamps.items[i].vector);
        require(agree(light->lamps.items[i].color, twin->lamps.items[i].color, 3, 1e-4));
        require(light->type ? v3_distance(a, b) < 1e-4
                            : v3_distance(v3_normalize(a), v3_normalize(b)) < 1e-4);
    }
}

static void check_every_frame(kerf_gltf_extras extras)
{
    static picture before, after;
    size_t total = 0;
    for (uint64_t seed = 0; seed < SEED_COUNT; seed++) {
        kerf_scene *scene = random_scene(seed), *back = through_gltf(scene, extras, false);
        kerf_pose *pose, *other;
        require(kerf_pose_create(scene, &pose, NULL) == KERF_OK &&
                kerf_pose_create(back, &other, NULL) == KERF_OK);
        assert_near(kerf_pose_duration(other), RANDOM_SCENE_SECONDS, 1e-9);
        before.scene = scene;
        after.scene = back;
        for (int tick = 0; tick <= RANDOM_SCENE_SECONDS * 60; tick++) {
            kerf_pose_set(pose, tick / 60.0, NULL);
            kerf_pose_set(other, tick / 60.0, NULL);
            draw(&before, pose);
            draw(&after, other);
            assert_same_picture(&before, &after, seed, tick);
            assert_same_view(scene, pose, back, other);
            total += before.count;
        }
        assert_same_lamps(scene, back);
        if (extras == KERF_GLTF_EXTRAS_LEAN)
            assert_int_equal(kerf_scene_count(back, KERF_KIND_COLL),
                             kerf_scene_count(scene, KERF_KIND_COLL));
        kerf_pose_free(pose);
        kerf_pose_free(other);
        kerf_scene_free(scene);
        kerf_scene_free(back);
    }
    require(total > 10000);
}

static void without_extras_every_frame_looks_the_same(void **state)
{
    (void)state;
    check_every_frame(KERF_GLTF_EXTRAS_NONE);
}

static void with_lean_extras_every_frame_looks_the_same(void **state)
{
    (void)state;
    check_every_frame(KERF_GLTF_EXTRAS_LEAN);
}

typedef struct trip {
    kerf_scene *scene;
    kerf_gltf_write_options options;
    kerf_bytes file;
} trip;

static kerf_status try_writing(const kerf_host *host, void *input)
{
    trip *given = input;
    kerf_bytes file;
    kerf_status status = kerf_gltf_write(host, given->scene, &given->options, &file, NULL);
    require(status != KERF_OK ||
            (file.size == given->file.size && memcmp(file.data, given->file.data, file.size) == 0));
    kerf_bytes_free(host, &file);
    return status;
}

static kerf_status try_reading(const kerf_host *host, void *input)
{
    const trip *given = input;
    kerf_scene *scene;
    kerf_error error;
    kerf_status status =
        kerf_gltf_read(host, given->file.data, given->file.size, NULL, &scene, &error);
    if (status != KERF_OK)
        assert_contains(error.message, "out of memory");
    require((status == KERF_OK) == (scene != NULL));
    kerf_scene_free(scene);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (kerf_gltf_extras extras = KERF_GLTF_EXTRAS_EXACT; extras <= KERF_GLTF_EXTRAS_NONE;
         extras++) {
        trip given = {random_scene(3 + extras),
                      {sizeof given.options, extras == KERF_GLTF_EXTRAS_LEAN, extras}};
        require(kerf_gltf_write(NULL, given.scene, &given.options, &given.file, NULL) == KERF_OK);
        fail_each_allocation(try_writing, &given);
        fail_each_allocation(try_reading, &given);
        kerf_bytes_free(NULL, &given.file);
        kerf_scene_free(given.scene);
    }
}

/* Digits are changed for digits, so that the JSON stays whole and its numbers go wrong. */
static void damaged_files_are_refused_or_read_soundly(void **state)
{
    (void)state;
    uint64_t random = 1;
    int refused = 0, accepted = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        kerf_scene *scene = random_scene(seed), *back;
        kerf_bytes file, again;
        kerf_gltf_write_options options = {sizeof options, false, seed % 3};
        require(kerf_gltf_write(NULL, scene, &options, &file, NULL) == KERF_OK);
        for (int round = 0; round < 60; round++) {
            uint8_t *at;
            do
                at = file.data + random_below(&random, (uint32_t)file.size);
            while (round % 4 && (*at < '0' || *at > '9' || !strchr(":[, ", at[-1])));
            uint8_t old = *at;
            *at =
                (uint8_t)(round % 4 ? '0' + random_below(&random, 10) : random_below(&random, 256));
            kerf_status status = kerf_gltf_read(NULL, file.data, file.size, NULL, &back, NULL);
            *at = old;
            refused += status != KERF_OK;
            if (status != KERF_OK)
                continue;
            accepted++;
            require(kerf_scene_validate(back, KERF_VALIDATE_LINKS, NULL) == KERF_OK);
            require(kerf_niff_write(NULL, back, &again, NULL) == KERF_OK);
            kerf_bytes_free(NULL, &again);
            kerf_scene_free(back);
        }
        for (size_t size = 0; size < file.size; size += 1 + size / 3)
            assert_int_equal(kerf_gltf_read(NULL, file.data, size, NULL, &back, NULL),
                             KERF_ERROR_BAD_INPUT);
        kerf_bytes_free(NULL, &file);
        kerf_scene_free(scene);
    }
    require(refused > 50 && accepted > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_extras_every_byte_comes_back),
        cmocka_unit_test(without_extras_every_frame_looks_the_same),
        cmocka_unit_test(with_lean_extras_every_frame_looks_the_same),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(damaged_files_are_refused_or_read_soundly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
