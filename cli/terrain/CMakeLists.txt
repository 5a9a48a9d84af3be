kerf_needs(TARGETS kerf_terrain)
kerf_program(kerf-terrain
    SOURCES main.c build.c dem_arguments.c mesh.c mesh_output.c select.c trace.c
    USES kerf_terrain)
