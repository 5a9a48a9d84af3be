/* The options' meanings follow the manual of RMB, by Jens Hykkelbjerg and Steve Benner. All but
 * INCLUDE and EXCLUDE work on groups, each known by the sector that GROUP names first. */
#include "doom/reject/rmb.h"

#include "bsp/point.h"

#define UNLIMITED UINT32_MAX

/* DISTANCE spares sectors that have at most one other between them. */
enum { STEPS_SPARED_BY_DISTANCE = 2 };

typedef struct group {
    uint32_t blind, safe; /* Steps that sight stays under, from it and to it. */
    uint32_t first_border;
    uint32_t steps; /* From the group in hand; UNLIMITED past the farthest that matters. */
    kerf_box box;
} group;

/* One of a group's lines, or its link to a sector that shares its floor without one. */
typedef struct border {
    uint32_t line, beyond; /* Either may be KERF_NONE. */
    uint32_t next;
} border;

typedef struct applier {
    const rmb_rules *rules;
    const level *map;
    sight_table *table;
    uint32_t length, distance;
    uint32_t *leader, *queue;
    group *groups;
    ARRAY(border) borders;
} applier;

void rmb_block_lines(const rmb_rules *self, level_line *lines)
{
    for (size_t i = 0; i < self->rules.count; i++) {
        const rmb_rule *rule = &self->rules.items[i];
        for (uint32_t j = 0; rule->option == RMB_LINE && j < rule->argument[0].count; j++)
            lines[rmb_numbers(self, rule->argument[0])[j]].effects |= EFFECT_BLOCKS_REJECT;
    }
}

static void form_groups(applier *self)
{
    const rmb_rules *rules = self->rules;
    for (uint32_t i = 0; i < self->map->sector_count; i++) {
        self->leader[i] = i;
        self->groups[i] = (group){UNLIMITED, UNLIMITED, KERF_NONE, UNLIMITED, EMPTY_BOX};
    }
    for (size_t i = 0; i < rules->rules.count; i++) {
        const rmb_rule *rule = &rules->rules.items[i];
        for (uint32_t j = 0; rule->option == RMB_GROUP && j < rule->argument[1].count; j++) {
            uint32_t member = leader_of(self->leader, rmb_numbers(rules, rule->argument[1])[j]);
            self->leader[member] = leader_of(self->leader, *rmb_numbers(rules, rule->argument[0]));
        }
    }
    for (uint32_t i = 0; i < self->map->sector_count; i++)
        self->leader[i] = leader_of(self->leader, i);
}

/* Where an option is given twice for a group, the later one counts. */
static void gather_limits(applier *self)
{
    self->length = self->distance = UNLIMITED;
    for (size_t i = 0; i < self->rules->rules.count; i++) {
        const rmb_rule *rule = &self->rules->rules.items[i];
        uint32_t limit = *rmb_numbers(self->rules, rule->argument[0]);
        if (rule->option == RMB_LENGTH)
            self->length = limit;
        if (rule->option == RMB_DISTANCE)
            self->distance = limit;
        for (uint32_t j = 0; j < rule->argument[1].count; j++) {
            group *named =
                &self->groups[self->leader[rmb_numbers(self->rules, rule->argument[1])[j]]];
            if (rule->option == RMB_BLIND)
                named->blind = limit;
            if (rule->option == RMB_SAFE)
                named->safe = limit;
        }
    }
}

static void add_border(applier *self, uint32_t sector, uint32_t line, uint32_t beyond)
{
    group *owner = &self->groups[self->leader[sector]];
    self->borders.items[self->borders.count] =
        (border){line, beyond == KERF_NONE ? KERF_NONE : self->leader[beyond], owner->first_border};
    owner->first_border = (uint32_t)self->borders.count++;
    for (int end = 0; line != KERF_NONE && end < 2; end++)
        owner->box = box_with(owner->box, line_end(self->map, &self->map->lines.items[line], end));
}

static void find_borders(applier *self)
{
    for (uint32_t i = 0; i < 2 * self->map->lines.count; i++) {
        const uint32_t *sector = self->map->lines.items[i / 2].sector;
        if (sector[i % 2] != KERF_NONE)
            add_border(self, sector[i % 2], i / 2, sector[1 - i % 2]);
    }
    for (uint32_t i = 0; i < self->map->sector_count; i++) {
        add_border(self, i, KERF_NONE, self->table->zone_of[i]);
        add_border(self, self->table->zone_of[i], KERF_NONE, i);
    }
}

/* Sets each group's fewest steps from `start`, up to `farthest`. */
static void count_steps(applier *self, uint32_t start, uint32_t farthest)
{
    for (uint32_t i = 0; i < self->map->sector_count; i++)
        self->groups[i].steps = UNLIMITED;
    self->groups[start].steps = 0;
    self->queue[0] = start;
    for (size_t taken = 0, queued = 1; taken < queued; taken++) {
        const group *from = &self->groups[self->queue[taken]];
        if (from->steps >= farthest)
            break;
        for (uint32_t at = from->first_border; at != KERF_NONE; at = self->borders.items[at].next) {
            uint32_t beyond = self->borders.items[at].beyond;
            if (beyond != KERF_NONE && self->groups[beyond].steps == UNLIMITED) {
                self->groups[beyond].steps = from->steps + 1;
                self->queue[queued++] = beyond;
            }
        }
    }
}

static double distance_to_box(kerf_box a, kerf_box b)
{
    double x = MAX(a.least.x - b.most.x, b.least.x - a.most.x);
    double y = MAX(a.least.y - b.most.y, b.least.y - a.most.y);
    return point_length((kerf_point){MAX(x, 0), MAX(y, 0)});
}

static double distance_to_line(const level *map, const level_line *line, kerf_point place)
{
    kerf_point start = line_end(map, line, 0), along = point_minus(line_end(map, line, 1), start);
    double reach = point_dot(along, point_minus(place, start)), whole = point_dot(along, along);
    double part = reach <= 0 ? 0 : reach >= whole ? 1 : reach / whole;
    return point_length(point_minus(place, point_step(start, along, part)));
}

static bool is_near_group(const applier *self, kerf_point place, const group *other)
{
    if (distance_to_box((kerf_box){place, place}, other->box) > self->distance)
        return false;
    for (uint32_t at = other->first_border; at != KERF_NONE; at = self->borders.items[at].next) {
        uint32_t line = self->borders.items[at].line;
        if (line != KERF_NONE &&
            distance_to_line(self->map, &self->map->lines.items[line], place) <= self->distance)
            return true;
    }
    return false;
}

static bool has_corner_near(const applier *self, const group *one, const group *other)
{
    if (distance_to_box(one->box, other->box) > self->distance)
        return false;
    for (uint32_t at = one->first_border; at != KERF_NONE; at = self->borders.items[at].next) {
        uint32_t line = self->borders.items[at].line;
        for (int end = 0; line != KERF_NONE && end < 2; end++) {
            if (is_near_group(self, line_end(self->map, &self->map->lines.items[line], end), other))
                return true;
        }
    }
    return false;
}

static bool is_too_far(const applier *self, const group *from, const group *to)
{
    return to->steps > self->length ||
           (self->distance != UNLIMITED && to->steps > STEPS_SPARED_BY_DISTANCE &&
            !has_corner_near(self, from, to) && !has_corner_near(self, to, from));
}

static void limit_group(applier *self, uint32_t leader)
{
    const group *own = &self->groups[leader];
    const uint32_t limits[] = {own->blind, own->safe, self->length,
                               self->distance == UNLIMITED ? UNLIMITED : STEPS_SPARED_BY_DISTANCE};
    int64_t farthest = -1;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        farthest = limits[i] == UNLIMITED ? farthest : MAX(farthest, limits[i]);
    if (farthest < 0)
        return;
    count_steps(self, leader, (uint32_t)farthest);
    for (uint32_t i = 0; i < self->map->sector_count; i++) {
        const group *other = &self->groups[i];
        if (self->leader[i] != i)
            continue;
        if (own->safe != UNLIMITED && other->steps >= own->safe)
            sight_set(self->table, i, leader, false);
        if ((own->blind != UNLIMITED && other->steps >= own->blind) ||
            (sight_sees(self->table, leader, i) && is_too_far(self, own, other)))
            sight_set(self->table, leader, i, false);
    }
}

/* Lists in `sectors` those that a list names: a group's leader stands for all of the group. */
static size_t expand_list(applier *self, rmb_list list, uint32_t *sectors)
{
    for (uint32_t i = 0; i < self->map->sector_count; i++)
        self->groups[i].steps = UNLIMITED;
    for (uint32_t i = 0; i < list.count; i++)
        self->groups[rmb_numbers(self->rules, list)[i]].steps = 0;
    size_t count = 0;
    for (uint32_t i = 0; i < self->map->sector_count; i++) {
        if (self->groups[i].steps == 0 || self->groups[self->leader[i]].steps == 0)
            sectors[count++] = i;
    }
    return count;
}

static kerf_status force_pairs(applier *self, rmb_option option, kerf_error *error)
{
    uint32_t *viewers = self->queue, *targets = self->queue + self->map->sector_count;
    for (size_t i = 0; i < self->rules->rules.count; i++) {
        const rmb_rule *rule = &self->rules->rules.items[i];
        if (rule->option != option)
            continue;
        size_t viewer_count = expand_list(self, rule->argument[0], viewers);
        size_t target_count = expand_list(self, rule->argument[1], targets);
        for (size_t j = 0; j < viewer_count * target_count; j++)
            sight_set(self->table, viewers[j / target_count], targets[j % target_count],
                      option == RMB_INCLUDE);
        if (!host_progress(self->map->host, 1))
            return FAIL_CANCELLED(error);
    }
    return KERF_OK;
}

static kerf_status apply_rules(applier *self, kerf_error *error)
{
    form_groups(self);
    gather_limits(self);
    find_borders(self);
    sight_table_gather(self->table, self->leader);
    for (uint32_t i = 0; i < self->map->sector_count; i++) {
        if (self->leader[i] == i)
            limit_group(self, i);
        if (!host_progress(self->map->host, 1))
            return FAIL_CANCELLED(error);
    }
    sight_table_spread(self->table, self->leader);
    TRY(force_pairs(self, RMB_INCLUDE, error));
    return force_pairs(self, RMB_EXCLUDE, error);
}

kerf_status rmb_apply(const rmb_rules *self, const level *map, sight_table *table,
                      kerf_error *error)
{
    if (self->rules.count == 0)
        return KERF_OK;
    size_t sectors = map->sector_count;
    applier work = {
        .rules = self,
        .map = map,
        .table = table,
        .leader = memory_allocate(map->host, sectors, sizeof(uint32_t)),
        .queue = memory_allocate(map->host, 2 * sectors, sizeof(uint32_t)),
        .groups = memory_allocate(map->host, sectors, sizeof(group)),
    };
    bool ok = work.leader && work.queue && work.groups &&
              ARRAY_RESERVE(map->host, &work.borders, 2 * (map->lines.count + sectors));
    kerf_status status = ok ? apply_rules(&work, error) : FAIL_NO_MEMORY(error);
    memory_free(map->host, work.leader);
    memory_free(map->host, work.queue);
    memory_free(map->host, work.groups);
    ARRAY_FREE(map->host, &work.borders);
    return status;
}
