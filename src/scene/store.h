/* What lies behind a kerf_scene: its lists and its memory. */
#ifndef KERF_SCENE_STORE_H
#define KERF_SCENE_STORE_H

#include "base/host.h"

#include <kerf/scene.h>

#define NO_REF ((kerf_ref){KERF_NO_LINK, KERF_NO_LINK})
#define NO_EXTERNAL ((kerf_external){KERF_NO_LINK, KERF_NO_LINK})

typedef struct node_list {
    ARRAY(kerf_scene_node *) nodes;
    kerf_extension extension;
    bool absent; /* The file that was read left this list out, rather than empty. */
} node_list;

typedef struct scene_store {
    kerf_scene scene; /* First, so that a pointer to it is a pointer to the store. */
    kerf_host host;
    node_list lists[KERF_KIND_COUNT];
    kerf_extension file_extension;
    ARRAY(void *) blocks;
    uint8_t *spare; /* The unused end of the newest shared block. */
    size_t spare_size;
    /* What its allowance grows with: the size of the files that it was read from, which may be far
     * less than its own, plus the bytes that the caller has added. */
    uint64_t input_size;
    double scaled_by; /* All that kerf_scene_scale() has multiplied it by. */
} scene_store;

static inline scene_store *store_of(const kerf_scene *scene)
{
    return (scene_store *)scene;
}

static inline const kerf_host *scene_host(const kerf_scene *scene)
{
    return &store_of(scene)->host;
}

/* As kerf_scene_allocate(), but not zeroed. */
void *scene_reserve(kerf_scene *scene, size_t count, size_t item_size);

/* Stores in `*name` a link to a new Name, or no link if `text` is NULL or empty. */
bool scene_set_name(kerf_scene *scene, uint32_t *name, const char *text);

/* The index that `link` leads to through any Switches, or KERF_NO_LINK. */
uint32_t scene_follow(const kerf_scene *scene, uint32_t link);

static inline bool link_is_switched(uint32_t link)
{
    return link != KERF_NO_LINK && link & KERF_SWITCHED;
}

/* Two of the format's rules. A scene that breaks them can still be used. */
enum { MAX_CHILDREN = 32, MAX_LAMPS = 7 };

/* kerf's own limits, on things whose cost is paid again at each use. */
enum {
    MAX_SWITCH_DEPTH = 16,
    MAX_NAME_LENGTH = 1024, /* Characters. */
    MAX_PART_BONES = 256,
    MAX_PART_OVERLAP = 16, /* The triangles that a Shape's Parts list, for each that it has. */
};

bool name_is_too_long(const char *text);

/* blend2niff gives an uncoloured mesh one colour, yet numbers its corners as if each had its own.
 */
static inline bool serves_every_index(const kerf_values *values)
{
    return values->count == 1 && values->node.kind == KERF_KIND_VTX_COLOR;
}

/* Whether nodes of this kind stand in the tree and have a transform. */
static inline bool kind_is_branch(uint32_t kind)
{
    return kind == KERF_KIND_OBJ || (kind >= KERF_KIND_CHAIN_ROOT && kind <= KERF_KIND_EFFECTOR);
}

static inline bool anim_is_constrained(const kerf_anim *anim, kerf_constraint constraint)
{
    return anim && anim->channel_flags >> (KERF_CHANNEL_COUNT + constraint) & 1;
}

static inline bool record_is_billboard(const kerf_anim *anim, const kerf_anim_record *record)
{
    return anim->type == KERF_ANIM_BILLBOARD && !record->odd_tag;
}

static inline bool volume_has_shape(const kerf_volume *volume)
{
    return volume->type == KERF_COLL_TERRAIN ||
           (volume->type >= KERF_COLL_POINT && volume->type <= KERF_COLL_BOX);
}

/* The floats in one element of a kerf_values; 0 for other kinds. */
uint32_t kind_width(kerf_kind kind);
size_t node_size(kerf_kind kind);
/* Gives a zeroed node of known kind the format's defaults. */
void node_set_defaults(kerf_scene_node *node);

#endif
