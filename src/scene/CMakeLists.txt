kerf_part(scene
    SOURCES check.c check_geometry.c combiner.c example.c finish.c kinds.c links.c material.c
        rules.c store.c texture.c tree.c
    USES kerf_base kerf_geom)
