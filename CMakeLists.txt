cmake_minimum_required(VERSION 3.20)
project(kerf VERSION 1.0.0 LANGUAGES C)

option(KERF_NODES_ONLY "Build only the node builder, which needs nothing but zlib" OFF)
option(KERF_TESTS "Build the tests and benchmarks" OFF)
option(KERF_WERROR "Treat warnings as errors" OFF)
option(KERF_FUZZ "Link the targets of tests/fuzz to libFuzzer, which needs Clang" OFF)
set(KERF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/settings.cmake)
include(cmake/targets.cmake)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
if(NOT KERF_NODES_ONLY)
    find_package(PkgConfig)
endif()

# In the order of ARCHITECTURE.md. A folder whose libraries are missing says so and returns.
kerf_folders(src base bsp doom verify explain)
kerf_folders(cli common kerf)
if(NOT KERF_NODES_ONLY)
    kerf_folders(src geom draw scene niff gltf import terrain tiles bridge view)
    kerf_folders(cli terrain scene view)
endif()

if(KERF_TESTS)
    enable_testing()
    kerf_folders(tests support project base bsp doom nodes verify explain)
    kerf_folders(tests geom draw scene niff gltf import terrain tiles bridge view fuzz)
    kerf_folders(. bench examples)
endif()
