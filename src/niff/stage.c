/* The records of the Scene and of what stands in it. */
#include "niff/records.h"

void transfer_scene(stream *s, void *node, uint32_t tag)
{
    kerf_scene *scene = node;
    record r = record_start(s);
    s->place.node = "Scene";
    s->place.node_index = 0;
    transfer_constant(s, tag, "tag");
    transfer_constant(s, 44, "header_size");
    record_size(s, &r, "size");
    transfer_word(s, &scene->video, "cfg");
    transfer_word(s, &scene->node.name, "name_index");
    TRANSFER_COUNT(s, scene->objs, 4, "obj_link_num");
    TRANSFER_COUNT(s, scene->envs, 4, "env_link_num");
    TRANSFER_COUNT(s, scene->cams, 4, "cam_link_num");
    TRANSFER_COUNT(s, scene->lights, 4, "light_link_num");
    record_block_sizes(s, &r);
    transfer_links(s, &scene->objs, "obj_link");
    transfer_links(s, &scene->envs, "env_link");
    transfer_links(s, &scene->cams, "cam_link");
    transfer_links(s, &scene->lights, "light_link");
    if (record_2_0_fields(s, &r, &scene->node.extension, 20)) {
        TRANSFER_COUNT(s, scene->chain_roots, 4, "chain_root_link_num");
        TRANSFER_COUNT(s, scene->external_objs, 8, "external_obj_num");
        TRANSFER_COUNT(s, scene->external_envs, 8, "external_env_num");
        TRANSFER_COUNT(s, scene->external_cams, 8, "external_cam_num");
        TRANSFER_COUNT(s, scene->external_lights, 8, "external_light_num");
        transfer_links(s, &scene->chain_roots, "chain_root_link");
        transfer_externals(s, &scene->external_objs);
        transfer_externals(s, &scene->external_envs);
        transfer_externals(s, &scene->external_cams);
        transfer_externals(s, &scene->external_lights);
    }
    record_end(s, &r, &scene->node.extension);
}

void transfer_env(stream *s, void *node, uint32_t tag)
{
    kerf_env *env = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &env->fog, "fog");
    transfer_word(s, &env->fog_color, "fog_color");
    transfer_word(s, &env->fog_near, "fog_near");
    transfer_word(s, &env->fog_far, "fog_far");
    transfer_word(s, &env->fill_color, "fill_color");
    transfer_word(s, &env->fill_depth, "fill_depth");
    transfer_word(s, &env->background, "bg_sprite_img");
    transfer_word(s, &env->background_depth, "bg_sprite_depth");
    record_block_sizes(s, &r);
    record_end(s, &r, &env->node.extension);
}

void transfer_cam(stream *s, void *node, uint32_t tag)
{
    kerf_cam *cam = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &cam->type, "type");
    transfer_word(s, &cam->near_clip, "near_clip");
    transfer_word(s, &cam->far_clip, "far_clip");
    transfer_word(s, &cam->right_clip, "right_clip");
    transfer_word(s, &cam->left_clip, "left_clip");
    transfer_word(s, &cam->top_clip, "top_clip");
    transfer_word(s, &cam->bottom_clip, "bottom_clip");
    transfer_word(s, &cam->fovy, "fovy");
    transfer_word(s, &cam->aspect, "aspect");
    transfer_word(s, &cam->scale, "scale");
    transfer_word(s, &cam->lookat, "lookat_obj");
    transfer_word(s, &cam->eye, "eye_obj");
    transfer_word(s, &cam->up, "up_obj");
    record_block_sizes(s, &r);
    if (record_2_0_fields(s, &r, &cam->node.extension, 24)) {
        transfer_external(s, &cam->external_lookat);
        transfer_external(s, &cam->external_eye);
        transfer_external(s, &cam->external_up);
    }
    record_end(s, &r, &cam->node.extension);
}

void transfer_light(stream *s, void *node, uint32_t tag)
{
    kerf_light *light = node;
    record r = named_node_begin(s, node, tag, 48);
    transfer_word(s, &light->type, "type");
    transfer_words(s, light->ambient, 3, "ambient");
    TRANSFER_COUNT(s, light->lamps, 36, "dir_light_num");
    record_block_sizes(s, &r);
    bool positional = light->type == KERF_LIGHT_POSITIONAL;
    for (uint32_t i = 0; i < light->lamps.count; i++) {
        kerf_lamp *lamp = &light->lamps.items[i];
        record inner = record_begin(s, "DirLight", tag + 1 + positional, i, 0);
        transfer_words(s, lamp->color, 3, "color");
        transfer_words(s, lamp->vector, 3, positional ? "pos" : "dir");
        transfer_words(s, lamp->attenuation, positional ? 2 : 0, "attenuation");
        record_end(s, &inner, NULL);
    }
    record_end(s, &r, &light->node.extension);
}

static void transfer_render(stream *s, kerf_render *render)
{
    transfer_word(s, &render->two_cycles, "render_cycle_type");
    transfer_word(s, &render->priority, "render_pri");
    transfer_words(s, render->type, 2, "render_type");
}

void transfer_obj(stream *s, void *node, uint32_t tag)
{
    kerf_obj *obj = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &obj->active, "state");
    transfer_word(s, &obj->type, "type");
    transfer_word(s, &obj->group, "group");
    transfer_word(s, &obj->priority, "pri");
    transfer_render(s, &obj->render);
    transfer_word(s, &obj->has_billboard, "have_link_billboard");
    TRANSFER_COUNT(s, obj->lods, 8, "lod_num");
    TRANSFER_COUNT(s, obj->children, 4, "child_num");
    transfer_word(s, &obj->parent, "parent_link");
    transfer_word(s, &obj->shape, "shape_link");
    transfer_word(s, &obj->mat, "mat_link");
    transfer_word(s, &obj->anim, "anim_link");
    transfer_word(s, &obj->coll, "coll_link");
    record_block_sizes(s, &r);
    TRANSFER_COLUMN(s, obj->lods, kerf_lod, distance, "lod_dist");
    TRANSFER_COLUMN(s, obj->lods, kerf_lod, obj, "lod_link");
    transfer_links(s, &obj->children, "child_link");
    if (record_2_0_fields(s, &r, &obj->node.extension, 28)) {
        transfer_render(s, &obj->fog_render);
        TRANSFER_COUNT(s, obj->chain_roots, 4, "chain_root_link_num");
        TRANSFER_COUNT(s, obj->external_lods, 12, "external_lod_num");
        TRANSFER_COUNT(s, obj->external_children, 8, "external_obj_num");
        transfer_links(s, &obj->chain_roots, "chain_root_link");
        TRANSFER_COLUMN(s, obj->external_lods, kerf_lod, distance, "external_lod_dist");
        TRANSFER_COLUMN(s, obj->external_lods, kerf_lod, external.file, "external_file_name_index");
        TRANSFER_COLUMN(s, obj->external_lods, kerf_lod, external.name, "external_name_index");
        transfer_externals(s, &obj->external_children);
    } else if (s->reading) {
        obj->fog_render = obj->render;
    }
    record_end(s, &r, &obj->node.extension);
}

static void transfer_coll_data(stream *s, kerf_volume *volume)
{
    uint32_t type = volume->type;
    record r = record_start(s);
    transfer_constant(s,
                      type == KERF_COLL_TERRAIN ? 0x000D0101 : 0x000D0102 + type - KERF_COLL_POINT,
                      "data_tag");
    transfer_word(s, &volume->data_index, "data_index");
    record_size(s, &r, "data_size");
    if (type == KERF_COLL_TERRAIN) {
        transfer_word(s, &volume->x_cells, "x_subdivide");
        transfer_word(s, &volume->z_cells, "z_subdivide");
        transfer_word(s, &volume->shape, "shape_index");
    } else {
        transfer_words(s, volume->center, 3, "center");
    }
    if (type == KERF_COLL_CIRCLE)
        transfer_words(s, volume->normal, 3, "normal");
    if (type >= KERF_COLL_CIRCLE && type <= KERF_COLL_CYLINDER)
        transfer_word(s, &volume->radius, "radius");
    if (type == KERF_COLL_CYLINDER)
        transfer_word(s, &volume->height, "height");
    if (type == KERF_COLL_BOX)
        transfer_words(s, volume->size, 3, "length");
    record_end(s, &r, NULL);
}

void transfer_coll(stream *s, void *node, uint32_t tag)
{
    kerf_coll *coll = node;
    record r = record_open(s, "Coll", tag, coll->node.index);
    size_field header_size = size_reserve(s, "header_size");
    record_size(s, &r, "size");
    transfer_word(s, &coll->node.name, "name_index");
    TRANSFER_COUNT(s, coll->volumes, 28, "coll_num");
    record_block_sizes(s, &r);
    uint64_t table = 0;
    stream_take(s, 4ull * coll->volumes.count, "coll_size", &table);
    size_settle(s, header_size, s->at - r.start);
    for (uint32_t i = 0; i < coll->volumes.count; i++) {
        kerf_volume *volume = &coll->volumes.items[i];
        record inner = record_begin(s, "volume", 0x000D0100, i, 24);
        transfer_word(s, &volume->name, "name_index");
        transfer_word(s, &volume->type, "type");
        if (volume_has_shape(volume))
            transfer_coll_data(s, volume);
        else
            transfer_rest(s, &volume->unknown, "CollData");
        record_end(s, &inner, NULL);
        size_settle(s, size_in_table(s, table, i, "coll_size"), s->at - inner.start);
    }
    record_end(s, &r, &coll->node.extension);
}

void transfer_switch(stream *s, void *node, uint32_t tag)
{
    kerf_switch *choice = node;
    record r = node_begin(s, node, tag, 0);
    transfer_list_kind(s, &choice->kind, "link_list_type");
    transfer_word(s, &choice->default_link, "default_link_index");
    TRANSFER_COUNT(s, choice->cases, 8, "case_num");
    transfer_word(s, &choice->condition, "condition");
    record_block_sizes(s, &r);
    TRANSFER_COLUMN(s, choice->cases, kerf_switch_case, value, "case_val");
    TRANSFER_COLUMN(s, choice->cases, kerf_switch_case, link, "case_dest_index");
    record_end(s, &r, &choice->node.extension);
}

void transfer_name(stream *s, void *node, uint32_t tag)
{
    kerf_name *name = node;
    record r = node_begin(s, node, tag, 16);
    kerf_bytes text = {(uint8_t *)name->text,
                       name->padded_size ? name->padded_size : strlen(name->text)};
    transfer_rest(s, &text, "characters");
    if (s->reading) {
        name->text = (const char *)text.data;
        name->padded_size = (uint32_t)text.size;
    } else if (!name->padded_size) {
        uint8_t zeros[3] = {0};
        transfer_rest(s, &(kerf_bytes){zeros, -text.size % 4}, "characters");
    }
    record_end(s, &r, NULL);
}
