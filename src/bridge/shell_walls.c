/* Walls: one run of bands for each seg, with the textures pegged as engines peg them. */
#include "bridge/shell.h"

#include <stdlib.h>

/* A height at which something meets a vertex. */
typedef struct notch {
    float x, y, height;
} notch;

typedef struct wall {
    const shell *shell;
    const notch *notches; /* Sorted. */
    size_t notch_count;
    kerf_point ends[2];
    double along[2]; /* The texture's column at each end. */
    double row_offset;
    float shade;
} wall;

static int compare_notches(const void *first, const void *second)
{
    const notch *a = first, *b = second;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    return (a->height > b->height) - (a->height < b->height);
}

static notch *list_notches(const shell *self, size_t *count)
{
    notch *notches =
        model_allocate(self->surfaces->owner, self->tree->seg_count, 3 * sizeof *notches);
    *count = 0;
    for (uint32_t i = 0; notches && i < self->tree->seg_count; i++) {
        uint32_t sector = self->seg_sectors[i];
        if (sector == KERF_NONE)
            continue;
        kerf_point at = self->tree->vertices[self->tree->segs[i].vertex[0]];
        const double heights[] = {self->looks->sectors[sector].floor, sector_ceiling(self, sector),
                                  self->tops[sector]};
        for (int k = 0; k < 3; k++)
            notches[(*count)++] = (notch){(float)at.x, (float)at.y, (float)heights[k]};
    }
    if (notches)
        qsort(notches, *count, sizeof *notches, compare_notches);
    return notches;
}

/* The next height above `height` at one end of the wall, but no more than `top`. */
static float next_notch(const wall *self, int end, float height, float top)
{
    notch from = {(float)self->ends[end].x, (float)self->ends[end].y, height};
    size_t low = 0, high = self->notch_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_notches(&self->notches[middle], &from) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const notch *next = &self->notches[low];
    bool is_here = low < self->notch_count && next->x == from.x && next->y == from.y;
    return is_here ? MIN(next->height, top) : top;
}

/* `peg` is the height of the texture's first row. `target` is NULL for the sky. */
static void add_band(const wall *self, surface *target, double bottom, double top, double peg)
{
    double width = target ? target->width : 1, height = target ? target->height : 1;
    /* Whole repeats are taken off, since the console's coordinates have little range. */
    double u_shift = floor(self->along[0] / width),
           v_shift = floor((peg + self->row_offset - top) / height);
    float reached[2] = {(float)bottom, (float)bottom};
    while (reached[0] < (float)top || reached[1] < (float)top) {
        int rising = reached[0] <= reached[1] ? 0 : 1;
        const float heights[] = {reached[0], reached[1],
                                 next_notch(self, rising, reached[rising], (float)top)};
        surface_corner corners[3];
        for (int i = 0; i < 3; i++) {
            int end = i < 2 ? i : rising;
            corners[i] =
                shell_corner(self->ends[end], heights[i], self->along[end] / width - u_shift,
                             (peg + self->row_offset - heights[i]) / height - v_shift, self->shade);
        }
        if (target)
            surface_add(self->shell->surfaces, target, corners);
        else
            shell_add_sky(self->shell, corners);
        reached[rising] = heights[2];
    }
}

/* A gap with no texture shows the flat beyond it, much as it does in engines. */
static void add_solid(const wall *self, const char *texture, const char *flat, double bottom,
                      double top, double peg, bool pegs_bottom)
{
    if (top <= bottom)
        return;
    surface *target = !*texture && flat_is_sky(flat)
                          ? NULL
                          : surfaces_find(self->shell->surfaces, LAYER_SOLID,
                                          *texture ? texture : flat, !*texture);
    add_band(self, target, bottom, top, peg + (target && pegs_bottom ? target->height : 0));
}

/* It is drawn once, and does not repeat upwards. */
static void add_masked(const wall *self, const char *texture, double bottom, double top,
                       bool pegs_bottom)
{
    surfaces *all = self->shell->surfaces;
    surface *target = surfaces_find(all, LAYER_MASKED, texture, false);
    if (all->owner->failed || all->owner->materials.items[target->material].image == MODEL_NONE)
        return;
    double peg = pegs_bottom ? bottom + target->height : top, first_row = peg + self->row_offset;
    wall uncut = *self;
    uncut.notch_count = 0;
    add_band(&uncut, target, fmax(bottom, first_row - target->height), fmin(top, first_row), peg);
}

static void add_two_sided(const wall *self, const side_look *side, const line_look *line,
                          uint32_t front, uint32_t back)
{
    const sector_look *near = &self->shell->looks->sectors[front],
                      *far = &self->shell->looks->sectors[back];
    double ceiling = sector_ceiling(self->shell, front),
           far_ceiling = sector_ceiling(self->shell, back);
    bool both_sky = sector_has_sky(self->shell, front) && sector_has_sky(self->shell, back);
    double lower_peg = !line->lower_unpegged ? far->floor : both_sky ? far_ceiling : ceiling;
    double top = self->shell->tops[front];
    add_solid(self, side->lower, far->floor_flat, near->floor,
              fmin(far->floor, both_sky ? top : ceiling), lower_peg, false);
    if (*side->middle)
        add_masked(self, side->middle, fmax(near->floor, far->floor), fmin(ceiling, far_ceiling),
                   line->lower_unpegged);
    if (both_sky)
        return;
    add_solid(self, side->upper, far->ceiling_flat, fmax(far_ceiling, near->floor), ceiling,
              line->upper_unpegged ? ceiling : far_ceiling, !line->upper_unpegged);
    add_band(self, NULL, ceiling, top, 0);
}

static void add_wall(wall *self, uint32_t index)
{
    static const side_look no_side;
    static const line_look no_line;
    const shell *all = self->shell;
    const kerf_seg *seg = &all->tree->segs[index];
    const level_line *line = seg->line == KERF_NONE ? NULL : &all->map->lines.items[seg->line];
    bool has_side = line && line->side[seg->side] < all->map->side_sectors.count;
    const side_look *side = has_side ? &all->looks->sides[line->side[seg->side]] : &no_side;
    const line_look *pegs = line ? &all->looks->lines[seg->line] : &no_line;
    /* The subsectors' sectors, not the line's: in a faulty map only they agree with the floors. */
    uint32_t front = all->seg_sectors[index];
    uint32_t back = seg->partner != KERF_NONE ? all->seg_sectors[seg->partner]
                    : line                    ? line->sector[!seg->side]
                                              : KERF_NONE;
    for (int end = 0; end < 2; end++) {
        self->ends[end] = all->tree->vertices[seg->vertex[end]];
        kerf_point start = line ? line_end(all->map, line, seg->side) : self->ends[0];
        self->along[end] =
            side->x_offset + hypot(self->ends[end].x - start.x, self->ends[end].y - start.y);
    }
    const sector_look *near = &all->looks->sectors[front];
    /* Engines darken walls that run east, and brighten those that run north. */
    self->shade = shell_shade(near->light, (self->ends[0].x == self->ends[1].x) -
                                               (self->ends[0].y == self->ends[1].y));
    self->row_offset = side->y_offset;
    if (back != KERF_NONE) {
        add_two_sided(self, side, pegs, front, back);
        return;
    }
    double ceiling = sector_ceiling(all, front);
    add_solid(self, side->middle, near->ceiling_flat, near->floor, ceiling,
              pegs->lower_unpegged ? near->floor : ceiling, pegs->lower_unpegged);
    add_band(self, NULL, ceiling, all->tops[front], 0);
}

void shell_add_walls(const shell *self)
{
    wall each = {self};
    each.notches = list_notches(self, &each.notch_count);
    for (uint32_t i = 0; each.notches && i < self->tree->seg_count; i++)
        if (self->seg_sectors[i] != KERF_NONE)
            add_wall(&each, i);
}
