/* Every subsector is a loop, so the segs that still lack a partner form loops too, of no area. Such
 * a loop has a tip where one seg leaves the way another came. Pairing the shorter of the two with
 * the start of the longer moves the tip on, like a zip, and needs no knowledge of the tree. */
#include "bsp/partners.h"

#include "bsp/point.h"
#include "bsp/tolerance.h"

enum { MOST_SEGS_AT_A_VERTEX = 256 };

typedef struct seg_links {
    uint32_t subsector, next; /* The next seg of the subsector, or KERF_NONE. */
} seg_links;

/* An entry in a vertex's list. It is stale once its seg has a partner or another end. */
typedef struct meeting {
    uint32_t seg, next;
} meeting;

typedef struct zipper {
    tree_draft *draft;
    ARRAY(seg_links) links;
    ARRAY(meeting) meetings;
    uint32_t *lists; /* At 2 * vertex + end, the segs that have that end there. */
    double tolerance;
    bool last_resort; /* Pairs segs too short to have a direction, and segs of one subsector. */
    bool failed;
} zipper;

static bool wants_partner(const kerf_seg *seg)
{
    return !seg->solid & (seg->partner == KERF_NONE);
}

static void list_end(zipper *self, uint32_t seg, int end)
{
    uint32_t *list = &self->lists[2 * (size_t)self->draft->segs.items[seg].vertex[end] + end];
    self->meetings.items[self->meetings.count] = (meeting){seg, *list};
    *list = (uint32_t)self->meetings.count++;
}

/* Returns the new seg, which runs from `vertex` on. */
static uint32_t split_seg(zipper *self, uint32_t seg, uint32_t vertex)
{
    tree_draft *draft = self->draft;
    uint32_t added = (uint32_t)draft->segs.count;
    if (!ARRAY_RESERVE(draft->host, &draft->segs, 1) ||
        !ARRAY_RESERVE(draft->host, &self->links, 1) ||
        !ARRAY_RESERVE(draft->host, &self->meetings, 3)) {
        self->failed = true;
        return KERF_NONE;
    }
    draft->segs.items[draft->segs.count++] = draft->segs.items[seg];
    draft->segs.items[seg].vertex[1] = draft->segs.items[added].vertex[0] = vertex;
    self->links.items[self->links.count++] = self->links.items[seg];
    self->links.items[seg].next = added;
    list_end(self, seg, 1);
    list_end(self, added, 0);
    list_end(self, added, 1);
    return added;
}

static bool in_one_subsector(const zipper *self, uint32_t seg, uint32_t other)
{
    return self->links.items[seg].subsector == self->links.items[other].subsector;
}

typedef struct match {
    uint32_t seg;
    bool is_longer;
} match;

/* The seg that best runs back along `seg` from the given end of it. */
static match find_match(const zipper *self, uint32_t seg, int end)
{
    const kerf_seg *segs = self->draft->segs.items, *own = &segs[seg];
    const kerf_point *at = self->draft->vertices.items;
    uint32_t tip = own->vertex[end];
    kerf_point mine = point_minus(at[own->vertex[!end]], at[tip]);
    match best = {KERF_NONE, false};
    double least = self->tolerance * self->tolerance; /* Of the squared distance between them. */
    uint32_t entry = self->lists[2 * (size_t)tip + !end];
    for (int seen = 0; entry != KERF_NONE && seen < MOST_SEGS_AT_A_VERTEX; seen++) {
        uint32_t other = self->meetings.items[entry].seg;
        entry = self->meetings.items[entry].next;
        const kerf_seg *back = &segs[other];
        if (back->line != own->line || back->partner != KERF_NONE || back->vertex[!end] != tip ||
            (!self->last_resort && in_one_subsector(self, seg, other)) || other == seg)
            continue;
        if (back->vertex[end] == own->vertex[!end])
            return (match){other, false};
        kerf_point theirs = point_minus(at[back->vertex[end]], at[tip]);
        double own_square = point_dot(mine, mine), their_square = point_dot(theirs, theirs);
        double area = point_cross(mine, theirs), longer = MAX(own_square, their_square);
        bool stub = self->last_resort && MIN(own_square, their_square) < least;
        if ((stub || point_dot(mine, theirs) > 0) && area * area < least * longer) {
            least = area * area / longer;
            best = (match){other, their_square > own_square};
        }
    }
    return best;
}

/* Pairs all or part of `seg`, and returns what is left of it or of its match; or KERF_NONE. */
static uint32_t zip_once(zipper *self, uint32_t seg)
{
    for (int end = 0; end < 2; end++) {
        match found = find_match(self, seg, end);
        if (found.seg == KERF_NONE)
            continue;
        uint32_t longer = found.is_longer ? found.seg : seg, rest = KERF_NONE;
        uint32_t shorter = found.is_longer ? seg : found.seg;
        int tip_end = end ^ found.is_longer; /* Of the longer. */
        uint32_t stop = self->draft->segs.items[shorter].vertex[tip_end];
        if (stop != self->draft->segs.items[longer].vertex[!tip_end]) {
            uint32_t added = split_seg(self, longer, stop);
            if (added == KERF_NONE)
                return KERF_NONE;
            rest = tip_end == 0 ? added : longer;
            longer = tip_end == 0 ? longer : added;
        }
        self->draft->segs.items[longer].partner = shorter;
        self->draft->segs.items[shorter].partner = longer;
        return rest;
    }
    return KERF_NONE;
}

/* Returns whether any seg is still without its partner. */
static bool zip_all(zipper *self, double tolerance)
{
    bool unfinished = false;
    self->tolerance = tolerance;
    for (uint32_t i = 0; i < self->draft->segs.count; i++) {
        for (uint32_t seg = i; seg != KERF_NONE && wants_partner(&self->draft->segs.items[seg]);)
            seg = zip_once(self, seg);
    }
    for (uint32_t i = 0; i < self->draft->segs.count; i++)
        unfinished |= wants_partner(&self->draft->segs.items[i]);
    return unfinished;
}

static bool open_zipper(zipper *self)
{
    const tree_draft *draft = self->draft;
    size_t count = draft->segs.count, room = count + count / 4;
    self->lists = memory_allocate(draft->host, 2 * draft->vertices.count, sizeof *self->lists);
    if (!self->lists || !ARRAY_RESERVE(draft->host, &self->links, room) ||
        !ARRAY_RESERVE(draft->host, &self->meetings, 2 * room))
        return false;
    for (size_t i = 0; i < 2 * draft->vertices.count; i++)
        self->lists[i] = KERF_NONE;
    for (uint32_t s = 0; s < draft->subsectors.count; s++) {
        uint32_t seg = draft->subsectors.items[s].first_seg;
        for (uint32_t stop = seg + draft->subsectors.items[s].seg_count; seg < stop; seg++) {
            self->links.items[self->links.count++] =
                (seg_links){s, seg + 1 < stop ? seg + 1 : KERF_NONE};
            for (int end = 0; end < 2 && wants_partner(&draft->segs.items[seg]); end++)
                list_end(self, seg, end);
        }
    }
    return true;
}

/* The needle of a cell can reach into solid rock, where its two sides have only each other. */
static bool is_needle(const zipper *self, const kerf_seg *out, const kerf_seg *back)
{
    return self->last_resort && out->line == KERF_NONE && out->vertex[0] == back->vertex[1] &&
           out->partner != KERF_NONE && back->partner != KERF_NONE &&
           self->draft->segs.items[out->partner].partner == back->partner;
}

/* Of a subsector's segs, from `seg` on. */
static bool has_more_than(const zipper *self, uint32_t seg, int count)
{
    for (; seg != KERF_NONE && count >= 0; seg = self->links.items[seg].next)
        count--;
    return count < 0;
}

/* Brings each subsector's segs together again. */
static bool renumber(zipper *self)
{
    tree_draft *draft = self->draft;
    kerf_seg *segs = memory_allocate(draft->host, draft->segs.count, sizeof *segs);
    if (!segs)
        return false;
    uint32_t count = 0;
    for (size_t s = 0; s < draft->subsectors.count; s++) {
        uint32_t first = count;
        for (uint32_t seg = draft->subsectors.items[s].first_seg; seg != KERF_NONE;) {
            seg_links *links = &self->links.items[seg];
            segs[count] = draft->segs.items[seg];
            seg = links->next;
            links->next = count++; /* From here on, its new number. */
            int kept = (int)MIN(count - first, 5) - 2;
            if (kept > 0 && is_needle(self, &segs[count - 2], &segs[count - 1]) &&
                has_more_than(self, seg, 2 - kept))
                count -= 2;
        }
        draft->subsectors.items[s] = (kerf_subsector){first, count - first};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (segs[i].partner != KERF_NONE)
            segs[i].partner = self->links.items[segs[i].partner].next;
    }
    memory_free(draft->host, draft->segs.items);
    draft->segs.items = segs;
    draft->segs.capacity = draft->segs.count;
    draft->segs.count = count;
    return true;
}

bool pair_partners(tree_draft *draft, double on_line)
{
    zipper self = {.draft = draft};
    bool opened = open_zipper(&self);
    if (opened && zip_all(&self, EXACT_PARTNER_FACTOR * on_line) &&
        zip_all(&self, PARTNER_FACTOR * on_line)) {
        self.last_resort = true;
        zip_all(&self, PARTNER_FACTOR * on_line);
    }
    memory_free(draft->host, self.lists);
    ARRAY_FREE(draft->host, &self.meetings);
    bool done = opened && !self.failed && renumber(&self);
    ARRAY_FREE(draft->host, &self.links);
    return done;
}
