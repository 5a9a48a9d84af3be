#include "base/file_posix.h"

#include <inttypes.h>
#include <sys/mman.h>

#define FAIL_TOO_LARGE(error, path, limit)                                                         \
    FAIL(error, KERF_ERROR_LIMIT, "%s: larger than the limit of %" PRIu64 " bytes", path, limit)

enum { READ_STEP = 1 << 16 };

static kerf_status read_stream(int descriptor, const char *path, uint64_t size_limit, buffer *out,
                               kerf_error *error)
{
    for (;;) {
        uint8_t *at = buffer_extend(out, READ_STEP);
        if (!at)
            return FAIL_NO_MEMORY(error);
        ssize_t got = read(descriptor, at, READ_STEP);
        out->size -= READ_STEP - (size_t)MAX(got, 0);
        if (got == 0)
            return KERF_OK;
        if (got < 0 && errno != EINTR)
            return FAIL_ERRNO(error, path, "read");
        if (out->size > size_limit)
            return FAIL_TOO_LARGE(error, path, size_limit);
    }
}

static kerf_status load(int descriptor, const char *path, uint64_t size_limit, input_file *file,
                        kerf_error *error)
{
    struct stat about;
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0) {
        if ((uint64_t)about.st_size > MIN(size_limit, SIZE_MAX))
            return FAIL_TOO_LARGE(error, path, size_limit);
        void *pages = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (pages != MAP_FAILED) { /* NOLINT(performance-no-int-to-ptr) */
            file->bytes = (byte_span){pages, (size_t)about.st_size};
            file->mapped = true;
            return KERF_OK;
        }
    }
    buffer content = {.host = file->host};
    kerf_status status = read_stream(descriptor, path, size_limit, &content, error);
    if (status == KERF_OK)
        file->bytes = buffer_span(&content);
    else
        buffer_free(&content);
    return status;
}

kerf_status input_file_open(const kerf_host *host, const char *path, uint64_t size_limit,
                            input_file *file, kerf_error *error)
{
    *file = (input_file){.host = host};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, path, "open");
    kerf_status status = load(descriptor, path, size_limit, file, error);
    close(descriptor);
    return status;
}

void input_file_close(input_file *file)
{
    if (file->mapped)
        munmap((void *)file->bytes.data, file->bytes.size);
    else if (file->bytes.data)
        memory_free(file->host, (void *)file->bytes.data);
    *file = (input_file){0};
}
