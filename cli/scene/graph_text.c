/* The graph as a tree, as JSON and as Graphviz. */
#include "base/json.h"
#include "base/text.h"
#include "graph.h"

/* Deeper lines state their depth, so that the text stays in proportion to the scene. */
enum { MAX_INDENT = 32 };

void graph_print_tree(const graph *self, buffer *out)
{
    bool continues[MAX_INDENT + 1] = {0};
    size_t roots = 0;
    for (size_t i = 0; i < self->lines.count; i++) {
        const graph_line *line = &self->lines.items[i];
        const graph_node *node = &self->nodes.items[line->node];
        if (!line->depth && ++roots == 2)
            buffer_text(out, "\nNot linked from the Scene:\n");
        uint32_t indent = MIN(line->depth, MAX_INDENT);
        for (uint32_t level = 1; level < indent; level++)
            buffer_text(out, continues[level] ? "│  " : "   ");
        continues[indent] = !line->is_last;
        buffer_text(out, !indent ? "" : line->is_last ? "└─ " : "├─ ");
        if (line->depth > indent)
            buffer_printf(out, "[depth %u] ", line->depth);
        buffer_printf(out, "%s %u", node->kind, node->index);
        if (*node->name) {
            buffer_text(out, " \"");
            text_put_printable(out, node->name);
            buffer_text(out, "\"");
        }
        if (line->is_repeat || *node->detail)
            buffer_printf(out, " (%s)", line->is_repeat ? "shared" : node->detail);
        buffer_text(out, "\n");
    }
}

static void open_json_node(buffer *out, const graph_node *node)
{
    json_open_object(out, NULL);
    json_text(out, "kind", node->kind);
    json_unsigned(out, "index", node->index);
}

void graph_print_json(const graph *self, buffer *out)
{
    json_open_object(out, NULL);
    json_open_array(out, "nodes");
    for (size_t i = 0; i < self->nodes.count; i++) {
        const graph_node *node = &self->nodes.items[i];
        json_new_line(out);
        open_json_node(out, node);
        json_text(out, "name", node->name);
        json_text(out, "detail", node->detail);
        json_open_array(out, "links");
        for (size_t e = 0; e < node->edge_count; e++) {
            open_json_node(out, &self->nodes.items[self->edges.items[node->first_edge + e].to]);
            json_close_object(out);
        }
        json_close_array(out);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_document(out);
}

const char *graph_color(const graph_node *node)
{
    uint32_t kind = node->node->kind;
    if (kind >= KERF_KIND_MAT && kind <= KERF_KIND_PALETTE)
        return "#fde3c8";
    if ((kind >= KERF_KIND_SHAPE && kind <= KERF_KIND_PART) || kind == KERF_KIND_ENVELOPE ||
        kind == KERF_KIND_CLUSTER)
        return "#d9efd3";
    if (kind == KERF_KIND_ANIM || kind == KERF_KIND_COLL)
        return "#eadcf5";
    return kind >= KERF_KIND_ENV && kind <= KERF_KIND_LIGHT ? "#fdf3c0" : "#d6e6f8";
}

/* Labels are in Graphviz's markup, where a name cannot end the label or start an escape. */
void graph_print_dot(const graph *self, buffer *out)
{
    buffer_text(out, "digraph scene {\n  rankdir=LR;\n"
                     "  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n");
    for (size_t i = 0; i < self->nodes.count; i++) {
        const graph_node *node = &self->nodes.items[i];
        buffer_printf(out, "  %s%u [fillcolor=\"%s\", label=<<b>%s %u</b> ", node->kind,
                      node->index, graph_color(node), node->kind, node->index);
        text_put_markup(out, node->name);
        buffer_printf(out, "%s%s>];\n", *node->detail ? "<br/>" : "", node->detail);
    }
    for (size_t i = 0; i < self->nodes.count; i++) {
        const graph_node *node = &self->nodes.items[i];
        for (size_t e = 0; e < node->edge_count; e++) {
            const graph_node *to = &self->nodes.items[self->edges.items[node->first_edge + e].to];
            buffer_printf(out, "  %s%u -> %s%u;\n", node->kind, node->index, to->kind, to->index);
        }
    }
    buffer_text(out, "}\n");
}
