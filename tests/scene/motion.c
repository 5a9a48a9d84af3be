#include "scene/making.h"

static const kerf_vec3 ORIGIN = {0, 0, 0}, X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
#define QUARTER ((float)(PI / 2))

static kerf_vec3 point_at(kerf_scene *scene, double seconds, const void *node, kerf_vec3 point)
{
    kerf_pose *pose = pose_of(scene);
    kerf_pose_set(pose, seconds, NULL);
    kerf_vec3 result = point_of(pose, node, point);
    kerf_pose_free(pose);
    return result;
}

static void constrain(kerf_anim *anim, kerf_constraint constraint, const kerf_obj *target)
{
    anim->channel_flags |= 1u << (KERF_CHANNEL_COUNT + constraint);
    anim->targets[constraint] = (kerf_ref){KERF_KIND_OBJ, target->node.index};
}

#define SET_CHANNEL(scene, anim, channel, ...)                                                     \
    ((anim)->channel_flags |= 1u << (channel),                                                     \
     FILL(scene, (anim)->channels[channel], kerf_channel_key, __VA_ARGS__))

static void a_node_is_scaled_then_turned_x_first_then_moved(void **state)
{
    kerf_obj *parent = add_obj(*state, NULL, ORIGIN), *child = add_obj(*state, parent, Y);
    kerf_anim *anim = anim_of(*state, parent);
    *anim->records.items = (kerf_anim_record){{10, 0, 0}, {QUARTER, QUARTER, 0}, {1, 2, 1}};
    assert_at(point_at(*state, 0, child, ORIGIN), 12, 0, 0);
    anim->rotate_order = 0x020103;
    assert_at(point_at(*state, 0, child, ORIGIN), 10, 0, 2);
}

static void keys_ease_hold_and_loop_as_often_as_told(void **state)
{
    kerf_obj *obj = add_obj(*state, NULL, ORIGIN);
    kerf_anim *anim = anim_of(*state, obj);
    anim->type = KERF_ANIM_KEYS;
    anim->frame_rate = 2;
    FILL(*state, anim->records, kerf_anim_record, {{0}, .frame = 0, .ease = KERF_EASE_LINEAR},
         {{4}, .frame = 30, .ease = KERF_EASE_HOLD}, {{8}, .frame = 60, .ease = KERF_EASE_IN},
         {{12}, .frame = 90});
    const double expected[][2] = {{0.25, 1}, {1.99, 4}, {2, 8},    {2.5, 9},
                                  {3, 12},   {3.5, 2},  {300.5, 2}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_at(point_at(*state, expected[i][0], obj, ORIGIN), expected[i][1], 0, 0);
    assert_int_equal(anim->records.items[1].next_frame, 60);
    anim->loop = 2;
    assert_at(point_at(*state, 3.5, obj, ORIGIN), 2, 0, 0);
    assert_at(point_at(*state, 6.5, obj, ORIGIN), 12, 0, 0);
}

static void sampled_angles_that_wrap_round_do_not_spin(void **state)
{
    kerf_obj *obj = add_obj(*state, NULL, ORIGIN);
    kerf_anim *anim = anim_of(*state, obj);
    anim->type = KERF_ANIM_FULL;
    FILL(*state, anim->records, kerf_anim_record, {{0}, {0, 0, 3}, {1, 1, 1}},
         {{2}, {0, 0, -3}, {1, 1, 1}});
    assert_at(point_at(*state, 0.5 / 60, obj, X), 0, 0, 0);
}

static void channels_move_an_anim_that_calls_itself_static(void **state)
{
    kerf_obj *obj = add_obj(*state, NULL, ORIGIN);
    kerf_anim *anim = anim_of(*state, obj);
    anim->records.count = 0;
    SET_CHANNEL(*state, anim, KERF_CHANNEL_TRANSLATION, {KERF_CURVE_HERMITE, 0, {0}, {0, 0.1f}},
                {KERF_CURVE_HERMITE, 60, {32}, {0, 0, 0.1f}});
    assert_at(point_at(*state, 0.25, obj, ORIGIN), 5, 6 * 9 / 64.0, -6 * 3 / 64.0);
    SET_CHANNEL(*state, anim, KERF_CHANNEL_ORIENTATION, {0, 1, {0, 0, 2, 0, 1, 1}});
    assert_at(point_at(*state, 0, obj, v3(1, 2, 0)), 0, 2, 1);
    SET_CHANNEL(*state, anim, KERF_CHANNEL_ROTATE_AXIS, {0, 1, {0, 1, 0, QUARTER}});
    assert_at(point_at(*state, 0, obj, X), 0, 0, -1);
    SET_CHANNEL(*state, anim, KERF_CHANNEL_ROTATE_Z, {0, 1, {QUARTER}});
    assert_at(point_at(*state, 1, obj, X), 32, 1, 0);
}

static void unique_scale_follows_the_childs_own_axes(void **state)
{
    kerf_obj *parent = add_obj(*state, NULL, ORIGIN), *child = add_obj(*state, parent, X);
    kerf_anim *anim = anim_of(*state, parent);
    anim_of(*state, child)->records.items->rotate[2] = QUARTER;
    SET_CHANNEL(*state, anim, KERF_CHANNEL_SCALE, {0, 0, {3, 1, 1}});
    assert_at(point_at(*state, 0, child, X), 3, 1, 0);
    anim->channel_flags = 0;
    SET_CHANNEL(*state, anim, KERF_CHANNEL_UNIQUE_SCALE, {0, 0, {3, 1, 1}});
    assert_at(point_at(*state, 0, child, X), 3, 3, 0);
    kerf_pose *pose = pose_of(*state);
    assert_at(v3_of(kerf_pose_place(pose, 1)->scale), 3, 1 / 3.0, 1);
    kerf_pose_free(pose);
}

static void constraints_wait_for_targets_that_come_later(void **state)
{
    kerf_obj *base = add_obj(*state, NULL, X), *aimer = add_obj(*state, base, ORIGIN);
    kerf_obj *follower = add_obj(*state, NULL, ORIGIN),
             *leader = add_obj(*state, NULL, v3(1, 0, 5));
    anim_of(*state, base)->records.items->rotate[2] = 1;
    anim_of(*state, leader)->records.items->rotate[0] = QUARTER;
    constrain(anim_of(*state, aimer), KERF_AIM_X, follower);
    constrain(anim_of(*state, follower), KERF_COPY_POSITION, leader);
    constrain(anim_of(*state, follower), KERF_COPY_ORIENTATION, leader);
    assert_at(point_at(*state, 0, aimer, X), 1, 0, 1);
    assert_at(point_at(*state, 0, follower, Y), 1, 0, 6);
}

static void constraints_in_a_circle_still_give_one_pose(void **state)
{
    kerf_obj *parent = add_obj(*state, NULL, X), *child = add_obj(*state, parent, Y);
    constrain(anim_of(*state, parent), KERF_COPY_POSITION, child);
    kerf_pose *pose = pose_of(*state);
    kerf_pose_set(pose, 0, NULL);
    assert_at(point_of(pose, child, ORIGIN), 1, 1, 0);
    kerf_pose_free(pose);
}

static void billboards_face_their_target_or_else_the_eye(void **state)
{
    kerf_obj *stand = add_obj(*state, NULL, X), *board = add_obj(*state, stand, ORIGIN);
    kerf_obj *target = add_obj(*state, NULL, v3(9, 0, 0));
    kerf_anim *anim = anim_of(*state, board);
    anim->type = KERF_ANIM_BILLBOARD;
    *anim->records.items = (kerf_anim_record){.lookat = target->node.index, .upper = KERF_NO_LINK};
    assert_at(point_at(*state, 0, board, v3(0, 2, 1)), 2, 2, 0);
    anim->records.items->lookat = KERF_NO_LINK;
    kerf_pose *pose = pose_of(*state);
    kerf_pose_set(pose, 0, (double[]){1, 0, -7});
    assert_at(point_of(pose, board, v3(0, 2, 1)), 1, 2, -1);
    kerf_pose_free(pose);
}

static void the_eye_chooses_one_level_of_detail_or_none(void **state)
{
    kerf_obj *obj = add_obj(*state, NULL, X);
    add_node(*state, KERF_KIND_OBJ);
    add_node(*state, KERF_KIND_OBJ);
    FILL(*state, obj->lods, kerf_lod, {10, 1}, {20, 2});
    kerf_pose *pose = pose_of(*state);
    for (int step = 0; step < 4; step++) {
        obj->lods.items[1].distance = step == 3 ? NAN : 20;
        kerf_pose_set(pose, 0, (double[]){10.5 + 10 * step, 0, 0});
        assert_int_equal(kerf_pose_place(pose, 1)->shown, step == 0);
        assert_int_equal(kerf_pose_place(pose, 2)->shown, step % 2);
    }
    kerf_pose_free(pose);
}

static void a_cameras_up_may_be_a_point_or_a_direction(void **state)
{
    kerf_cam *cam = add_node(*state, KERF_KIND_CAM);
    const struct {
        kerf_vec3 eye, up;
        bool up_is_child;
    } cases[] = {
        {{0, 9, 50}, {0, 10, 50}}, {{0, 9, 50}, {0, 1, 0}},       {{0, 1.8, 1.5}, {0, 1, 0}},
        {{1, -1, 0}, {1, 0, 0}},   {{0, 9, 50}, {0, 1, 0}, true}, {{1, -3, 0}, {0, 3, 0}, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        kerf_obj *eye = add_obj(*state, NULL, cases[i].eye);
        cam->eye = eye->node.index;
        cam->lookat = add_obj(*state, eye, v3(0, 0, -5))->node.index;
        cam->up = add_obj(*state, cases[i].up_is_child ? eye : NULL, cases[i].up)->node.index;
        kerf_pose *pose = pose_of(*state);
        kerf_posed_cam posed = kerf_pose_cam(pose, cam);
        assert_at(v3_of(posed.forward), 0, 0, -1);
        assert_at(v3_of(posed.up), 0, 1, 0);
        kerf_pose_free(pose);
    }
}

typedef struct chain {
    kerf_chain_node *first, *second, *effector;
    kerf_anim *goal;
} chain;

/* Bones of 3 and 4, from the origin of `holder`. */
static chain add_chain(kerf_scene *scene, kerf_obj *holder)
{
    kerf_chain_node *root = add_node(scene, KERF_KIND_CHAIN_ROOT);
    chain c = {add_node(scene, KERF_KIND_JOINT), add_node(scene, KERF_KIND_JOINT),
               add_node(scene, KERF_KIND_EFFECTOR), kerf_scene_add_static_anim(scene, NULL)};
    require(c.goal && kerf_scene_link(scene, &holder->chain_roots, 0));
    root->joint = c.first->node.index;
    c.first->joint = c.second->node.index;
    c.second->effector = 0;
    c.first->length = 3;
    c.second->length = 4;
    c.effector->anim = c.goal->node.index;
    return c;
}

static void two_bones_bend_the_way_that_their_flag_says(void **state)
{
    chain c = add_chain(*state, add_obj(*state, NULL, Z));
    c.goal->records.items->translate[0] = 5;
    assert_at(point_at(*state, 0, c.second, ORIGIN), 1.8, -2.4, 1);
    c.second->type = KERF_JOINT_SECOND | KERF_JOINT_BENDS_DOWN;
    assert_at(point_at(*state, 0, c.second, ORIGIN), 1.8, 2.4, 1);
    assert_at(point_at(*state, 0, c.effector, X), 6, 0, 1);

    kerf_anim *turn = kerf_scene_add_static_anim(*state, NULL);
    require(turn);
    c.first->anim = turn->node.index;
    constrain(turn, KERF_AIM_Y, add_obj(*state, NULL, v3(0, 0, 9)));
    assert_at(point_at(*state, 0, c.second, ORIGIN), 1.8, 0, 3.4);
}

static void two_bones_keep_their_lengths_and_reach_what_they_can(void **state)
{
    kerf_obj *holder = add_obj(*state, NULL, ORIGIN);
    anim_of(*state, holder)->records.items->rotate[1] = 0.7f;
    chain c = add_chain(*state, holder);
    kerf_obj *target = add_obj(*state, NULL, ORIGIN);
    constrain(c.goal, KERF_COPY_POSITION, target);
    float *goal = anim_of(*state, target)->records.items->translate;
    uint64_t seed = 3;
    for (int i = 0; i < 900; i++) {
        goal[i % 3] = (float)random_between(&seed, -6, 6);
        kerf_vec3 elbow = point_at(*state, 0, c.second, ORIGIN), wanted = v3_load(goal);
        kerf_vec3 tip = point_at(*state, 0, c.effector, ORIGIN);
        wanted = v3_scale(v3_normalize(wanted), clamp(v3_length(wanted), 1, 7));
        assert_near(v3_length(elbow), 3, 1e-9);
        assert_near(v3_distance(elbow, tip), 4, 1e-9);
        assert_at(tip, wanted.x, wanted.y, wanted.z);
    }
}

static kerf_posed_tri tri_at(kerf_scene *scene, double seconds, const kerf_shape *shape)
{
    kerf_pose *pose = pose_of(scene);
    kerf_pose_set(pose, seconds, NULL);
    kerf_posed_tri tri;
    kerf_pose_tris(pose, 0, shape, 0, 1, &tri);
    kerf_pose_free(pose);
    return tri;
}

static void morphs_blend_at_the_rate_of_their_objs_anim(void **state)
{
    kerf_obj *obj = add_obj(*state, NULL, Z);
    kerf_shape *shape = add_soup(*state, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 1);
    kerf_tri_group *group = kerf_scene_get(*state, KERF_KIND_TRI, 0);
    kerf_track *track = &group->tracks[KERF_VTX];
    obj->shape = 0;
    group->frame_count = 60;
    track->morph = KERF_MORPH_KEYS;
    uint32_t wide = VALUES(*state, KERF_KIND_VTX, 0, 0, 0, 5, 0, 0, 0, 1, 0);
    FILL(*state, track->groups, uint32_t, 0, wide);
    track->frames = (uint32_t[]){0, 60};
    assert_at(v3_load(tri_at(*state, 0.5, shape).positions[1]), 3, 0, 1);
    assert_at(v3_load(tri_at(*state, 0.5, shape).normals[1]), 0, 0, 1);
    anim_of(*state, obj)->frame_rate = 2;
    assert_at(v3_load(tri_at(*state, 0.5, shape).positions[1]), 2, 0, 1);
    anim_of(*state, obj)->frame_rate = 30;
    assert_at(v3_load(tri_at(*state, 0.5, shape).positions[1]), 3, 0, 1);
}

static kerf_bone bone_with(kerf_scene *scene, uint32_t obj, float x, float weight)
{
    const uint32_t none = KERF_NO_LINK;
    return (kerf_bone){{KERF_KIND_OBJ, obj},
                       {none, none},
                       VALUES(scene, KERF_KIND_WEIGHT, weight),
                       {VALUES(scene, KERF_KIND_VTX, x, 0, 0), none, none, none, none}};
}

static void skins_follow_one_bone_or_several_or_an_angle(void **state)
{
    kerf_scene *scene = *state;
    add_obj(scene, NULL, Z);
    anim_of(scene, add_obj(scene, NULL, X))->records.items->rotate[2] = QUARTER / 2;
    add_obj(scene, NULL, v3(0, 8, 0));
    kerf_skin *skin = add_node(scene, KERF_KIND_ENVELOPE);
    const kerf_external no = {KERF_NO_LINK, KERF_NO_LINK};
    for (int type = 0; type < KERF_SKIN_TYPE_COUNT; type++)
        FILL(scene, skin->parts[type], kerf_skin_part,
             {KERF_NO_LINK, KERF_NO_LINK, .hinge = {{KERF_KIND_OBJ, 0}, {KERF_KIND_OBJ, 1}},
              .external_hinge = {no, no}});
    FILL(scene, skin->parts[KERF_SKIN_RIGID].items->bones, kerf_bone, bone_with(scene, 2, 3, 0));
    FILL(scene, skin->parts[KERF_SKIN_WEIGHTED].items->bones, kerf_bone, bone_with(scene, 0, 4, 75),
         bone_with(scene, 2, 0, 25));
    FILL(scene, skin->parts[KERF_SKIN_MORPH].items->bones, kerf_bone, bone_with(scene, 0, 0, 0),
         bone_with(scene, 0, 10, 0), bone_with(scene, 0, 99, 0));
    FILL(scene, skin->tris, kerf_skin_tri, {.corners = {{0}, {1}, {2}}});
    kerf_shape *shape = add_node(scene, KERF_KIND_SHAPE);
    shape->geometry = (kerf_ref){KERF_KIND_ENVELOPE, 0};
    kerf_posed_tri tri = tri_at(scene, 0, shape);
    assert_at(v3_load(tri.positions[0]), 3, 8, 0);
    assert_at(v3_load(tri.positions[1]), 3, 2, 0.75);
    assert_at(v3_load(tri.positions[2]), 5, 0, 1);
}

static void a_mats_colour_runs_between_its_keys(void **state)
{
    kerf_mat *mat = add_node(*state, KERF_KIND_MAT);
    FILL(*state, mat->prim_keys, kerf_color_key, {KERF_CURVE_LINEAR, 0, {0, 1, 0, 1}},
         {KERF_CURVE_LINEAR, 120, {1, 0, 0, 1}});
    float rgba[4];
    kerf_mat_prim_at(mat, 2.5, rgba);
    assert_at(v3_load(rgba), 0.25, 0.75, 0);
    kerf_pose *pose = pose_of(*state);
    assert_near(kerf_pose_duration(pose), 2, 0);
    kerf_pose_free(pose);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_node_is_scaled_then_turned_x_first_then_moved),
        scene_test(keys_ease_hold_and_loop_as_often_as_told),
        scene_test(sampled_angles_that_wrap_round_do_not_spin),
        scene_test(channels_move_an_anim_that_calls_itself_static),
        scene_test(unique_scale_follows_the_childs_own_axes),
        scene_test(constraints_wait_for_targets_that_come_later),
        scene_test(constraints_in_a_circle_still_give_one_pose),
        scene_test(billboards_face_their_target_or_else_the_eye),
        scene_test(the_eye_chooses_one_level_of_detail_or_none),
        scene_test(a_cameras_up_may_be_a_point_or_a_direction),
        scene_test(two_bones_bend_the_way_that_their_flag_says),
        scene_test(two_bones_keep_their_lengths_and_reach_what_they_can),
        scene_test(morphs_blend_at_the_rate_of_their_objs_anim),
        scene_test(skins_follow_one_bone_or_several_or_an_angle),
        scene_test(a_mats_colour_runs_between_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
