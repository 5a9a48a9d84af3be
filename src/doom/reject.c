#include "doom/reject.h"

#include "doom/limits.h"

#include <inttypes.h>

static bool hides_anything(byte_span table)
{
    return table.size && (table.data[0] || memcmp(table.data, table.data + 1, table.size - 1) != 0);
}

static kerf_status write_zeros(map_job *job, const level *map, size_t size)
{
    if (map->sector_count > MAX_REJECT_SECTORS)
        return FAIL(&job->error, KERF_ERROR_LIMIT,
                    "a REJECT for %" PRIu32
                    " sectors is past the limit of %d. Ask for an empty one.",
                    map->sector_count, MAX_REJECT_SECTORS);
    buffer_fill(map_job_build(job, LUMP_REJECT), 0, size);
    return KERF_OK;
}

kerf_status reject_build(map_job *job, const level *map)
{
    const kerf_nodes_options *options = &job->run->options;
    kerf_reject_mode mode = options->reject;
    byte_span old = map_bytes(map->map, LUMP_REJECT);
    size_t size = (size_t)(((uint64_t)map->sector_count * map->sector_count + 7) / 8);
    bool text = map->map->format == MAP_UDMF;
    if (text && (mode == KERF_REJECT_AUTO || options->for_binary_maps)) {
        job->lumps[LUMP_REJECT].fate = FATE_REMOVED;
        return KERF_OK;
    }
    if (mode == KERF_REJECT_KEEP && (text || map->map->lumps[LUMP_REJECT])) {
        if (old.size && old.size != size)
            host_report(&job->host, KERF_WARNING,
                        "the kept REJECT has %zu bytes, but %" PRIu32 " sectors need %zu", old.size,
                        map->sector_count, size);
        return KERF_OK;
    }
    if (hides_anything(old)) {
        if (mode == KERF_REJECT_AUTO && old.size == size) {
            host_report(&job->host, KERF_NOTICE,
                        "kept the REJECT table, which may hold deliberate effects");
            return KERF_OK;
        }
        host_report(&job->host, KERF_NOTICE, "replaced a REJECT table that hid sectors%s",
                    old.size == size ? "" : " but had the wrong size");
    }
    if (mode == KERF_REJECT_EMPTY) {
        map_job_build(job, LUMP_REJECT);
        return KERF_OK;
    }
    if (old.size == size && !hides_anything(old))
        return KERF_OK;
    return write_zeros(job, map, size);
}
