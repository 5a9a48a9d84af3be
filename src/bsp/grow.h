/* Growing one tree by one search plan. */
#ifndef KERF_BSP_GROW_H
#define KERF_BSP_GROW_H

#include "bsp/build.h"

/* As bsp_build(), but with no regard to what a lesser effort would have given. */
kerf_status bsp_grow(const kerf_host *host, const bsp_request *request, kerf_bsp **tree,
                     uint32_t *bad_pick, kerf_error *error);

#endif
