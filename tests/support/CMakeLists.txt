find_package(cmocka REQUIRED)
add_library(kerf_test_support STATIC sketch.c sketch_wad.c testing.c)
target_include_directories(kerf_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_test_support PUBLIC kerf_base ${CMOCKA_LIBRARIES})

kerf_program(make-map SOURCES make_map.c USES kerf_test_support)
