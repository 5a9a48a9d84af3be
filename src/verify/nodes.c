/* Whether every seg is inside the boxes, and on the right side of the partitions, above it. */
#include "verify/checks.h"

/* Boxes are whole numbers, which some builders round inwards. */
static const double BOX_SLACK = 1;

static const char *const CHILD_NAMES[] = {"right", "left"};

typedef struct node_check {
    const tree_case *subject;
    kerf_box *extents; /* Of the segs on lines: under each node, then in each subsector. */
    uint32_t *stack;   /* With room for every node and one more. */
    bool *is_stray;    /* For each seg, so that it is reported once. */
} node_check;

static kerf_box *extent_of(const node_check *self, uint32_t child)
{
    uint32_t first = child & KERF_SUBSECTOR ? self->subject->tree->node_count : 0;
    return &self->extents[first + (child & ~KERF_SUBSECTOR)];
}

static void measure_extents(const node_check *self)
{
    const kerf_bsp *tree = self->subject->tree;
    for (uint32_t i = 0; i < tree->subsector_count; i++) {
        kerf_subsector leaf = tree->subsectors[i];
        kerf_box extent = NO_EXTENT;
        for (uint32_t seg = leaf.first_seg; seg < leaf.first_seg + leaf.seg_count; seg++) {
            for (int end = 0; end < 2 && tree->segs[seg].line != KERF_NONE; end++)
                extent_add_point(&extent, seg_end(tree, seg, end));
        }
        *extent_of(self, KERF_SUBSECTOR | i) = extent;
    }
    uint32_t *parents_first = self->stack, count = 0;
    parents_first[count++] = root_of(tree);
    for (uint32_t i = 0; i < count; i++) {
        for (int side = 0; side < 2; side++) {
            uint32_t child = tree->nodes[parents_first[i]].child[side];
            if (!(child & KERF_SUBSECTOR))
                parents_first[count++] = child;
        }
    }
    while (count--) {
        const kerf_node *node = &tree->nodes[parents_first[count]];
        kerf_box extent = *extent_of(self, node->child[KERF_RIGHT]);
        extent_add(&extent, *extent_of(self, node->child[KERF_LEFT]));
        self->extents[parents_first[count]] = extent;
    }
}

/* Goes through the ends of the segs under a child that are more than `slack` left of a line. */
typedef struct seg_search {
    ruler border;
    double slack;
    uint32_t depth, end_of_leaf;
    /* What search_next() found. */
    uint32_t subsector, seg;
    kerf_point place;
} seg_search;

static seg_search search_start(const node_check *self, uint32_t child, ruler border, double slack)
{
    self->stack[0] = child;
    return (seg_search){.border = border, .slack = slack, .depth = 1};
}

static bool search_leaf(const kerf_bsp *tree, seg_search *search)
{
    for (; search->seg < search->end_of_leaf; search->seg++) {
        for (int end = 0; end < 2 && tree->segs[search->seg].line != KERF_NONE; end++) {
            search->place = seg_end(tree, search->seg, end);
            if (distance_left(search->border, search->place) > search->slack)
                return true;
        }
    }
    return false;
}

static bool search_next(const node_check *self, seg_search *search)
{
    const kerf_bsp *tree = self->subject->tree;
    search->seg++;
    while (!search_leaf(tree, search)) {
        if (search->depth == 0)
            return false;
        uint32_t child = self->stack[--search->depth];
        self->subject->found->steps_left--;
        if (!extent_reaches_left(*extent_of(self, child), search->border, search->slack))
            continue;
        if (child & KERF_SUBSECTOR) {
            search->subsector = child & ~KERF_SUBSECTOR;
            search->seg = tree->subsectors[search->subsector].first_seg;
            search->end_of_leaf = search->seg + tree->subsectors[search->subsector].seg_count;
            self->subject->found->steps_left -= search->end_of_leaf - search->seg;
        } else {
            self->stack[search->depth++] = tree->nodes[child].child[KERF_LEFT];
            self->stack[search->depth++] = tree->nodes[child].child[KERF_RIGHT];
        }
    }
    return true;
}

static kerf_finding finding_of(const node_check *self, kerf_finding_kind kind, uint32_t node,
                               const seg_search *search)
{
    kerf_finding finding = finding_at_seg(self->subject, kind, search->seg, search->place);
    finding.subsector = search->subsector;
    finding.node = node;
    return finding;
}

static void check_partition(const node_check *self, uint32_t index, int side)
{
    const kerf_node *node = &self->subject->tree->nodes[index];
    ruler border = partition_of(node);
    if (side == KERF_LEFT)
        border.along = (kerf_point){-border.along.x, -border.along.y};
    seg_search search = search_start(self, node->child[side], border, self->subject->slack);
    while (search_next(self, &search)) {
        if (self->is_stray[search.seg])
            continue;
        self->is_stray[search.seg] = true;
        kerf_finding finding = finding_of(self, KERF_FINDING_STRAY, index, &search);
        findings_add(self->subject->found, FAULT, finding,
                     "seg %" PRIu32 " of linedef %" PRIu32 " is in the %s child of node %" PRIu32
                     ", but reaches " PLACE ", %.1f units across the partition. Players may see "
                     "walls drawn in the wrong order, or a slime trail.",
                     search.seg, finding.line, CHILD_NAMES[side], index, XY(search.place),
                     distance_left(border, search.place));
    }
}

static void check_box(const node_check *self, uint32_t index, int side)
{
    const kerf_node *node = &self->subject->tree->nodes[index];
    kerf_box box = node->box[side];
    const ruler borders[] = {
        {box.least, {0, 1}}, {box.most, {1, 0}}, {box.most, {0, -1}}, {box.least, {-1, 0}}};
    for (size_t i = 0; i < COUNT_OF(borders); i++) {
        seg_search search = search_start(self, node->child[side], borders[i], BOX_SLACK);
        if (!search_next(self, &search))
            continue;
        kerf_finding finding = finding_of(self, KERF_FINDING_BOXES, index, &search);
        findings_add(self->subject->found, FAULT, finding,
                     "the %s box of node %" PRIu32 ", from " PLACE " to " PLACE
                     ", leaves out linedef %" PRIu32 " at " PLACE
                     ". Players may see walls vanish as they turn.",
                     CHILD_NAMES[side], index, XY(box.least), XY(box.most), finding.line,
                     XY(search.place));
        return;
    }
}

void check_nodes(const tree_case *self)
{
    const kerf_bsp *tree = self->tree;
    if (tree->node_count == 0)
        return;
    size_t children = (size_t)tree->node_count + tree->subsector_count;
    node_check check = {
        .subject = self,
        .extents = findings_scratch(self->found, children, sizeof *check.extents),
        .stack = findings_scratch(self->found, (size_t)tree->node_count + 1, sizeof *check.stack),
        .is_stray = findings_scratch(self->found, tree->seg_count, sizeof *check.is_stray),
    };
    if (check.extents && check.stack && check.is_stray) {
        measure_extents(&check);
        for (uint32_t node = 0; node < tree->node_count && has_steps(self->found); node++) {
            for (int side = 0; side < 2; side++) {
                check_partition(&check, node, side);
                check_box(&check, node, side);
            }
        }
    }
    memory_free(self->map->host, check.extents);
    memory_free(self->map->host, check.stack);
    memory_free(self->map->host, check.is_stray);
}
