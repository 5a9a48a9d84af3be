add_library(terrain_test_support STATIC grids.c meshes.c)
target_link_libraries(terrain_test_support PUBLIC kerf_terrain kerf_test_support)

foreach(name mesher dem tree store selection)
    kerf_c_test(${name} USES terrain_test_support)
endforeach()
kerf_js_test(inputs)
kerf_js_test(commands)
kerf_js_test(real LABELS slow)
