/* Two partitions that nearly coincide leave a needle between them, thinner than the tolerance.
 * Walls that cross it leave no piece in it, so it would carry one sector through all the others on
 * its way. Such a partition therefore waits until nothing else divides its set; by then the needle
 * is short, and lies within one area. In a closed tree, one that grazes a vertex waits too: the
 * stub that it would cut off is too short to say which side of a later partition it is on. And so
 * does one that engines could not follow across a vast set; see reach.h. */
#ifndef KERF_BSP_GRAZING_H
#define KERF_BSP_GRAZING_H

#include "bsp/branch.h"
#include "bsp/choose.h"

/* `line`, or a partition to take first if that grazes one above `node`. KERF_NONE if the set
 * is so nearly convex that dividing it would only shave off a needle. */
uint32_t avoid_grazing(chooser *self, const policy *rules, edge_set set, zone_set zones,
                       const branch *node, uint32_t line, bool may_split);

#endif
