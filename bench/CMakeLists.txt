kerf_program(stopwatch SOURCES support/stopwatch.c)

# Each part's helper programs are in a folder of its own.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
    get_filename_component(folder ${part} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
