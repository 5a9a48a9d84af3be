#include "workbench.h"

int workbench_open(void **state)
{
    *state = calloc(1, sizeof(workbench));
    return !*state;
}

int workbench_close(void **state)
{
    workbench *self = *state;
    kerf_bsp_free(self->tree);
    rebuilt_free(&self->built);
    sketch_free(&self->map);
    free(self);
    return 0;
}

void build(workbench *self, sketch_format format)
{
    assert_ok(rebuild_sketch(&self->built, &self->map, format), &self->built.error);
    kerf_bsp_free(self->tree);
    self->tree = stored_nodes(&self->built, false);
}

int sector_at(const workbench *self, double x, double y)
{
    return engine_sector(&self->built, self->tree, AT(x, y));
}

kerf_status build_draft(workbench *self, wad_draft *draft)
{
    kerf_bytes file = wad_draft_finish(draft);
    kerf_status status = rebuild_file(&self->built, (byte_span){file.data, file.size});
    kerf_bytes_free(NULL, &file);
    return status;
}

void redraft(const workbench *self, wad_draft *draft, const char *name, byte_span content)
{
    wad_draft_open(draft);
    for (uint32_t i = 0; i < self->built.wad.lump_count; i++) {
        const lump *each = &self->built.wad.lumps[i];
        bool named = strcmp(each->name, name) == 0;
        byte_span bytes = named ? content : each->bytes;
        if (!named || content.data)
            wad_draft_lump(draft, each->name, bytes.data, bytes.size);
    }
}
