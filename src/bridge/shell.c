/* Light, floors and ceilings. */
#include "bridge/shell.h"

surface_corner shell_corner(kerf_point place, double height, double u, double v, float shade)
{
    surface_corner corner = {.uv = {(float)u, (float)v}, .shade = shade};
    v3_store(corner.position, v3_to_y_up(v3(place.x, place.y, height)));
    return corner;
}

/* Engines choose one of 32 colour maps by the light and by the distance. A vertex colour cannot
 * change with distance, so it is their mean over the distances at which most things are seen. */
float shell_shade(int32_t light, int contrast)
{
    static const double distances[] = {64, 128, 256, 512};
    double darkness = 4 * (15 - clamp(light / 16.0 + contrast, 0, 15)), sum = 0;
    for (size_t i = 0; i < COUNT_OF(distances); i++)
        sum += 1 - clamp(darkness - 8 * ENGINE_FOCAL_LENGTH / distances[i], 0, 31) / 32;
    return (float)(sum / 4);
}

void shell_add_sky(const shell *self, const surface_corner corners[3])
{
    surface_add(self->surfaces, surfaces_find(self->surfaces, LAYER_SKY, self->sky, false),
                corners);
}

static uint32_t find_leader(uint32_t *leaders, uint32_t sector)
{
    while (leaders[sector] != sector)
        sector = leaders[sector] = leaders[leaders[sector]];
    return sector;
}

/* Engines draw no wall between two skies, so skies that touch are closed at the highest of them. */
static void level_skies(shell *self, uint32_t *leaders)
{
    for (uint32_t i = 0; i < self->map->sector_count; i++) {
        leaders[i] = i;
        self->tops[i] = sector_ceiling(self, i);
    }
    for (uint32_t i = 0; i < self->tree->seg_count; i++) {
        uint32_t partner = self->tree->segs[i].partner, own = self->seg_sectors[i];
        uint32_t other = partner == KERF_NONE ? KERF_NONE : self->seg_sectors[partner];
        if (own == KERF_NONE || other == KERF_NONE || !sector_has_sky(self, own) ||
            !sector_has_sky(self, other))
            continue;
        own = find_leader(leaders, own);
        other = find_leader(leaders, other);
        leaders[other] = own;
        self->tops[own] = fmax(self->tops[own], self->tops[other]);
    }
    for (uint32_t i = 0; i < self->map->sector_count; i++)
        self->tops[i] = self->tops[find_leader(leaders, i)];
}

void shell_plan(shell *self)
{
    model *owner = self->surfaces->owner;
    const kerf_bsp *tree = self->tree;
    self->seg_sectors = model_allocate(owner, tree->seg_count, sizeof *self->seg_sectors);
    self->tops = model_allocate(owner, self->map->sector_count, sizeof *self->tops);
    uint32_t *leaders = model_allocate(owner, self->map->sector_count, sizeof *leaders);
    if (owner->failed)
        return;
    for (const kerf_subsector *leaf = tree->subsectors;
         leaf < tree->subsectors + tree->subsector_count; leaf++) {
        const kerf_seg *first = &tree->segs[leaf->first_seg];
        for (uint32_t i = 0; i < leaf->seg_count; i++)
            self->seg_sectors[leaf->first_seg + i] =
                first->line == KERF_NONE ? KERF_NONE
                                         : self->map->lines.items[first->line].sector[first->side];
    }
    level_skies(self, leaders);
}

/* `points` are clockwise from above. */
static void add_plane(const shell *self, uint32_t sector, const kerf_point points[3],
                      bool is_ceiling)
{
    const sector_look *look = &self->looks->sectors[sector];
    const char *flat = is_ceiling ? look->ceiling_flat : look->floor_flat;
    bool is_sky = flat_is_sky(flat);
    surface *target = is_sky ? NULL : surfaces_find(self->surfaces, LAYER_SOLID, flat, true);
    surface_corner corners[3];
    for (int i = 0; i < 3; i++) {
        kerf_point at = points[is_ceiling ? i : 2 - i];
        corners[i] = shell_corner(at, is_ceiling ? self->tops[sector] : look->floor,
                                  target ? at.x / target->width : 0,
                                  target ? -at.y / target->height : 0, shell_shade(look->light, 0));
    }
    if (target)
        surface_add(self->surfaces, target, corners);
    else
        shell_add_sky(self, corners);
}

/* Twice the area, above zero for a clockwise turn. */
static double turn(kerf_point a, kerf_point b, kerf_point c)
{
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

/* Many of a subsector's vertices lie along its edges, and each must stay a corner of a triangle
 * with some area. So an ear must be a true corner, and must leave more than a line behind. */
static size_t choose_ear(const kerf_point *points, size_t count, size_t start, double area)
{
    const double thinnest = 1.0 / 64; /* In map units: well above the rounding of a split. */
    size_t best = start % count;
    double best_width = -INFINITY;
    for (size_t tried = 0; tried < count && best_width < thinnest; tried++) {
        size_t i = (start + tried) % count;
        kerf_point before = points[(i + count - 1) % count], after = points[(i + 1) % count];
        double own = turn(before, points[i], after);
        double width =
            fmin(own, area - own) / fmax(hypot(after.x - before.x, after.y - before.y), 1e-9);
        if (width > best_width) {
            best_width = width;
            best = i;
        }
    }
    return best;
}

static void add_subsector(const shell *self, uint32_t sector, kerf_point *points, size_t count)
{
    double area = 0;
    for (size_t i = 2; i < count; i++)
        area += turn(points[0], points[i - 1], points[i]);
    for (size_t ear = 0; count >= 3; count--) {
        /* Passing over a vertex each time gives well-shaped triangles rather than a fan. */
        ear = count == 3 ? 1 : choose_ear(points, count, ear + 1, area);
        kerf_point corners[] = {points[(ear + count - 1) % count], points[ear],
                                points[(ear + 1) % count]};
        add_plane(self, sector, corners, false);
        add_plane(self, sector, corners, true);
        area -= turn(corners[0], corners[1], corners[2]);
        memmove(points + ear, points + ear + 1, (count - ear - 1) * sizeof *points);
    }
}

void shell_add_planes(const shell *self)
{
    const kerf_bsp *tree = self->tree;
    kerf_point *points = model_allocate(self->surfaces->owner, tree->seg_count, sizeof *points);
    for (uint32_t i = 0; points && i < tree->subsector_count; i++) {
        kerf_subsector leaf = tree->subsectors[i];
        if (leaf.seg_count == 0 || self->seg_sectors[leaf.first_seg] == KERF_NONE)
            continue;
        for (uint32_t k = 0; k < leaf.seg_count; k++)
            points[k] = tree->vertices[tree->segs[leaf.first_seg + k].vertex[0]];
        add_subsector(self, self->seg_sectors[leaf.first_seg], points, leaf.seg_count);
    }
}
