#include "explain/bare_map.h"

static void put_lump(buffer *out, buffer *directory, const char *name, byte_span bytes)
{
    buffer_u32le(directory, (uint32_t)out->size);
    buffer_u32le(directory, (uint32_t)bytes.size);
    buffer_text(directory, name);
    buffer_fill(directory, 0, LUMP_NAME_SIZE - strlen(name));
    buffer_put(out, bytes.data, bytes.size);
}

void bare_map_put(buffer *out, const wad_map *map)
{
    /* A build keeps a REJECT that hides anything, so the check has to see it. */
    static const map_lump binary[] = {LUMP_THINGS,   LUMP_LINEDEFS, LUMP_SIDEDEFS,
                                      LUMP_VERTEXES, LUMP_SECTORS,  LUMP_REJECT};
    buffer directory = {.host = out->host};
    buffer_text(out, "PWAD");
    buffer_fill(out, 0, WAD_HEADER_SIZE - 4);
    put_lump(out, &directory, "MAP01", (byte_span){0});
    if (map->format == MAP_UDMF) {
        put_lump(out, &directory, "TEXTMAP", map_bytes(map, LUMP_TEXTMAP));
        put_lump(out, &directory, "ENDMAP", (byte_span){0});
    }
    for (size_t i = 0; map->format != MAP_UDMF && i < COUNT_OF(binary); i++)
        put_lump(out, &directory, map_lump_name(binary[i]), map_bytes(map, binary[i]));
    if (map->format == MAP_HEXEN)
        put_lump(out, &directory, "BEHAVIOR", (byte_span){0});
    out->failed |= directory.failed;
    if (!out->failed) {
        store_u32le(out->data + 4, (uint32_t)(directory.size / WAD_ENTRY_SIZE));
        store_u32le(out->data + 8, (uint32_t)out->size);
    }
    buffer_put(out, directory.data, directory.size);
    buffer_free(&directory);
}
