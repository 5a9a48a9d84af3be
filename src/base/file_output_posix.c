#include "base/file_posix.h"

#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

enum { MAX_LINKS = 40, NAME_ATTEMPTS = 1000 };

struct output_file {
    const kerf_host *host;
    int descriptor;
    bool direct;                   /* A device, a pipe or a descriptor that the process had. */
    bool in_order_only;            /* Others' bytes may come before ours. */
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

/* The N of /dev/fd/N, where /dev/stdout leads too; or -1. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        size_t count = strspn(digits, "0123456789");
        return count > 0 && count < 10 && !digits[count] ? (int)strtol(digits, NULL, 10) : -1;
    }
    return -1;
}

/* Unlike realpath(), this also follows a link whose target does not exist yet. It stops at a name
 * of a descriptor. */
static bool follow_links(char path[PATH_MAX])
{
    char link[PATH_MAX];
    for (int i = 0; i <= MAX_LINKS; i++) {
        ssize_t length = descriptor_named(path) < 0 ? readlink(path, link, sizeof link) : 0;
        if (length <= 0)
            return true;
        int keep = link[0] == '/' ? 0 : folder_length(path);
        if (keep + length >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(path + keep, link, (size_t)length);
        path[keep + length] = '\0';
    }
    errno = ELOOP;
    return false;
}

bool file_is_standard_output(const char *path)
{
    char target[PATH_MAX];
    return snprintf(target, sizeof target, "%s", path) < PATH_MAX && follow_links(target) &&
           descriptor_named(target) == STDOUT_FILENO;
}

/* A copy above the standard streams. */
static int duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* In a process started with a standard stream closed, a new file would take that number, and
 * messages would be printed into it. */
static bool avoid_standard_streams(output_file *file)
{
    if (file->descriptor > STDERR_FILENO)
        return true;
    int low = file->descriptor;
    file->descriptor = duplicate(low);
    close(low);
    return file->descriptor >= 0;
}

/* Opening its name anew would lose the place of a shell's ">>", and fail on a socket. */
static bool borrow(output_file *file, int descriptor)
{
    int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return false;
    }
    file->direct = true;
    file->in_order_only = flags & O_APPEND || lseek(descriptor, 0, SEEK_CUR) != 0;
    file->descriptor = duplicate(descriptor);
    return file->descriptor >= 0;
}

/* For file systems that have no files without a name. A kill leaves this one behind. */
static bool create_hidden(output_file *file, mode_t mode)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.kerf-%ld-%d.tmp",
                 file->folder_length, file->target, (long)getpid(), attempt);
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file->descriptor >= 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    file->temporary[0] = '\0';
    return false;
}

static bool create_out_of_sight(output_file *file, mode_t mode)
{
    file->folder_length = folder_length(file->target);
#ifdef O_TMPFILE
    /* A file with no name leaves nothing behind when the process is killed. */
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", file->folder_length, file->target);
    if (access("/proc/self/fd", X_OK) == 0)
        file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
#endif
    return file->descriptor >= 0 || create_hidden(file, mode);
}

static kerf_status create_successor(output_file *file, const struct stat *old, kerf_error *error)
{
    /* Renaming would replace a read-only file too, against its owner's wish. */
    if (access(file->target, W_OK) != 0)
        return FAIL_ERRNO(error, file->path, "write");
    if (!create_out_of_sight(file, S_IRUSR | S_IWUSR))
        return FAIL_ERRNO(error, file->path, "make its replacement in its folder");
    return file_inherit(file->host, file->descriptor, file->target, old) ? KERF_OK
                                                                         : FAIL_NO_MEMORY(error);
}

static kerf_status create(output_file *file, kerf_error *error)
{
    /* The kernel follows the links first, since it refuses some that strangers have planted. */
    struct stat old;
    bool exists = stat(file->path, &old) == 0;
    if ((!exists && errno != ENOENT) || !follow_links(file->target))
        return FAIL_ERRNO(error, file->path, "write");
    int named = descriptor_named(file->target);
    if (named >= 0)
        return borrow(file, named) ? KERF_OK : FAIL_ERRNO(error, file->path, "write");
    file->direct = exists && !S_ISREG(old.st_mode);
    if (file->direct)
        file->descriptor = open(file->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    else if (exists)
        TRY(create_successor(file, &old, error));
    else
        create_out_of_sight(file, 0666);
    return file->descriptor >= 0 && avoid_standard_streams(file)
               ? KERF_OK
               : FAIL_ERRNO(error, file->path, "write");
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
    kerf_status status = create(opened, error);
    if (status == KERF_OK)
        *file = opened;
    else
        output_file_discard(opened);
    return status;
}

/* A negative offset means the current position. */
static bool write_all(int descriptor, off_t offset, const uint8_t *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = offset < 0
                            ? write(descriptor, data + done, size - done)
                            : pwrite(descriptor, data + done, size - done, offset + (off_t)done);
        if (wrote < 0 && errno == EAGAIN) /* A pipe that its other users have told not to block. */
            poll(&(struct pollfd){descriptor, POLLOUT}, 1, -1);
        else if (wrote < 0 && errno != EINTR)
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
    if (!file->in_order_only && write_all(file->descriptor, (off_t)offset, data, size))
        return KERF_OK;
    if (file->in_order_only || errno == ESPIPE)
        return FAIL(error, KERF_ERROR_IO, "%s: this format needs a file, not a stream", file->path);
    return FAIL_ERRNO(error, file->path, "write");
}

/* For a file that is open but has no name. Fails if the name is taken. */
static bool give_name(const output_file *file, const char *name)
{
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* A writer locks its file for as long as it has a passing name, so one that is free was left. */
static bool remove_if_abandoned(const char *name)
{
    int descriptor = open(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat locked, named;
    bool removed = flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &locked) == 0 &&
                   lstat(name, &named) == 0 && locked.st_ino == named.st_ino && unlink(name) == 0;
    close(descriptor);
    return removed;
}

/* No system call gives a file a name that is in use, so it passes through another. A kill between
 * the two steps leaves that name, and the next writer in the folder takes it back. */
static bool take_passing_name(output_file *file)
{
    flock(file->descriptor, LOCK_EX | LOCK_NB);
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.kerf-%d.tmp", file->folder_length,
                 file->target, attempt);
        if (give_name(file, file->temporary))
            return true;
        if (errno != EEXIST)
            break;
        if (remove_if_abandoned(file->temporary) && give_name(file, file->temporary))
            return true;
    }
    file->temporary[0] = '\0';
    return false;
}

static bool put_in_place(output_file *file)
{
    if (file->direct || file->temporary[0]) {
        int closed = close(file->descriptor); /* Network file systems report a full disk here. */
        file->descriptor = -1;
        if (closed != 0 || file->direct)
            return closed == 0;
    } else if (give_name(file, file->target)) {
        return true;
    } else if (!take_passing_name(file)) {
        return false;
    }
    if (rename(file->temporary, file->target) != 0)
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
    if (file->temporary[0]) /* While it is still locked. */
        unlink(file->temporary);
    if (file->descriptor >= 0)
        close(file->descriptor);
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
