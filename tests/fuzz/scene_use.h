/* What the targets of scene files do with a scene that was read. */
#ifndef KERF_TESTS_FUZZ_SCENE_USE_H
#define KERF_TESTS_FUZZ_SCENE_USE_H

#include "fuzz/fuzz.h"

#include <kerf/scene.h>

/* Refuses large blocks, so that a file that rightly asks for one does not slow the run. */
extern const kerf_host frugal_host;

/* libFuzzer's own mutation, which a replay lacks, and the one that a target puts in its place. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

size_t sum_of_bytes(const uint8_t *data, size_t size);

/* Poses it, tests hits, decodes its textures, and takes it through NIFF and through glTF. `choice`
 * is any number; it selects among the ways to write glTF. */
void use_scene(const kerf_scene *scene, size_t choice);

#endif
