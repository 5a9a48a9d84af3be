kerf_needs(TARGETS kerf_draw kerf_terrain)
kerf_part(view
    SOURCES chunk_cache.c chunk_look.c flight.c terrain_frame.c terrain_view.c
    USES kerf_draw kerf_terrain)
