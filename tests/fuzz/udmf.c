/* The text of a TEXTMAP lump, then the choices. */
#include "fuzz/maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_span text = {data, size};
    kerf_nodes_options options = choose_nodes_options(take_choices(&text));
    options.format = KERF_NODES_AUTO;
    options.gl_format = KERF_GL_DEFAULT;

    wad_draft draft;
    wad_draft_open(&draft);
    wad_draft_lump(&draft, "MAP01", "", 0);
    wad_draft_lump(&draft, "TEXTMAP", text.data, text.size);
    wad_draft_lump(&draft, "ENDMAP", "", 0);
    kerf_bytes file = wad_draft_finish(&draft);
    build_and_judge(span_of(file), options);
    kerf_bytes_free(NULL, &file);
    return 0;
}
