#include "niff/records.h"
#include "scene/check.h"

#include <kerf/niff.h>

#include <inttypes.h>

static bool is_gamebryo(byte_span file)
{
    return span_starts_with(file, "Gamebryo File Format", 20) ||
           span_starts_with(file, "NetImmerse File Format", 22);
}

/* NIFF has no magic number, but its first three words can each be told. Any two will do. */
static bool is_niff(byte_span file)
{
    uint32_t version = file.size >= 4 ? load_u16be(file.data + 2) : 0;
    int signs = version == KERF_NIFF_1_0 || version == KERF_NIFF_2_0;
    if (file.size < 12)
        return signs;
    return signs + (load_u32be(file.data + 4) == file.size) + !load_u32be(file.data + 8) >= 2;
}

bool kerf_niff_recognize(const void *data, size_t size)
{
    byte_span file = {data, size};
    return is_niff(file) || is_gamebryo(file);
}

/* A scene is written as it was read, so a dry run of the writer finds where a field was. */
static kerf_status check_read_scene(kerf_scene *scene, kerf_error *error)
{
    scene_fault fault;
    kerf_status status = scene_check(scene, &fault);
    if (status != KERF_ERROR_BAD_INPUT)
        return status == KERF_OK ? KERF_OK : FAIL_NO_MEMORY(error);
    stream s = {.scene = scene, .sought = fault.address};
    transfer_file(&s);
    const char *kind = kerf_kind_name(fault.node->kind);
    s.place = (stream_place){.list = kind, .node = kind, .node_index = fault.node->index};
    s.error = error;
    stream_fail(&s, s.found_at, fault.field, "%s", fault.cause);
    return status;
}

kerf_status kerf_niff_read(const kerf_host *host, const void *data, size_t size, kerf_scene **scene,
                           kerf_error *error)
{
    byte_span file = {data, size};
    *scene = NULL;
    if (is_gamebryo(file))
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "it is a Gamebryo (NetImmerse) .nif, which shares only its extension with "
                    "Nintendo's NIFF; export it as glTF or OBJ, with NifSkope or Blender");
    if (!is_niff(file))
        return FAIL(error, KERF_ERROR_BAD_INPUT,
                    "it is not a NIFF file: no header of version 1.0 or 2.0 is at byte 0");
    stream s = {.scene = kerf_scene_create(host),
                .reading = true,
                .in = file,
                .end = UINT32_MAX,
                .error = error};
    if (!s.scene)
        return FAIL_NO_MEMORY(error);
    transfer_file(&s);
    store_of(s.scene)->input_size = size;
    kerf_status status = stream_ok(&s) ? check_read_scene(s.scene, error) : s.status;
    if (status == KERF_OK)
        *scene = s.scene;
    else
        kerf_scene_free(s.scene);
    return status;
}

kerf_status kerf_niff_write(const kerf_host *host, const kerf_scene *scene, kerf_bytes *file,
                            kerf_error *error)
{
    kerf_host own = host_resolve(host);
    *file = (kerf_bytes){0};
    TRY(kerf_scene_validate(scene, KERF_VALIDATE_LINKS, error));
    stream measure = {.scene = (kerf_scene *)scene, .error = error}, write = measure;
    transfer_file(&measure);
    TRY(measure.status);
    if (measure.at > UINT32_MAX)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "the scene takes %" PRIu64 " bytes as NIFF, which holds at most 4 GiB",
                    measure.at);
    write.out = memory_allocate(&own, measure.at, 1);
    if (!write.out)
        return FAIL_NO_MEMORY(error);
    transfer_file(&write);
    *file = (kerf_bytes){write.out, measure.at};
    return KERF_OK;
}
