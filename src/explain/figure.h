/* The part of a tree that a still picture shows, and the two pictures of it. */
#ifndef KERF_EXPLAIN_FIGURE_H
#define KERF_EXPLAIN_FIGURE_H

#include "base/buffer.h"
#include "explain/anatomy.h"

enum { MOST_ENDS_WHOLE = 128 };

typedef struct figure {
    const anatomy *anatomy;
    const char *title;
    uint32_t top;     /* The item that it starts from. */
    uint32_t deepest; /* A node at this depth is folded: it stands for all that is below it. */
    uint32_t ends;    /* The subsectors and folded nodes shown. */
    kerf_box frame;   /* The part of the map shown. */
} figure;

/* `node` is NULL, "root", a node's number, "s" and a subsector's, or a path such as "LRR". With
 * `levels` 0, a subtree of up to MOST_ENDS_WHOLE subsectors is shown whole, and a larger one's top.
 */
kerf_status figure_choose(const anatomy *tree, const char *node, uint32_t levels, figure *self,
                          kerf_error *error);

/* Whether the item is a subsector or a folded node. */
static inline bool figure_ends_at(const figure *self, uint32_t item)
{
    const anatomy_item *at = &self->anatomy->items.items[item];
    return item_is_leaf(at) || at->depth == self->deepest;
}

/* The next item shown, left first, or KERF_NONE. */
static inline uint32_t figure_next(const figure *self, uint32_t item)
{
    const anatomy_item *items = self->anatomy->items.items;
    uint32_t next = figure_ends_at(self, item) ? items[item].end : item + 1;
    return next < items[self->top].end ? next : KERF_NONE;
}

/* "41" for a node, "41#" for a folded one, "s39" for a subsector. */
typedef struct item_label {
    char text[16];
} item_label;
item_label figure_label(const figure *self, uint32_t item);

/* The middle of the largest subsector at or below the item. False if none has an area. */
bool figure_middle(const figure *self, uint32_t item, kerf_point *middle);

/* The tree's totals, as one line. */
void figure_put_totals(buffer *out, const figure *self);
/* A sentence on what is left out, or nothing if the figure shows the whole tree. */
void figure_put_scope(buffer *out, const figure *self);
/* Such as "1 split" or "2 splits". */
void put_counted(buffer *out, size_t count, const char *one, const char *many);

/* Both mark `out` as failed if they run out of memory. */
void figure_put_text(buffer *out, const figure *self);
void figure_put_svg(buffer *out, const figure *self);

/* The item that `name` stands for, as in figure_choose(). */
kerf_status anatomy_find(const anatomy *self, const char *name, uint32_t *item, kerf_error *error);

#endif
