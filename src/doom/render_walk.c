/* The renderer's walk: near to far through the tree, passing over what solid walls already hide. */
#include "doom/render_frame.h"

enum { EYE_HEIGHT = 41 << 16, HEAD_ROOM = 4 << 16 };
/* The list of solid walls starts with one on each side of the screen. */
enum { SCREEN_EDGES = 2 };

typedef struct column_span {
    int first, end;
} column_span;

/* The first column from `from` that is open, or that is not; at most `end`. */
static int next_column(const renderer *self, int from, int end, bool open)
{
    while (from < end) {
        uint64_t word = self->open_columns[from / 64];
        uint64_t wanted = (open ? word : ~word) >> from % 64;
        if (wanted)
            return MIN(from + __builtin_ctzll(wanted), end);
        from = (from | 63) + 1;
    }
    return end;
}

/* The engine lists runs of closed columns, so it needs one entry more than there are gaps. */
static void close_columns(renderer *self, column_span span)
{
    uint32_t gaps = 0;
    uint64_t before = 0;
    for (int i = 0; i < SCREEN_WIDTH / 64; i++) {
        int low = MAX(span.first - 64 * i, 0), high = MIN(span.end - 64 * i, 64);
        uint64_t *word = &self->open_columns[i];
        if (low < high)
            *word &= ~(UINT64_MAX >> (64 - (high - low)) << low);
        for (uint64_t starts = *word & ~(*word << 1 | before); starts; starts &= starts - 1)
            gaps++;
        before = *word >> 63;
    }
    self->load.used[SOLIDSEGS] = MAX(self->load.used[SOLIDSEGS], gaps + 1);
}

static binary_angle bearing(const renderer *self, fixed_point to)
{
    return angle_towards(self->map->angles, self->view.place, to) - self->view.facing;
}

/* The columns from one bearing rightwards to another, less than half a turn on. */
static column_span columns_between(const renderer *self, binary_angle left, binary_angle right)
{
    const angle_tables *angles = self->map->angles;
    binary_angle half = angles->half_field, width = left - right;
    if (left + half > 2 * half) {
        if (left - half >= width)
            return (column_span){0};
        left = half;
    }
    if (half - right > 2 * half) {
        if (-half - right >= width)
            return (column_span){0};
        right = -half;
    }
    return (column_span){angle_column(angles, left), angle_column(angles, right)};
}

static bool box_may_show(const renderer *self, const int32_t box[4])
{
    enum { WEST, EAST, SOUTH, NORTH };
    fixed_point eye = self->view.place;
    int across = eye.x <= box[WEST] ? -1 : eye.x >= box[EAST];
    int up = eye.y >= box[NORTH] ? 1 : -(eye.y <= box[SOUTH]);
    if (across == 0 && up == 0)
        return true;
    /* The corners at the left and the right of its outline. */
    fixed_point left = {box[up ? (up > 0 ? EAST : WEST) : (across > 0 ? EAST : WEST)],
                        box[across ? (across > 0 ? SOUTH : NORTH) : (up > 0 ? NORTH : SOUTH)]};
    fixed_point right = {box[up ? (up > 0 ? WEST : EAST) : (across > 0 ? EAST : WEST)],
                         box[across ? (across > 0 ? NORTH : SOUTH) : (up > 0 ? NORTH : SOUTH)]};
    binary_angle from = bearing(self, left), to = bearing(self, right);
    if (from - to >= HALF_TURN)
        return true;
    column_span span = columns_between(self, from, to);
    return next_column(self, span.first, span.end, true) < span.end;
}

/* A line that only triggers something, with the same floor and ceiling on both sides. */
static bool is_invisible(const render_seg *seg, const render_sector *near, const render_sector *far)
{
    return !seg->has_middle && near->light == far->light &&
           memcmp(near->height, far->height, sizeof near->height) == 0 &&
           memcmp(near->flat, far->flat, sizeof near->flat) == 0;
}

static void visit_seg(renderer *self, const render_seg *seg)
{
    bool solid = seg->behind == KERF_NONE;
    if (!solid) {
        const render_sector *near = self->sector, *far = &self->map->sectors[seg->behind];
        solid = far->height[CEILING] <= near->height[FLOOR] ||
                far->height[FLOOR] >= near->height[CEILING];
        if (!solid && is_invisible(seg, near, far))
            return;
    }
    binary_angle left = bearing(self, seg->end[0]), right = bearing(self, seg->end[1]);
    if (left - right >= HALF_TURN)
        return;
    column_span span = columns_between(self, left, right);
    int first = next_column(self, span.first, span.end, true);
    if (first >= span.end)
        return;
    while (first < span.end) {
        int end = next_column(self, first, span.end, false);
        frame_draw_wall(self, seg, first, end);
        first = next_column(self, end, span.end, true);
    }
    if (solid)
        close_columns(self, span);
}

/* A subsector takes its planes whether or not any of it shows. */
static visplane *first_plane_of(renderer *self, int surface)
{
    struct first_plane *first = &self->first_planes[self->sector->plane[surface]];
    if (first->frame_number != self->frame_number)
        *first = (struct first_plane){self->frame_number,
                                      (uint32_t)(frame_new_plane(self) - self->planes)};
    return &self->planes[first->index];
}

static void visit_leaf(renderer *self, const render_tree *tree, const render_leaf *leaf)
{
    if (leaf->sector == KERF_NONE)
        return;
    const render_sector *sector = self->sector = &self->map->sectors[leaf->sector];
    bool ceiling_shows = sector->height[CEILING] > self->eye_height || sector->sky;
    self->plane[FLOOR] =
        sector->height[FLOOR] < self->eye_height ? first_plane_of(self, FLOOR) : NULL;
    self->plane[CEILING] = ceiling_shows ? first_plane_of(self, CEILING) : NULL;
    for (uint32_t i = 0; i < leaf->seg_count; i++)
        visit_seg(self, &tree->segs[leaf->first_seg + i]);
}

static void start_frame(renderer *self, render_view view)
{
    const int32_t *height = self->map->sectors[view.sector].height;
    self->view = view;
    self->ahead = angle_direction(view.facing);
    self->eye_height =
        (int32_t)MIN((int64_t)height[FLOOR] + EYE_HEIGHT, (int64_t)height[CEILING] - HEAD_ROOM);
    self->load = (render_load){.used[SOLIDSEGS] = SCREEN_EDGES};
    self->frame_number++;
    memset(self->open_columns, 0xFF, sizeof self->open_columns);
    for (int x = 0; x < SCREEN_WIDTH; x++) {
        self->above[x] = -1;
        self->below[x] = SCREEN_HEIGHT;
    }
}

bool render_frame(renderer *self, const render_tree *tree, render_view view, render_load *load,
                  uint32_t *visits)
{
    if (!ARRAY_RESERVE(self->map->map->host, &self->waiting, tree->node_count))
        return false;
    start_frame(self, view);
    far_child *waiting = self->waiting.items;
    size_t depth = 0;
    for (uint32_t child = render_root(tree);; child = waiting[--depth].child) {
        while (!(child & KERF_SUBSECTOR)) {
            const render_node *node = &tree->nodes[child];
            if (visits)
                visits[child]++;
            int near = render_side(node, view.place);
            waiting[depth++] = (far_child){node->box[!near], node->child[!near]};
            child = node->child[near];
        }
        visit_leaf(self, tree, &tree->leaves[child & ~KERF_SUBSECTOR]);
        while (depth && !box_may_show(self, waiting[depth - 1].box))
            depth--;
        if (depth == 0)
            break;
    }
    *load = self->load;
    return true;
}

renderer *renderer_new(const render_map *map)
{
    const kerf_host *host = map->map->host;
    renderer *self = memory_allocate(host, 1, sizeof *self);
    if (!self)
        return NULL;
    self->map = map;
    self->frame_number = 0;
    memset(&self->waiting, 0, sizeof self->waiting);
    self->first_planes = memory_zeroed(host, map->plane_count, sizeof *self->first_planes);
    if (self->first_planes)
        return self;
    memory_free(host, self);
    return NULL;
}

void renderer_free(renderer *self)
{
    if (!self)
        return;
    const kerf_host *host = self->map->map->host;
    ARRAY_FREE(host, &self->waiting);
    memory_free(host, self->first_planes);
    memory_free(host, self);
}
