/* .gltf and .glb files, and the names by which they ask for other files.
 *
 * An input that is JSON, a zero byte and more is packed as a .glb first, so that the JSON of one
 * can change its length. */
#include "base/buffer.h"
#include "base/random.h"
#include "fuzz/scene_use.h"
#include "import/folder.h"

#include <kerf/gltf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The scene is taken to lie in top/scene, beside data.bin and a link to top/private.bin. */
static char top[PATH_SIZE / 2];
static folder scene_folder;
static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 0, 1};

static const char *below_top(const char *name)
{
    static char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", top, name);
    return path;
}

static void remove_files(void)
{
    static const char *const names[] = {"scene/link.bin", "scene/data.bin", "scene", "private.bin",
                                        ""};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        (void)remove(below_top(names[i]));
}

static void make_files(void)
{
    (void)snprintf(top, sizeof top, "%s/kerf-fuzz-XXXXXX", P_tmpdir);
    REQUIRE(mkdtemp(top) && atexit(remove_files) == 0 && mkdir(below_top("scene"), 0700) == 0);
    REQUIRE(!file_save(&frugal_host, below_top("scene/data.bin"), corners, sizeof corners, NULL));
    REQUIRE(!file_save(&frugal_host, below_top("private.bin"), "private", 7, NULL));
    REQUIRE(symlink("../private.bin", below_top("scene/link.bin")) == 0);
    folder_open(&scene_folder, &frugal_host,
                &(kerf_import_options){.path = below_top("scene/in.gltf")});
}

/* Only names that stay below `top` are passed on, so that not even a fault in the guard under test
 * could open a file that this program did not make. */
static kerf_status read_file(void *last, const char *name, const uint8_t **data, size_t *size,
                             kerf_error *error)
{
    const char *up = strstr(name, "..");
    if (name[0] == '/' || name[0] == '\\' || (up && strstr(up + 1, "..")))
        return FAIL(error, KERF_ERROR_BAD_INPUT, "not a file of this test");
    input_file *file = last;
    input_file_close(file);
    TRY(folder_read(&scene_folder, name, file, error));
    REQUIRE(file->bytes.size == sizeof corners);
    *data = file->bytes.data;
    *size = file->bytes.size;
    return KERF_OK;
}

static void put_chunk(buffer *out, const char *type, const uint8_t *data, size_t size)
{
    buffer_u32le(out, (uint32_t)size);
    buffer_put(out, type, 4);
    buffer_put(out, data, size);
}

static void read_and_use(const uint8_t *data, size_t size)
{
    size_t choice = sum_of_bytes(data, size);
    input_file last = {0};
    kerf_gltf_read_options options = {.struct_size = sizeof options,
                                      .read_file = read_file,
                                      .user = &last,
                                      .clip = choice % 11 == 0 ? "0" : NULL};
    kerf_error error;
    kerf_scene *scene;
    if (succeeded(kerf_gltf_read(&frugal_host, data, size, &options, &scene, &error), &error))
        use_scene(scene, choice);
    kerf_scene_free(scene);
    input_file_close(&last);
}

/* Most mutations leave the JSON whole: they replace a number, or hide a member by its key. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const char *const numbers[] = {
        "0",     "1",    "2",     "3",    "4",    "5",    "6",    "-1", "0.5", "3e38",
        "1e-40", "1e19", "65536", "5121", "5123", "5126", "null", "[]", "0,0", "4294967294"};
    uint64_t random = seed;
    uint32_t way = random_below(&random, 8);
    const uint8_t *end = memchr(data, 0, size);
    size_t json_size = end ? (size_t)(end - data) : size;
    size_t at = random_below(&random, (uint32_t)json_size + 1) + 1;
    while (at < json_size &&
           !(way == 2 ? data[at] == ':' && data[at - 1] == '"'
                      : strchr(":[, ", data[at - 1]) && strchr("-0123456789", data[at])))
        at++;
    if (way < 2 || at >= json_size || at < 2)
        return LLVMFuzzerMutate(data, size, capacity);
    if (way == 2) {
        data[at - 2] = '_';
        return size;
    }
    size_t after = at;
    while (after < json_size && strchr("+-.e0123456789", data[after]))
        after++;
    const char *number = numbers[random_below(&random, COUNT_OF(numbers))];
    size_t length = strlen(number), new_size = at + length + size - after;
    if (new_size > capacity)
        return size;
    memmove(data + at + length, data + after, size - after);
    memcpy(data + at, number, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return new_size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!top[0])
        make_files();
    const uint8_t *zero = size > 0 && data[0] == '{' ? memchr(data, 0, size) : NULL;
    if (!zero) {
        read_and_use(data, size);
        return 0;
    }
    buffer glb = {.host = &frugal_host};
    size_t json_size = (size_t)(zero - data);
    buffer_put(&glb, "glTF", 4);
    buffer_u32le(&glb, 2);
    buffer_u32le(&glb, (uint32_t)(12 + 8 + 8 + size - 1));
    put_chunk(&glb, "JSON", data, json_size);
    put_chunk(&glb, "BIN", zero + 1, size - json_size - 1);
    if (!glb.failed)
        read_and_use(glb.data, glb.size);
    buffer_free(&glb);
    return 0;
}
