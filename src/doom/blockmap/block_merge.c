/* Stronger packing, from the lines that neighbouring blocks have in common. */
#include "doom/blockmap/block_grid.h"

#include <stdlib.h>

typedef struct list_pair {
    uint32_t list[2];
    uint32_t common; /* Lines in both. */
    double cost;     /* The cheapest pairs are taken first. */
} list_pair;

typedef ARRAY(list_pair) list_pairs;

/* Gives the count of lines in either list, and writes them to `joined` unless that is NULL. */
static uint32_t join_lists(const block_grid *self, const uint32_t list[2], uint16_t *joined)
{
    block_list first = self->lists.items[list[0]], second = self->lists.items[list[1]];
    const uint16_t *a = self->numbers.items + first.first, *a_end = a + first.count;
    const uint16_t *b = self->numbers.items + second.first, *b_end = b + second.count;
    uint32_t count = 0;
    for (; a < a_end || b < b_end; count++) {
        uint32_t from_a = a < a_end ? *a : UINT32_MAX, from_b = b < b_end ? *b : UINT32_MAX;
        if (joined)
            joined[count] = (uint16_t)MIN(from_a, from_b);
        a += from_a <= from_b;
        b += from_b <= from_a;
    }
    return count;
}

static bool add_pair(const block_grid *self, list_pairs *pairs, uint32_t a, uint32_t b)
{
    if (a == b || a == EMPTY_LIST || b == EMPTY_LIST)
        return true;
    list_pair pair = {.list = {a, b}};
    pair.common =
        self->lists.items[a].count + self->lists.items[b].count - join_lists(self, pair.list, NULL);
    return ARRAY_PUSH(self->host, pairs, pair);
}

/* Pairs each block with the one south of it, and with the last that had lines, which links islands
 * too. */
static bool find_neighbours(const block_grid *self, list_pairs *pairs)
{
    pairs->count = 0;
    uint32_t previous = EMPTY_LIST;
    for (size_t block = 0; block < self->list_of.count; block++) {
        uint32_t list = self->list_of.items[block];
        if (list == EMPTY_LIST)
            continue;
        uint32_t south =
            block < self->columns ? EMPTY_LIST : self->list_of.items[block - self->columns];
        if (!add_pair(self, pairs, previous, list) || !add_pair(self, pairs, south, list))
            return false;
        previous = list;
    }
    return true;
}

static int compare_pairs(const void *first, const void *second)
{
    const list_pair *a = first, *b = second;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    int differing = a->list[0] == b->list[0];
    return (a->list[differing] > b->list[differing]) - (a->list[differing] < b->list[differing]);
}

static void sort_pairs(list_pairs *pairs)
{
    if (pairs->count)
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
}

/* A merge costs the lines that blocks will test in vain, for each word that it saves. */
static void rank_merges(const block_grid *self, list_pairs *pairs, uint32_t framing,
                        uint32_t longest)
{
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        list_pair pair = pairs->items[i];
        block_list a = self->lists.items[pair.list[0]], b = self->lists.items[pair.list[1]];
        double surplus =
            (double)(b.count - pair.common) * a.uses + (double)(a.count - pair.common) * b.uses;
        pair.cost = surplus / (pair.common + framing);
        if (a.count + b.count - pair.common <= longest)
            pairs->items[kept++] = pair;
    }
    pairs->count = kept;
    sort_pairs(pairs);
}

/* Both lists go out of use, and their `first` names the new one. */
static bool merge_pair(block_grid *self, const list_pair *pair)
{
    size_t room = self->lists.items[pair->list[0]].count + self->lists.items[pair->list[1]].count;
    if (!ARRAY_RESERVE(self->host, &self->numbers, room) ||
        !ARRAY_RESERVE(self->host, &self->lists, 1))
        return false;
    block_list joined = {.first = (uint32_t)self->numbers.count};
    joined.count = join_lists(self, pair->list, self->numbers.items + joined.first);
    self->numbers.count += joined.count;
    for (int i = 0; i < 2; i++) {
        joined.uses += self->lists.items[pair->list[i]].uses;
        self->lists.items[pair->list[i]] = (block_list){.first = (uint32_t)self->lists.count};
    }
    self->lists.items[self->lists.count++] = joined;
    return true;
}

/* Takes only the cheapest quarter, since merges make new pairs that may beat the rest. */
static bool merge_cheapest(block_grid *self, const list_pairs *pairs, uint32_t framing,
                           size_t excess)
{
    size_t saved = 0;
    for (size_t i = 0; i < (pairs->count + 3) / 4 && saved < excess; i++) {
        const list_pair *pair = &pairs->items[i];
        if (!self->lists.items[pair->list[0]].uses || !self->lists.items[pair->list[1]].uses)
            continue;
        if (!merge_pair(self, pair))
            return false;
        saved += pair->common + framing;
    }
    for (size_t block = 0; block < self->list_of.count; block++) {
        const block_list *list = &self->lists.items[self->list_of.items[block]];
        if (!list->uses)
            self->list_of.items[block] = list->first;
    }
    return true;
}

bool block_grid_merge(block_grid *self, uint32_t framing, size_t most_words, uint32_t longest)
{
    enum { MOST_ROUNDS = 200 }; /* Bounds the time; a round shrinks the lists by about a fifth. */
    list_pairs pairs = {0};
    bool ok = true;
    for (int round = 0; ok && round < MOST_ROUNDS; round++) {
        size_t words = block_grid_words(self, framing);
        if (words <= most_words)
            break;
        ok = find_neighbours(self, &pairs);
        rank_merges(self, &pairs, framing, longest);
        if (pairs.count == 0)
            break;
        ok = ok && merge_cheapest(self, &pairs, framing, words - most_words);
    }
    ARRAY_FREE(self->host, &pairs);
    return ok;
}

bool block_grid_find_tails(const block_grid *self, uint32_t *tail_of)
{
    list_pairs pairs = {0};
    bool *is_tail = memory_zeroed(self->host, self->lists.count, sizeof *is_tail);
    bool ok = is_tail && find_neighbours(self, &pairs);
    for (size_t i = 0; i < pairs.count; i++)
        pairs.items[i].cost = -(double)pairs.items[i].common;
    sort_pairs(&pairs);
    for (size_t i = 0; ok && i < pairs.count; i++) {
        const list_pair *pair = &pairs.items[i];
        int longer = self->lists.items[pair->list[1]].count > pair->common;
        uint32_t whole = pair->list[longer], tail = pair->list[!longer];
        if (self->lists.items[tail].count == pair->common &&
            self->lists.items[whole].count > pair->common && !is_tail[tail] &&
            tail_of[whole] == EMPTY_LIST) {
            tail_of[whole] = tail;
            is_tail[tail] = true;
        }
    }
    memory_free(self->host, is_tail);
    ARRAY_FREE(self->host, &pairs);
    return ok;
}
