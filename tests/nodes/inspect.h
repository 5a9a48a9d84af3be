/* Looking at built nodes as an engine and a mapper would. */
#ifndef KERF_TESTS_INSPECT_H
#define KERF_TESTS_INSPECT_H

#include "../doom/rebuilt.h"

/* The built map's first tree, or with `last` its GL tree, for kerf_bsp_free(). */
kerf_bsp *stored_nodes(const rebuilt *built, bool last);

/* By the original engine's arithmetic, or for a closed tree by that of the ports. */
uint32_t engine_subsector(const kerf_bsp *tree, kerf_point place);
int engine_sector(const rebuilt *built, const kerf_bsp *tree, kerf_point place);

size_t count_segs(const kerf_bsp *tree, uint32_t line, int side);

/* The names of the file's lumps, with a space after each. */
typedef struct lump_list {
    char text[512];
} lump_list;
lump_list list_lumps(const rebuilt *built);
#define assert_lumps(built, expected) assert_string_equal(list_lumps(built).text, expected " ")

static inline byte_span built_lump_bytes(const rebuilt *built, map_lump kind)
{
    return map_bytes(built->map.map, kind);
}

void assert_no_faults(const rebuilt *built);

/* Points more than `clearance` from every line, near lines and between them, against brute force.
 */
void assert_located_rightly(const rebuilt *built, const sketch *map, double clearance);

/* Loops that close, partners that match, and areas that add up to each sector's. */
void assert_closed(const rebuilt *built, const sketch *map);

#define GL_ONLY .format = KERF_NODES_NONE, .gl_format = KERF_GL_XGL

#endif
