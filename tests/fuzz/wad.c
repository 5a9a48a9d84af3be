/* A WAD or a pk3, then the choices: containers and binary maps, through the builder and the
 * checker. */
#include "fuzz/maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_span file = {data, size};
    kerf_nodes_options options = choose_nodes_options(take_choices(&file));
    kerf_check_free(check_file(file, NULL));
    build_and_judge(file, options);
    return 0;
}
