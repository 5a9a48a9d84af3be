/* Filling in the fields that follow from the rest of a scene. */
#include "scene/store.h"

typedef struct family_member {
    kerf_obj *obj; /* NULL for an IK node. */
    uint32_t parent;
    bool has_billboard;
} family_member;

typedef struct family {
    kerf_scene *scene;
    kerf_error *error;
    ARRAY(family_member) members;
} family;

static kerf_status enlist(void *user, const kerf_branch *branch)
{
    family *all = user;
    family_member member = {.parent = branch->parent};
    if (branch->node->kind == KERF_KIND_OBJ)
        member.obj = kerf_scene_get(all->scene, KERF_KIND_OBJ, branch->node->index);
    return ARRAY_PUSH(scene_host(all->scene), &all->members, member) ? KERF_OK
                                                                     : FAIL_NO_MEMORY(all->error);
}

static kerf_status finish_objs(kerf_scene *scene, kerf_error *error)
{
    family all = {scene, error};
    kerf_status status = kerf_scene_walk(scene, enlist, &all, error);
    for (size_t i = all.members.count; status == KERF_OK && i-- > 0;) {
        family_member *member = &all.members.items[i];
        family_member *parent = member->parent < i ? &all.members.items[member->parent] : NULL;
        bool is_billboard = member->obj && member->obj->type == KERF_OBJ_BILLBOARD;
        if (parent && (is_billboard || member->has_billboard))
            parent->has_billboard = true;
        if (member->obj) {
            member->obj->has_billboard = member->has_billboard;
            member->obj->parent = parent && parent->obj ? parent->obj->node.index : KERF_NO_LINK;
        }
    }
    ARRAY_FREE(scene_host(scene), &all.members);
    return status;
}

static void finish_shape(kerf_scene *scene, const kerf_shape *shape)
{
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        kerf_part *part = kerf_scene_get(scene, KERF_KIND_PART, shape->parts.items[i]);
        if (part)
            part->tri_group =
                shape->geometry.kind == KERF_KIND_TRI ? shape->geometry.index : KERF_NO_LINK;
    }
}

static void finish_anim(kerf_anim *anim)
{
    kerf_anim_record *records = anim->records.items;
    for (uint32_t i = 0; i < anim->records.count; i++)
        records[i].next_frame = i + 1 < anim->records.count ? records[i + 1].frame : KERF_NO_LINK;
}

kerf_status kerf_scene_finish(kerf_scene *scene, kerf_error *error)
{
    TRY(kerf_scene_validate(scene, KERF_VALIDATE_LINKS, error));
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_SHAPE); i++)
        finish_shape(scene, kerf_scene_get(scene, KERF_KIND_SHAPE, i));
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_ANIM); i++)
        finish_anim(kerf_scene_get(scene, KERF_KIND_ANIM, i));
    return finish_objs(scene, error);
}
