/* What must hold of every tree that the library hands out, built or loaded. */
#ifndef KERF_TESTS_FUZZ_TREES_H
#define KERF_TESTS_FUZZ_TREES_H

#include "fuzz/fuzz.h"

#include <kerf/bsp.h>

/* Every link is in range, and every seg is in one subsector. */
void require_sound_links(const kerf_bsp *tree, const kerf_plan *plan);

/* Asks each kind of query near the plan's first lines, and holds the answers to each other. */
void ask_queries(const kerf_bsp *tree, const kerf_plan *plan);

#endif
