kerf_c_test(matrix USES kerf_geom)
kerf_c_test(writers USES kerf_geom)
