#include "terrain/key_map.h"

#include "base/random.h"

typedef struct key_map_slot {
    uint64_t key;
    uint32_t value;
    bool used;
} key_map_slot;

static key_map_slot *slot_for(const key_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1, at = mix_bits(key) & mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

uint32_t key_map_get(const key_map *map, uint64_t key)
{
    const key_map_slot *slot = map->count ? slot_for(map, key) : NULL;
    return slot && slot->used ? slot->value : KEY_MAP_ABSENT;
}

static bool grow(const kerf_host *host, key_map *map)
{
    key_map grown = {.count = map->count, .capacity = MAX(64, 2 * map->capacity)};
    grown.slots = memory_zeroed(host, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].used)
            *slot_for(&grown, map->slots[i].key) = map->slots[i];
    memory_free(host, map->slots);
    *map = grown;
    return true;
}

bool key_map_add(const kerf_host *host, key_map *map, uint64_t key, uint32_t value)
{
    if (2 * map->count >= map->capacity && !grow(host, map))
        return false;
    *slot_for(map, key) = (key_map_slot){key, value, true};
    map->count++;
    return true;
}

void key_map_free(const kerf_host *host, key_map *map)
{
    memory_free(host, map->slots);
    *map = (key_map){0};
}
