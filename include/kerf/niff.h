/** NIFF 1.0 and 2.0, the Nintendo 64's binary scene format. */
#ifndef KERF_NIFF_H
#define KERF_NIFF_H

#include <kerf/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Whether the bytes start as NIFF does, even if damaged further on, or are a Gamebryo .nif, which
 *  kerf_niff_read() refuses by name. */
KERF_API bool kerf_niff_recognize(const void *data, size_t size);

/** Reads a file of either version. On KERF_OK pass *scene to kerf_scene_free(); it has sound links,
 *  and keeps no pointer into `data`. Otherwise it is NULL, and KERF_ERROR_BAD_INPUT names the list,
 *  node, field and byte offset. */
KERF_API kerf_status kerf_niff_read(const kerf_host *host, const void *data, size_t size,
                                    kerf_scene **scene, kerf_error *error);

/** Writes the version that `scene->version` names. A scene that was read and not changed comes out
 *  as the same bytes. Fails with KERF_ERROR_LIMIT past 4 GiB, or if 1.0 cannot hold the scene. On
 *  KERF_OK pass `file` to kerf_bytes_free(); otherwise it is empty. */
KERF_API kerf_status kerf_niff_write(const kerf_host *host, const kerf_scene *scene,
                                     kerf_bytes *file, kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
