/* Windows hands main() its arguments in a code page that cannot hold every path. */
#include "commands.h"

#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int wmain(int count, wchar_t **wide);

int wmain(int count, wchar_t **wide)
{
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += 3 * wcslen(wide[i]) + 1;
    /* The pointers, and then their text. */
    char **words = calloc(1, ((size_t)count + 1) * sizeof *words + size);
    if (!words)
        return EXIT_FAILURE;
    char *text = (char *)(words + count + 1), *end = text + size;
    for (int i = 0; i < count; i++) {
        words[i] = text;
        text += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, text, (int)(end - text), NULL, NULL);
    }
    int code = run_kerf(count, words);
    free(words);
    return code;
}
