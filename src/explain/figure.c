#include "explain/figure.h"

#include "base/text.h"
#include "bsp/point.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS_OF_A_LARGE_TREE = 4 };
/* Around a small and a large map, as a part of its size: room for the partitions' numbers. */
static const double SMALL_MARGIN = 0.1, LARGE_MARGIN = 0.05;

static kerf_status follow_path(const anatomy *self, const char *path, uint32_t *item,
                               kerf_error *error)
{
    for (const char *step = path; *step; step++) {
        const anatomy_item *at = &self->items.items[*item];
        if (item_is_leaf(at))
            return FAIL(error, KERF_ERROR_BAD_INPUT,
                        "there is no node %.200s: %.*s is subsector %" PRIu32, path,
                        step == path ? 4 : (int)MIN(step - path, 200), step == path ? "root" : path,
                        item_number(at));
        *item = anatomy_child(self, *item, ascii_lower(*step) == 'l' ? KERF_LEFT : KERF_RIGHT);
    }
    return KERF_OK;
}

kerf_status anatomy_find(const anatomy *self, const char *name, uint32_t *item, kerf_error *error)
{
    *item = 0;
    if (!name || text_equal_caseless(name, "root"))
        return KERF_OK;
    if (*name && !name[strspn(name, "LRlr")])
        return follow_path(self, name, item, error);
    bool leaf = ascii_lower(*name) == 's';
    const char *digits = name + leaf;
    if (!*digits || digits[strspn(digits, "0123456789")])
        return FAIL(error, KERF_ERROR_ARGUMENT,
                    "'%.64s' names no node; give root, a number such as 41, or a path such as LRR",
                    name);
    unsigned long long number = strtoull(digits, NULL, 10);
    for (; *item < self->items.count; ++*item) {
        const anatomy_item *at = &self->items.items[*item];
        if (item_is_leaf(at) == leaf && item_number(at) == number)
            return KERF_OK;
    }
    return FAIL(error, KERF_ERROR_BAD_INPUT,
                "there is no %s %.64s: it has %" PRIu32 ", counted from 0",
                leaf ? "subsector" : "node", digits,
                leaf ? self->tree->subsector_count : self->tree->node_count);
}

static kerf_box box_below(const anatomy *tree, uint32_t top)
{
    kerf_box box = EMPTY_BOX;
    for (uint32_t item = top, count; item < tree->items.items[top].end; item++) {
        const kerf_seg *segs = anatomy_segs(tree, item, &count);
        for (uint32_t i = 0; i < 2 * count; i++)
            box = box_with(box, tree->tree->vertices[segs[i / 2].vertex[i % 2]]);
        if (!item_is_leaf(&tree->items.items[item]))
            continue;
        kerf_polygon polygon = tree->polygons[item_number(&tree->items.items[item])];
        for (uint32_t i = 0; i < polygon.corner_count; i++)
            box = box_with(box, polygon.corners[i]);
    }
    return box.least.x <= box.most.x ? box : (kerf_box){0};
}

kerf_status figure_choose(const anatomy *tree, const char *node, uint32_t levels, figure *self,
                          kerf_error *error)
{
    *self = (figure){.anatomy = tree, .title = ""};
    TRY(anatomy_find(tree, node, &self->top, error));
    if (levels == 0)
        levels =
            anatomy_leaves(tree, self->top) > MOST_ENDS_WHOLE ? LEVELS_OF_A_LARGE_TREE : UINT32_MAX;
    self->deepest = tree->items.items[self->top].depth + MIN(levels, tree->depth + 1);
    self->frame = box_with_margin(box_below(tree, self->top),
                                  anatomy_leaves(tree, self->top) > MOST_ENDS_WHOLE ? LARGE_MARGIN
                                                                                    : SMALL_MARGIN);
    for (uint32_t item = self->top; item != KERF_NONE; item = figure_next(self, item))
        self->ends += figure_ends_at(self, item);
    return KERF_OK;
}

item_label figure_label(const figure *self, uint32_t item)
{
    const anatomy_item *at = &self->anatomy->items.items[item];
    item_label label;
    snprintf(label.text, sizeof label.text, "%s%" PRIu32 "%s", item_is_leaf(at) ? "s" : "",
             item_number(at), !item_is_leaf(at) && figure_ends_at(self, item) ? "#" : "");
    return label;
}

bool figure_middle(const figure *self, uint32_t item, kerf_point *middle)
{
    const anatomy_item *items = self->anatomy->items.items;
    double largest = 0;
    for (uint32_t i = item; i < items[item].end; i++) {
        kerf_point centroid = {0};
        double area =
            item_is_leaf(&items[i])
                ? polygon_measure(self->anatomy->polygons[item_number(&items[i])], &centroid)
                : 0;
        if (area > largest) {
            largest = area;
            *middle = centroid;
        }
    }
    return largest > 0;
}

void put_counted(buffer *out, size_t count, const char *one, const char *many)
{
    buffer_printf(out, "%zu %s", count, count == 1 ? one : many);
}

void figure_put_totals(buffer *out, const figure *self)
{
    const anatomy *tree = self->anatomy;
    put_counted(out, tree->plan->line_count, "linedef, ", "linedefs, ");
    put_counted(out, tree->tree->node_count, "node, ", "nodes, ");
    put_counted(out, tree->tree->subsector_count, "subsector, ", "subsectors, ");
    put_counted(out, tree->splits.count, "split, ", "splits, ");
    put_counted(out, tree->new_vertices, "new vertex, ", "new vertices, ");
    buffer_printf(out, "depth %" PRIu32, tree->depth);
}

void figure_put_scope(buffer *out, const figure *self)
{
    const anatomy_item *top = &self->anatomy->items.items[self->top];
    bool folded = self->ends < anatomy_leaves(self->anatomy, self->top);
    if (!folded && self->top == 0)
        return;
    buffer_text(out, "Shown: ");
    if (folded) {
        buffer_text(out, "the top ");
        put_counted(out, self->deepest - top->depth, "level of ", "levels of ");
    }
    if (self->top == 0)
        buffer_text(out, "the tree.");
    else
        buffer_printf(out, "%s %" PRIu32 ".",
                      item_is_leaf(top) ? "subsector" : "the tree below node", item_number(top));
    if (folded)
        buffer_text(out, " --node opens a subtree; --depth shows more levels.");
}
