/* ZDoom's formats, with a whole tree in one lump: XNOD, XGLN, XGL2, XGL3 and their Z forms. */
#include "doom/tree/tree_read_formats.h"

#include "doom/files/deflate.h"
#include "doom/limits.h"

#include <inttypes.h>

enum { SIGNATURE_SIZE = 4, COUNT_SIZE = 4 };

/* Takes a count and that many records from the front of `rest`. */
static kerf_status take_records(byte_span *rest, size_t size, const char *what, byte_span *records,
                                kerf_error *error)
{
    if (rest->size < COUNT_SIZE)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it ends before its %s", what);
    uint32_t count = load_u32le(rest->data);
    if (!span_holds(*rest, COUNT_SIZE, count, size))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it ends after %zu of its %" PRIu32 " %s",
                    (rest->size - COUNT_SIZE) / size, count, what);
    *records = (byte_span){rest->data + COUNT_SIZE, count * size};
    *rest = (byte_span){records->data + records->size, rest->size - COUNT_SIZE - records->size};
    return KERF_OK;
}

static kerf_status read_vertices(tree_draft *draft, const level *map, byte_span *rest,
                                 kerf_error *error)
{
    if (rest->size < COUNT_SIZE)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it ends before its vertices");
    if (!draft_read_map_vertices(draft, map))
        return FAIL_NO_MEMORY(error);
    uint32_t expected = load_u32le(rest->data);
    if (expected > draft->vertices.count)
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "it was built for %" PRIu32 " vertices, but the map has only %zu", expected,
                    draft->vertices.count);
    draft->vertices.count = expected;
    *rest = (byte_span){rest->data + COUNT_SIZE, rest->size - COUNT_SIZE};
    byte_span added;
    TRY(take_records(rest, 8, "new vertices", &added, error));
    return draft_read_vertices(draft, added, 4) ? KERF_OK : FAIL_NO_MEMORY(error);
}

static kerf_status read_subsectors(tree_draft *draft, byte_span *rest, kerf_error *error)
{
    byte_span counts;
    TRY(take_records(rest, 4, "subsectors", &counts, error));
    if (!ARRAY_RESERVE(draft->host, &draft->subsectors, counts.size / 4))
        return FAIL_NO_MEMORY(error);
    uint64_t first = 0;
    for (size_t at = 0; at < counts.size; at += 4) {
        uint32_t count = load_u32le(counts.data + at);
        draft->subsectors.items[draft->subsectors.count++] =
            (kerf_subsector){.first_seg = (uint32_t)MIN(first, UINT32_MAX), .seg_count = count};
        first += count;
    }
    return KERF_OK;
}

/* A GL seg ends where the next of its subsector starts. */
static void join_segs(tree_draft *draft)
{
    for (size_t i = 0; i < draft->subsectors.count; i++) {
        kerf_subsector leaf = draft->subsectors.items[i];
        if ((uint64_t)leaf.first_seg + leaf.seg_count > draft->segs.count)
            return;
        for (uint32_t k = 0; k < leaf.seg_count; k++) {
            kerf_seg *segs = draft->segs.items + leaf.first_seg;
            segs[k].vertex[1] = segs[k + 1 < leaf.seg_count ? k + 1 : 0].vertex[0];
        }
    }
}

static kerf_status read_segs(tree_draft *draft, byte_span *rest, size_t line_size,
                             kerf_error *error)
{
    size_t size = 9 + line_size;
    byte_span segs;
    TRY(take_records(rest, size, "segs", &segs, error));
    if (!ARRAY_RESERVE(draft->host, &draft->segs, segs.size / size))
        return FAIL_NO_MEMORY(error);
    for (const uint8_t *at = segs.data; at < segs.data + segs.size; at += size) {
        uint32_t start = load_u32le(at), second = load_u32le(at + 4);
        draft->segs.items[draft->segs.count++] =
            (kerf_seg){.vertex = {start, draft->closed ? start : second},
                       .partner = draft->closed ? second : KERF_NONE,
                       .line = load_optional_index(at + 8, line_size),
                       .side = at[8 + line_size]};
    }
    if (draft->closed)
        join_segs(draft);
    return KERF_OK;
}

/* `kind` is the signature's last letter. */
static kerf_status read_body(tree_draft *draft, const level *map, byte_span rest, uint8_t kind,
                             kerf_error *error)
{
    draft->closed = kind != 'D';
    TRY(read_vertices(draft, map, &rest, error));
    TRY(read_subsectors(draft, &rest, error));
    TRY(read_segs(draft, &rest, kind == '2' || kind == '3' ? 4 : 2, error));
    node_layout layout = {kind == '3' ? 4 : 2, 4};
    byte_span nodes;
    TRY(take_records(&rest, node_record_size(layout), "nodes", &nodes, error));
    return draft_read_nodes(draft, nodes, layout) ? KERF_OK : FAIL_NO_MEMORY(error);
}

/* Every record holds a number that no other does, so nodes pack less than tenfold; deflate can
 * reach a thousand. */
static kerf_status unpack(byte_span packed, buffer *out, kerf_error *error)
{
    enum { MOST_GROWTH = 100 };
    size_t most = (size_t)MIN((uint64_t)packed.size * MOST_GROWTH, MAX_UNPACKED_BYTES);
    TRY(inflate_into(out, packed, DEFLATE_ZLIB, most + 1, error));
    if (out->size > most)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "it unpacks to more than the limit of %d times its size or %d bytes",
                    MOST_GROWTH, MAX_UNPACKED_BYTES);
    return KERF_OK;
}

kerf_status draft_read_extended(tree_draft *draft, const level *map, byte_span bytes,
                                kerf_error *error)
{
    byte_span body = {bytes.data + SIGNATURE_SIZE, bytes.size - SIGNATURE_SIZE};
    if (bytes.data[0] == 'X')
        return read_body(draft, map, body, bytes.data[3], error);
    buffer unpacked = {.host = draft->host};
    kerf_status status = unpack(body, &unpacked, error);
    if (status == KERF_OK)
        status = read_body(draft, map, buffer_span(&unpacked), bytes.data[3], error);
    buffer_free(&unpacked);
    return status;
}
