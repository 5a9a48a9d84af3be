#include "scene/store.h"

#include "base/text.h"

#include <string.h>

enum { SHARED_BLOCK_SIZE = 32768, ALIGNMENT = 8 };

/* Under ASan nothing shares a block, so that it sees where each array ends. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
static const bool SHARES_BLOCKS = false;
#else
static const bool SHARES_BLOCKS = true;
#endif

static void *add_block(scene_store *store, size_t size)
{
    if (!ARRAY_RESERVE(&store->host, &store->blocks, 1))
        return NULL;
    void *block = memory_allocate(&store->host, size, 1);
    if (block)
        store->blocks.items[store->blocks.count++] = block;
    return block;
}

void *scene_reserve(kerf_scene *scene, size_t count, size_t item_size)
{
    scene_store *store = store_of(scene);
    if (item_size && count > (PTRDIFF_MAX - ALIGNMENT) / item_size)
        return NULL;
    size_t size = (count * item_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    store->input_size += size;
    if (size > SHARED_BLOCK_SIZE / 8 || !SHARES_BLOCKS)
        return add_block(store, count * item_size);
    if (size > store->spare_size || !store->spare) {
        uint8_t *block = add_block(store, SHARED_BLOCK_SIZE);
        if (!block)
            return NULL;
        store->spare = block;
        store->spare_size = SHARED_BLOCK_SIZE;
    }
    store->spare += size;
    store->spare_size -= size;
    return store->spare - size;
}

void *kerf_scene_allocate(kerf_scene *scene, size_t count, size_t item_size)
{
    void *block = scene_reserve(scene, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

kerf_scene *kerf_scene_create(const kerf_host *host)
{
    kerf_host own = host_resolve(host);
    scene_store *store = memory_zeroed(&own, 1, sizeof *store);
    if (!store)
        return NULL;
    store->host = own;
    store->scaled_by = 1;
    node_set_defaults(&store->scene.node);
    if (ARRAY_PUSH(&own, &store->lists[KERF_KIND_SCENE].nodes, &store->scene.node))
        return &store->scene;
    memory_free(&own, store);
    return NULL;
}

void kerf_scene_free(kerf_scene *scene)
{
    if (!scene)
        return;
    scene_store *store = store_of(scene);
    kerf_host host = store->host;
    for (size_t i = 0; i < store->blocks.count; i++)
        memory_free(&host, store->blocks.items[i]);
    ARRAY_FREE(&host, &store->blocks);
    for (int kind = 0; kind < KERF_KIND_COUNT; kind++)
        ARRAY_FREE(&host, &store->lists[kind].nodes);
    memory_free(&host, store);
}

bool name_is_too_long(const char *text)
{
    for (int i = 0; i < MAX_NAME_LENGTH && *text; i++)
        text_next_code_point(&text);
    return *text != 0;
}

static bool set_text(kerf_scene *scene, kerf_name *name, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = scene_reserve(scene, size, 1);
    if (copy)
        name->text = memcpy(copy, text, size);
    return copy != NULL;
}

void *kerf_scene_add(kerf_scene *scene, kerf_kind kind, const char *name)
{
    if (kind == KERF_KIND_SCENE || (uint32_t)kind >= KERF_KIND_COUNT)
        return NULL;
    node_list *list = &store_of(scene)->lists[kind];
    kerf_scene_node *node = kerf_scene_allocate(scene, 1, node_size(kind));
    if (!node || list->nodes.count >= KERF_SWITCHED)
        return NULL;
    *node = (kerf_scene_node){.kind = kind, .index = (uint32_t)list->nodes.count};
    node_set_defaults(node);
    bool is_text = kind == KERF_KIND_NAME || kind == KERF_KIND_EXTERNAL_NAME;
    if (name && !(is_text ? set_text(scene, (kerf_name *)node, name)
                          : scene_set_name(scene, &node->name, name)))
        return NULL;
    return ARRAY_PUSH(scene_host(scene), &list->nodes, node) ? node : NULL;
}

bool scene_set_name(kerf_scene *scene, uint32_t *name, const char *text)
{
    *name = KERF_NO_LINK;
    if (!text || !*text)
        return true;
    const kerf_name *added = kerf_scene_add(scene, KERF_KIND_NAME, text);
    if (added)
        *name = added->node.index;
    return added != NULL;
}

kerf_values *kerf_scene_add_values(kerf_scene *scene, kerf_kind kind, const float *items,
                                   uint32_t count)
{
    size_t element_size = kind_width(kind) * sizeof(float);
    float *copy = (items ? scene_reserve : kerf_scene_allocate)(scene, count, element_size);
    kerf_values *values = copy && element_size ? kerf_scene_add(scene, kind, NULL) : NULL;
    if (!values)
        return NULL;
    values->items = items ? memcpy(copy, items, count * element_size) : copy;
    values->count = count;
    return values;
}

kerf_anim *kerf_scene_add_static_anim(kerf_scene *scene, const char *name)
{
    kerf_anim_record *record = kerf_scene_allocate(scene, 1, sizeof *record);
    kerf_anim *anim = record ? kerf_scene_add(scene, KERF_KIND_ANIM, name) : NULL;
    if (!anim)
        return NULL;
    *record = (kerf_anim_record){.scale = {1, 1, 1}};
    anim->records.items = record;
    anim->records.count = 1;
    return anim;
}

bool kerf_scene_link(kerf_scene *scene, kerf_links *links, uint32_t index)
{
    if (links->count >= links->capacity) {
        uint32_t capacity = MAX(links->count * 2, 2);
        uint32_t *items = scene_reserve(scene, capacity, sizeof *items);
        if (!items || capacity <= links->count)
            return false;
        if (links->count)
            memcpy(items, links->items, links->count * sizeof *items);
        links->items = items;
        links->capacity = capacity;
    }
    links->items[links->count++] = index;
    return true;
}

uint32_t kerf_scene_count(const kerf_scene *scene, kerf_kind kind)
{
    bool known = (uint32_t)kind < KERF_KIND_COUNT;
    return known ? (uint32_t)store_of(scene)->lists[kind].nodes.count : 0;
}

uint32_t scene_follow(const kerf_scene *scene, uint32_t link)
{
    const node_list *switches = &store_of(scene)->lists[KERF_KIND_SWITCH];
    for (int depth = 0; link_is_switched(link); depth++) {
        uint32_t index = link & ~KERF_SWITCHED;
        if (depth == MAX_SWITCH_DEPTH || index >= switches->nodes.count)
            return KERF_NO_LINK;
        link = ((const kerf_switch *)switches->nodes.items[index])->default_link;
    }
    return link;
}

void *kerf_scene_get(const kerf_scene *scene, kerf_kind kind, uint32_t link)
{
    uint32_t index = scene_follow(scene, link);
    if (index >= kerf_scene_count(scene, kind))
        return NULL;
    return store_of(scene)->lists[kind].nodes.items[index];
}

const char *kerf_scene_name(const kerf_scene *scene, uint32_t name)
{
    const kerf_name *node = kerf_scene_get(scene, KERF_KIND_NAME, name);
    return node ? node->text : "";
}

const float *kerf_values_at(const kerf_values *values, uint32_t index)
{
    if (!values || index == KERF_NO_LINK)
        return NULL;
    if (index < values->count)
        return values->items + (size_t)index * kind_width(values->node.kind);
    return serves_every_index(values) ? values->items : NULL;
}
