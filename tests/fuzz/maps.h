/* What the targets that take Doom maps share. */
#ifndef KERF_TESTS_FUZZ_MAPS_H
#define KERF_TESTS_FUZZ_MAPS_H

#include "fuzz/fuzz.h"
#include "support/sketch.h"

#include <kerf/check.h>
#include <kerf/nodes.h>

/* Requires that messages are one line, and that progress lies from 0 to 1. */
extern const kerf_host WATCHFUL_HOST;

enum { CHOICE_BYTES = 4 };

/* Takes the last bytes off the input, to choose options with. What comes before stays a file that
 * the commands read. */
uint32_t take_choices(byte_span *input);

/* One of `count` values; uses up that much of the choices. */
uint32_t choose(uint32_t *choices, uint32_t count);

/* Any that go together. All zeros are the defaults. */
kerf_nodes_options choose_nodes_options(uint32_t choices);

/* The new file, for kerf_bytes_free(NULL, ...); empty if the input is refused. */
kerf_bytes build_nodes(byte_span file, const kerf_nodes_options *options);

/* Builds; and requires that the checker finds the result whole, and that it builds to itself. */
void build_and_judge(byte_span file, kerf_nodes_options chosen);

/* NULL if the input is refused. `options` may be NULL. */
kerf_check_report *check_file(byte_span file, const kerf_check_options *options);

static inline byte_span span_of(kerf_bytes bytes)
{
    return (byte_span){bytes.data, bytes.size};
}

#endif
