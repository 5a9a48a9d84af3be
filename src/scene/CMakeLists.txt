kerf_part(scene SOURCES kinds.c store.c USES kerf_base)
