kerf_needs(TARGETS kerf_import)
add_library(kerf_random_scene STATIC random_scene.c ../scene/making.c)
target_link_libraries(kerf_random_scene PUBLIC kerf_test_support kerf_scene)
kerf_program(scene-probe SOURCES probe.c USES kerf_import kerf_random_scene)

kerf_c_test(round_trip USES kerf_gltf kerf_random_scene)
kerf_js_test(writing)
kerf_js_test(edits)
kerf_js_test(reading)
