/* Stands in for libFuzzer: runs a target once on each file that it is given. */
#include "fuzz/fuzz.h"

static bool replay(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    /* Of the exact size, so that ASan sees a read past the end. */
    uint8_t *data = size >= 0 ? malloc(size ? (size_t)size : 1) : NULL;
    bool read =
        data && fseek(file, 0, SEEK_SET) == 0 && fread(data, 1, (size_t)size, file) == (size_t)size;
    (void)fclose(file);
    if (read)
        LLVMFuzzerTestOneInput(data, (size_t)size);
    free(data);
    return read;
}

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        (void)fprintf(stderr, "%s\n", paths[i]);
        if (!replay(paths[i])) {
            perror(paths[i]);
            return 1;
        }
    }
    return 0;
}
