/* Seeded scenes that use all that a conversion has to carry. */
#ifndef KERF_TESTS_GLTF_RANDOM_SCENE_H
#define KERF_TESTS_GLTF_RANDOM_SCENE_H

#include <kerf/scene.h>

/* Every animation's length divides this, and every Obj has a name of its own. */
#define RANDOM_SCENE_SECONDS 0.4

kerf_scene *random_scene(uint64_t seed);

#endif
