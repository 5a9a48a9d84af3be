#include "graph.h"

typedef struct edge_collector {
    graph *graph;
    const kerf_scene *scene;
    uint32_t first_of_kind[KERF_KIND_COUNT];
    uint32_t *last_linked_by; /* For each node, one more than the last node that linked it. */
    uint32_t from;
    bool failed;
} edge_collector;

static void collect_edge(void *user, const kerf_link *link)
{
    edge_collector *c = user;
    kerf_kind kind = *link->value & KERF_SWITCHED ? KERF_KIND_SWITCH : link->kind;
    uint32_t index = *link->value & ~KERF_SWITCHED;
    if (link->kind == KERF_KIND_NAME || index >= kerf_scene_count(c->scene, kind))
        return;
    uint32_t to = c->first_of_kind[kind] + index;
    if (c->last_linked_by[to] == c->from + 1)
        return;
    c->last_linked_by[to] = c->from + 1;
    c->failed |= !ARRAY_PUSH(c->graph->host, &c->graph->edges, (graph_edge){to});
}

static bool add_node(graph *self, const kerf_scene *scene, const kerf_scene_node *node)
{
    graph_node added = {node, kerf_kind_name(node->kind), kerf_scene_name(scene, node->name),
                        node->index};
    if (node->kind == KERF_KIND_VTX_COLOR || node->kind == KERF_KIND_VTX_NORMAL)
        added.index += kerf_scene_count(scene, node->kind - 1);
    if (node->kind == KERF_KIND_EXTERNAL_NAME)
        added.name = ((const kerf_name *)node)->text;
    describe_node(node, added.detail, sizeof added.detail);
    return ARRAY_PUSH(self->host, &self->nodes, added);
}

static bool add_nodes_and_edges(graph *self, const kerf_scene *scene)
{
    edge_collector c = {self, scene};
    for (int kind = 0; kind < KERF_KIND_COUNT; kind++) {
        c.first_of_kind[kind] = (uint32_t)self->nodes.count;
        for (uint32_t i = 0; kind != KERF_KIND_NAME && i < kerf_scene_count(scene, kind); i++)
            if (!add_node(self, scene, kerf_scene_get(scene, kind, i)))
                return false;
    }
    c.last_linked_by = memory_zeroed(self->host, self->nodes.count, sizeof(uint32_t));
    c.failed = !c.last_linked_by;
    for (; c.from < self->nodes.count && !c.failed; c.from++) {
        graph_node *node = &self->nodes.items[c.from];
        node->first_edge = self->edges.count;
        kerf_scene_node_links(node->node, collect_edge, &c);
        node->edge_count = self->edges.count - node->first_edge;
    }
    memory_free(self->host, c.last_linked_by);
    return !c.failed;
}

enum { LINKED = 1, HAS_PARENT = 2, LISTED = 4 };

typedef struct outline_step {
    uint32_t node;
    size_t next_edge;
} outline_step;

static bool is_in_tree(const graph_node *node)
{
    uint32_t kind = node->node->kind;
    return kind == KERF_KIND_SCENE || kind == KERF_KIND_OBJ || kind == KERF_KIND_SWITCH ||
           (kind >= KERF_KIND_CHAIN_ROOT && kind <= KERF_KIND_EFFECTOR);
}

/* An Obj is laid out under its parent, not under a camera or a skin that reaches it earlier. */
static bool outline_from(graph *self, uint32_t root, uint8_t *marks, outline_step *path)
{
    if (!ARRAY_PUSH(self->host, &self->lines, (graph_line){root, 0, false, true}))
        return false;
    marks[root] |= LISTED;
    path[0] = (outline_step){root, 0};
    for (uint32_t depth = 1; depth > 0;) {
        const graph_node *node = &self->nodes.items[path[depth - 1].node];
        size_t next = path[depth - 1].next_edge++;
        if (next == node->edge_count) {
            depth--;
            continue;
        }
        graph_edge *edge = &self->edges.items[node->first_edge + next];
        edge->expands =
            !(marks[edge->to] & LISTED) && (is_in_tree(node) || !(marks[edge->to] & HAS_PARENT));
        graph_line line = {edge->to, depth, !edge->expands, next + 1 == node->edge_count};
        if (!ARRAY_PUSH(self->host, &self->lines, line))
            return false;
        if (edge->expands) {
            marks[edge->to] |= LISTED;
            path[depth++] = (outline_step){edge->to, 0};
        }
    }
    return true;
}

static void mark_linked(const graph *self, uint8_t *marks)
{
    for (size_t i = 0; i < self->nodes.count; i++) {
        const graph_node *node = &self->nodes.items[i];
        for (size_t e = 0; e < node->edge_count; e++) {
            uint32_t to = self->edges.items[node->first_edge + e].to;
            const graph_node *target = &self->nodes.items[to];
            bool is_parent =
                is_in_tree(node) && is_in_tree(target) && target->node->kind != KERF_KIND_SWITCH;
            marks[to] |= LINKED | (is_parent ? HAS_PARENT : 0);
        }
    }
}

static bool add_outline(graph *self)
{
    uint8_t *marks = memory_zeroed(self->host, self->nodes.count, 1);
    outline_step *path = memory_allocate(self->host, self->nodes.count, sizeof *path);
    bool ok = marks && path;
    if (ok)
        mark_linked(self, marks);
    /* The second pass takes nodes that only link each other. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; ok && i < self->nodes.count; i++)
            if (!(marks[i] & (pass || !i ? LISTED : LISTED | LINKED)))
                ok = outline_from(self, i, marks, path);
    memory_free(self->host, marks);
    memory_free(self->host, path);
    return ok;
}

bool graph_build(const kerf_host *host, const kerf_scene *scene, graph *result)
{
    *result = (graph){.host = host};
    return add_nodes_and_edges(result, scene) && add_outline(result);
}

void graph_free(graph *self)
{
    ARRAY_FREE(self->host, &self->nodes);
    ARRAY_FREE(self->host, &self->edges);
    ARRAY_FREE(self->host, &self->lines);
}
