/* One description of each record serves to read it, to write it, and to find where a field lies.
 *
 * A function that takes a stream "transfers" fields: when reading it stores them, and otherwise it
 * only looks at them. The first failure is kept and later transfers do nothing, with every count
 * that is still to be read left at zero, so a record's function checks nothing itself. */
#ifndef KERF_NIFF_STREAM_H
#define KERF_NIFF_STREAM_H

#include "base/bytes.h"
#include "scene/store.h"

/* Where in the file the stream is, for messages. */
typedef struct stream_place {
    const char *list;         /* NULL in the file's header. */
    const char *node, *inner; /* NULL when not within one. */
    uint32_t node_index, inner_index;
} stream_place;

typedef struct stream {
    kerf_scene *scene;
    bool reading;
    bool extended; /* The file is of version 2.0. */
    byte_span in;
    uint8_t *out; /* NULL while a writer only measures. */
    uint64_t at;
    uint64_t end;           /* Reading: where the current record or block must stop. */
    uint64_t promised_size; /* Reading: the header's word for the size of the file. */
    const void *sought;     /* Measuring: the field whose offset is wanted in `found_at`. */
    uint64_t found_at;
    stream_place place;
    kerf_status status;
    kerf_error *error;
} stream;

static inline bool stream_ok(const stream *s)
{
    return s->status == KERF_OK;
}

void stream_fail(stream *s, uint64_t at, const char *field, const char *format, ...) PRINTF_LIKE(4);

/* Zeroed memory of the scene's, or NULL once the stream has failed. */
void *stream_allocate(stream *s, size_t count, size_t item_size);

/* Steps over `size` bytes. False if they are not there; `*start` is then not set. */
bool stream_take(stream *s, uint64_t size, const char *field, uint64_t *start);

/* Fields of 32 bits, whether integers or floats. */
void transfer_words(stream *s, void *words, size_t count, const char *field);

static inline void transfer_word(stream *s, void *word, const char *field)
{
    transfer_words(s, word, 1, field);
}

/* One field of each item of an array. */
void transfer_strided(stream *s, void *items, size_t offset, size_t stride, uint32_t count,
                      const char *field);
#define TRANSFER_COLUMN(s, array, type, member, field)                                             \
    transfer_strided(s, (array).items, offsetof(type, member), sizeof(type), (array).count, field)

/* A word that can have one value alone. */
void transfer_constant(stream *s, uint32_t value, const char *field);

/* A word that the scene holds in another form: its position in `codes`. A word that is not among
 * them survives too, as some number that is not a position. */
void transfer_coded(stream *s, uint32_t *value, const uint32_t *codes, uint32_t code_count,
                    const char *field);

/* Reading: fails unless `count` items of `item_size` bytes fit in what is left of the record. */
bool stream_has_room(stream *s, uint64_t count, uint64_t item_size, uint64_t at, const char *field);

/* Transfers a count and, when reading, allocates the array once the count is known to fit:
 * `file_size` is the least that an item takes in the file. `items` is the pointer's address. */
void transfer_count(stream *s, uint32_t *count, void *items, size_t item_size, size_t file_size,
                    const char *field);
#define TRANSFER_COUNT(s, array, file_size, field)                                                 \
    transfer_count(s, &(array).count, &(array).items, sizeof *(array).items, file_size, field)

static inline void transfer_links(stream *s, kerf_links *links, const char *field)
{
    transfer_words(s, links->items, links->count, field);
}

void transfer_external(stream *s, kerf_external *link);
void transfer_externals(stream *s, kerf_externals *links); /* All files, then all names. */

/* Bytes up to the end of the current record or block. When read, a NUL follows them. */
void transfer_rest(stream *s, kerf_bytes *bytes, const char *field);

/* A word that holds the size of something later on. */
typedef struct size_field {
    uint64_t at;
    uint32_t value; /* Reading only. */
    const char *name;
} size_field;

size_field size_reserve(stream *s, const char *field);
/* Writes `actual`, or fails unless that is what was read. */
void size_settle(stream *s, size_field size, uint64_t actual);

typedef struct record {
    uint64_t start, end, outer_end, blocks_start;
    size_field size, nintendo_size, user_size;
    stream_place outer_place;
} record;

/* Starts a node, or a record within one: `name` and `index` go in messages. Tag and index are
 * transferred; any header_size is next, and then record_size(). */
record record_open(stream *s, const char *name, uint32_t tag, uint32_t index);
/* The same with no fields. */
record record_start(stream *s);
void record_size(stream *s, record *r, const char *field);
/* Opens a record with its header_size, unless that is 0, and its size. */
record record_begin(stream *s, const char *name, uint32_t tag, uint32_t index,
                    uint32_t header_size);
/* The two sizes of the extension blocks, where the record has them. */
void record_block_sizes(stream *s, record *r);
/* Starts the Nintendo block. True if it holds the fields of 2.0, of at least `size` bytes. */
bool record_2_0_fields(stream *s, record *r, kerf_extension *extension, uint32_t size);
/* Transfers what is left of the blocks; `extension` is NULL for a record that has none. */
void record_end(stream *s, record *r, kerf_extension *extension);

/* The size of record `index` in a table of sizes that starts at `table`. */
size_field size_in_table(stream *s, uint64_t table, uint32_t index, const char *field);

#endif
