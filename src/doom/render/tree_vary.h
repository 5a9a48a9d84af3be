/* Small random changes to a built tree, for searches that judge whole trees. */
#ifndef KERF_DOOM_TREE_VARY_H
#define KERF_DOOM_TREE_VARY_H

#include "bsp/build.h"

/* Builds `tree` again, with another partition at `node` and the builder's choices below it. Sets
 * *varied to NULL if that change cannot be made, or would undo something that `request` asks for:
 * a pick, a zone or a line that is kept whole. */
kerf_status tree_vary(const kerf_host *host, const bsp_request *request, const kerf_bsp *tree,
                      uint32_t node, uint64_t *seed, kerf_bsp **varied, kerf_error *error);

#endif
