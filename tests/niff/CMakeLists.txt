kerf_needs(TARGETS kerf_niff)

set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
add_custom_command(OUTPUT ${samples}/everything-2-19.niff
    COMMAND ${CMAKE_COMMAND} -E make_directory ${samples}
    COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/samples.js ${samples}
    DEPENDS samples.js records.js)
kerf_c_test(files SOURCES ${samples}/everything-2-19.niff USES kerf_niff)
target_compile_definitions(test_niff_files PRIVATE SAMPLES="${samples}")

kerf_js_test(bad_input)
