/* What the POSIX readers and writers of files share. */
#ifndef KERF_BASE_FILE_POSIX_H
#define KERF_BASE_FILE_POSIX_H

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FAIL_ERRNO(error, path, verb)                                                              \
    FAIL(error, KERF_ERROR_IO, "%s: cannot %s: %s", path, verb, strerror(errno))

/* Gives a new file the owner, group, mode, ACL and extended attributes of the one at `old_path`, as
 * far as the user and the file system may. False only for want of memory. */
bool file_inherit(const kerf_host *host, int descriptor, const char *old_path,
                  const struct stat *old);

#endif
