/* Finding what makes a scene unsafe to use. A fault holds the address of the field, so that a
 * reader can add where that lies in its file. */
#ifndef KERF_SCENE_CHECK_H
#define KERF_SCENE_CHECK_H

#include "scene/store.h"

typedef struct scene_fault {
    const kerf_scene_node *node;
    const char *field;
    const void *address;
    char cause[200];
} scene_fault;

/* Gives KERF_ERROR_BAD_INPUT. */
kerf_status fault_set(scene_fault *fault, const kerf_scene_node *node, const char *field,
                      const void *address, const char *format, ...) PRINTF_LIKE(5);

/* Its place and its cause. Gives KERF_ERROR_BAD_INPUT. */
kerf_status fault_describe(const scene_fault *fault, kerf_error *error);

/* KERF_ERROR_BAD_INPUT, with `fault` filled in, or KERF_ERROR_NO_MEMORY. */
kerf_status scene_check(const kerf_scene *scene, scene_fault *fault);

/* Steps of scene_check(), for when all links are known to be in range. */
kerf_status check_tri_group(const kerf_scene *scene, const kerf_tri_group *group,
                            scene_fault *fault);
kerf_status check_skin(const kerf_scene *scene, const kerf_skin *skin, scene_fault *fault);
kerf_status check_parts(const kerf_scene *scene, scene_fault *fault);

#endif
