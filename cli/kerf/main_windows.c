/* Windows hands main() its arguments in a code page that cannot hold every path. */
#include "commands.h"

#include <stdlib.h>
#include <windows.h>

int wmain(int count, wchar_t **wide);

int wmain(int count, wchar_t **wide)
{
    char **words = calloc((size_t)count + 1, sizeof *words);
    for (int i = 0; words && i < count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        words[i] = calloc((size_t)size + 1, 1);
        if (!words[i])
            return EXIT_FAILURE;
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, words[i], size, NULL, NULL);
    }
    return words ? run_kerf(count, words) : EXIT_FAILURE;
}
