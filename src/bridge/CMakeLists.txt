kerf_needs(TARGETS kerf_gltf kerf_terrain)
kerf_part(bridge SOURCES graphics.c ground.c level.c shell.c shell_sky.c shell_walls.c surfaces.c
    USES kerf_doom kerf_gltf kerf_terrain)
