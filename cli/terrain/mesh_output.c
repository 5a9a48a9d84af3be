#include "mesh_output.h"

#include "base/file.h"

kerf_status mesh_save(const kerf_host *host, const kerf_mesh *mesh, const char *path,
                      kerf_error *error)
{
    kerf_bytes bytes;
    TRY(kerf_mesh_write(host, mesh, kerf_mesh_format_of(path), &bytes, error));
    kerf_status status = file_save(host, path, bytes.data, bytes.size, error);
    kerf_bytes_free(host, &bytes);
    return status;
}
