# A project that uses an installed kerf. The tests copy it, with examples/nodes.c.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)
find_package(kerf 1.0 REQUIRED COMPONENTS ${COMPONENTS})

foreach(kind "" _static)
    add_executable(nodes${kind} nodes.c)
    target_link_libraries(nodes${kind} PRIVATE kerf::kerf${kind})
    if(COMPONENTS)
        add_executable(across${kind} across.c)
        target_link_libraries(across${kind} PRIVATE kerf::convert${kind} kerf::terrain${kind})
    endif()
endforeach()
