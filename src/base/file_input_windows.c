#include "base/file_windows.h"

#include <inttypes.h>

static kerf_status map_file(HANDLE handle, const char *path, uint64_t size_limit, input_file *file,
                            kerf_error *error)
{
    LARGE_INTEGER size;
    if (!GetFileSizeEx(handle, &size))
        return fail_system(error, path, "read");
    if ((uint64_t)size.QuadPart > size_limit)
        return FAIL(error, KERF_ERROR_LIMIT, "%s: larger than the limit of %" PRIu64 " bytes", path,
                    size_limit);
    if (size.QuadPart == 0)
        return KERF_OK;
    HANDLE mapping = CreateFileMappingW(handle, NULL, PAGE_READONLY, 0, 0, NULL);
    const void *pages = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    kerf_status status = pages ? KERF_OK : fail_system(error, path, "read");
    if (mapping)
        CloseHandle(mapping);
    if (pages)
        *file = (input_file){file->host, {pages, (size_t)size.QuadPart}, .mapped = true};
    return status;
}

kerf_status input_file_open(const kerf_host *host, const char *path, uint64_t size_limit,
                            input_file *file, kerf_error *error)
{
    *file = (input_file){.host = host};
    HANDLE handle = open_path(path, GENERIC_READ, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return fail_system(error, path, "open");
    kerf_status status = map_file(handle, path, size_limit, file, error);
    CloseHandle(handle);
    return status;
}

void input_file_close(input_file *file)
{
    if (file->mapped)
        UnmapViewOfFile(file->bytes.data);
    *file = (input_file){0};
}
