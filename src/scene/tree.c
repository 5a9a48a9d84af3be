#include "scene/tree.h"

static const kerf_kind TREE_KINDS[] = {KERF_KIND_OBJ, KERF_KIND_CHAIN_ROOT, KERF_KIND_JOINT,
                                       KERF_KIND_EFFECTOR};

static uint32_t first_id(const kerf_scene *scene, uint32_t kind)
{
    uint32_t id = 0;
    for (size_t i = 0; i < COUNT_OF(TREE_KINDS) && TREE_KINDS[i] != kind; i++)
        id += kerf_scene_count(scene, TREE_KINDS[i]);
    return id;
}

uint32_t tree_size(const kerf_scene *scene)
{
    return first_id(scene, KERF_KIND_COUNT);
}

uint32_t tree_id(const kerf_scene *scene, const kerf_scene_node *node)
{
    return first_id(scene, node->kind) + node->index;
}

static const kerf_scene_node *tree_node(const kerf_scene *scene, uint32_t id)
{
    size_t i = 0;
    for (; i + 1 < COUNT_OF(TREE_KINDS) && id >= kerf_scene_count(scene, TREE_KINDS[i]); i++)
        id -= kerf_scene_count(scene, TREE_KINDS[i]);
    return kerf_scene_get(scene, TREE_KINDS[i], id);
}

/* Takes link `*n` of `links`, or counts them off. */
static bool pick(const kerf_links *links, const char *field, kerf_kind kind, uint32_t *n,
                 kerf_link *link)
{
    if (*n >= links->count) {
        *n -= links->count;
        return false;
    }
    *link = (kerf_link){field, kind, &links->items[*n]};
    return true;
}

bool tree_child(const kerf_scene_node *node, uint32_t n, kerf_link *link)
{
    if (node->kind == KERF_KIND_SCENE) {
        const kerf_scene *scene = (const kerf_scene *)node;
        return pick(&scene->objs, "obj_link", KERF_KIND_OBJ, &n, link) ||
               pick(&scene->chain_roots, "chain_root_link", KERF_KIND_CHAIN_ROOT, &n, link);
    }
    if (node->kind == KERF_KIND_OBJ) {
        const kerf_obj *obj = (const kerf_obj *)node;
        if (n < obj->lods.count) {
            *link = (kerf_link){"lod_link", KERF_KIND_OBJ, &obj->lods.items[n].obj};
            return true;
        }
        n -= obj->lods.count;
        return pick(&obj->children, "child_link", KERF_KIND_OBJ, &n, link) ||
               pick(&obj->chain_roots, "chain_root_link", KERF_KIND_CHAIN_ROOT, &n, link);
    }
    const kerf_chain_node *chain = (const kerf_chain_node *)node;
    if (pick(&chain->children, "obj_index", KERF_KIND_OBJ, &n, link))
        return true;
    *link = n == 0 ? (kerf_link){"joint_index", KERF_KIND_JOINT, &chain->joint}
                   : (kerf_link){"effector_index", KERF_KIND_EFFECTOR, &chain->effector};
    return n < 2;
}

const kerf_anim *tree_anim(const kerf_scene *scene, const kerf_scene_node *node)
{
    uint32_t link = node->kind == KERF_KIND_OBJ ? ((const kerf_obj *)node)->anim
                                                : ((const kerf_chain_node *)node)->anim;
    return kerf_scene_get(scene, KERF_KIND_ANIM, link);
}

uint8_t *tree_count_parents(const kerf_scene *scene)
{
    uint32_t size = tree_size(scene);
    uint8_t *counts = memory_zeroed(scene_host(scene), size, 1);
    for (uint32_t id = 0; counts && id <= size; id++) {
        const kerf_scene_node *node = id < size ? tree_node(scene, id) : &scene->node;
        kerf_link link;
        for (uint32_t n = 0; tree_child(node, n, &link); n++) {
            const kerf_scene_node *child = kerf_scene_get(scene, link.kind, *link.value);
            if (child && counts[tree_id(scene, child)] < 2)
                counts[tree_id(scene, child)]++;
        }
    }
    return counts;
}

enum { UNSEEN, ON_PATH, FINISHED };

typedef struct path_step {
    kerf_branch branch;
    uint32_t number, next_child;
} path_step;

typedef struct walker {
    const kerf_scene *scene;
    kerf_status (*visit)(void *user, const kerf_branch *branch);
    void *user;
    scene_fault *fault; /* If set, a cycle is a fault; otherwise its last link is passed over. */
    uint8_t *states;
    path_step *path; /* Room for every node, and the Scene. */
    uint32_t visited;
} walker;

static kerf_branch branch_below(const kerf_scene *scene, const path_step *above,
                                const kerf_scene_node *node)
{
    const kerf_scene_node *parent = above->branch.node;
    kerf_branch branch = above->branch;
    branch.node = node;
    branch.parent = above->number;
    branch.depth += above->number != KERF_NO_LINK;
    bool is_lod = parent->kind == KERF_KIND_OBJ &&
                  above->next_child <= ((const kerf_obj *)parent)->lods.count;
    branch.lod = is_lod ? above->next_child - 1 : KERF_NO_LINK;
    if (node->kind == KERF_KIND_OBJ) {
        const kerf_obj *obj = (const kerf_obj *)node;
        uint32_t mat = scene_follow(scene, obj->mat);
        branch.mat = mat == KERF_NO_LINK ? branch.mat : mat;
        branch.active = branch.active && obj->active;
    }
    return branch;
}

static kerf_status enter(walker *w, path_step *above, const kerf_scene_node *node)
{
    w->states[tree_id(w->scene, node)] = ON_PATH;
    above[1] = (path_step){branch_below(w->scene, above, node), w->visited++, 0};
    return w->visit ? w->visit(w->user, &above[1].branch) : KERF_OK;
}

/* Walks all that is unseen below `root`, or below the Scene if that is NULL. */
static kerf_status walk_from(walker *w, const kerf_scene_node *root)
{
    w->path[0] = (path_step){
        {.node = &w->scene->node, .mat = KERF_NO_LINK, .active = !root}, KERF_NO_LINK, 0};
    ptrdiff_t bottom = root != NULL;
    if (root)
        TRY(enter(w, w->path, root));
    for (ptrdiff_t top = bottom; top >= bottom;) {
        path_step *step = &w->path[top];
        kerf_link link;
        if (!tree_child(step->branch.node, step->next_child++, &link)) {
            if (top-- > 0)
                w->states[tree_id(w->scene, step->branch.node)] = FINISHED;
            continue;
        }
        const kerf_scene_node *child = kerf_scene_get(w->scene, link.kind, *link.value);
        int state = child ? w->states[tree_id(w->scene, child)] : FINISHED;
        if (state == ON_PATH && w->fault)
            return fault_set(w->fault, step->branch.node, link.field, link.value,
                             "links %s %u, which is %s: a cycle", kerf_kind_name(child->kind),
                             child->index, child == step->branch.node ? "itself" : "its ancestor");
        if (state == UNSEEN) {
            TRY(enter(w, step, child));
            top++;
        }
    }
    return KERF_OK;
}

/* Whatever is left after the nodes with no parent can only hang from a cycle. */
static kerf_status walk_all(walker *w, const uint8_t *parent_counts)
{
    TRY(walk_from(w, NULL));
    uint32_t size = tree_size(w->scene);
    for (int with_parents = 0; with_parents < 2; with_parents++)
        for (uint32_t id = 0; id < size; id++)
            if (w->states[id] == UNSEEN && (with_parents || !parent_counts[id]))
                TRY(walk_from(w, tree_node(w->scene, id)));
    return KERF_OK;
}

static kerf_status walk(walker *w, kerf_error *error)
{
    const kerf_host *host = scene_host(w->scene);
    size_t size = tree_size(w->scene);
    uint8_t *parent_counts = tree_count_parents(w->scene);
    w->states = memory_zeroed(host, size, 1);
    w->path = memory_allocate(host, size + 1, sizeof *w->path);
    kerf_status status =
        parent_counts && w->states && w->path ? walk_all(w, parent_counts) : FAIL_NO_MEMORY(error);
    memory_free(host, parent_counts);
    memory_free(host, w->states);
    memory_free(host, w->path);
    return status;
}

kerf_status kerf_scene_walk(const kerf_scene *scene,
                            kerf_status (*visit)(void *user, const kerf_branch *branch), void *user,
                            kerf_error *error)
{
    return walk(&(walker){.scene = scene, .visit = visit, .user = user}, error);
}

kerf_status tree_check_cycles(const kerf_scene *scene, scene_fault *fault)
{
    return walk(&(walker){.scene = scene, .fault = fault}, NULL);
}
