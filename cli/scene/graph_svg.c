/* The graph as a figure: the outline from left to right, with links to shared nodes dashed. */
#include "base/text.h"
#include "graph.h"

enum { BOX_WIDTH = 168, BOX_HEIGHT = 40, COLUMN = 216, ROW = 50, MARGIN = 16, LABEL_LENGTH = 22 };

typedef struct spot {
    long long x, y;
} spot;

/* A node shares a row with its first child. Returns the size of the figure. */
static spot lay_out(const graph *self, spot *spots)
{
    spot size = {0, 0};
    uint32_t previous_depth = UINT32_MAX;
    for (size_t i = 0; i < self->lines.count; i++) {
        const graph_line *line = &self->lines.items[i];
        if (line->is_repeat)
            continue;
        size.y += line->depth <= previous_depth ? ROW : 0;
        previous_depth = line->depth;
        spots[line->node] = (spot){MARGIN + (long long)line->depth * COLUMN, MARGIN + size.y - ROW};
        size.x = MAX(size.x, spots[line->node].x);
    }
    return (spot){size.x + BOX_WIDTH + 2 * MARGIN, size.y - ROW + BOX_HEIGHT + 2 * MARGIN};
}

static void draw_edge(buffer *out, spot from, spot to, bool in_outline)
{
    long long x = from.x + BOX_WIDTH, y = from.y + BOX_HEIGHT / 2, bend = (COLUMN - BOX_WIDTH) / 2;
    long long to_y = to.y + BOX_HEIGHT / 2;
    if (in_outline)
        buffer_printf(out, "<path d=\"M%lld %lldh%lldV%lldH%lld\"/>\n", x, y, bend, to_y, to.x);
    else
        buffer_printf(out,
                      "<path class=\"shared\" d=\"M%lld %lldC%lld %lld %lld %lld %lld %lld\"/>\n",
                      x, y, x + 2 * bend, y, to.x - 2 * bend, to_y, to.x, to_y);
}

/* Cuts a name to `room` bytes, between characters. */
static void put_short_name(buffer *out, const char *name, size_t room)
{
    char start[LABEL_LENGTH + 1] = {0};
    size_t length = strlen(name), kept = length <= room ? length : room - 1;
    while (kept && (name[kept] & 0xC0) == 0x80)
        kept--;
    text_put_markup(out, memcpy(start, name, kept));
    buffer_text(out, kept < length ? "…" : "");
}

static void draw_node(buffer *out, const graph_node *node, spot at)
{
    buffer_printf(out, "<g transform=\"translate(%lld %lld)\"><title>", at.x, at.y);
    text_put_markup(out, node->name);
    buffer_printf(out,
                  "</title><rect width=\"%d\" height=\"%d\" rx=\"6\" fill=\"%s\"/>"
                  "<text x=\"8\" y=\"%d\"><tspan font-weight=\"bold\">%s %u</tspan> ",
                  BOX_WIDTH, BOX_HEIGHT, graph_color(node), *node->detail ? 17 : 24, node->kind,
                  node->index);
    put_short_name(out, node->name, LABEL_LENGTH - 3 - strlen(node->kind));
    buffer_printf(out, "</text><text x=\"8\" y=\"32\" fill=\"#555\">%s</text></g>\n", node->detail);
}

void graph_print_svg(const graph *self, buffer *out)
{
    spot *spots = memory_zeroed(self->host, self->nodes.count, sizeof *spots);
    if (!spots) {
        out->failed = true;
        return;
    }
    spot size = lay_out(self, spots);
    buffer_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%lld\" height=\"%lld\" "
        "viewBox=\"0 0 %lld %lld\" font-family=\"sans-serif\" font-size=\"12\">\n"
        "<style>g rect{stroke:#667}.links path{fill:none;stroke:#667;marker-end:url(#tip)}"
        ".shared{stroke-dasharray:4 3;opacity:.6}</style>\n"
        "<marker id=\"tip\" markerWidth=\"8\" markerHeight=\"6\" refX=\"8\" refY=\"3\" "
        "orient=\"auto\"><path d=\"M0 0L8 3L0 6z\" fill=\"#667\"/></marker>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n<g class=\"links\">\n",
        size.x, size.y, size.x, size.y);
    for (size_t i = 0; i < self->nodes.count; i++) {
        const graph_node *node = &self->nodes.items[i];
        for (size_t e = 0; e < node->edge_count; e++) {
            const graph_edge *edge = &self->edges.items[node->first_edge + e];
            draw_edge(out, spots[i], spots[edge->to], edge->expands);
        }
    }
    buffer_text(out, "</g>\n");
    for (size_t i = 0; i < self->nodes.count; i++)
        draw_node(out, &self->nodes.items[i], spots[i]);
    buffer_text(out, "</svg>\n");
    memory_free(self->host, spots);
}
