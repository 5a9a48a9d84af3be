/* Making a pose: its places, and an order in which each comes after all that it depends on. */
#include "scene/pose.h"
#include "scene/tree.h"

static kerf_status add_place(void *user, const kerf_branch *branch)
{
    kerf_pose *pose = user;
    pose->place_of_id[tree_id(pose->scene, branch->node)] = pose->count;
    pose->states[pose->count++] = (place_state){
        .place.branch = *branch,
        .anim = tree_anim(pose->scene, branch->node),
        .rank = KERF_NO_LINK,
    };
    return KERF_OK;
}

/* The Joint or Effector that `state` links, if it hangs there and nowhere else. */
static place_state *chain_child(const kerf_pose *pose, const place_state *state, kerf_kind kind)
{
    if (!state)
        return NULL;
    const kerf_chain_node *chain = (const kerf_chain_node *)state->place.branch.node;
    place_state *child = pose_state_of(
        pose, (kerf_ref){kind, kind == KERF_KIND_JOINT ? chain->joint : chain->effector});
    return child && pose_parent(pose, child) == state ? child : NULL;
}

static void assign_role(const kerf_pose *pose, place_state *state)
{
    const kerf_scene_node *node = state->place.branch.node;
    if ((state->anim && state->anim->type == KERF_ANIM_BILLBOARD) ||
        (node->kind == KERF_KIND_OBJ && ((const kerf_obj *)node)->type == KERF_OBJ_BILLBOARD))
        state->role = state->role == ROLE_PLAIN ? ROLE_BILLBOARD : state->role;
    if (node->kind != KERF_KIND_CHAIN_ROOT)
        return;
    place_state *first = chain_child(pose, state, KERF_KIND_JOINT);
    place_state *second = chain_child(pose, first, KERF_KIND_JOINT);
    place_state *effector = chain_child(pose, second, KERF_KIND_EFFECTOR);
    if (!effector)
        return;
    first->role = ROLE_FIRST_JOINT;
    first->next_in_chain = (uint32_t)(second - pose->states);
    second->role = ROLE_SECOND_JOINT;
    second->next_in_chain = (uint32_t)(effector - pose->states);
    effector->role = ROLE_EFFECTOR;
}

/* Places wait in lists, each on the first thing that it lacks. */
typedef struct ranking {
    kerf_pose *pose;
    uint32_t *first_waiting, *next_waiting;
    uint32_t ranked, woken;
} ranking;

static void give_rank(ranking *r, uint32_t place)
{
    r->pose->states[place].rank = r->ranked;
    r->pose->order[r->ranked++] = place;
}

static void rank_or_wait(ranking *r, uint32_t place)
{
    const kerf_pose *pose = r->pose;
    const place_state *state = &pose->states[place];
    if (state->rank != KERF_NO_LINK)
        return;
    for (int i = -1; i < KERF_CONSTRAINT_COUNT; i++) {
        const place_state *needed = i < 0 ? pose_parent(pose, state) : pose_target(pose, state, i);
        if (needed && needed->rank == KERF_NO_LINK) {
            r->next_waiting[place] = r->first_waiting[needed - pose->states];
            r->first_waiting[needed - pose->states] = place;
            return;
        }
    }
    give_rank(r, place);
}

static void wake_waiting(ranking *r)
{
    for (; r->woken < r->ranked; r->woken++)
        for (uint32_t place = r->first_waiting[r->pose->order[r->woken]]; place != KERF_NO_LINK;) {
            uint32_t next = r->next_waiting[place];
            rank_or_wait(r, place);
            place = next;
        }
}

static bool rank_places(kerf_pose *pose)
{
    uint32_t *lists = memory_allocate(scene_host(pose->scene), pose->count, 2 * sizeof *lists);
    if (!lists)
        return false;
    ranking r = {pose, lists, lists + pose->count};
    for (uint32_t i = 0; i < pose->count; i++)
        r.first_waiting[i] = KERF_NO_LINK;
    for (uint32_t i = 0; i < pose->count; i++)
        rank_or_wait(&r, i);
    /* What still waits is caught in a circle of constraints; the highest goes without its own. */
    for (uint32_t i = 0; i < pose->count; i++) {
        wake_waiting(&r);
        if (pose->states[i].rank == KERF_NO_LINK)
            give_rank(&r, i);
    }
    memory_free(scene_host(pose->scene), lists);
    return true;
}

static uint32_t morph_frames(const kerf_scene *scene, const kerf_scene_node *node)
{
    const kerf_shape *shape =
        node->kind == KERF_KIND_OBJ
            ? kerf_scene_get(scene, KERF_KIND_SHAPE, ((const kerf_obj *)node)->shape)
            : NULL;
    const kerf_tri_group *group = shape && shape->geometry.kind == KERF_KIND_TRI
                                      ? kerf_scene_get(scene, KERF_KIND_TRI, shape->geometry.index)
                                      : NULL;
    for (int i = 0; group && i < KERF_ATTRIBUTE_COUNT; i++)
        if (group->tracks[i].morph)
            return group->frame_count;
    return 0;
}

static void find_motion(kerf_pose *pose)
{
    bool anything_moves = false;
    pose->duration = surface_duration(pose->scene);
    for (uint32_t i = 0; i < pose->count; i++) {
        place_state *state = &pose->states[i];
        frame_clock clock = anim_clock(state->anim);
        uint32_t frames =
            MAX(clock.last_frame, morph_frames(pose->scene, state->place.branch.node));
        pose->duration = fmax(pose->duration, frames / clock.frames_per_second);
        state->place.moves = clock.last_frame > 0;
        anything_moves |= state->place.moves;
    }
    for (uint32_t i = 0; anything_moves && i < pose->count; i++) {
        place_state *state = &pose->states[i];
        const kerf_anim *anim = state->anim;
        state->unique_scale_moves = pose_parent(pose, state)->unique_scale_moves;
        state->place.moves |= state->unique_scale_moves || state->role != ROLE_PLAIN ||
                              (anim && anim->channel_flags >> KERF_CHANNEL_COUNT);
        state->unique_scale_moves |= anim && (anim->channels[KERF_CHANNEL_UNIQUE_SCALE].count > 1 ||
                                              anim_is_constrained(anim, KERF_COPY_UNIQUE_SCALE));
    }
}

static kerf_status plan(kerf_pose *pose, kerf_error *error)
{
    const kerf_host *host = scene_host(pose->scene);
    uint32_t size = tree_size(pose->scene);
    pose->states = memory_allocate(host, size, sizeof *pose->states);
    pose->place_of_id = memory_allocate(host, size, sizeof *pose->place_of_id);
    pose->order = memory_allocate(host, size, sizeof *pose->order);
    if (!pose->states || !pose->place_of_id || !pose->order)
        return FAIL_NO_MEMORY(error);
    TRY(kerf_scene_walk(pose->scene, add_place, pose, error));
    for (uint32_t i = 0; i < pose->count; i++)
        assign_role(pose, &pose->states[i]);
    find_motion(pose);
    return rank_places(pose) ? KERF_OK : FAIL_NO_MEMORY(error);
}

kerf_status kerf_pose_create(const kerf_scene *scene, kerf_pose **pose, kerf_error *error)
{
    kerf_pose *made = memory_zeroed(scene_host(scene), 1, sizeof *made);
    *pose = NULL;
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->scene = scene;
    made->origin = (place_state){
        .place.shown = true,
        .world = AFFINE_IDENTITY,
        .frame = AFFINE_IDENTITY,
        .unique_scale = {1, 1, 1},
        .rotation = QUATERNION_IDENTITY,
    };
    kerf_status status = plan(made, error);
    if (status != KERF_OK) {
        kerf_pose_free(made);
        return status;
    }
    kerf_pose_set(made, 0, NULL);
    *pose = made;
    return KERF_OK;
}

void kerf_pose_free(kerf_pose *pose)
{
    if (!pose)
        return;
    const kerf_host *host = scene_host(pose->scene);
    memory_free(host, pose->states);
    memory_free(host, pose->place_of_id);
    memory_free(host, pose->order);
    memory_free(host, pose);
}
