#include "doom/deflate.h"
#include "doom/zip.h"
#include "doom/zip_layout.h"

/* A 32-bit field that is all ones keeps its value in the next eight bytes of `wide`. */
static void store_field(uint8_t *field, byte_span *wide, uint64_t value)
{
    if (load_u32le(field) != UINT32_MAX || wide->size < 8) {
        store_u32le(field, (uint32_t)value);
        return;
    }
    store_u64le((uint8_t *)wide->data, value);
    *wide = (byte_span){wide->data + 8, wide->size - 8};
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
