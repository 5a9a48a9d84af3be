#include "scene/allowance.h"
#include "scene/making.h"

#include <string.h>

static void the_example_is_a_sound_unit_sphere_that_faces_out(void **state)
{
    (void)state;
    kerf_scene *scene;
    kerf_error error;
    assert_ok(kerf_scene_example(NULL, &scene, &error), &error);
    assert_ok(kerf_scene_validate(scene, KERF_VALIDATE_STRICT, &error), &error);
    kerf_pose *pose = pose_of(scene);
    const kerf_shape *shape = kerf_scene_get(scene, KERF_KIND_SHAPE, 0);
    double area = 0;
    for (uint32_t i = 0; i < kerf_shape_tri_count(scene, shape); i++) {
        kerf_posed_tri tri;
        kerf_pose_tris(pose, 0, shape, i, 1, &tri);
        kerf_vec3 a = v3_load(tri.positions[0]);
        kerf_vec3 cross = triangle_cross(a, v3_load(tri.positions[1]), v3_load(tri.positions[2]));
        assert_near(v3_length(a), 1, 1e-6);
        assert_at(v3_load(tri.normals[0]), a.x, a.y, a.z);
        require(v3_dot(v3_normalize(cross), a) > 0.9);
        area += v3_length(cross) / 2;
    }
    assert_near(area, 4 * PI, 0.15);
    mat_summary look = mat_summarize(scene, kerf_scene_get(scene, KERF_KIND_MAT, 0), false);
    require(look.lit && look.is_product && look.color == KERF_SOURCE_TEX0);
    kerf_pose_free(pose);
    kerf_scene_free(scene);
}

static kerf_status make_example(const kerf_host *host, void *input)
{
    (void)input;
    kerf_scene *scene;
    kerf_status status = kerf_scene_example(host, &scene, NULL);
    kerf_scene_free(scene);
    return status;
}

static void building_survives_any_failed_allocation(void **state)
{
    (void)state;
    fail_each_allocation(make_example, NULL);
}

static void assert_breaks_rule(const kerf_scene *scene, const char *words)
{
    kerf_error error;
    assert_ok(kerf_scene_validate(scene, KERF_VALIDATE_WARN, &error), &error);
    assert_int_equal(kerf_scene_validate(scene, KERF_VALIDATE_STRICT, &error),
                     KERF_ERROR_BAD_INPUT);
    assert_contains(error.message, words);
}

static void broken_rules_fail_only_strict_validation(void **state)
{
    kerf_scene *scene = *state;
    require(kerf_scene_add(scene, KERF_KIND_NAME, "two words"));
    assert_breaks_rule(scene, "Name 0, field characters");
    kerf_mat *mat = add_node(scene, KERF_KIND_MAT);
    mat->shade = KERF_SHADE_SCENE_LIGHT;
    assert_breaks_rule(scene, "no Light");
    add_node(scene, KERF_KIND_LIGHT);
    require(kerf_scene_link(scene, &scene->lights, 0));
    mat->combiner.color[0] = KERF_SOURCE_VTX;
    assert_breaks_rule(scene, "vertex colour under lighting");
    kerf_obj *parent = add_obj(scene, NULL, v3(0, 0, 0));
    for (int i = 0; i < 32; i++)
        add_obj(scene, parent, v3(0, 0, 0));
    require(kerf_scene_link(scene, &scene->objs, 5));
    assert_breaks_rule(scene, "Obj 5, field parent_link: it is linked more than once");
    add_obj(scene, parent, v3(0, 0, 0));
    assert_breaks_rule(scene, "33 children");
}

static void what_blend2niff_writes_is_accepted(void **state)
{
    kerf_scene *scene = *state;
    kerf_shape *shape = add_soup(scene, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 1);
    kerf_tri_group *group = kerf_scene_get(scene, KERF_KIND_TRI, 0);
    group->tracks[KERF_VTX_COLOR].group = VALUES(scene, KERF_KIND_VTX_COLOR, 0.5f, 0, 0, 1);
    group->tris.items->corners[2].color = 2;
    kerf_mat *mat = add_node(scene, KERF_KIND_MAT);
    mat->shade = KERF_SHADE_LOCAL_LIGHT;
    mat->light = 0;
    kerf_tex *tex = add_node(scene, KERF_KIND_TEX);
    require(kerf_tex_set_pixels(scene, tex, 1, 1, (uint8_t[4]){0}));
    ((kerf_tex_img *)kerf_scene_get(scene, KERF_KIND_TEX_IMG, 0))->pixels.size = 3;

    kerf_pose *pose = pose_of(scene);
    kerf_posed_tri tri;
    kerf_pose_tris(pose, KERF_NO_LINK, shape, 0, 1, &tri);
    require(tri.colors[2][0] == 0.5f && !kerf_tex_decode(scene, tex, 0, NULL));
    kerf_pose_free(pose);

    kerf_error error;
    group->tris.items->corners[2].color = 1;
    assert_int_equal(kerf_scene_finish(scene, &error), KERF_ERROR_BAD_INPUT);
    assert_non_null(strstr(error.message, "vtx_color_index"));
    group->tris.items->corners[2].color = 2;
    require(kerf_scene_link(scene, &mat->texs, 0));
    assert_int_equal(kerf_scene_finish(scene, &error), KERF_ERROR_BAD_INPUT);
    assert_contains(error.message, "TexImg 0 does not hold 1 x 1 pixels");
}

static kerf_status keep_branch(void *user, const kerf_branch *branch)
{
    kerf_branch **next = user;
    *(*next)++ = *branch;
    return KERF_OK;
}

static void a_walk_hands_down_mats_and_activity(void **state)
{
    kerf_scene *scene = *state;
    kerf_obj *loose = add_node(scene, KERF_KIND_OBJ);
    kerf_obj *root = add_obj(scene, NULL, v3(0, 0, 0)), *off = add_obj(scene, root, v3(0, 0, 0));
    kerf_obj *leaf = add_obj(scene, off, v3(0, 0, 0)), *level = add_node(scene, KERF_KIND_OBJ);
    FILL(scene, root->lods, kerf_lod, {10, level->node.index});
    add_node(scene, KERF_KIND_MAT);
    root->mat = off->active = 0;
    leaf->type = KERF_OBJ_BILLBOARD;
    kerf_error error;
    assert_ok(kerf_scene_finish(scene, &error), &error);
    require(leaf->parent == off->node.index && level->parent == root->node.index);
    require(root->has_billboard && !leaf->has_billboard && !level->has_billboard);

    kerf_branch b[5], *next = b;
    assert_ok(kerf_scene_walk(scene, keep_branch, &next, &error), &error);
    require(next == b + 5);
    require(b[0].node == &root->node && b[0].parent == KERF_NO_LINK && b[0].active);
    require(b[1].node == &level->node && b[1].lod == 0 && b[1].mat == 0 && b[1].active);
    require(b[3].node == &leaf->node && b[3].parent == 2 && b[3].depth == 2 && !b[3].active);
    require(b[3].mat == 0 && b[3].lod == KERF_NO_LINK);
    require(b[4].node == &loose->node && !b[4].active && b[4].mat == KERF_NO_LINK);
}

static void a_very_deep_tree_needs_no_stack(void **state)
{
    enum { DEPTH = 200000 };
    kerf_scene *scene = *state;
    kerf_obj *tip = add_obj(scene, NULL, v3(1, 0, 0));
    for (uint32_t i = 1; i < DEPTH; i++) {
        require(kerf_scene_link(scene, &tip->children, i));
        tip = add_node(scene, KERF_KIND_OBJ);
        tip->anim = 0;
    }
    kerf_pose *pose = pose_of(scene);
    assert_at(point_of(pose, tip, v3(0, 0, 0)), DEPTH, 0, 0);
    kerf_pose_free(pose);

    kerf_error error;
    require(kerf_scene_link(scene, &tip->children, 1));
    scene->objs.count = 0;
    assert_int_equal(kerf_scene_finish(scene, &error), KERF_ERROR_BAD_INPUT);
    assert_contains(error.message,
                    "Obj 199999, field child_link: links Obj 1, which is its ancestor");
}

static void a_triangle_takes_its_parts_mat_then_its_shapes_then_the_inherited(void **state)
{
    kerf_scene *scene = *state;
    kerf_shape *shape = add_soup(scene, (float[27]){0}, 3);
    for (uint32_t i = 0; i < 2; i++) {
        kerf_part *part = add_node(scene, KERF_KIND_PART);
        require(kerf_scene_link(scene, &part->tris, i) && kerf_scene_link(scene, &shape->parts, i));
        part->mat = i ? KERF_USE_SHAPE_MAT : 7;
    }
    ((kerf_switch *)add_node(scene, KERF_KIND_SWITCH))->default_link = 4;
    uint32_t mats[3];
    kerf_shape_mats(scene, shape, 5, mats);
    assert_memory_equal(mats, ((uint32_t[]){7, 5, 5}), sizeof mats);
    shape->mat = KERF_SWITCHED | 0;
    kerf_shape_mats(scene, shape, 5, mats);
    assert_memory_equal(mats, ((uint32_t[]){7, 4, 4}), sizeof mats);
}

static void both_ways_of_writing_a_combiner_are_summarized(void **state)
{
    enum { VTX = 1, TRI = 2, PRIM = 4, TEX0 = 8, N64 = KERF_COMBINE_N64, LIT = 2 };
    static const struct {
        uint32_t type, shade, color[2], alpha;
        mat_summary expected;
    } cases[] = {
        {0, 0, {9}, 0x90000, {TEX0 | VTX, TEX0 | VTX, false, true}},
        {0, LIT, {2}, 0x20000, {TRI, TRI, true, true}},
        {0, LIT, {1}, 0, {VTX, 0, false, true}},
        {0, LIT, {TEX0 | PRIM}, 0, {TEX0 | PRIM, 0, true, false}},
        {0, 0, {TEX0 | PRIM}, 0, {TEX0, 0, false, true}},
        {N64, LIT, {0x010F040F}, 0x0F0F0F01, {TEX0, TEX0, true, true}},
        {N64, 0, {0x030F040F}, 0x0F0F0F04, {PRIM | VTX, VTX, false, true}},
        {N64, LIT, {0x010F030F, 0x000F040F}, 0x0F0F0F0E, {TEX0 | PRIM, 0, true, true}},
    };
    kerf_scene *scene = *state;
    kerf_mat *mat = add_node(scene, KERF_KIND_MAT);
    add_node(scene, KERF_KIND_TEX);
    require(kerf_scene_link(scene, &mat->texs, 0));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mat->shade = cases[i].shade;
        mat->combiner = (kerf_combiner){
            cases[i].type, {cases[i].color[0], cases[i].color[1]}, {cases[i].alpha, KERF_NO_LINK}};
        mat_summary got = mat_summarize(scene, mat, cases[i].color[1]);
        mat_summary expected = cases[i].expected;
        if (got.color != expected.color || got.alpha != expected.alpha || got.lit != expected.lit ||
            got.is_product != expected.is_product)
            fail_msg("case %zu gives %u, %u, %d, %d", i, got.color, got.alpha, got.lit,
                     got.is_product);
    }
}

static void all_three_render_modes_give_a_blend(void **state)
{
    (void)state;
    require(kerf_render_blend(&(kerf_render){0, KERF_RENDER_OPAQUE, {0x101}}) == KERF_BLEND_OPAQUE);
    require(kerf_render_blend(&(kerf_render){0, KERF_RENDER_CUTOUT}) == KERF_BLEND_CUTOUT);
    require(kerf_render_blend(&(kerf_render){0, 0x100000}) == KERF_BLEND_TRANSLUCENT);
    require(kerf_render_blend(&(kerf_render){0, 0x01D00000, {0x301810}}) == KERF_BLEND_TRANSLUCENT);
    require(kerf_render_blend(&(kerf_render){1, 0x04D00000, {0x111, 0x01000206}}) ==
            KERF_BLEND_CUTOUT);
}

static void indexed_images_of_any_size_decode_to_their_colours(void **state)
{
    kerf_scene *scene = *state;
    uint64_t seed = 5;
    for (int round = 0; round < 50; round++) {
        uint32_t width = 1 + random_below(&seed, 9), height = 1 + random_below(&seed, 9);
        uint32_t color_count = round % 2 ? 16 : 256;
        uint8_t colors[256 * 4], indices[81], rgba[81 * 4];
        for (size_t i = 0; i < sizeof colors; i++)
            colors[i] = (uint8_t)(i % 4 == 3 ? 255 * random_below(&seed, 2) : random_next(&seed));
        for (size_t i = 0; i < sizeof indices; i++)
            indices[i] = (uint8_t)random_below(&seed, color_count);
        kerf_tex *tex = add_node(scene, KERF_KIND_TEX);
        require(kerf_tex_set_indexed(scene, tex, width, height, indices, colors, color_count));
        require(kerf_tex_decode(scene, tex, 0, rgba));
        for (size_t i = 0; i < width * height * 4; i++)
            require(abs(rgba[i] - colors[indices[i / 4] * 4 + i % 4]) <= 5);
    }
}

static void the_allowance_is_a_gibibyte_and_64_times_the_input(void **state)
{
    (void)state;
    allowance left = {1000};
    require(!allowance_spend(&left, UINT64_MAX / 2 + 1, 2));
    require(allowance_spend(&left, 1 << 20, 1 << 10) && !allowance_spend(&left, 64001, 1));
    require(allowance_spend(&left, 1000, 64) && !allowance_spend(&left, 1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_is_a_sound_unit_sphere_that_faces_out),
        cmocka_unit_test(building_survives_any_failed_allocation),
        cmocka_unit_test(the_allowance_is_a_gibibyte_and_64_times_the_input),
        scene_test(broken_rules_fail_only_strict_validation),
        scene_test(what_blend2niff_writes_is_accepted),
        scene_test(a_walk_hands_down_mats_and_activity),
        scene_test(a_very_deep_tree_needs_no_stack),
        scene_test(a_triangle_takes_its_parts_mat_then_its_shapes_then_the_inherited),
        scene_test(both_ways_of_writing_a_combiner_are_summarized),
        cmocka_unit_test(all_three_render_modes_give_a_blend),
        scene_test(indexed_images_of_any_size_decode_to_their_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
