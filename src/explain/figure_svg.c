/* The map and the tree as one SVG picture. A subsector has the same colour in both. */
#include "base/text.h"
#include "bsp/point.h"
#include "explain/figure.h"

#include <inttypes.h>

/* In pixels. */
enum {
    MARGIN = 20,
    HEADING_HEIGHT = 76,
    LEAST_WIDTH = 640,
    SMALL_MAP = 360,
    LARGE_MAP = 900,
    MAP_GROWTH = 12, /* For each subsector. */
    PILL_HEIGHT = 20,
    LOWEST_ROW = 38,
    HIGHEST_ROW = 60,
    LETTER_WIDTH = 7,
};
/* A tree with more ends than this grows to the right, where each needs only a line's height. */
enum { MOST_ENDS_ACROSS = 16, MOST_MAP_LABELS = 2 * MOST_ENDS_WHOLE, LABEL_TRIALS = 24 };

static const char STYLE[] =
    "<style>\n"
    "text{font:12px 'DejaVu Sans',Verdana,sans-serif;fill:#1c2330;text-anchor:middle}\n"
    ".title{font-size:16px;font-weight:bold;text-anchor:start}\n"
    ".note{fill:#5b6575;text-anchor:start}.side{fill:#5b6575;font-size:10px}.white{fill:#fff}\n"
    "path{fill:none;stroke-linecap:round;stroke-linejoin:round}\n"
    ".wall{stroke:#1c2330}.border{stroke:#7d8797}.outside{stroke:#d5d9e0}\n"
    ".cut{stroke:#2456c8;stroke-width:1.8;stroke-dasharray:.1 4.5}.node{fill:#2456c8}\n"
    ".branch{stroke:#98a1b0;stroke-width:1.4}.split{fill:#fff;stroke:#d92d4b;stroke-width:2}\n"
    "</style>\n";

static const char *const TINTS[] = {"#ffd0c7", "#c5e8c0", "#cdd9ff", "#fbe7a2",
                                    "#efcdf3", "#b6e9e6", "#ffdab0", "#dfeaa8",
                                    "#bfe2fb", "#ffcde0", "#dcd2fb"};

typedef struct canvas {
    buffer *out;
    const figure *figure;
    double scale;
    kerf_point map_size, tree_corner;
    bool sideways;
    double end_pitch, level_pitch;
    kerf_point labels[MOST_MAP_LABELS]; /* The middles of those on the map so far. */
    size_t label_count;
} canvas;

/* To a tenth. Not by printf, whose decimal point depends on the locale. */
static void put_number(buffer *out, const char *before, double value)
{
    long tenths = (long)nearest_whole(10 * MAX(-1e7, MIN(value, 1e7)));
    unsigned long size = (unsigned long)(tenths < 0 ? -tenths : tenths);
    buffer_printf(out, size % 10 ? "%s%s%lu.%lu" : "%s%s%lu", before, tenths < 0 ? "-" : "",
                  size / 10, size % 10);
}

static void put_pair(buffer *out, const char *before, const char *between, kerf_point at)
{
    put_number(out, before, at.x);
    put_number(out, between, at.y);
}

static void put_stroke(buffer *out, kerf_point from, kerf_point to)
{
    put_pair(out, "M", " ", from);
    put_pair(out, "L", " ", to);
}

static void put_word(buffer *out, const char *class, kerf_point middle, const char *word)
{
    put_pair(out, "<text x=\"", "\" y=\"", (kerf_point){middle.x, middle.y + 4});
    buffer_printf(out, "\"%s%s%s>%s</text>\n", *class ? " class=\"" : "", class, *class ? "\"" : "",
                  word);
}

static double pill_width(const char *word)
{
    return MAX(PILL_HEIGHT, LETTER_WIDTH * (double)strlen(word) + 12);
}

/* A node's if `tint` is NULL. */
static void put_pill(buffer *out, kerf_point middle, const char *word, const char *tint)
{
    kerf_point size = {pill_width(word), PILL_HEIGHT};
    put_pair(out, "<rect x=\"", "\" y=\"", point_step(middle, size, -0.5));
    put_pair(out, "\" width=\"", "\" height=\"", size);
    if (tint)
        buffer_printf(out, "\" rx=\"4\" fill=\"%s\"/>", tint);
    else
        buffer_text(out, "\" rx=\"10\" class=\"node\"/>");
    put_word(out, tint ? "" : "white", middle, word);
}

static kerf_point on_map(const canvas *self, kerf_point place)
{
    kerf_box frame = self->figure->frame;
    return (kerf_point){(place.x - frame.least.x) * self->scale,
                        (frame.most.y - place.y) * self->scale};
}

static void put_areas(const canvas *self)
{
    const figure *shown = self->figure;
    const anatomy_item *items = shown->anatomy->items.items;
    size_t end_count = 0;
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item)) {
        if (!figure_ends_at(shown, item))
            continue;
        buffer_printf(self->out, "<path style=\"fill:%s\" d=\"",
                      TINTS[end_count++ % COUNT_OF(TINTS)]);
        for (uint32_t leaf = item; leaf < items[item].end; leaf++) {
            if (!item_is_leaf(&items[leaf]))
                continue;
            kerf_polygon polygon = shown->anatomy->polygons[item_number(&items[leaf])];
            for (uint32_t i = 0; i < polygon.corner_count; i++)
                put_pair(self->out, i ? " " : "M", " ", on_map(self, polygon.corners[i]));
        }
        buffer_text(self->out, "\"/>\n");
    }
}

/* The rest of the map, faintly, around a subtree. */
static void put_surroundings(const canvas *self)
{
    const kerf_plan *plan = self->figure->anatomy->plan;
    kerf_box frame = self->figure->frame;
    buffer_text(self->out, "<path class=\"outside\" d=\"");
    for (uint32_t i = 0; i < plan->line_count; i++) {
        kerf_point a = plan->vertices[plan->lines[i].vertex[0]];
        kerf_point b = plan->vertices[plan->lines[i].vertex[1]];
        if (MAX(a.x, b.x) > frame.least.x && MIN(a.x, b.x) < frame.most.x &&
            MAX(a.y, b.y) > frame.least.y && MIN(a.y, b.y) < frame.most.y)
            put_stroke(self->out, on_map(self, a), on_map(self, b));
    }
    buffer_text(self->out, "\"/>\n");
}

static void put_segs(const canvas *self, bool solid)
{
    const anatomy *tree = self->figure->anatomy;
    uint32_t top = self->figure->top;
    double weight = anatomy_leaves(tree, top) > MOST_ENDS_WHOLE ? 0.4 : 1;
    put_number(self->out, "<path stroke-width=\"", weight * (solid ? 2 : 1));
    buffer_printf(self->out, "\" class=\"%s\" d=\"", solid ? "wall" : "border");
    for (uint32_t item = top, count; item < tree->items.items[top].end; item++) {
        const kerf_seg *segs = anatomy_segs(tree, item, &count);
        for (uint32_t i = 0; i < count; i++) {
            if (segs[i].line != KERF_NONE && segs[i].solid == solid)
                put_stroke(self->out, on_map(self, tree->tree->vertices[segs[i].vertex[0]]),
                           on_map(self, tree->tree->vertices[segs[i].vertex[1]]));
        }
    }
    buffer_text(self->out, "\"/>\n");
}

static bool find_cut(const canvas *self, uint32_t item, kerf_point ends[2])
{
    const figure *shown = self->figure;
    if (figure_ends_at(shown, item) ||
        !anatomy_cut(shown->anatomy, item, box_with_margin(shown->frame, -0.005), ends))
        return false;
    ends[0] = on_map(self, ends[0]);
    ends[1] = on_map(self, ends[1]);
    return !point_equal(ends[0], ends[1]);
}

static void put_partitions(const canvas *self)
{
    const figure *shown = self->figure;
    buffer_text(self->out, "<path class=\"cut\" d=\"");
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item)) {
        kerf_point ends[2];
        if (find_cut(self, item, ends))
            put_stroke(self->out, ends[0], ends[1]);
    }
    buffer_text(self->out, "\"/>\n");
}

static void put_splits(const canvas *self)
{
    const figure *shown = self->figure;
    const anatomy *tree = shown->anatomy;
    for (size_t i = 0; i < tree->splits.count; i++) {
        uint32_t item = tree->splits.items[i].item;
        if (item < shown->top || item >= tree->items.items[shown->top].end ||
            tree->items.items[item].depth >= shown->deepest)
            continue;
        put_pair(self->out, "<circle class=\"split\" cx=\"", "\" cy=\"",
                 on_map(self, tree->splits.items[i].place));
        buffer_printf(self->out, "\" r=\"%s\"/>\n", shown->ends > 8 ? "2.5" : "4");
    }
}

/* How far a label there would be from the others, in sizes of a label. Below 1 they overlap. */
static double room_at(const canvas *self, kerf_point at, double width)
{
    double room = 2;
    for (size_t i = 0; i < self->label_count; i++) {
        kerf_point apart = point_minus(self->labels[i], at);
        room = MIN(room, MAX(fabs(apart.x) / (width + 2), fabs(apart.y) / PILL_HEIGHT));
    }
    return room;
}

/* Where a label would cover another it is left off; the tree still has it. */
static bool claim(canvas *self, kerf_point at, double width)
{
    if (self->label_count == MOST_MAP_LABELS || room_at(self, at, width) < 0.9)
        return false;
    self->labels[self->label_count++] = at;
    return true;
}

/* Its number goes near the partition's forward end, with an arrowhead that points along it. */
static void put_partition_label(canvas *self, const char *word, const kerf_point ends[2])
{
    kerf_point along = point_minus(ends[1], ends[0]), best = ends[0];
    double length = point_length(along), width = pill_width(word), most_room = -1;
    along = point_scaled(along, 1 / length);
    double tip = PILL_HEIGHT / 2.0 + 8 + fabs(along.x) * (width - PILL_HEIGHT) / 2;
    for (int trial = 0; trial < LABEL_TRIALS && length > 2 * tip; trial++) {
        double back = tip + (length - 2 * tip) * trial / LABEL_TRIALS;
        kerf_point at = point_step(ends[1], along, -back);
        double room = MIN(room_at(self, at, width), 1.3);
        if (room > most_room) {
            most_room = room;
            best = at;
        }
    }
    if (most_room < 0 || !claim(self, best, width))
        return;
    kerf_point base = point_step(best, along, tip - 10), across = {-along.y, along.x};
    put_pair(self->out, "<polygon class=\"node\" points=\"", " ", point_step(best, along, tip));
    put_pair(self->out, " ", " ", point_step(base, across, 6));
    put_pair(self->out, " ", " ", point_step(base, across, -6));
    buffer_text(self->out, "\"/>");
    put_pill(self->out, best, word, NULL);
}

static void put_map_labels(canvas *self)
{
    const figure *shown = self->figure;
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item)) {
        kerf_point middle;
        item_label label = figure_label(shown, item);
        if (figure_ends_at(shown, item) && figure_middle(shown, item, &middle) &&
            claim(self, on_map(self, middle), pill_width(label.text)))
            put_word(self->out, "", on_map(self, middle), label.text);
    }
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item)) {
        kerf_point ends[2];
        if (find_cut(self, item, ends))
            put_partition_label(self, figure_label(shown, item).text, ends);
    }
}

static void put_map(canvas *self)
{
    put_pair(self->out, "<svg x=\"", "\" y=\"", (kerf_point){MARGIN, HEADING_HEIGHT});
    put_pair(self->out, "\" width=\"", "\" height=\"", self->map_size);
    buffer_text(self->out, "\">\n");
    if (self->figure->top != 0)
        put_surroundings(self);
    put_areas(self);
    put_segs(self, false);
    put_segs(self, true);
    put_partitions(self);
    put_splits(self);
    put_map_labels(self);
    buffer_text(self->out, "</svg>\n");
}

static kerf_point in_tree(const canvas *self, double across, uint32_t item)
{
    const anatomy_item *items = self->figure->anatomy->items.items;
    kerf_point offset = {(across + 0.5) * self->end_pitch,
                         (items[item].depth - items[self->figure->top].depth + 0.5) *
                             self->level_pitch};
    return point_step(self->tree_corner, self->sideways ? (kerf_point){offset.y, offset.x} : offset,
                      1);
}

/* Ends stand side by side, and a node midway between its children. `across` is by item. */
static void lay_out_tree(const figure *shown, double *across)
{
    const anatomy *tree = shown->anatomy;
    double next_end = 0;
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item)) {
        if (!figure_ends_at(shown, item))
            continue;
        across[item] = next_end++;
        for (uint32_t at = item; at != shown->top && anatomy_side(tree, at) == KERF_RIGHT;) {
            uint32_t parent = tree->items.items[at].parent;
            across[parent] = (across[parent + 1] + across[at]) / 2;
            at = parent;
        }
    }
}

static void put_branch(const canvas *self, kerf_point from, kerf_point to, int side)
{
    buffer_text(self->out, "<path class=\"branch\" d=\"");
    if (self->sideways) {
        put_pair(self->out, "M", " ", from);
        put_number(self->out, "V", to.y);
        put_number(self->out, "H", to.x);
    } else {
        put_stroke(self->out, from, to);
    }
    buffer_text(self->out, "\"/>");
    kerf_point middle = point_step(from, point_minus(to, from), 0.5);
    if (!self->sideways)
        put_word(self->out, "side",
                 point_step(middle, (kerf_point){side == KERF_LEFT ? -7 : 7, -6}, 1),
                 side == KERF_LEFT ? "L" : "R");
}

static void put_tree(const canvas *self, const double *across)
{
    const figure *shown = self->figure;
    const anatomy *tree = shown->anatomy;
    for (uint32_t item = figure_next(shown, shown->top); item != KERF_NONE;
         item = figure_next(shown, item)) {
        uint32_t parent = tree->items.items[item].parent;
        put_branch(self, in_tree(self, across[parent], parent), in_tree(self, across[item], item),
                   anatomy_side(tree, item));
    }
    size_t end_count = 0;
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item))
        put_pill(self->out, in_tree(self, across[item], item), figure_label(shown, item).text,
                 figure_ends_at(shown, item) ? TINTS[end_count++ % COUNT_OF(TINTS)] : NULL);
}

/* Gives the size of the whole picture. */
static kerf_point lay_out(canvas *self)
{
    const figure *shown = self->figure;
    const anatomy_item *items = shown->anatomy->items.items;
    double widest = 0, levels = 0;
    for (uint32_t item = shown->top; item != KERF_NONE; item = figure_next(shown, item)) {
        widest = MAX(widest, pill_width(figure_label(shown, item).text));
        levels = MAX(levels, items[item].depth - items[shown->top].depth + 1);
    }
    kerf_point extent = point_minus(shown->frame.most, shown->frame.least);
    double leaves = anatomy_leaves(shown->anatomy, shown->top);
    self->scale =
        MIN(SMALL_MAP + MAP_GROWTH * MAX(leaves - 5, 0), LARGE_MAP) / MAX(extent.x, extent.y);
    self->map_size = point_scaled(extent, self->scale);
    self->sideways = shown->ends > MOST_ENDS_ACROSS;
    self->end_pitch = self->sideways ? PILL_HEIGHT + 3 : widest + (shown->ends > 8 ? 4 : 22);
    self->level_pitch =
        self->sideways ? widest + 14 : MAX(LOWEST_ROW, MIN(self->map_size.y / levels, HIGHEST_ROW));
    kerf_point tree = {shown->ends * self->end_pitch, levels * self->level_pitch};
    if (self->sideways)
        tree = (kerf_point){tree.y, tree.x};
    double height = MAX(self->map_size.y, tree.y);
    self->tree_corner =
        (kerf_point){2 * MARGIN + self->map_size.x, HEADING_HEIGHT + (height - tree.y) / 2};
    return (kerf_point){ceil(MAX(self->tree_corner.x + tree.x + MARGIN, LEAST_WIDTH)),
                        ceil(HEADING_HEIGHT + height + MARGIN)};
}

static void put_heading(const canvas *self, kerf_point size)
{
    buffer *out = self->out;
    put_pair(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"", "\" height=\"",
             size);
    put_pair(out, "\" viewBox=\"0 0 ", " ", size);
    buffer_text(out, "\">\n<title>");
    text_put_markup(out, self->figure->title);
    buffer_printf(out,
                  "</title>\n%s<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"#fff\"/>\n",
                  STYLE);
    buffer_printf(out, "<text class=\"title\" x=\"%d\" y=\"30\">", MARGIN);
    text_put_markup(out, self->figure->title);
    buffer_printf(out, "</text>\n<text class=\"note\" x=\"%d\" y=\"50\">", MARGIN);
    figure_put_totals(out, self->figure);
    buffer_printf(out, "</text>\n<text class=\"note\" x=\"%d\" y=\"67\">", MARGIN);
    size_t before = out->size;
    figure_put_scope(out, self->figure);
    if (self->sideways)
        buffer_printf(out, "%sThe upper child is the left one.", out->size > before ? " " : "");
    buffer_text(out, "</text>\n");
}

void figure_put_svg(buffer *out, const figure *self)
{
    double *across = memory_zeroed(out->host, self->anatomy->items.count, sizeof *across);
    if (!across) {
        out->failed = true;
        return;
    }
    canvas picture = {.out = out, .figure = self};
    put_heading(&picture, lay_out(&picture));
    put_map(&picture);
    lay_out_tree(self, across);
    put_tree(&picture, across);
    buffer_text(out, "</svg>\n");
    memory_free(out->host, across);
}
