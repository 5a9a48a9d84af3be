kerf_needs(TARGETS kerf_view kerf_cli_scene_file)
kerf_program(kerf-view SOURCES main.c USES kerf_view kerf_cli_scene_file)
target_include_directories(kerf-view PRIVATE ${PROJECT_SOURCE_DIR}/cli/scene)
