/* What one point sees within half a turn: the tree is walked from near to far, and each wall takes
 * its directions out of those still open. */
#ifndef KERF_DOOM_SIGHT_VIEW_H
#define KERF_DOOM_SIGHT_VIEW_H

#include "doom/sight.h"
#include "doom/sight_tree.h"

/* Directions, measured from -1 straight ahead, by the left, to 1 straight behind. */
typedef struct arc {
    double low, high;
} arc;

typedef struct sighting {
    arc arc;
    uint32_t zone;
} sighting;

typedef ARRAY(sighting) sightings;

/* The tree's solid edges are walls. The others are seen only from their left, and show their
 * owner. Start one with a tree and zeros, and keep it for many looks. */
typedef struct sight_view {
    const sight_tree *tree;
    kerf_point eye, ahead;
    ARRAY(arc) open; /* Rising. */
    sightings *seen;
    const atomic_uint *known; /* If not NULL, a bit for each zone that need not be reported. */
    uint32_t *spent; /* For each node: the `known_mark` under which it had nothing to show. */
    uint32_t known_mark;
    bool failed; /* For want of memory. */
} sight_view;

/* Puts the eye somewhere, and gives the direction of the first wall that touches it, turning left
 * from `ahead`; 1 if there is none. A wall straight ahead counts only if `hugging` is false. */
double sight_view_place(sight_view *self, kerf_point eye, kerf_point ahead, bool hugging);

/* Replaces `seen` with what shows between straight ahead and `limit`. */
void sight_view_look(sight_view *self, double limit, sightings *seen);

void sight_view_free(sight_view *self);

/* Arcs that share no more than this merely touch. Engines stop sight that touches a wall. */
#define NARROWEST_ARC 1e-11

#endif
