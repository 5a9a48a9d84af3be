/* Pairing the segs of a closed tree with those that run back along them. */
#ifndef KERF_BSP_PARTNERS_H
#define KERF_BSP_PARTNERS_H

#include "bsp/tree.h"

/* Splits segs where the other side has a vertex, so that partners share both ends and no subsector
 * meets another in a T. False for want of memory. */
bool pair_partners(tree_draft *draft, double on_line);

#endif
