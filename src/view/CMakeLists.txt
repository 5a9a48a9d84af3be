kerf_needs(TARGETS kerf_draw kerf_scene kerf_terrain)
kerf_part(view
    SOURCES chunk_cache.c chunk_look.c flight.c terrain_frame.c terrain_view.c
        orbit.c scene_colls.c scene_frame.c scene_look.c scene_stock.c scene_view.c
    USES kerf_draw kerf_scene kerf_terrain)
