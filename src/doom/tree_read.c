#include "doom/tree_read_formats.h"

#include <inttypes.h>

static bool find_extended(const wad_map *map, map_lump kind, stored_tree *found)
{
    static const struct {
        const char *signature, *format;
    } KNOWN[] = {{"XNOD", "xnod"}, {"ZNOD", "znod"}, {"XGLN", "xgl"}, {"ZGLN", "zgl"},
                 {"XGL2", "xgl"},  {"ZGL2", "zgl"},  {"XGL3", "xgl"}, {"ZGL3", "zgl"}};
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        if (span_starts_with(map_bytes(map, kind), KNOWN[i].signature, 4)) {
            *found = (stored_tree){STORED_EXTENDED, kind, KNOWN[i].format, KNOWN[i].signature};
            return true;
        }
    }
    return false;
}

static bool find_ordinary(const wad_map *map, stored_tree *found)
{
    byte_span nodes = map_bytes(map, LUMP_NODES);
    if (find_extended(map, LUMP_NODES, found))
        return true;
    if (find_extended(map, LUMP_SSECTORS, found))
        return false;
    if (span_starts_with(nodes, DEEP_SIGNATURE, sizeof DEEP_SIGNATURE - 1))
        *found = (stored_tree){STORED_DEEP, LUMP_NODES, "deep", "DeePBSP", true};
    else
        *found = (stored_tree){STORED_VANILLA, LUMP_NODES, "vanilla", "vanilla", true};
    return nodes.size || map_bytes(map, LUMP_SSECTORS).size || map_bytes(map, LUMP_SEGS).size;
}

size_t tree_find_stored(const wad_map *map, stored_tree found[MAX_STORED_TREES])
{
    static const char *const GL_FORMATS[] = {[1] = "gl1", "gl2", "gl3", [5] = "gl5"};
    static const char *const GL_TITLES[] = {[1] = "GL V1", "GL V2", "GL V3", [5] = "GL V5"};
    size_t count = 0;
    if (find_extended(map, LUMP_ZNODES, &found[count]))
        count++;
    else if (map_bytes(map, LUMP_ZNODES).size)
        found[count++] = (stored_tree){STORED_EXTENDED, LUMP_ZNODES, "unknown", "unknown"};
    count += find_ordinary(map, &found[count]);
    count += find_extended(map, LUMP_SSECTORS, &found[count]);
    if (map_bytes(map, LUMP_GL_SEGS).size || map_bytes(map, LUMP_GL_SSECT).size) {
        int version = gl_lumps_version(map);
        found[count++] = (stored_tree){STORED_GL_LUMPS, LUMP_GL_NODES, GL_FORMATS[version],
                                       GL_TITLES[version], version == 1};
    }
    return count;
}

typedef struct link_check {
    tree_draft *draft;
    const level *map;
    kerf_point *place;
    kerf_error *error;
    bool *used; /* Scratch: one for each seg, or for each node and subsector. */
} link_check;

#define BROKEN(check, ...) FAIL((check)->error, KERF_ERROR_BAD_INPUT, __VA_ARGS__)

static void place_at_seg(const link_check *check, size_t index)
{
    const tree_draft *draft = check->draft;
    if (index >= draft->segs.count)
        return;
    const kerf_seg *seg = &draft->segs.items[index];
    if (seg->vertex[0] < draft->vertices.count)
        *check->place = draft->vertices.items[seg->vertex[0]];
    else if (seg->line < check->map->lines.count)
        *check->place = line_end(check->map, &check->map->lines.items[seg->line], 0);
}

static kerf_status check_seg(const link_check *check, size_t index)
{
    const tree_draft *draft = check->draft;
    kerf_seg *seg = &draft->segs.items[index];
    if (MAX(seg->vertex[0], seg->vertex[1]) >= draft->vertices.count)
        return BROKEN(check, "seg %zu names a vertex past the %zu that there are", index,
                      draft->vertices.count);
    if (seg->line != KERF_NONE && seg->line >= check->map->lines.count)
        return BROKEN(check, "seg %zu names linedef %" PRIu32 ", but the map has only %zu", index,
                      seg->line, check->map->lines.count);
    if (seg->side > KERF_LEFT)
        return BROKEN(check, "seg %zu is on neither side 0 nor side 1 of its line", index);
    if (seg->partner != KERF_NONE && seg->partner >= draft->segs.count)
        seg->partner = (uint32_t)index;
    seg->solid = seg->line != KERF_NONE &&
                 check->map->lines.items[seg->line].sector[!seg->side] == KERF_NONE;
    return KERF_OK;
}

static kerf_status check_subsector(const link_check *check, size_t index)
{
    kerf_subsector leaf = check->draft->subsectors.items[index];
    uint64_t end = (uint64_t)leaf.first_seg + leaf.seg_count;
    if (leaf.seg_count == 0)
        return BROKEN(check, "subsector %zu has no seg", index);
    if (end > check->draft->segs.count)
        return BROKEN(check, "subsector %zu names seg %" PRIu64 ", but there are only %zu", index,
                      end - 1, check->draft->segs.count);
    for (size_t seg = leaf.first_seg; seg < end; seg++) {
        if (check->used[seg])
            return BROKEN(check, "subsector %zu shares seg %zu with another", index, seg);
        check->used[seg] = true;
    }
    return KERF_OK;
}

static kerf_status check_leaves(const link_check *check)
{
    const tree_draft *draft = check->draft;
    if (draft->subsectors.count == 0)
        return BROKEN(check, "there is no subsector");
    for (size_t i = 0; i < draft->subsectors.count; i++) {
        if (check_subsector(check, i) != KERF_OK) {
            place_at_seg(check, draft->subsectors.items[i].first_seg);
            return KERF_ERROR_BAD_INPUT;
        }
    }
    for (size_t i = 0; i < draft->segs.count; i++) {
        kerf_status status =
            check->used[i] ? check_seg(check, i) : BROKEN(check, "seg %zu is in no subsector", i);
        if (status != KERF_OK) {
            place_at_seg(check, i);
            return status;
        }
    }
    return KERF_OK;
}

static kerf_status reach_child(const link_check *check, uint32_t node, uint32_t child)
{
    const tree_draft *draft = check->draft;
    bool leaf = child & KERF_SUBSECTOR;
    const char *kind = leaf ? "subsector" : "node";
    size_t index = child & ~KERF_SUBSECTOR;
    size_t count = leaf ? draft->subsectors.count : draft->nodes.count;
    if (index >= count)
        return BROKEN(check, "node %" PRIu32 " names %s %zu, but there are only %zu", node, kind,
                      index, count);
    bool *reached = &check->used[index + (leaf ? draft->nodes.count : 0)];
    if (*reached)
        return BROKEN(check, "node %" PRIu32 " leads to %s %zu, which is reached another way too",
                      node, kind, index);
    *reached = true;
    return KERF_OK;
}

/* `queue` has room for every node. */
static kerf_status check_branches(const link_check *check, uint32_t *queue)
{
    const tree_draft *draft = check->draft;
    size_t node_count = draft->nodes.count, queued = 0;
    check->used[node_count ? node_count - 1 : 0] = true;
    if (node_count)
        queue[queued++] = (uint32_t)node_count - 1;
    for (size_t i = 0; i < queued; i++) {
        const kerf_node *node = &draft->nodes.items[queue[i]];
        *check->place = node->origin;
        for (int side = 0; side < 2; side++) {
            TRY(reach_child(check, queue[i], node->child[side]));
            if (!(node->child[side] & KERF_SUBSECTOR))
                queue[queued++] = node->child[side];
        }
    }
    for (size_t i = 0; i < draft->subsectors.count; i++) {
        if (!check->used[node_count + i]) {
            place_at_seg(check, draft->subsectors.items[i].first_seg);
            return BROKEN(check, "subsector %zu cannot be reached from the root", i);
        }
    }
    if (queued < node_count)
        return BROKEN(check, "%zu nodes cannot be reached from the root", node_count - queued);
    return KERF_OK;
}

static kerf_status check_links(link_check *check)
{
    const tree_draft *draft = check->draft;
    size_t flags = MAX(draft->segs.count, draft->nodes.count + draft->subsectors.count);
    check->used = memory_zeroed(draft->host, flags, sizeof *check->used);
    uint32_t *queue = memory_allocate(draft->host, draft->nodes.count, sizeof *queue);
    kerf_status status = check->used && queue ? check_leaves(check) : FAIL_NO_MEMORY(check->error);
    if (status == KERF_OK) {
        memset(check->used, 0, flags * sizeof *check->used);
        status = check_branches(check, queue);
    }
    memory_free(draft->host, queue);
    memory_free(draft->host, check->used);
    return status;
}

static kerf_status decode(tree_draft *draft, const level *map, const stored_tree *stored,
                          kerf_error *error)
{
    if (stored->layout != STORED_EXTENDED) {
        bool done = stored->layout == STORED_GL_LUMPS
                        ? draft_read_gl_lumps(draft, map)
                        : draft_read_classic(draft, map, stored->layout == STORED_DEEP);
        return done ? KERF_OK : FAIL_NO_MEMORY(error);
    }
    stored_tree known;
    kerf_status status =
        find_extended(map->map, stored->lump, &known)
            ? draft_read_extended(draft, map, map_bytes(map->map, stored->lump), error)
            : FAIL(error, KERF_ERROR_BAD_INPUT, "it starts with no known signature");
    if (status == KERF_ERROR_BAD_INPUT)
        error_prefix(error, "%s", map_lump_name(stored->lump));
    return status;
}

kerf_status tree_read(const level *map, const stored_tree *stored, kerf_bsp **tree,
                      kerf_point *place, kerf_error *error)
{
    *tree = NULL;
    tree_draft draft = {.host = map->host};
    kerf_point near = line_end(map, &map->lines.items[0], 0);
    kerf_status status = decode(&draft, map, stored, error);
    if (status == KERF_OK)
        status =
            check_links(&(link_check){.draft = &draft, .map = map, .place = &near, .error = error});
    if (status == KERF_OK)
        return tree_draft_finish(&draft, tree, error);
    tree_draft_free(&draft);
    if (place)
        *place = near;
    return status;
}
