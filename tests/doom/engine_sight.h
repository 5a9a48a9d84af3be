/* A model of the original engine's sight check, with every door open. It works on a map's stored
 * nodes in 16.16 numbers, and shares nothing with the code that builds REJECT. */
#ifndef KERF_TESTS_ENGINE_SIGHT_H
#define KERF_TESTS_ENGINE_SIGHT_H

#include "rebuilt.h"

typedef struct sight_trial {
    size_t lines;         /* Lines of sight that were tried. */
    size_t seen_pairs;    /* Ordered pairs of sectors that some line connected. */
    size_t through_walls; /* Lines by which the engine wrongly saw a hidden pair through a wall. */
} sight_trial;

/* Scatters `count` things, most of them close to a line and none within two units of a wall, and
 * looks from each to each. Fails the test if the engine connects a pair that REJECT hides, by any
 * way but through a wall. Unless
 * `all_pairs` is set, it tries only hidden pairs. */
sight_trial try_sight_lines(const rebuilt *built, uint64_t seed, size_t count, bool all_pairs);

#endif
