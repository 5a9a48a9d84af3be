# Compiles the tree builder for the page, and sets `builder` to the module's path. Without
# Emscripten it sets nothing: kerf is then whole, but for picking in its pages.
find_program(KERF_EMCC emcc NO_CMAKE_FIND_ROOT_PATH)
if(NOT KERF_PAGE_BUILDER OR NOT KERF_EMCC)
    message(STATUS "The pages of 'kerf explain' will not pick partitions, which needs Emscripten")
    return()
endif()

set(src ${PROJECT_SOURCE_DIR}/src)
get_target_property(sources kerf_bsp SOURCES)
list(FILTER sources EXCLUDE REGEX "_(avx2|avx512|neon)\\.c$")
list(TRANSFORM sources PREPEND ${src}/bsp/)
foreach(name base/arena base/buffer base/error base/host base/tasks base/thread_posix
        explain/anatomy explain/tables explain/wasm/module)
    list(APPEND sources ${src}/${name}.c)
endforeach()
file(GLOB headers ${src}/base/*.h ${src}/bsp/*.h ${src}/explain/*.h
    ${PROJECT_SOURCE_DIR}/include/kerf/*.h)

# The floating-point flags are those of cmake/settings.cmake, so that the trees are the same too.
set(builder ${CMAKE_CURRENT_BINARY_DIR}/builder.wasm)
add_custom_command(OUTPUT ${builder}
    COMMAND ${KERF_EMCC} -std=c17 -O2 -msimd128 -ffp-contract=off -fno-math-errno -DNDEBUG
        -D_GNU_SOURCE "-DKERF_VERSION=\"${PROJECT_VERSION}\"" -I${src} -I${PROJECT_SOURCE_DIR}/include
        --no-entry -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=4MB -o ${builder} ${sources}
    DEPENDS ${sources} ${headers}
    VERBATIM)
