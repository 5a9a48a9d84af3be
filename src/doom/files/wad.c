#include "doom/files/wad.h"

#include "doom/limits.h"

#include <inttypes.h>

static const char *const MAP_LUMP_NAMES[MAP_LUMP_KINDS] = {
    "THINGS",   "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS",     "SSECTORS", "NODES",
    "SECTORS",  "REJECT",   "BLOCKMAP", "BEHAVIOR", "SCRIPTS",  "TEXTMAP",  "ZNODES",
    "GL_LEVEL", "GL_VERT",  "GL_SEGS",  "GL_SSECT", "GL_NODES", "GL_PVS",
};

const char *map_lump_name(map_lump kind)
{
    return MAP_LUMP_NAMES[kind];
}

void lump_name_read(const uint8_t *stored, char name[LUMP_NAME_SIZE + 1])
{
    memset(name, 0, LUMP_NAME_SIZE + 1);
    for (int i = 0; i < LUMP_NAME_SIZE && stored[i]; i++)
        name[i] = (char)(stored[i] >= 'a' && stored[i] <= 'z' ? stored[i] - 'a' + 'A' : stored[i]);
}

bool is_wad(byte_span file)
{
    return span_starts_with(file, "IWAD", 4) || span_starts_with(file, "PWAD", 4);
}

/* MAP_LUMP_KINDS for any other name, and past the last lump. */
static map_lump kind_of(const wad *self, const lump *entry)
{
    if (entry >= self->lumps + self->lump_count)
        return MAP_LUMP_KINDS;
    map_lump kind = LUMP_THINGS;
    while (kind < MAP_LUMP_KINDS && (entry->name[0] != MAP_LUMP_NAMES[kind][0] ||
                                     strcmp(entry->name, MAP_LUMP_NAMES[kind]) != 0))
        kind++;
    return kind;
}

/* The marker of the map that a lump seems to belong to, for messages. */
static const char *likely_map(const wad *self, const lump *entry)
{
    const lump *marker = entry;
    while (marker > self->lumps && kind_of(self, marker) < LUMP_GL_MARKER)
        marker--;
    return marker == entry ? NULL : marker->name;
}

kerf_status wad_check_counts(size_t lumps, size_t maps, kerf_error *error)
{
    if (lumps > MAX_LUMPS)
        return FAIL(error, KERF_ERROR_LIMIT, "it holds more than the limit of %d lumps", MAX_LUMPS);
    if (maps > MAX_MAPS)
        return FAIL(error, KERF_ERROR_LIMIT, "it holds more than the limit of %d maps", MAX_MAPS);
    return KERF_OK;
}

static kerf_status read_directory(wad *self, byte_span file, kerf_error *error)
{
    uint32_t count = load_u32le(file.data + 4), offset = load_u32le(file.data + 8);
    if (count && !span_holds(file, offset, count, WAD_ENTRY_SIZE))
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "the directory (%" PRIu32 " lumps at byte %" PRIu32 ") runs past the end of "
                    "the file (%zu bytes), which is cut short; save or download it again",
                    count, offset, file.size);
    TRY(wad_check_counts(count, 0, error));
    self->lumps = memory_allocate(self->host, count, sizeof *self->lumps);
    if (!self->lumps)
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *stored = file.data + offset + (size_t)i * WAD_ENTRY_SIZE;
        uint32_t size = load_u32le(stored + 4);
        uint32_t start = size ? load_u32le(stored) : 0; /* Tools leave anything in a marker's. */
        lump *entry = &self->lumps[self->lump_count++];
        entry->stored_name = stored + 8;
        lump_name_read(entry->stored_name, entry->name);
        if (!span_holds(file, start, size, 1)) {
            const char *map = likely_map(self, entry);
            return FAIL(error, KERF_ERROR_BAD_INPUT,
                        "%s%slump %s (directory entry %" PRIu32 ": %" PRIu32 " bytes at byte "
                        "%" PRIu32 ") runs past the end of the file (%zu bytes), which is "
                        "cut short or damaged",
                        map ? map : "", map ? ": " : "", entry->name, i, size, start, file.size);
        }
        entry->bytes = (byte_span){file.data + start, size};
    }
    return KERF_OK;
}

static kerf_status gather_udmf(const wad *self, wad_map *map, kerf_error *error)
{
    map->format = MAP_UDMF;
    for (map->end = map->marker + 1; map->end < self->lumps + self->lump_count; map->end++) {
        map_lump kind = kind_of(self, map->end);
        if (kind == LUMP_LINEDEFS || (kind == LUMP_TEXTMAP && map->lumps[kind]))
            break;
        if (kind < MAP_LUMP_KINDS && !map->lumps[kind])
            map->lumps[kind] = map->end;
        if (strcmp(map->end->name, "ENDMAP") == 0) {
            map->end++;
            return KERF_OK;
        }
    }
    return FAIL(error, KERF_ERROR_BAD_INPUT, "%s: no ENDMAP lump follows its TEXTMAP", map->name);
}

static void gather_binary(const wad *self, wad_map *map)
{
    for (map->end = map->marker + 1;; map->end++) {
        map_lump kind = kind_of(self, map->end);
        if ((kind > LUMP_SCRIPTS && kind != LUMP_ZNODES) || map->lumps[kind])
            break;
        /* A map may be named like a map's lump. */
        map_lump next = kind_of(self, map->end + 1);
        bool needed = kind <= LUMP_VERTEXES || kind == LUMP_SECTORS;
        if (next == LUMP_TEXTMAP || (next == LUMP_THINGS && !needed))
            break;
        map->lumps[kind] = map->end;
    }
    map->format = map->lumps[LUMP_BEHAVIOR] ? MAP_HEXEN : MAP_DOOM;
}

/* GL nodes belong to the map just before them, or else to an earlier one that their marker names.
 * Returns the lump after them. */
static const lump *gather_gl_nodes(wad *self, const lump *marker)
{
    enum { MAPS_SEARCHED = 1000 };
    wad_map *owner = NULL;
    for (size_t back = 1; back <= MIN(self->maps.count, MAPS_SEARCHED) && !owner; back++) {
        wad_map *map = &self->maps.items[self->maps.count - back];
        if (!map->lumps[LUMP_GL_MARKER] &&
            (map->end == marker || strcmp(map->name, marker->name + 3) == 0))
            owner = map;
    }
    const lump *entry = marker + 1;
    if (!owner)
        return entry;
    owner->lumps[LUMP_GL_MARKER] = marker;
    for (;; entry++) {
        map_lump kind = kind_of(self, entry);
        if (kind <= LUMP_GL_MARKER || kind == MAP_LUMP_KINDS || owner->lumps[kind])
            return entry;
        owner->lumps[kind] = entry;
    }
}

static kerf_status find_maps(wad *self, kerf_error *error)
{
    for (const lump *entry = self->lumps; entry + 1 < self->lumps + self->lump_count;) {
        wad_map map = {.name = entry->name, .marker = entry};
        map_lump first = kind_of(self, entry + 1);
        if (first == LUMP_TEXTMAP)
            TRY(gather_udmf(self, &map, error));
        else if (first <= LUMP_BLOCKMAP)
            gather_binary(self, &map);

        if (map.lumps[LUMP_TEXTMAP] || map.lumps[LUMP_THINGS] || map.lumps[LUMP_LINEDEFS]) {
            TRY(wad_check_counts(self->lump_count, self->maps.count + 1, error));
            if (!ARRAY_PUSH(self->host, &self->maps, map))
                return FAIL_NO_MEMORY(error);
            entry = map.end;
        } else if (first == LUMP_GL_VERT && strncmp(entry->name, "GL_", 3) == 0) {
            entry = gather_gl_nodes(self, entry);
        } else {
            entry++;
        }
    }
    return KERF_OK;
}

kerf_status wad_open(const kerf_host *host, byte_span file, wad *self, kerf_error *error)
{
    *self = (wad){.host = host};
    if (!is_wad(file))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it is not a WAD: %s",
                    file.size ? "it does not start with IWAD or PWAD" : "the file is empty");
    if (file.size < WAD_HEADER_SIZE)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "cut short in its header, at byte %zu", file.size);
    if (file.size > MAX_WAD_BYTES)
        return FAIL(error, KERF_ERROR_LIMIT, "larger than a WAD's limit of %d bytes",
                    MAX_WAD_BYTES);
    self->is_iwad = file.data[0] == 'I';
    TRY(read_directory(self, file, error));
    return find_maps(self, error);
}

void wad_close(wad *self)
{
    if (!self->host)
        return;
    memory_free(self->host, self->lumps);
    ARRAY_FREE(self->host, &self->maps);
    *self = (wad){0};
}
