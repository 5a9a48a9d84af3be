/* The formats are those of the Unofficial Doom Specs, chapters 5, 6 and 8. */
#include "bridge/graphics.h"

#include "base/text.h"

enum { PALETTE_SIZE = 768, MAX_SIDE = 4096, MAX_PIXELS = 1 << 28, END_OF_COLUMN = 255 };

/* Where in a file a name is sought. */
typedef enum shelf { SHELF_ANY, SHELF_FLATS, SHELF_TEXTURES } shelf;

static size_t wad_count(const graphics *self)
{
    return self->files->wads.count + (self->iwad != NULL);
}

/* From the one that overrides all others. */
static const wad *wad_at(const graphics *self, size_t rank)
{
    size_t own = self->files->wads.count;
    return rank < own ? &self->files->wads.items[own - 1 - rank].wad : self->iwad;
}

static shelf shelf_after(const char *name, shelf before)
{
    if (strcmp(name, "F_START") == 0 || strcmp(name, "FF_START") == 0)
        return SHELF_FLATS;
    if (strcmp(name, "TX_START") == 0)
        return SHELF_TEXTURES;
    bool ends =
        strcmp(name, "F_END") == 0 || strcmp(name, "FF_END") == 0 || strcmp(name, "TX_END") == 0;
    return ends ? SHELF_ANY : before;
}

/* A patch may share its name with a flat, so SHELF_ANY leaves the flats out. */
static byte_span find_in_wad(const wad *file, const char *name, shelf wanted)
{
    byte_span found = {0};
    shelf current = SHELF_ANY;
    for (size_t i = 0; i < file->lump_count; i++) {
        const lump *each = &file->lumps[i];
        if (each->bytes.size == 0)
            current = shelf_after(each->name, current);
        else if ((wanted == SHELF_ANY ? current != SHELF_FLATS : current == wanted) &&
                 strcmp(each->name, name) == 0)
            found = each->bytes;
    }
    return found;
}

static bool member_answers(const zip_member *member, const char *name, shelf wanted)
{
    char path[256] = {0};
    for (size_t i = 0; i < MIN(member->name.size, sizeof path - 1); i++)
        path[i] = ascii_lower((char)member->name.data[i]);
    shelf own = strncmp(path, "flats/", 6) == 0      ? SHELF_FLATS
                : strncmp(path, "textures/", 9) == 0 ? SHELF_TEXTURES
                                                     : SHELF_ANY;
    char *stem = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    stem[MIN(strcspn(stem, "."), LUMP_NAME_SIZE)] = 0;
    return (wanted == SHELF_ANY ? own != SHELF_FLATS : own == wanted) &&
           text_equal_caseless(stem, name);
}

static byte_span find_in_archive(graphics *self, const char *name, shelf wanted)
{
    for (size_t i = self->files->archive.members.count; i-- > 0;) {
        const zip_member *member = &self->files->archive.members.items[i];
        if (member->size == 0 || member->size > self->allowance || !zip_can_unpack(member) ||
            !member_answers(member, name, wanted))
            continue;
        self->allowance -= member->size;
        buffer bytes = {.host = self->owner->host};
        kerf_status status = zip_unpack(member, (size_t)member->size, &bytes, NULL);
        if (status == KERF_OK && model_adopt(self->owner, bytes.data))
            return buffer_span(&bytes);
        if (status != KERF_OK)
            buffer_free(&bytes);
        self->owner->failed |= status == KERF_ERROR_NO_MEMORY;
    }
    return (byte_span){0};
}

/* Rank 0 is the archive's loose members, and the WADs follow. */
static byte_span find_at_rank(graphics *self, size_t rank, const char *name, shelf wanted)
{
    uint64_t cost =
        rank ? wad_at(self, rank - 1)->lump_count : 16 * self->files->archive.members.count;
    if (!model_spend(self->owner, cost + 1, 2))
        return (byte_span){0};
    return rank ? find_in_wad(wad_at(self, rank - 1), name, wanted)
                : find_in_archive(self, name, wanted);
}

static byte_span find(graphics *self, const char *name, shelf wanted)
{
    byte_span found = {0};
    for (size_t rank = 0; rank <= wad_count(self) && !found.size; rank++)
        found = find_at_rank(self, rank, name, wanted);
    return found;
}

graphics graphics_open(model *owner, const source *files, const wad *iwad)
{
    graphics self = {owner, files, iwad, NULL, MAX_PIXELS};
    byte_span palettes = find(&self, "PLAYPAL", SHELF_ANY);
    self.palette = palettes.size >= PALETTE_SIZE ? palettes.data : NULL;
    return self;
}

static image blank_image(graphics *self, int64_t width, int64_t height)
{
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE ||
        (uint64_t)(width * height) > self->allowance)
        return (image){0};
    self->allowance -= (uint64_t)(width * height);
    return (image){
        (uint32_t)width, (uint32_t)height,
        model_adopt(self->owner, memory_zeroed(self->owner->host, (size_t)(width * height), 4))};
}

static bool is_modern(byte_span bytes)
{
    return span_starts_with(bytes, "\x89PNG", 4) || span_starts_with(bytes, "\xFF\xD8\xFF\xE0", 4);
}

static image decode_modern(graphics *self, byte_span bytes)
{
    image picture = {0};
    if (self->allowance > 0 && model_spend(self->owner, bytes.size, 1))
        self->owner->failed |= image_decode(self->owner->host, bytes, &self->owner->pixels,
                                            &picture, NULL) == KERF_ERROR_NO_MEMORY;
    self->allowance -= MIN(self->allowance, image_size(&picture) / 4);
    if (picture.pixels)
        picture.pixels = model_adopt(self->owner, picture.pixels);
    return picture;
}

static void plot(const image *canvas, int64_t x, int64_t y, const uint8_t *rgb, uint8_t alpha)
{
    if (alpha == 0 || x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    uint8_t *pixel = canvas->pixels + 4 * (y * canvas->width + x);
    memcpy(pixel, rgb, 3);
    pixel[3] = alpha;
}

static void draw_column(graphics *self, const image *canvas, byte_span patch, size_t at, int64_t x,
                        int64_t y)
{
    for (int64_t top = -1; span_holds(patch, at, 3, 1) && patch.data[at] != END_OF_COLUMN;) {
        size_t length = patch.data[at + 1];
        /* In a tall patch, a post that seems to go back counts from the one before. */
        top = patch.data[at] <= top ? top + patch.data[at] : patch.data[at];
        if (!span_holds(patch, at + 3, length, 1) || length >= self->allowance)
            return;
        self->allowance -= length + 1;
        for (size_t i = 0; i < length; i++)
            plot(canvas, x, y + top + (int64_t)i, self->palette + 3 * patch.data[at + 3 + i], 255);
        at += length + 4;
    }
}

static void draw_patch(graphics *self, const image *canvas, byte_span patch, int64_t x, int64_t y)
{
    if (is_modern(patch)) {
        image picture = decode_modern(self, patch);
        for (size_t i = 0; picture.pixels && i < image_size(&picture) / 4; i++)
            plot(canvas, x + (int64_t)(i % picture.width), y + (int64_t)(i / picture.width),
                 picture.pixels + 4 * i, picture.pixels[4 * i + 3]);
        return;
    }
    size_t width = patch.size >= 8 && self->palette ? load_u16le(patch.data) : 0;
    if (!model_spend(self->owner, width, 4))
        return;
    for (size_t i = 0; i < width && span_holds(patch, 8, i + 1, 4); i++)
        draw_column(self, canvas, patch, load_u32le(patch.data + 8 + 4 * i), x + (int64_t)i, y);
}

/* `entry` runs from a texture's name to the end of its lump. */
static image compose(graphics *self, byte_span entry, byte_span names)
{
    /* Strife leaves out an unused word of the entry, and two shorts of each patch. */
    bool is_short = load_u16le(entry.data + 16) != 0;
    size_t start = is_short ? 18 : 22, stride = is_short ? 6 : 10;
    if (entry.size < start)
        return (image){0};
    image canvas = blank_image(self, load_i16le(entry.data + 12), load_i16le(entry.data + 14));
    size_t count = load_u16le(entry.data + start - 2), drawn = 0;
    for (size_t i = 0; canvas.pixels && i < count && span_holds(entry, start, i + 1, stride); i++) {
        const uint8_t *place = entry.data + start + i * stride;
        size_t number = load_u16le(place + 4);
        if (!span_holds(names, 4, number + 1, LUMP_NAME_SIZE))
            continue;
        char name[LUMP_NAME_SIZE + 1];
        lump_name_read(names.data + 4 + number * LUMP_NAME_SIZE, name);
        byte_span patch = find(self, name, SHELF_ANY);
        draw_patch(self, &canvas, patch, load_i16le(place), load_i16le(place + 2));
        drawn += patch.size > 0 && (self->palette || is_modern(patch));
    }
    return drawn ? canvas : (image){0};
}

static byte_span find_entry(graphics *self, byte_span table, const char *name)
{
    enum { SHORTEST_ENTRY = 18 };
    size_t count = table.size >= 4 ? load_u32le(table.data) : 0;
    if (!model_spend(self->owner, MIN(count, table.size / 4), 8))
        return (byte_span){0};
    for (size_t i = 0; i < count && span_holds(table, 4, i + 1, 4); i++) {
        size_t at = load_u32le(table.data + 4 + 4 * i);
        char own[LUMP_NAME_SIZE + 1] = "";
        if (span_holds(table, at, SHORTEST_ENTRY, 1))
            lump_name_read(table.data + at, own);
        if (strcmp(own, name) == 0)
            return (byte_span){table.data + at, table.size - at};
    }
    return (byte_span){0};
}

static image draw_lone_picture(graphics *self, byte_span bytes)
{
    if (is_modern(bytes))
        return decode_modern(self, bytes);
    if (bytes.size < 8 || !self->palette)
        return (image){0};
    image canvas = blank_image(self, load_i16le(bytes.data), load_i16le(bytes.data + 2));
    if (canvas.pixels)
        draw_patch(self, &canvas, bytes, 0, 0);
    return canvas;
}

static image draw_wall(graphics *self, const char *name)
{
    for (size_t rank = 0; rank <= wad_count(self); rank++) {
        byte_span lone = find_at_rank(self, rank, name, SHELF_TEXTURES);
        if (lone.size)
            return draw_lone_picture(self, lone);
        byte_span entry = find_entry(self, find_at_rank(self, rank, "TEXTURE1", SHELF_ANY), name);
        if (!entry.size)
            entry = find_entry(self, find_at_rank(self, rank, "TEXTURE2", SHELF_ANY), name);
        if (!entry.size)
            continue;
        /* A table's numbers go with the names in its own file, where it has some. */
        byte_span names = find_at_rank(self, rank, "PNAMES", SHELF_ANY);
        return compose(self, entry, names.size ? names : find(self, "PNAMES", SHELF_ANY));
    }
    return (image){0};
}

static image draw_flat(graphics *self, const char *name)
{
    byte_span bytes = find(self, name, SHELF_FLATS);
    if (is_modern(bytes))
        return decode_modern(self, bytes);
    /* Some have rows to spare, which engines pass over. */
    size_t side = 64;
    while (4 * side * side <= bytes.size)
        side *= 2;
    if (bytes.size < side * side || !self->palette)
        return (image){0};
    image canvas = blank_image(self, (int64_t)side, (int64_t)side);
    for (size_t i = 0; canvas.pixels && i < side * side; i++)
        plot(&canvas, (int64_t)(i % side), (int64_t)(i / side), self->palette + 3 * bytes.data[i],
             255);
    return canvas;
}

image graphics_draw(graphics *self, const char *name, bool is_flat)
{
    if (!*name)
        return (image){0};
    image picture = (is_flat ? draw_flat : draw_wall)(self, name);
    return picture.pixels ? picture : (is_flat ? draw_wall : draw_flat)(self, name);
}
