#include "doom/reject/sight_table.h"

bool sight_table_open(sight_table *self, const kerf_host *host, uint32_t sector_count)
{
    *self =
        (sight_table){host, .sector_count = sector_count, .row_words = (sector_count + 31) / 32};
    self->bits = memory_zeroed(host, (size_t)self->row_words * sector_count, sizeof *self->bits);
    self->zone_of = memory_allocate(host, sector_count, sizeof *self->zone_of);
    if (!self->bits || !self->zone_of)
        return false;
    for (uint32_t i = 0; i < sector_count; i++) {
        self->zone_of[i] = i;
        sight_set(self, i, i, true);
    }
    return true;
}

void sight_table_free(sight_table *self)
{
    if (!self->host)
        return;
    memory_free(self->host, self->bits);
    memory_free(self->host, self->zone_of);
}

/* Swaps the rows and columns of a square of bits, by halves, then quarters, and so on. */
static void transpose(uint32_t square[32])
{
    for (uint32_t half = 16, mask = 0xFFFF; half; half /= 2, mask ^= mask << half) {
        for (uint32_t row = 0; row < 32; row = (row + half + 1) & ~half) {
            uint32_t change = (square[row] >> half ^ square[row + half]) & mask;
            square[row] ^= change << half;
            square[row + half] ^= change;
        }
    }
}

static void mirror_square(sight_table *self, uint32_t down, uint32_t across)
{
    uint32_t square[32] = {0};
    for (uint32_t i = 0; i < MIN(32, self->sector_count - 32 * down); i++)
        square[i] = sight_row(self, 32 * down + i)[across];
    transpose(square);
    for (uint32_t i = 0; i < MIN(32, self->sector_count - 32 * across); i++)
        word_add(&sight_row(self, 32 * across + i)[down], square[i]);
}

void sight_table_mirror(sight_table *self)
{
    for (uint32_t down = 0; down < self->row_words; down++) {
        for (uint32_t across = 0; across < self->row_words; across++)
            mirror_square(self, down, across);
    }
}

/* Copies one sector's row and then its column to another's, over what is there or on top of it. */
static void copy_sector(sight_table *self, uint32_t from, uint32_t to, bool adding)
{
    if (from == to)
        return;
    atomic_uint *source = sight_row(self, from), *target = sight_row(self, to);
    for (uint32_t i = 0; i < self->row_words; i++)
        atomic_store_explicit(&target[i], source[i] | (adding ? target[i] : 0),
                              memory_order_relaxed);
    for (uint32_t i = 0; i < self->sector_count; i++)
        sight_set(self, i, to, sight_sees(self, i, from) || (adding && sight_sees(self, i, to)));
}

void sight_table_lend(sight_table *self, uint32_t from, uint32_t to)
{
    copy_sector(self, from, to, true);
}

void sight_table_gather(sight_table *self, const uint32_t *leader)
{
    for (uint32_t i = 0; i < self->sector_count; i++)
        sight_table_lend(self, i, leader[i]);
}

void sight_table_spread(sight_table *self, const uint32_t *leader)
{
    for (uint32_t i = 0; i < self->sector_count; i++)
        copy_sector(self, leader[i], i, false);
}
