/* Linked into a sanitized kerf-view, so that LeakSanitizer reports only what kerf leaks. */
#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))

/* Mesa keeps some memory to the end, and once its driver is unloaded nothing points there. */
EXPORTED int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* SDL never shuts D-Bus down. */
EXPORTED const char *__lsan_default_suppressions(void)
{
    return "leak:libdbus-1.so\n";
}
