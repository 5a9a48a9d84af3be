/* What the readers and the writers of the node formats both know. */
#ifndef KERF_DOOM_NODE_LAYOUT_H
#define KERF_DOOM_NODE_LAYOUT_H

#include "base/bytes.h"

#include <kerf/bsp.h>

#define DEEP_SIGNATURE "xNd4\0\0\0\0"

/* Bytes a number in a node. */
typedef struct node_layout {
    size_t coordinate_size, child_size;
} node_layout;

static inline size_t node_record_size(node_layout layout)
{
    return 4 * layout.coordinate_size + 16 + 2 * layout.child_size;
}

static inline uint32_t load_index(const uint8_t *at, size_t size)
{
    return size == 2 ? load_u16le(at) : load_u32le(at);
}

/* All ones name nothing. */
static inline uint32_t load_optional_index(const uint8_t *at, size_t size)
{
    uint32_t index = load_index(at, size);
    return size == 2 && index == UINT16_MAX ? KERF_NONE : index;
}

/* Stores the low bytes, so KERF_NONE stays all ones. Returns the place after them. */
static inline uint8_t *store_index(uint8_t *at, size_t size, uint32_t index)
{
    if (size == 2)
        store_u16le(at, index);
    else
        store_u32le(at, index);
    return at + size;
}

#endif
