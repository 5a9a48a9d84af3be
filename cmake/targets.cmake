# The few kinds of target that kerf is made of.

function(kerf_folders parent)
    foreach(name IN LISTS ARGN)
        # Under obj/, so that no folder takes the name of a program.
        add_subdirectory(${parent}/${name} obj/${parent}/${name})
    endforeach()
endfunction()

# Leaves the calling folder unless it has the TARGETS and the pkg-config MODULES that it needs.
# Each module becomes the target PkgConfig::<module>.
macro(kerf_needs)
    cmake_parse_arguments(need "" "" "TARGETS;MODULES" ${ARGN})
    foreach(module IN LISTS need_MODULES)
        if(PKG_CONFIG_FOUND AND NOT TARGET PkgConfig::${module})
            pkg_check_modules(${module} QUIET IMPORTED_TARGET GLOBAL ${module})
        endif()
        list(APPEND need_TARGETS PkgConfig::${module})
    endforeach()
    foreach(target IN LISTS need_TARGETS)
        if(NOT TARGET ${target})
            file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
            # Tests that are left out in silence would pass in silence.
            if(KERF_TESTS AND NOT KERF_NODES_ONLY)
                message(FATAL_ERROR "${folder} needs ${target}: run 'make packages'")
            endif()
            message(STATUS "Leaving out ${folder}, which needs ${target}")
            return()
        endif()
    endforeach()
endmacro()

# A part of the library: the static library kerf_<name>.
function(kerf_part name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
    add_library(kerf_${name} STATIC ${arg_SOURCES})
    target_include_directories(kerf_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
        ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(kerf_${name} PUBLIC ${arg_USES})
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        # One compilation serves the programs and both kinds of library: see libraries.cmake.
        set_target_properties(kerf_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_options(kerf_${name} PRIVATE -fno-semantic-interposition -fno-lto
            -ffunction-sections -fdata-sections)
    endif()
endfunction()

function(kerf_program name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE kerf_cli ${arg_USES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# A cmocka program made of <name>.c in a folder of tests/; CTest calls it <folder>.<name>.
function(kerf_c_test name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES;LABELS" ${ARGN})
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    add_executable(test_${folder}_${name} ${name}.c ${arg_SOURCES})
    target_link_libraries(test_${folder}_${name} PRIVATE kerf_test_support ${arg_USES})
    add_test(NAME ${folder}.${name} COMMAND test_${folder}_${name})
    kerf_test_properties(${folder}.${name} "${arg_LABELS}" test_${folder}_${name})
endfunction()

# <name>.test.js, for Node's test runner. If it is labelled "threads", PROGRAMS are the targets that
# it runs beside kerf and make-map.
function(kerf_js_test name)
    cmake_parse_arguments(arg "" "" "LABELS;PROGRAMS" ${ARGN})
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    add_test(NAME ${folder}.${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
    kerf_test_properties(${folder}.${name} "${arg_LABELS}" kerf make-map ${arg_PROGRAMS})
endfunction()

# The label "slow" keeps a test out of `make test-sanitized`. "threads" puts it in
# `make test-threads`, which builds only the targets that follow the labels.
function(kerf_test_properties test labels)
    get_filename_component(shared ${PROJECT_SOURCE_DIR}/../shared ABSOLUTE)
    set_tests_properties(${test} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 LABELS "${labels}"
        ENVIRONMENT "KERF_BUILD=${PROJECT_BINARY_DIR};KERF_SHARED=${shared}")
    if(threads IN_LIST labels)
        add_dependencies(threaded_tests ${ARGN})
    endif()
endfunction()
