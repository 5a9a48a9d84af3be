#include "doom/files/pieces.h"

void pieces_add(pieced_file *self, byte_span bytes)
{
    if (!ARRAY_RESERVE(self->host, &self->pieces, 1) || !self->pieces.items) {
        self->failed = true;
        return;
    }
    file_piece *next = &self->pieces.items[self->pieces.count];
    if (self->pieces.count && next[-1].bytes.data + next[-1].bytes.size == bytes.data)
        next[-1].bytes.size += bytes.size;
    else if (bytes.size)
        self->pieces.items[self->pieces.count++] = (file_piece){self->size, bytes};
    self->size += MIN(bytes.size, SIZE_MAX - self->size);
}

void pieces_free(pieced_file *self)
{
    if (self->host)
        ARRAY_FREE(self->host, &self->pieces);
}

byte_span pieces_at(const pieced_file *self, size_t offset)
{
    if (offset >= self->size)
        return (byte_span){0};
    size_t first = 0;
    for (size_t end = self->pieces.count; end - first > 1;) {
        size_t middle = first + (end - first) / 2;
        if (self->pieces.items[middle].offset <= offset)
            first = middle;
        else
            end = middle;
    }
    file_piece piece = self->pieces.items[first];
    size_t skipped = offset - piece.offset;
    return (byte_span){piece.bytes.data + skipped, piece.bytes.size - skipped};
}

void pieces_copy(const pieced_file *self, uint8_t *destination)
{
    for (size_t i = 0; i < self->pieces.count; i++) {
        const file_piece *piece = &self->pieces.items[i];
        memcpy(destination + piece->offset, piece->bytes.data, piece->bytes.size);
    }
}
