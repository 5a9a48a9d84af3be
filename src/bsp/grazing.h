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
#include "bsp/tolerance.h"

/* Directions fall into 64 classes by a * b, which differs by less than the sine between two planes.
 * That rules out most grazing without a look at any ancestor. */
enum { SLANT_CLASSES = 64 };

static inline uint64_t slant_bit(float product)
{
    return (uint64_t)1 << (int)(product * (SLANT_CLASSES - 3) + (SLANT_CLASSES - 1) / 2.0f);
}

/* The classes of the planes that could graze `own`; none if that is level. */
static inline uint64_t slants_grazed_by(const plane *own)
{
    const float margin = 1.01f * (float)GRAZING_SINE; /* Under half of a class. */
    float product = own->a * own->b;
    return (slant_bit(product - margin) | slant_bit(product + margin)) & -(uint64_t)(product != 0);
}

/* `line`, or a partition to take first if that grazes one above `node`. KERF_NONE if the set
 * is so nearly convex that dividing it would only shave off a needle. */
uint32_t avoid_grazing(chooser *self, const policy *rules, edge_set set, zone_set zones,
                       const branch *node, uint32_t line, bool may_split);

#endif
