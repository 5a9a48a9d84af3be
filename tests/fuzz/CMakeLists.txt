# Each <name>.c here is a libFuzzer target. With KERF_FUZZ it is linked to libFuzzer; otherwise to
# replay.c, and tests/fuzz/replay.test.js runs it over its seeds and findings.
function(kerf_fuzz_target name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
    add_executable(fuzz_${name} ${name}.c ${arg_SOURCES})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_${name} PRIVATE ${arg_USES})
    set_target_properties(fuzz_${name} PROPERTIES OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    if(KERF_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay.c)
    endif()
endfunction()

foreach(part nodes scene terrain)
    include(${part}.cmake)
endforeach()

kerf_js_test(replay)
