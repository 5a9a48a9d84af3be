#include "doom/files/source.h"

#include "base/text.h"
#include "doom/limits.h"

#include <stdio.h>

static kerf_status member_holds_wad(const source *self, const zip_member *member, const char *path,
                                    bool *holds, kerf_error *error)
{
    bool named_so = text_ends_with_caseless(path, ".wad");
    *holds = false;
    if (!zip_can_unpack(member) && named_so)
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "it is encrypted, or packed by a method (%u) other than Deflate or Store; pack "
                    "the archive again with one of those",
                    member->method);
    if (!zip_can_unpack(member) || member->size < WAD_HEADER_SIZE)
        return KERF_OK;
    buffer start = {.host = self->host};
    kerf_status status = zip_unpack(member, 4, &start, error);
    *holds = status == KERF_OK && is_wad(buffer_span(&start));
    buffer_free(&start);
    /* Damage to other members is not a builder's concern: they are copied as they are. */
    return status == KERF_ERROR_BAD_INPUT && !named_so ? KERF_OK : status;
}

/* Some zippers on Windows part folders with backslashes. */
static void find_stem(source_wad *member)
{
    const char *name = member->path + strlen(member->path);
    while (name > member->path && name[-1] != '/' && name[-1] != '\\')
        name--;
    const char *dot = strrchr(name, '.');
    snprintf(member->stem, sizeof member->stem, "%.*s", dot ? (int)(dot - name) : -1, name);
}

static kerf_status list_member(source *self, size_t index, uint64_t *total, kerf_error *error)
{
    const zip_member *member = &self->archive.members.items[index];
    char *path = memory_zeroed(self->host, member->name.size + 1, 1);
    if (!path)
        return FAIL_NO_MEMORY(error);
    memcpy(path, member->name.data, member->name.size);
    bool holds_wad;
    kerf_status status = member_holds_wad(self, member, path, &holds_wad, error);
    if (status == KERF_OK && holds_wad) {
        source_wad found = {.path = path, .member = index, .unpacked = {.host = self->host}};
        find_stem(&found);
        if (member->size > MAX_UNPACKED_BYTES || (*total += member->size) > MAX_UNPACKED_BYTES)
            status = FAIL(error, KERF_ERROR_LIMIT,
                          "the archive's WADs unpack to more than the limit of %d bytes",
                          MAX_UNPACKED_BYTES);
        else if (ARRAY_PUSH(self->host, &self->wads, found))
            return KERF_OK;
        else
            status = FAIL_NO_MEMORY(error);
    }
    if (status != KERF_OK)
        error_prefix(error, "%s", path);
    else if (text_ends_with_caseless(path, ".wad") && !strstr(path, "__MACOSX/"))
        host_report(self->host, KERF_WARNING, "%s is not a WAD, so it is left as it is", path);
    memory_free(self->host, path);
    return status;
}

static kerf_status open_archive(source *self, byte_span file, kerf_error *error)
{
    TRY(zip_open(self->host, file, &self->archive, error));
    uint64_t total = 0;
    for (size_t i = 0; i < self->archive.members.count; i++)
        TRY(list_member(self, i, &total, error));
    for (size_t i = 0, lumps = 0, maps = 0; i < self->wads.count; i++) {
        source_wad *each = &self->wads.items[i];
        const zip_member *member = &self->archive.members.items[each->member];
        kerf_status status = zip_unpack(member, (size_t)member->size, &each->unpacked, error);
        if (status == KERF_OK)
            status = wad_open(self->host, buffer_span(&each->unpacked), &each->wad, error);
        /* A text may well start with those four letters, as a port's IWADINFO does. */
        if (status == KERF_ERROR_BAD_INPUT && !text_ends_with_caseless(each->path, ".wad")) {
            wad_close(&each->wad);
        } else if (status != KERF_OK) {
            error_prefix(error, "%s", each->path);
            return status;
        }
        lumps += each->wad.lump_count;
        maps += each->wad.maps.count;
        TRY(wad_check_counts(lumps, maps, error));
    }
    return KERF_OK;
}

static kerf_status open_bare_wad(source *self, byte_span file, kerf_error *error)
{
    if (span_starts_with(file, "7z\xBC\xAF", 4))
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "a 7-Zip archive (pk7), not a WAD or pk3; unpack it, or pack it as a zip");
    if (!ARRAY_PUSH(self->host, &self->wads, (source_wad){.unpacked = {.host = self->host}}))
        return FAIL_NO_MEMORY(error);
    return wad_open(self->host, file, &self->wads.items[0].wad, error);
}

static bool is_named_by_stem(const source_wad *owner)
{
    return owner->path && owner->wad.maps.count == 1;
}

const char *source_map_name(const source_map *found)
{
    return is_named_by_stem(found->owner) ? found->owner->stem : found->map->name;
}

bool source_map_answers_to(const source_map *found, const char *name)
{
    const source_wad *owner = found->owner;
    return (!owner->marker_is_taken && text_equal_caseless(found->map->name, name)) ||
           text_equal_caseless(source_map_name(found), name) ||
           (owner->path && text_equal_caseless(owner->path, name));
}

/* Editors leave the marker MAP01 in maps/map02.wad too, but to a port MAP01 is maps/map01.wad. */
static void find_taken_markers(source *self)
{
    for (size_t w = 0; w < self->wads.count; w++) {
        source_wad *each = &self->wads.items[w];
        for (size_t i = 0; is_named_by_stem(each) && !each->marker_is_taken && i < self->maps.count;
             i++) {
            const source_wad *other = self->maps.items[i].owner;
            each->marker_is_taken = other != each && is_named_by_stem(other) &&
                                    text_equal_caseless(other->stem, each->wad.maps.items->name);
        }
    }
}

static kerf_status list_maps(source *self, kerf_error *error)
{
    bool has_lumps = false;
    for (size_t w = 0; w < self->wads.count; w++) {
        const source_wad *owner = &self->wads.items[w];
        has_lumps |= owner->wad.lump_count > 0;
        for (size_t m = 0; m < owner->wad.maps.count; m++) {
            source_map found = {.owner = owner, .map = &owner->wad.maps.items[m]};
            snprintf(found.label, sizeof found.label, "%.110s%s%s", owner->path ? owner->path : "",
                     owner->path ? ": " : "", found.map->name);
            if (!ARRAY_PUSH(self->host, &self->maps, found))
                return FAIL_NO_MEMORY(error);
        }
    }
    if (self->maps.count == 0)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it holds no map: %s",
                    has_lumps || !self->is_archive ? "no lump is followed by THINGS or TEXTMAP"
                                                   : "there is no WAD in the archive");
    return KERF_OK;
}

static kerf_status check_name(const source *self, const char *name, kerf_error *error)
{
    enum { MOST_LISTED = 40 };
    char listed[MOST_LISTED * 20] = "";
    for (size_t i = 0; i < self->maps.count; i++) {
        if (source_map_answers_to(&self->maps.items[i], name))
            return KERF_OK;
        size_t used = strlen(listed);
        if (i < MOST_LISTED)
            snprintf(listed + used, sizeof listed - used, " %s",
                     source_map_name(&self->maps.items[i]));
    }
    return FAIL(error, KERF_ERROR_BAD_INPUT, "it has no map named %.64s, only%s%s", name, listed,
                self->maps.count > MOST_LISTED ? " ..." : "");
}

static kerf_status choose_maps(source *self, const char *const *names, size_t name_count,
                               kerf_error *error)
{
    for (size_t n = 0; n < name_count; n++)
        TRY(check_name(self, names[n], error));
    size_t kept = 0;
    for (size_t i = 0; i < self->maps.count; i++) {
        bool chosen = name_count == 0;
        for (size_t n = 0; n < name_count && !chosen; n++)
            chosen = source_map_answers_to(&self->maps.items[i], names[n]);
        if (chosen)
            self->maps.items[kept++] = self->maps.items[i];
    }
    self->maps.count = kept;
    return KERF_OK;
}

/* Maps may share lumps, so a small file could otherwise ask for any amount of work. */
static kerf_status check_total_size(const source *self, kerf_error *error)
{
    uint64_t total = 0;
    for (size_t i = 0; i < self->maps.count; i++) {
        for (map_lump kind = 0; kind < MAP_LUMP_KINDS; kind++)
            total += map_bytes(self->maps.items[i].map, kind).size;
    }
    if (total > MAX_WAD_BYTES)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "its maps share lumps that add up to more than the limit of %d bytes; choose "
                    "fewer maps",
                    MAX_WAD_BYTES);
    return KERF_OK;
}

kerf_status source_open(const kerf_host *host, byte_span file, const char *const *names,
                        size_t name_count, source *self, kerf_error *error)
{
    *self = (source){.host = host, .is_archive = is_zip(file)};
    TRY(self->is_archive ? open_archive(self, file, error) : open_bare_wad(self, file, error));
    TRY(list_maps(self, error));
    find_taken_markers(self);
    TRY(choose_maps(self, names, name_count, error));
    return check_total_size(self, error);
}

void source_close(source *self)
{
    if (!self->host)
        return;
    for (size_t i = 0; i < self->wads.count; i++) {
        wad_close(&self->wads.items[i].wad);
        buffer_free(&self->wads.items[i].unpacked);
        memory_free(self->host, self->wads.items[i].path);
    }
    ARRAY_FREE(self->host, &self->wads);
    ARRAY_FREE(self->host, &self->maps);
    zip_close(&self->archive);
}
