#include "tiles/folder.h"

#include "base/file.h"
#include "base/text.h"
#include "tiles/index.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FAIL_IN(error, path, verb)                                                                 \
    FAIL(error, KERF_ERROR_IO, "%s: cannot %s: %s", path, verb, strerror(errno))

enum { LARGEST_JOB_FILE = 1 << 16, USUAL_BLOCK = 4096 };

folder_path path_in_folder(const char *folder, const char *name)
{
    folder_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

folder_path path_of_tile(const char *folder, tile_id tile, const char *extension)
{
    folder_path path;
    snprintf(path.text, sizeof path.text, "%s/%" PRIu32 "/%" PRIu32 "/%" PRIu32 ".%s", folder,
             tile.level, tile.x, tile.y, extension);
    return path;
}

bool folder_has(const folder_path *path)
{
    struct stat about;
    return stat(path->text, &about) == 0 && about.st_size > 0;
}

/* Makes the folder that `path` is in, and any above. It leaves `path` as it was. */
static bool make_parents(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    *slash = '\0';
    bool made =
        file_exists(path) || (make_parents(path) && (mkdir(path, 0777) == 0 || errno == EEXIST));
    *slash = '/';
    return made;
}

kerf_status folder_save(const kerf_host *host, folder_path *path, const buffer *content,
                        kerf_error *error)
{
    if (content->failed)
        return FAIL_NO_MEMORY(error);
    if (!make_parents(path->text))
        return FAIL_IN(error, path->text, "make its folder");
    return file_save(host, path->text, content->data, content->size, error);
}

/* Zoom levels and columns are numbers, and a tile is a number with a tile's extension. */
static bool is_tile_entry(const char *name, int depth)
{
    const char *rest = name + strspn(name, "0123456789");
    if (depth < 2)
        return rest != name && !*rest;
    return strncmp(name, ".kerf-", 6) == 0 ||
           (rest != name && (!strcmp(rest, ".terrain") || !strcmp(rest, ".glb") ||
                             !strcmp(rest, ".json") || !strcmp(rest, ".b3dm")));
}

/* Looks for tiles, or removes them and the folders that are then empty. Links are not followed. */
static kerf_status sweep_tiles(const char *folder, int depth, bool remove, bool *found,
                               kerf_error *error)
{
    DIR *list = opendir(folder);
    if (!list)
        return FAIL_IN(error, folder, "read the folder");
    kerf_status status = KERF_OK;
    for (struct dirent *entry;
         status == KERF_OK && (remove || !*found) && (entry = readdir(list));) {
        folder_path path = path_in_folder(folder, entry->d_name);
        struct stat about;
        if (!is_tile_entry(entry->d_name, depth) || lstat(path.text, &about) != 0)
            continue;
        if (depth < 2 && S_ISDIR(about.st_mode)) {
            status = sweep_tiles(path.text, depth + 1, remove, found, error);
            if (remove)
                rmdir(path.text);
        } else if (depth == 2) {
            *found = true;
            if (remove && unlink(path.text) != 0)
                status = FAIL_IN(error, path.text, "remove");
        }
    }
    closedir(list);
    return status;
}

static kerf_status sweep_file(const char *folder, const char *name, bool remove, bool *found,
                              kerf_error *error)
{
    folder_path path = path_in_folder(folder, name);
    if (!file_exists(path.text))
        return KERF_OK;
    *found = true;
    return !remove || unlink(path.text) == 0 ? KERF_OK : FAIL_IN(error, path.text, "remove");
}

/* The job's file goes last, so that what a kill leaves is still known as that job's. */
static kerf_status sweep(const char *folder, bool remove, bool *found, kerf_error *error)
{
    TRY(sweep_file(folder, LAYER_FILE, remove, found, error));
    TRY(sweep_file(folder, TILESET_FILE, remove, found, error));
    TRY(sweep_tiles(folder, 0, remove, found, error));
    return sweep_file(folder, JOB_FILE, remove, found, error);
}

static bool file_holds(const kerf_host *host, const char *path, const buffer *content)
{
    input_file file;
    bool same = input_file_open(host, path, LARGEST_JOB_FILE, &file, NULL) == KERF_OK &&
                file.bytes.size == content->size &&
                memcmp(file.bytes.data, content->data, content->size) == 0;
    input_file_close(&file);
    return same;
}

static kerf_status claim(const tile_job *job, const buffer *description, kerf_error *error)
{
    folder_path path = path_in_folder(job->folder, JOB_FILE);
    bool found = false;
    TRY(sweep(job->folder, job->options.overwrite, &found, error));
    /* A shard on another machine may claim it meanwhile, but does so before its first tile. */
    if (!found || job->options.overwrite)
        return folder_save(job->host, &path, description, error);
    if (file_holds(job->host, path.text, description))
        return KERF_OK;
    return FAIL(error, KERF_ERROR_BAD_INPUT,
                "%s: it holds another job's tiles (%s); choose another folder, or give --overwrite "
                "to remove them",
                job->folder,
                file_exists(path.text) ? "other data or options: see its " JOB_FILE
                                       : "it has no " JOB_FILE);
}

kerf_status folder_claim(const tile_job *job, kerf_error *error)
{
    folder_path path = path_in_folder(job->folder, JOB_FILE);
    DIR *folder = make_parents(path.text) ? opendir(job->folder) : NULL;
    if (!folder)
        return FAIL_IN(error, job->folder, "use it as a folder");
    buffer description = {.host = job->host};
    kerf_status status = job_describe(job, &description, error);
    flock(dirfd(folder), LOCK_EX); /* Two jobs that start at once; not every file system can. */
    if (status == KERF_OK)
        status = claim(job, &description, error);
    buffer_free(&description);
    closedir(folder);
    return status;
}

kerf_status folder_check_room(const tile_job *job, tile_id first, uint64_t count, kerf_error *error)
{
    folder_path nearest = path_in_folder(job->folder, "");
    struct statvfs disk;
    while (statvfs(nearest.text[0] ? nearest.text : ".", &disk) != 0) {
        char *slash = strrchr(nearest.text, '/');
        if (!nearest.text[0] || errno != ENOENT)
            return KERF_OK; /* Writing will say what is wrong. */
        *(slash ? slash : nearest.text) = '\0';
    }
    /* Each tile takes a block at least. A disk that states no size has no limit. */
    uint64_t block = MAX(MIN(disk.f_frsize, USUAL_BLOCK), 1);
    uint64_t blocks = disk.f_blocks ? disk.f_bavail * (disk.f_frsize / block) : UINT64_MAX;
    uint64_t room = MIN(blocks, disk.f_files ? disk.f_favail : UINT64_MAX), missing = count;
    /* Tiles are made in order, so those of an earlier run are nearly all at the start. */
    for (tile_id tile = first; missing > room; tile = coverage_next(&job->tiles, tile)) {
        folder_path path = path_of_tile(job->folder, tile, tile_extension(job));
        if (!folder_has(&path) || --missing == 0)
            break;
    }
    if (missing <= room)
        return KERF_OK;
    return FAIL(error, KERF_ERROR_IO,
                "%s: not enough space on the disk: %" PRIu64
                " tile%s would take at least %.1f MB, and it "
                "has room for %" PRIu64 "; free some space, or lower --max-zoom",
                job->folder, missing, plural(missing), (double)missing * (double)block / 1e6, room);
}
