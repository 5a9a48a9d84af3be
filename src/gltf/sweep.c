#include "gltf/sweep.h"

#include "scene/store.h"

typedef struct marking {
    kerf_scene *scene;
    uint32_t *numbers[KERF_KIND_COUNT]; /* 1 once a node is reached; later, its new index. */
    const kerf_scene_node **pending;
    size_t pending_count;
} marking;

static void reach(marking *self, uint32_t kind, uint32_t index)
{
    if (index >= kerf_scene_count(self->scene, kind) || self->numbers[kind][index])
        return;
    self->numbers[kind][index] = 1;
    self->pending[self->pending_count++] = kerf_scene_get(self->scene, kind, index);
}

static void reach_link(void *user, const kerf_link *link)
{
    bool switched = link_is_switched(*link->value);
    reach(user, switched ? KERF_KIND_SWITCH : link->kind, *link->value & ~KERF_SWITCHED);
}

static void close_marking(marking *self)
{
    memory_free(scene_host(self->scene), self->numbers[0]);
    memory_free(scene_host(self->scene), self->pending);
}

/* `from` may be NULL. */
static kerf_status mark(marking *self, kerf_scene *scene, const sweep *from, kerf_error *error)
{
    size_t total = 0;
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++)
        total += kerf_scene_count(scene, kind);
    *self = (marking){scene,
                      {memory_zeroed(scene_host(scene), total, sizeof(uint32_t))},
                      memory_allocate(scene_host(scene), total, sizeof(kerf_scene_node *))};
    if (!self->numbers[0] || !self->pending) {
        close_marking(self);
        return FAIL_NO_MEMORY(error);
    }
    for (kerf_kind kind = 1; kind < KERF_KIND_COUNT; kind++)
        self->numbers[kind] = self->numbers[kind - 1] + kerf_scene_count(scene, kind - 1);
    reach(self, KERF_KIND_SCENE, 0);
    for (kerf_kind kind = 0; from && kind < KERF_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < from->counts[kind]; i++)
            if (from->spared[kind][i])
                reach(self, kind, i);
    while (self->pending_count > 0)
        kerf_scene_node_links(self->pending[--self->pending_count], reach_link, self);
    return KERF_OK;
}

kerf_status sweep_open(sweep *self, kerf_scene *scene, kerf_error *error)
{
    marking marks;
    *self = (sweep){scene};
    TRY(mark(&marks, scene, NULL, error));
    bool whole = true;
    for (kerf_kind kind = 0; whole && kind < KERF_KIND_COUNT; kind++) {
        self->counts[kind] = kerf_scene_count(scene, kind);
        self->spared[kind] = memory_allocate(scene_host(scene), self->counts[kind], sizeof(bool));
        whole = self->spared[kind] != NULL;
        for (uint32_t i = 0; whole && i < self->counts[kind]; i++)
            self->spared[kind][i] = !marks.numbers[kind][i];
    }
    close_marking(&marks);
    return whole ? KERF_OK : FAIL_NO_MEMORY(error);
}

static void renumber_link(void *user, const kerf_link *link)
{
    const marking *self = user;
    uint32_t flag = *link->value & KERF_SWITCHED, index = *link->value & ~KERF_SWITCHED;
    kerf_kind kind = flag ? KERF_KIND_SWITCH : link->kind;
    if (index < kerf_scene_count(self->scene, kind))
        *(uint32_t *)link->value = flag | self->numbers[kind][index];
}

static void compact(const marking *marks, node_list *lists)
{
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++)
        for (size_t i = 0; i < lists[kind].nodes.count; i++)
            if (marks->numbers[kind][i] != KERF_NO_LINK)
                kerf_scene_node_links(lists[kind].nodes.items[i], renumber_link, (void *)marks);
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++) {
        size_t kept = 0;
        for (size_t i = 0; i < lists[kind].nodes.count; i++) {
            if (marks->numbers[kind][i] == KERF_NO_LINK)
                continue;
            lists[kind].nodes.items[i]->index = (uint32_t)kept;
            lists[kind].nodes.items[kept++] = lists[kind].nodes.items[i];
        }
        lists[kind].nodes.count = kept;
    }
}

kerf_status sweep_finish(sweep *self, bool relinked, kerf_error *error)
{
    marking marks;
    TRY(mark(&marks, self->scene, self, error));
    bool changed = relinked;
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++) {
        uint32_t count = kerf_scene_count(self->scene, kind), kept = 0;
        for (uint32_t i = 0; i < count; i++)
            marks.numbers[kind][i] = marks.numbers[kind][i] ? kept++ : KERF_NO_LINK;
        changed |= kept != count || count != self->counts[kind];
    }
    if (changed)
        compact(&marks, store_of(self->scene)->lists);
    close_marking(&marks);
    return changed ? kerf_scene_finish(self->scene, error) : KERF_OK;
}

void sweep_close(sweep *self)
{
    for (kerf_kind kind = 0; self->scene && kind < KERF_KIND_COUNT; kind++)
        memory_free(scene_host(self->scene), self->spared[kind]);
    *self = (sweep){0};
}
