/* Engines take a subsector's sector from its first seg. Where its segs disagree, which is first
 * decides the floor that players stand on. */
#ifndef KERF_BSP_FIRST_SEG_H
#define KERF_BSP_FIRST_SEG_H

#include "bsp/edges.h"
#include "bsp/tree.h"

/* Turns the draft's segs from `first` on, keeping their cyclic order, until the right one leads. */
void put_telling_seg_first(const geometry *shape, tree_draft *draft, size_t first);

#endif
