/* A scene's nodes and links as a plain graph, and the ways to print it. Names are not nodes. */
#ifndef KERF_CLI_SCENE_GRAPH_H
#define KERF_CLI_SCENE_GRAPH_H

#include "base/buffer.h"

#include <kerf/scene.h>

typedef struct graph_edge {
    uint32_t to;
    bool expands; /* The outline lists the target's own links here. */
} graph_edge;

typedef struct graph_node {
    const kerf_scene_node *node;
    const char *kind, *name;
    uint32_t index; /* In NIFF's list: groups for vertices follow those for faces. */
    char detail[56];
    size_t first_edge, edge_count;
} graph_node;

/* A line of the outline: every link in turn, depth first, from the Scene and then from each node
 * that nothing leads to. */
typedef struct graph_line {
    uint32_t node, depth;
    bool is_repeat; /* The node has been listed before. */
    bool is_last;   /* Of its parent's links. */
} graph_line;

typedef struct graph {
    const kerf_host *host;
    ARRAY(graph_node) nodes;
    ARRAY(graph_edge) edges;
    ARRAY(graph_line) lines;
} graph;

/* False for want of memory. Either way, free it. */
bool graph_build(const kerf_host *host, const kerf_scene *scene, graph *result);
void graph_free(graph *self);

/* A few words on what a node holds. */
void describe_node(const kerf_scene_node *node, char *text, size_t size);

typedef void graph_printer(const graph *self, buffer *out);
graph_printer graph_print_tree, graph_print_json, graph_print_dot, graph_print_svg;

/* The fill of a node in a figure, by the family of its kind. */
const char *graph_color(const graph_node *node);

#endif
