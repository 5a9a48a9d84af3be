/* What the Windows readers and writers of files share. */
#ifndef KERF_BASE_FILE_WINDOWS_H
#define KERF_BASE_FILE_WINDOWS_H

#include "base/file.h"

#include <windows.h>

enum { PATH_SIZE = 4096, SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static inline kerf_status fail_system(kerf_error *error, const char *path, const char *verb)
{
    DWORD code = GetLastError();
    wchar_t wide[256] = L"";
    char cause[3 * COUNT_OF(wide)] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, wide, COUNT_OF(wide), NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, cause, sizeof cause, NULL, NULL);
    return FAIL(error, KERF_ERROR_IO, "%s: cannot %s: %s(code %lu)", path, verb, cause, code);
}

static inline bool widen(const char *path, wchar_t wide[PATH_SIZE])
{
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_SIZE) > 0;
}

static inline HANDLE open_path(const char *path, DWORD access, DWORD disposition)
{
    wchar_t wide[PATH_SIZE];
    if (!widen(path, wide))
        return INVALID_HANDLE_VALUE;
    return CreateFileW(wide, access, SHARE_ALL, NULL, disposition, FILE_ATTRIBUTE_NORMAL, NULL);
}

#endif
