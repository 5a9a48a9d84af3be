/* The state that each test of the node builder starts from: a sketch, and its last build. */
#ifndef KERF_TESTS_WORKBENCH_H
#define KERF_TESTS_WORKBENCH_H

#include "inspect.h"

#define AT(x, y) ((kerf_point){x, y})
#define TEST(name) cmocka_unit_test_setup_teardown(name, workbench_open, workbench_close)

typedef struct workbench {
    sketch map;
    rebuilt built;
    kerf_bsp *tree;
} workbench;

int workbench_open(void **state);
int workbench_close(void **state);

/* Builds the sketch, which must succeed, and loads its first tree. */
void build(workbench *self, sketch_format format);

/* Builds the file and frees it. */
kerf_status build_draft(workbench *self, wad_draft *draft);

/* Starts a draft with the last build's lumps, but one of them replaced, or left out if `content`
 * has no data. */
void redraft(const workbench *self, wad_draft *draft, const char *name, byte_span content);

int sector_at(const workbench *self, double x, double y);

#endif
