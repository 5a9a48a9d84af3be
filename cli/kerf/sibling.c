#include "sibling.h"

#include "common/arguments.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int sibling_run(const char *name, char **words)
{
#ifdef _WIN32
    (void)words;
    fprintf(stderr, "kerf: error: the Windows build has no 'kerf %s'\n", name);
#else
    char path[PATH_MAX + 32] = "";
    /* Where the system cannot tell our folder, the bare name is looked up on PATH. */
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    snprintf(slash ? slash + 1 : path, 32, "kerf-%s", name);
    words[-1] = path;
    execvp(path, words - 1);
    fprintf(stderr,
            "kerf: error: cannot run %s: %s. To get it, install the package kerf-%s, or run "
            "'make parts' in kerf's source folder.\n",
            path, strerror(errno), name);
#endif
    return EXIT_FAILED;
}
