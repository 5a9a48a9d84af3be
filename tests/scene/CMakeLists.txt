kerf_needs(TARGETS kerf_scene)
add_library(kerf_test_scenes STATIC making.c)
target_link_libraries(kerf_test_scenes PUBLIC kerf_test_support kerf_scene)

foreach(name graph motion hits)
    kerf_c_test(${name} USES kerf_test_scenes)
endforeach()
kerf_js_test(commands)
kerf_js_test(limits)
