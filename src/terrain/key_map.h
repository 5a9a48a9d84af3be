/* A hash table from 64-bit keys to 32-bit values. All zeros is an empty one. */
#ifndef KERF_TERRAIN_KEY_MAP_H
#define KERF_TERRAIN_KEY_MAP_H

#include "base/host.h"

#define KEY_MAP_ABSENT UINT32_MAX

typedef struct key_map {
    struct key_map_slot *slots;
    size_t count, capacity;
} key_map;

uint32_t key_map_get(const key_map *map, uint64_t key);
/* Adds a key that is absent. False for want of memory. */
bool key_map_add(const kerf_host *host, key_map *map, uint64_t key, uint32_t value);
void key_map_free(const kerf_host *host, key_map *map);

#endif
