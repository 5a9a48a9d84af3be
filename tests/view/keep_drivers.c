/* Linked into a sanitized kerf-view. Mesa keeps some memory to the end, and once its driver is
 * unloaded LeakSanitizer finds nothing that points there. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
