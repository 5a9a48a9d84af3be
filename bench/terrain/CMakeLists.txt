kerf_needs(TARGETS kerf_terrain)
kerf_program(bench-terrain-queries SOURCES time_queries.c USES kerf_terrain)
kerf_program(bench-terrain-grid SOURCES make_grid.c USES kerf_terrain)
