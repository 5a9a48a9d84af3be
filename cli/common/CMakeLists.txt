add_library(kerf_cli STATIC argument_values.c arguments.c console.c)
target_include_directories(kerf_cli PUBLIC ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(kerf_cli PUBLIC kerf_base)
