#include "scene/name.h"

#include "base/text.h"
#include "scene/store.h"

/* Accents are dropped, and other letters become their numbers, so that names stay distinct. */
static void put_ascii(buffer *out, uint32_t code)
{
    static const char LATIN[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo_ouuuuypy";
    if (code > ' ' && code <= '~')
        buffer_u8(out, code);
    else if (code <= 0xA0)
        buffer_u8(out, '_');
    else if (code >= 0xC0 && code <= 0xFF)
        buffer_u8(out, (uint8_t)LATIN[code - 0xC0]);
    else
        buffer_printf(out, "u%04X", (unsigned)code);
}

void name_put_ascii(buffer *out, const char *text)
{
    while (*text)
        put_ascii(out, text_next_code_point(&text));
    out->size = MIN(out->size, MAX_NAME_LENGTH);
    buffer_u8(out, 0);
}
