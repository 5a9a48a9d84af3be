kerf_part(bsp SOURCES tree.c USES kerf_base)
