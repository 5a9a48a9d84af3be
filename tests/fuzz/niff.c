/* NIFF files. One that is accepted must come out as the same bytes. */
#include "base/bytes.h"
#include "base/host.h"
#include "base/random.h"
#include "fuzz/scene_use.h"

#include <kerf/niff.h>
#include <string.h>

/* Any change of length is refused at once, so most mutations replace one whole word. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const uint32_t words[] = {0,          0xFFFFFFFF, 0x80000000, 0x80000001, 0x7FFFFFFF,
                                     0x3F800000, 0xBF800000, 0x7F800000, 0x7FC00000, 0x7F7FFFFF,
                                     0x00800000, 0x5F000000, 0xFFFFFFFE, 0x0000FFFF};
    uint64_t random = seed;
    uint32_t count = (uint32_t)(size / 4), way = random_below(&random, 12);
    if (count == 0 || way == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    uint8_t *at = data + 4 * (size_t)random_below(&random, count);
    uint32_t choices[] = {words[random_below(&random, COUNT_OF(words))], random_below(&random, 6),
                          load_u32be(data + 4 * (size_t)random_below(&random, count)),
                          load_u32be(at) ^ 1u << random_below(&random, 32)};
    store_u32be(at, choices[way % COUNT_OF(choices)]);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kerf_error error;
    kerf_scene *scene;
    kerf_bytes again;
    if (!succeeded(kerf_niff_read(&frugal_host, data, size, &scene, &error), &error))
        return 0;
    REQUIRE(kerf_niff_recognize(data, size));
    if (succeeded(kerf_niff_write(&frugal_host, scene, &again, &error), &error))
        REQUIRE(again.size == size && memcmp(again.data, data, size) == 0);
    kerf_bytes_free(&frugal_host, &again);
    use_scene(scene, sum_of_bytes(data, size));
    kerf_scene_free(scene);
    return 0;
}
