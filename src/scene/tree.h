/* The tree of Objs and IK nodes. Each has an id: Objs first, then ChainRoots, Joints, Effectors. */
#ifndef KERF_SCENE_TREE_H
#define KERF_SCENE_TREE_H

#include "scene/check.h"

uint32_t tree_size(const kerf_scene *scene);
uint32_t tree_id(const kerf_scene *scene, const kerf_scene_node *node);

/* Link number `n` from the Scene or a node of the tree to a child; false past the last. Levels of
 * detail come first. The value may be KERF_NO_LINK. */
bool tree_child(const kerf_scene_node *node, uint32_t n, kerf_link *link);

/* The Anim of a node of the tree, or NULL. */
const kerf_anim *tree_anim(const kerf_scene *scene, const kerf_scene_node *node);

/* For each id, how many links lead to it, up to 2. NULL for want of memory. */
uint8_t *tree_count_parents(const kerf_scene *scene);

kerf_status tree_check_cycles(const kerf_scene *scene, scene_fault *fault);

#endif
