/* What the readers of the node formats share. They only decode; tree_read.c checks the links. */
#ifndef KERF_DOOM_TREE_READ_FORMATS_H
#define KERF_DOOM_TREE_READ_FORMATS_H

#include "bsp/tree.h"
#include "doom/tree_read.h"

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

/* These append to the draft, and give false for want of memory. */
bool draft_read_map_vertices(tree_draft *draft, const level *map);
bool draft_read_vertices(tree_draft *draft, byte_span records, size_t coordinate_size);
bool draft_read_nodes(tree_draft *draft, byte_span records, node_layout layout);

bool draft_read_classic(tree_draft *draft, const level *map, bool deep);
bool draft_read_gl_lumps(tree_draft *draft, const level *map);
kerf_status draft_read_extended(tree_draft *draft, const level *map, byte_span bytes,
                                kerf_error *error);

/* 1, 2, 3 or 5. */
int gl_lumps_version(const wad_map *map);

#endif
