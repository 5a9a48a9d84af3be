#include "rebuilt.h"

static const kerf_host PLAIN_HOST = {.struct_size = sizeof(kerf_host)};

kerf_status rebuild_file(rebuilt *self, byte_span file)
{
    test_host_open(&self->host);
    self->host.host.thread_count = self->thread_count;
    self->options.struct_size = sizeof self->options;
    kerf_nodes *built;
    TRY(kerf_nodes_build(&self->host.host, file.data, file.size, &self->options, &built,
                         &self->error));
    uint8_t *bytes = malloc(built->size);
    require(bytes);
    kerf_nodes_copy(built, bytes);
    rebuilt_free(self);
    self->file = (byte_span){bytes, built->size};
    kerf_nodes_free(built);
    assert_int_equal(self->host.live_blocks, 0);
    assert_ok(wad_open(&PLAIN_HOST, self->file, &self->wad, &self->error), &self->error);
    rebuilt_choose(self, 0);
    return KERF_OK;
}

kerf_status rebuild_sketch(rebuilt *self, const sketch *map, sketch_format format)
{
    kerf_bytes file = sketch_wad(map, format);
    kerf_status status = rebuild_file(self, (byte_span){file.data, file.size});
    kerf_bytes_free(NULL, &file);
    return status;
}

void rebuilt_choose(rebuilt *self, size_t map)
{
    level_free(&self->map);
    assert_ok(level_read(&PLAIN_HOST, &self->wad.maps.items[map], &self->map, &self->error),
              &self->error);
}

void rebuilt_free(rebuilt *self)
{
    if (!self->file.data)
        return;
    level_free(&self->map);
    wad_close(&self->wad);
    free((void *)self->file.data);
    self->file = (byte_span){0};
}

bool is_hidden(const rebuilt *self, uint32_t viewer, uint32_t target)
{
    byte_span table = map_bytes(self->map.map, LUMP_REJECT);
    size_t count = self->map.sector_count, pair = viewer * count + target;
    require(table.data && table.size == (count * count + 7) / 8);
    return table.data[pair / 8] >> pair % 8 & 1;
}

size_t count_hidden(const rebuilt *self)
{
    byte_span table = map_bytes(self->map.map, LUMP_REJECT);
    size_t count = 0;
    for (size_t i = 0; i < table.size; i++)
        count += (size_t)__builtin_popcount(table.data[i]);
    return count;
}

reject_drawing draw_reject(const rebuilt *self)
{
    reject_drawing drawing = {""};
    uint32_t count = self->map.sector_count;
    require((size_t)count * (count + 1) < sizeof drawing.text);
    char *at = drawing.text;
    for (uint32_t viewer = 0; viewer < count; viewer++) {
        if (viewer)
            *at++ = ' ';
        for (uint32_t target = 0; target < count; target++)
            *at++ = is_hidden(self, viewer, target) ? '#' : '.';
    }
    return drawing;
}

void sketch_corridor(sketch *map, int count)
{
    for (int i = 1; i <= count; i++)
        sketch_wall(map, (kerf_point){64 * i, 64}, (kerf_point){64 * i, 0}, i - 1,
                    i < count ? i : SOLID);
    sketch_wall(map, (kerf_point){0, 0}, (kerf_point){0, 64}, 0, SOLID);
    for (int i = 0; i < count; i++) {
        sketch_wall(map, (kerf_point){64 * i, 64}, (kerf_point){64 * i + 64, 64}, i, SOLID);
        sketch_wall(map, (kerf_point){64 * i + 64, 0}, (kerf_point){64 * i, 0}, i, SOLID);
    }
}

kerf_status attempt_build(const kerf_host *host, void *request)
{
    build_request *self = request;
    self->options.struct_size = sizeof self->options;
    kerf_nodes *built;
    kerf_status status =
        kerf_nodes_build(host, self->file.data, self->file.size, &self->options, &built, NULL);
    kerf_nodes_free(built);
    return status;
}
