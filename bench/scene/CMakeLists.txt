kerf_needs(TARGETS kerf_niff)
kerf_program(bench-niff-load SOURCES load.c USES kerf_niff)

find_library(EMBREE_LIBRARY embree3 REQUIRED)
kerf_program(bench-rays SOURCES rays.c USES kerf_niff ${EMBREE_LIBRARY})
