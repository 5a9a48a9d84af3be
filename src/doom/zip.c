/* The layout is that of PKWARE's APPNOTE.TXT, section 4.3. */
#include "doom/zip.h"

#include "doom/deflate.h"

#include <zlib.h>

enum {
    LOCAL_MAGIC = 0x04034B50,
    ENTRY_MAGIC = 0x02014B50,
    DESCRIPTOR_MAGIC = 0x08074B50,
    END_MAGIC = 0x06054B50,
    END64_MAGIC = 0x06064B50,
    LOCATOR_MAGIC = 0x07064B50,
    LOCAL_SIZE = 30,
    ENTRY_SIZE = 46,
    END_SIZE = 22,
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    /* Flags, method, time, date, checksum and the two sizes lie alike in both kinds of header. */
    LOCAL_FLAGS_AT = 6,
    ENTRY_FLAGS_AT = 8,
    CHECKSUM_FROM_FLAGS = 8,
    ENTRY_OFFSET_AT = 42,
    ZIP64_EXTRA = 1,
    FLAG_ENCRYPTED = 1,
    FLAG_DESCRIPTOR = 8,
    STORED = 0,
    DEFLATED = 8,
};

bool is_zip(byte_span file)
{
    return span_starts_with(file, "PK\3\4", 4) || span_starts_with(file, "PK\5\6", 4);
}

/* The data of the Zip64 field among a header's extra fields; empty if there is none. */
static byte_span find_zip64(byte_span extras)
{
    for (size_t at = 0; span_holds(extras, at, 4, 1);) {
        size_t size = load_u16le(extras.data + at + 2);
        if (load_u16le(extras.data + at) == ZIP64_EXTRA && span_holds(extras, at + 4, size, 1))
            return (byte_span){extras.data + at + 4, size};
        at += 4 + size;
    }
    return (byte_span){0};
}

static byte_span entry_zip64(const uint8_t *entry)
{
    return find_zip64(
        (byte_span){entry + ENTRY_SIZE + load_u16le(entry + 28), load_u16le(entry + 30)});
}

static byte_span local_zip64(const uint8_t *header)
{
    return find_zip64(
        (byte_span){header + LOCAL_SIZE + load_u16le(header + 26), load_u16le(header + 28)});
}

/* A 32-bit field that is all ones has its value in the next eight bytes of `wide`. */
static uint64_t load_field(const uint8_t *field, byte_span *wide)
{
    if (load_u32le(field) != UINT32_MAX || wide->size < 8)
        return load_u32le(field);
    *wide = (byte_span){wide->data + 8, wide->size - 8};
    return load_u64le(wide->data - 8);
}

/* The same, in a header that may be written to. */
static void store_field(uint8_t *field, byte_span *wide, uint64_t value)
{
    if (load_u32le(field) != UINT32_MAX || wide->size < 8) {
        store_u32le(field, (uint32_t)value);
        return;
    }
    store_u64le((uint8_t *)wide->data, value);
    *wide = (byte_span){wide->data + 8, wide->size - 8};
}

static size_t descriptor_size(byte_span file, const zip_member *member, size_t at)
{
    if (!(member->flags & FLAG_DESCRIPTOR))
        return 0;
    bool has_magic = span_holds(file, at, 4, 1) && load_u32le(file.data + at) == DESCRIPTOR_MAGIC;
    size_t size = (has_magic ? 8 : 4) + (local_zip64(member->header.data).data ? 16 : 8);
    return MIN(size, file.size - at);
}

static bool read_member(byte_span file, uint64_t at, zip_member *member)
{
    if (!span_holds(file, at, ENTRY_SIZE, 1) || load_u32le(file.data + at) != ENTRY_MAGIC)
        return false;
    const uint8_t *entry = file.data + at;
    member->name = (byte_span){entry + ENTRY_SIZE, load_u16le(entry + 28)};
    member->entry = (byte_span){entry, ENTRY_SIZE + member->name.size + load_u16le(entry + 30) +
                                           load_u16le(entry + 32)};
    if (!span_holds(file, at, member->entry.size, 1))
        return false;
    member->flags = load_u16le(entry + ENTRY_FLAGS_AT);
    member->method = load_u16le(entry + 10);
    member->checksum = load_u32le(entry + 16);
    byte_span wide = entry_zip64(entry);
    member->size = load_field(entry + 24, &wide);
    uint64_t packed_size = load_field(entry + 20, &wide);
    uint64_t start = load_field(entry + ENTRY_OFFSET_AT, &wide);

    if (!span_holds(file, start, LOCAL_SIZE, 1) || load_u32le(file.data + start) != LOCAL_MAGIC)
        return false;
    const uint8_t *header = file.data + start;
    size_t header_size = (size_t)LOCAL_SIZE + load_u16le(header + 26) + load_u16le(header + 28);
    if (!span_holds(file, start + header_size, packed_size, 1))
        return false;
    member->header = (byte_span){header, header_size};
    member->packed = (byte_span){header + header_size, (size_t)packed_size};
    member->whole = (byte_span){header, header_size + (size_t)packed_size};
    member->whole.size += descriptor_size(file, member, (size_t)start + member->whole.size);
    return true;
}

static kerf_status find_directory(zip *self, byte_span file, uint64_t *offset, uint64_t *count,
                                  kerf_error *error)
{
    for (size_t tail = END_SIZE; tail <= MIN(file.size, END_SIZE + UINT16_MAX); tail++) {
        const uint8_t *end = file.data + file.size - tail;
        if (load_u32le(end) != END_MAGIC || load_u16le(end + 20) > tail - END_SIZE)
            continue;
        self->comment = (byte_span){end + END_SIZE, load_u16le(end + 20)};
        *count = load_u16le(end + 10);
        *offset = load_u32le(end + 16);
        if (file.size - tail >= LOCATOR_SIZE && load_u32le(end - LOCATOR_SIZE) == LOCATOR_MAGIC) {
            uint64_t at = load_u64le(end - LOCATOR_SIZE + 8);
            if (!span_holds(file, at, END64_SIZE, 1) || load_u32le(file.data + at) != END64_MAGIC)
                break;
            *count = load_u64le(file.data + at + 32);
            *offset = load_u64le(file.data + at + 48);
        }
        return KERF_OK;
    }
    return FAIL(error, KERF_ERROR_BAD_INPUT,
                "the archive's directory is missing. It is cut short: save or download it again.");
}

kerf_status zip_open(const kerf_host *host, byte_span file, zip *self, kerf_error *error)
{
    *self = (zip){.host = host};
    uint64_t at, count, total = 0;
    TRY(find_directory(self, file, &at, &count, error));
    while (self->members.count < count) {
        zip_member member;
        /* Members that overlap would multiply when copied. */
        if (!read_member(file, at, &member) || (total += member.packed.size) > file.size)
            return FAIL(error, KERF_ERROR_BAD_INPUT,
                        "entry %zu of the archive's directory, at byte %zu, is damaged",
                        self->members.count, (size_t)at);
        if (!ARRAY_PUSH(host, &self->members, member))
            return FAIL_NO_MEMORY(error);
        at += member.entry.size;
    }
    return KERF_OK;
}

void zip_close(zip *self)
{
    if (self->host)
        ARRAY_FREE(self->host, &self->members);
}

bool zip_can_unpack(const zip_member *member)
{
    return !(member->flags & FLAG_ENCRYPTED) &&
           (member->method == STORED || member->method == DEFLATED);
}

static uint32_t checksum_of(byte_span bytes)
{
    return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

kerf_status zip_unpack(const zip_member *member, size_t size, buffer *out, kerf_error *error)
{
    if (member->method == STORED)
        buffer_put(out, member->packed.data, MIN(size, member->packed.size));
    else
        TRY(inflate_into(out, member->packed, DEFLATE_BARE, size, error));
    if (out->failed)
        return FAIL_NO_MEMORY(error);
    if (out->size != size ||
        (size == member->size && checksum_of(buffer_span(out)) != member->checksum))
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "it is damaged: its size or checksum is not what the archive records");
    return KERF_OK;
}

/* `fields` is where a copied header has its flags. */
static void describe(uint8_t *fields, byte_span *wide, const zip_member *member)
{
    store_u16le(fields, member->flags);
    store_u32le(fields + CHECKSUM_FROM_FLAGS, member->checksum);
    store_field(fields + CHECKSUM_FROM_FLAGS + 8, wide, member->size);
    store_field(fields + CHECKSUM_FROM_FLAGS + 4, wide, member->packed.size);
}

/* The member keeps its name, method, date and extra fields, so that a rebuild gives equal bytes. */
static void write_replaced(zip_member *member, byte_span content, buffer *out)
{
    size_t start = out->size;
    buffer_put(out, member->header.data, member->header.size);
    if (member->method == STORED)
        buffer_put(out, content.data, content.size);
    else
        deflate_into(out, content, DEFLATE_BARE);
    if (out->failed)
        return;
    member->flags &= (uint16_t)~FLAG_DESCRIPTOR;
    member->checksum = checksum_of(content);
    member->size = content.size;
    member->packed.size = out->size - start - member->header.size;
    byte_span wide = local_zip64(out->data + start);
    describe(out->data + start + LOCAL_FLAGS_AT, &wide, member);
}

static void write_entry(const zip_member *member, size_t offset, buffer *directory)
{
    uint8_t *entry = buffer_extend(directory, member->entry.size);
    if (!entry)
        return;
    memcpy(entry, member->entry.data, member->entry.size);
    byte_span wide = entry_zip64(entry);
    describe(entry + ENTRY_FLAGS_AT, &wide, member);
    store_field(entry + ENTRY_OFFSET_AT, &wide, offset);
}

static void write_zip64_end(size_t count, size_t offset, size_t size, buffer *out)
{
    enum { VERSION = 45 };
    buffer_u32le(out, END64_MAGIC);
    buffer_u64le(out, END64_SIZE - 12);
    buffer_u16le(out, VERSION);
    buffer_u16le(out, VERSION);
    buffer_u64le(out, 0); /* Disk numbers. */
    buffer_u64le(out, count);
    buffer_u64le(out, count);
    buffer_u64le(out, size);
    buffer_u64le(out, offset);
    buffer_u32le(out, LOCATOR_MAGIC);
    buffer_u32le(out, 0);
    buffer_u64le(out, offset + size);
    buffer_u32le(out, 1);
}

static void write_end(const zip *self, size_t offset, size_t size, buffer *out)
{
    size_t count = self->members.count;
    if (count >= UINT16_MAX)
        write_zip64_end(count, offset, size, out);
    buffer_u32le(out, END_MAGIC);
    buffer_u32le(out, 0); /* Disk numbers. */
    buffer_u16le(out, (uint32_t)MIN(count, UINT16_MAX));
    buffer_u16le(out, (uint32_t)MIN(count, UINT16_MAX));
    buffer_u32le(out, (uint32_t)size);
    buffer_u32le(out, (uint32_t)offset);
    buffer_u16le(out, (uint32_t)self->comment.size);
    buffer_put(out, self->comment.data, self->comment.size);
}

kerf_status zip_rewrite(const zip *self, const byte_span *contents, buffer *out, kerf_error *error)
{
    buffer directory = {.host = self->host};
    for (size_t i = 0; i < self->members.count; i++) {
        zip_member member = self->members.items[i];
        size_t offset = out->size;
        if (contents[i].data)
            write_replaced(&member, contents[i], out);
        else
            buffer_put(out, member.whole.data, member.whole.size);
        write_entry(&member, offset, &directory);
    }
    size_t offset = out->size;
    buffer_put(out, directory.data, directory.size);
    write_end(self, offset, directory.size, out);
    out->failed |= directory.failed;
    buffer_free(&directory);
    if (out->failed)
        return FAIL_NO_MEMORY(error);
    if (offset >= UINT32_MAX)
        return FAIL(error, KERF_ERROR_LIMIT, "the new archive would pass the limit of 4 GB");
    return KERF_OK;
}
