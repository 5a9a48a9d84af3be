/* What lies behind a kerf_pose. */
#ifndef KERF_SCENE_POSE_H
#define KERF_SCENE_POSE_H

#include "scene/anim.h"

typedef enum place_role {
    ROLE_PLAIN,
    ROLE_BILLBOARD,
    ROLE_FIRST_JOINT, /* Solving it also sets the `local` of the other two. */
    ROLE_SECOND_JOINT,
    ROLE_EFFECTOR,
} place_role;

typedef struct place_state {
    kerf_place place;
    const kerf_anim *anim;
    place_role role;
    uint32_t rank;           /* Its turn. A constraint counts only if its target's comes earlier. */
    uint32_t next_in_chain;  /* Of the two joints. */
    uint32_t lod;            /* The level of detail that it has chosen, or KERF_NO_LINK. */
    bool unique_scale_moves; /* Its own or an ancestor's. */
    local_pose local;
    affine world, frame; /* `frame` leaves out the unique scale, which children apply themselves. */
    kerf_vec3 unique_scale; /* Gathered from the root down, as is `rotation`. */
    quaternion rotation;
} place_state;

struct kerf_pose {
    const kerf_scene *scene;
    place_state *states;
    place_state origin; /* Stands in as the parent of the roots. */
    uint32_t count;
    uint32_t *place_of_id; /* By tree id. */
    uint32_t *order;       /* Places by rank. */
    double seconds, duration;
    bool has_eye;
    kerf_vec3 eye;
};

/* NULL if `ref` names no node of the tree. */
place_state *pose_state_of(const kerf_pose *pose, kerf_ref ref);

static inline const place_state *pose_parent(const kerf_pose *pose, const place_state *state)
{
    uint32_t parent = state->place.branch.parent;
    return parent == KERF_NO_LINK ? &pose->origin : &pose->states[parent];
}

/* What a place's constraint follows, or NULL. A billboard's targets count as aims of z and y, and a
 * first joint follows its effector's position. */
const place_state *pose_target(const kerf_pose *pose, const place_state *state,
                               kerf_constraint constraint);

/* Sets `state->local` for the pose's time, once all of earlier rank are placed. */
void pose_solve_local(kerf_pose *pose, place_state *state);

/* Whether a Shape's positions depend on more than its Obj's transform. */
bool shape_deforms(const kerf_scene *scene, const kerf_shape *shape);

#endif
