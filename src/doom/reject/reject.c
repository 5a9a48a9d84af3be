#include "doom/reject/reject.h"

#include "base/text.h"
#include "doom/limits.h"
#include "doom/reject/rmb.h"

#include <inttypes.h>

static bool hides_anything(byte_span table)
{
    return table.size && (table.data[0] || memcmp(table.data, table.data + 1, table.size - 1) != 0);
}

static const char *rmb_name(const kerf_nodes_options *options)
{
    return options->rmb.name ? options->rmb.name : "the RMB file";
}

static uint64_t size_for_sectors(uint64_t count)
{
    return (count * count + 7) / 8;
}

static size_t table_size(const level *map)
{
    return (size_t)size_for_sectors(map->sector_count);
}

static bool gets_no_lump(const kerf_nodes_options *options, const wad_map *map)
{
    return map->format == MAP_UDMF && (options->reject == KERF_REJECT_AUTO || options->udmf_format);
}

static bool must_keep(const kerf_nodes_options *options, const wad_map *map)
{
    return options->reject == KERF_REJECT_KEEP &&
           (map->format == MAP_UDMF || map->lumps[LUMP_REJECT]);
}

/* How much larger the lump will be. One that has its size already is bounded by the input's. */
static int64_t growth_of(const kerf_nodes_options *options, const wad_map *map, size_t sector_count)
{
    if ((options->only && !(options->only & KERF_PART_REJECT)) || gets_no_lump(options, map) ||
        must_keep(options, map) || options->reject == KERF_REJECT_EMPTY)
        return 0;
    int64_t old_size = (int64_t)map_bytes(map, LUMP_REJECT).size;
    return MAX(0, (int64_t)size_for_sectors(sector_count) - old_size);
}

static kerf_status check_sector_count(const level *map, kerf_error *error)
{
    if (map->sector_count > MAX_REJECT_SECTORS)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "it has %" PRIu32 " sectors, more than the limit of %d for a REJECT; ask for "
                    "an empty one",
                    map->sector_count, MAX_REJECT_SECTORS);
    return KERF_OK;
}

static kerf_status take_room(nodes_run *run, int64_t bytes, kerf_error *error)
{
    if (bytes && atomic_fetch_sub(&run->reject_room, bytes) < bytes)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "the maps' REJECT tables would take the new file past the limit of 2 GB, or "
                    "1 GB in an archive; ask for empty ones");
    return KERF_OK;
}

kerf_status reject_reserve_for_run(nodes_run *run, const source *input, kerf_error *error)
{
    run->reject_room = input->is_archive ? MAX_UNPACKED_BYTES : MAX_WAD_BYTES;
    for (size_t i = 0; i < input->maps.count; i++) {
        const wad_map *map = input->maps.items[i].map;
        size_t sector_count = map_bytes(map, LUMP_SECTORS).size / SECTOR_SIZE;
        if (map->format != MAP_UDMF && sector_count <= MAX_REJECT_SECTORS)
            TRY(take_room(run, growth_of(&run->options, map, sector_count), error));
    }
    return KERF_OK;
}

kerf_status reject_reserve_for_map(map_job *job, const level *map)
{
    int64_t growth = growth_of(&job->run->options, map->map, map->sector_count);
    if (growth)
        TRY(check_sector_count(map, &job->error));
    return map->map->format == MAP_UDMF ? take_room(job->run, growth, &job->error) : KERF_OK;
}

/* The lump's rows run on without padding, and a set bit hides. */
static void put_table(const sight_table *table, uint8_t *bytes)
{
    uint64_t held = 0;
    uint32_t held_count = 0;
    for (uint32_t viewer = 0; viewer < table->sector_count; viewer++) {
        for (uint32_t word = 0; word < table->row_words; word++) {
            uint32_t count = MIN(32, table->sector_count - 32 * word);
            uint32_t hidden = ~sight_row(table, viewer)[word] & UINT32_MAX >> (32 - count);
            held |= (uint64_t)hidden << held_count;
            for (held_count += count; held_count >= 8; held_count -= 8, held >>= 8)
                *bytes++ = (uint8_t)held;
        }
    }
    if (held_count)
        *bytes = (uint8_t)held;
}

static kerf_status find_sight(map_job *job, const level *map, const rmb_rules *rules,
                              sight_rounding rounding, sight_table *table)
{
    level blocked = *map;
    blocked.lines.items =
        memory_copy(map->host, map->lines.items, map->lines.count * sizeof *map->lines.items);
    if (!blocked.lines.items)
        return FAIL_NO_MEMORY(&job->error);
    rmb_block_lines(rules, blocked.lines.items);
    kerf_status status =
        sight_find(&blocked, rounding, job->run->pool, job->worker, table, &job->error);
    memory_free(map->host, blocked.lines.items);
    return status == KERF_OK ? rmb_apply(rules, map, table, &job->error) : status;
}

static kerf_status write_table(map_job *job, const level *map, const rmb_rules *rules, bool real)
{
    TRY(check_sector_count(map, &job->error));
    buffer *out = map_job_build(job, LUMP_REJECT);
    if (!real) {
        buffer_fill(out, 0, table_size(map));
        return KERF_OK;
    }
    sight_table table = {0};
    kerf_status status = find_sight(job, map, rules, SIGHT_ROUNDED, &table);
    if (status == KERF_OK && buffer_extend(out, table_size(map)))
        put_table(&table, out->data);
    if (table.is_guess)
        host_report(&job->host, KERF_WARNING,
                    "too many linedefs cross each other to trace sight, so REJECT takes every "
                    "sector to see every other");
    sight_table_free(&table);
    if (rules->rules.count)
        host_report(&job->host, KERF_NOTICE, "applied %zu option%s from %s", rules->rules.count,
                    plural(rules->rules.count), rmb_name(&job->run->options));
    return status;
}

static void warn_of_blindness(map_job *job, const sight_table *table, byte_span kept)
{
    uint64_t count = 0, first = 0, sectors = table->sector_count;
    for (uint64_t viewer = 0, pair = 0; viewer < sectors; viewer++) {
        for (uint32_t target = 0; target < sectors; target++, pair++) {
            if (sight_sees(table, (uint32_t)viewer, target) && kept.data[pair / 8] >> pair % 8 & 1)
                first = count++ ? first : pair;
        }
    }
    if (count)
        host_report(&job->host, KERF_WARNING,
                    "the kept REJECT hides %" PRIu64 " pair%s of sectors in plain sight: monsters "
                    "in sector %" PRIu64 " cannot see into sector %" PRIu64
                    ". Unless that is meant, ask for a real one.",
                    count, plural(count), first / sectors, first % sectors);
}

/* Only exact sight counts here: other builders allow nothing for the engines' rounding. */
static kerf_status review_kept(map_job *job, const level *map, const rmb_rules *rules)
{
    byte_span kept = map_bytes(map->map, LUMP_REJECT);
    if (kept.size && kept.size != table_size(map))
        host_report(&job->host, KERF_WARNING,
                    "the kept REJECT has %zu bytes, but %" PRIu32 " sectors need %zu", kept.size,
                    map->sector_count, table_size(map));
    if (job->run->options.effort != KERF_EFFORT_BEST || kept.size != table_size(map) ||
        !hides_anything(kept))
        return KERF_OK;
    sight_table table = {0};
    kerf_status status = find_sight(job, map, rules, SIGHT_EXACT, &table);
    if (status == KERF_OK && !table.is_guess)
        warn_of_blindness(job, &table, kept);
    sight_table_free(&table);
    return status;
}

static kerf_status decide_and_build(map_job *job, const level *map, const rmb_rules *rules)
{
    const kerf_nodes_options *options = &job->run->options;
    kerf_reject_mode mode = options->reject;
    byte_span old = map_bytes(map->map, LUMP_REJECT);
    bool fits = old.size == table_size(map), hid = hides_anything(old);
    if (must_keep(options, map->map))
        return review_kept(job, map, rules);
    if (mode == KERF_REJECT_AUTO && rules->rules.count == 0 && fits && hid) {
        host_report(&job->host, KERF_NOTICE,
                    "kept the REJECT table, which may hold deliberate effects");
        return review_kept(job, map, rules);
    }
    bool real = mode == KERF_REJECT_REAL ||
                (mode == KERF_REJECT_AUTO &&
                 (options->effort == KERF_EFFORT_BEST || rules->rules.count > 0));
    if (mode == KERF_REJECT_EMPTY)
        map_job_build(job, LUMP_REJECT);
    else if (real || hid || !fits)
        TRY(write_table(job, map, rules, real));
    byte_span built = buffer_span(&job->lumps[LUMP_REJECT].bytes);
    if (hid && (built.size != old.size || memcmp(built.data, old.data, old.size) != 0))
        host_report(&job->host, KERF_NOTICE, "replaced a REJECT table that hid sectors%s",
                    fits ? "" : " but had the wrong size");
    return KERF_OK;
}

kerf_status reject_build(map_job *job, const level *map)
{
    const kerf_nodes_options *options = &job->run->options;
    if (gets_no_lump(options, map->map)) {
        job->lumps[LUMP_REJECT].fate = FATE_REMOVED;
        return KERF_OK;
    }
    rmb_rules rules = {0};
    kerf_status status = KERF_OK;
    if (options->rmb.data)
        status = rmb_read((byte_span){options->rmb.data, options->rmb.size}, rmb_name(options),
                          &job->source->owner->wad, map, &rules, &job->error);
    if (status == KERF_OK)
        status = decide_and_build(job, map, &rules);
    rmb_free(&rules);
    return status;
}
