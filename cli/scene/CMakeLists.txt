kerf_needs(TARGETS kerf_bridge kerf_import)
include(scene_file.cmake)
kerf_program(kerf-scene
    SOURCES check.c convert.c describe.c example.c graph.c graph_svg.c graph_text.c hit.c links.c main.c
    USES kerf_cli_scene_file)
