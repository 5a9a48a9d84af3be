kerf_needs(TARGETS kerf_view)
kerf_program(kerf-view SOURCES main.c USES kerf_view)
