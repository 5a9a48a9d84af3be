/* Rebuilds the maps of a WAD.
 *
 *     cc nodes.c $(pkg-config --cflags --libs kerf) -o nodes && ./nodes room.wad built.wad
 */
#include <kerf/nodes.h>

#include <stdio.h>
#include <stdlib.h>

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

static bool write_file(const char *path, const kerf_nodes *built)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = true;
    for (size_t at = 0, size; written && at < built->size; at += size) {
        const void *piece = kerf_nodes_read(built, at, &size);
        written = fwrite(piece, 1, size, file) == size;
    }
    return fclose(file) == 0 && written;
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("usage: nodes IN.wad OUT.wad\n", stderr);
        return 2;
    }
    size_t size;
    void *wad = read_file(words[1], &size);
    if (!wad) {
        perror(words[1]);
        return 1;
    }

    kerf_nodes *built;
    kerf_error error;
    int status = 1;
    if (kerf_nodes_build(NULL, wad, size, NULL, &built, &error) != KERF_OK) {
        fprintf(stderr, "%s: %s\n", words[1], error.message);
    } else if (!write_file(words[2], built)) {
        perror(words[2]);
    } else {
        for (size_t i = 0; i < built->map_count; i++)
            printf("%s: %u subsectors\n", built->maps[i]->name, built->maps[i]->subsectors);
        status = 0;
    }
    kerf_nodes_free(built);
    free(wad); /* Only now: the result refers to it for the lumps that did not change. */
    return status;
}
