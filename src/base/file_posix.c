#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FAIL_ERRNO(error, path, verb)                                                              \
    FAIL(error, KERF_ERROR_IO, "%s: cannot %s: %s", path, verb, strerror(errno))
#define FAIL_TOO_LARGE(error, path, limit)                                                         \
    FAIL(error, KERF_ERROR_LIMIT, "%s: larger than the limit of %" PRIu64 " bytes", path, limit)

enum { MAX_LINKS = 40, NAME_ATTEMPTS = 1000, READ_STEP = 1 << 16 };

static kerf_status read_stream(int descriptor, const char *path, uint64_t size_limit, buffer *out,
                               kerf_error *error)
{
    for (;;) {
        uint8_t *at = buffer_extend(out, READ_STEP);
        if (!at)
            return FAIL_NO_MEMORY(error);
        ssize_t got = read(descriptor, at, READ_STEP);
        out->size -= READ_STEP - (size_t)MAX(got, 0);
        if (got == 0)
            return KERF_OK;
        if (got < 0 && errno != EINTR)
            return FAIL_ERRNO(error, path, "read");
        if (out->size > size_limit)
            return FAIL_TOO_LARGE(error, path, size_limit);
    }
}

static kerf_status load(int descriptor, const char *path, uint64_t size_limit, input_file *file,
                        kerf_error *error)
{
    struct stat about;
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0) {
        if ((uint64_t)about.st_size > MIN(size_limit, SIZE_MAX))
            return FAIL_TOO_LARGE(error, path, size_limit);
        void *pages = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (pages != MAP_FAILED) { /* NOLINT(performance-no-int-to-ptr) */
            file->bytes = (byte_span){pages, (size_t)about.st_size};
            file->mapped = true;
            return KERF_OK;
        }
    }
    buffer content = {.host = file->host};
    kerf_status status = read_stream(descriptor, path, size_limit, &content, error);
    if (status == KERF_OK)
        file->bytes = buffer_span(&content);
    else
        buffer_free(&content);
    return status;
}

kerf_status input_file_open(const kerf_host *host, const char *path, uint64_t size_limit,
                            input_file *file, kerf_error *error)
{
    *file = (input_file){.host = host};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, path, "open");
    kerf_status status = load(descriptor, path, size_limit, file, error);
    close(descriptor);
    return status;
}

void input_file_close(input_file *file)
{
    if (file->mapped)
        munmap((void *)file->bytes.data, file->bytes.size);
    else if (file->bytes.data)
        memory_free(file->host, (void *)file->bytes.data);
    *file = (input_file){0};
}

struct output_file {
    const kerf_host *host;
    int descriptor;
    bool direct;
    int folder_length;             /* Of `target`, with its last slash. */
    char path[PATH_MAX];           /* As given, for messages. */
    char target[PATH_MAX];         /* With links followed. */
    char temporary[PATH_MAX + 64]; /* Empty while the file has no name. */
};

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath(), this also follows a link whose target does not exist yet. */
static bool follow_links(char path[PATH_MAX])
{
    char link[PATH_MAX];
    for (int i = 0; i < MAX_LINKS; i++) {
        ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            return true;
        int keep = link[0] == '/' ? 0 : folder_length(path);
        if (keep + length >= PATH_MAX)
            break;
        memcpy(path + keep, link, (size_t)length);
        path[keep + length] = '\0';
    }
    errno = ELOOP;
    return false;
}

/* For a file that is open but has no name. Fails if the name is taken. */
static bool give_name(const output_file *file, const char *name)
{
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives the file a fresh hidden name beside its target, creating it if it is not open yet. */
static bool take_temporary_name(output_file *file)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.kerf-%ld-%d.tmp",
                 file->folder_length, file->target, (long)getpid(), attempt);
        if (file->descriptor < 0) {
            file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            if (file->descriptor >= 0)
                return true;
        } else if (give_name(file, file->temporary)) {
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = '\0';
    return false;
}

static bool create_out_of_sight(output_file *file)
{
    if (!follow_links(file->target))
        return false;
    file->folder_length = folder_length(file->target);
#ifdef O_TMPFILE
    /* A file with no name leaves nothing behind when the process is killed. */
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", file->folder_length, file->target);
    if (access("/proc/self/fd", X_OK) == 0)
        file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
#endif
    return file->descriptor >= 0 || take_temporary_name(file);
}

static bool create(output_file *file)
{
    struct stat old;
    bool replaces = stat(file->path, &old) == 0;
    file->direct = replaces && !S_ISREG(old.st_mode);
    if (file->direct) {
        file->descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0;
    }
    /* Renaming would replace a read-only file too, against its owner's wish. */
    if ((replaces && access(file->path, W_OK) != 0) || !create_out_of_sight(file))
        return false;
    if (replaces) {
        /* Only root may give a file away, and some file systems have no modes. */
        bool same_owner = fchown(file->descriptor, old.st_uid, old.st_gid) == 0;
        fchmod(file->descriptor, old.st_mode & (same_owner ? 07777 : 0777));
    }
    return true;
}

kerf_status output_file_open(const kerf_host *host, const char *path, output_file **file,
                             kerf_error *error)
{
    *file = NULL;
    size_t length = strlen(path);
    if (length == 0 || length >= PATH_MAX)
        return FAIL(error, KERF_ERROR_IO, "the output's path is %s", length ? "too long" : "empty");
    output_file *opened = memory_zeroed(host, 1, sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY(error);
    opened->host = host;
    opened->descriptor = -1;
    memcpy(opened->path, path, length);
    memcpy(opened->target, path, length);
    if (!create(opened)) {
        kerf_status status = FAIL_ERRNO(error, path, "write");
        output_file_discard(opened);
        return status;
    }
    *file = opened;
    return KERF_OK;
}

/* A negative offset means the current position. */
static bool write_all(int descriptor, off_t offset, const uint8_t *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = offset < 0
                            ? write(descriptor, data + done, size - done)
                            : pwrite(descriptor, data + done, size - done, offset + (off_t)done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(wrote, 0);
    }
    return true;
}

kerf_status output_file_write(output_file *file, const void *data, size_t size, kerf_error *error)
{
    return write_all(file->descriptor, -1, data, size) ? KERF_OK
                                                       : FAIL_ERRNO(error, file->path, "write");
}

kerf_status output_file_write_at(output_file *file, uint64_t offset, const void *data, size_t size,
                                 kerf_error *error)
{
    return write_all(file->descriptor, (off_t)offset, data, size)
               ? KERF_OK
               : FAIL_ERRNO(error, file->path, "write");
}

static bool put_in_place(output_file *file)
{
    bool is_unnamed = !file->direct && !file->temporary[0];
    /* A new file takes its name in one step, so that a kill cannot leave a temporary one. */
    if (is_unnamed && give_name(file, file->target))
        return true;
    if (is_unnamed && !take_temporary_name(file))
        return false;
    int closed = close(file->descriptor); /* Network file systems report a full disk here. */
    file->descriptor = -1;
    if (closed != 0 || (!file->direct && rename(file->temporary, file->target) != 0))
        return false;
    file->temporary[0] = '\0';
    return true;
}

kerf_status output_file_commit(output_file *file, kerf_error *error)
{
    kerf_status status = put_in_place(file) ? KERF_OK : FAIL_ERRNO(error, file->path, "write");
    output_file_discard(file);
    return status;
}

void output_file_discard(output_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary[0])
        unlink(file->temporary);
    memory_free(file->host, file);
}

kerf_status file_append(const char *path, const void *data, size_t size, kerf_error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    bool wrote = descriptor >= 0 && write_all(descriptor, -1, data, size);
    kerf_status status = wrote ? KERF_OK : FAIL_ERRNO(error, path, "write");
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_same(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
