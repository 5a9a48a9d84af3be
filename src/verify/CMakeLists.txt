kerf_part(verify USES kerf_doom SOURCES
    blockmap.c
    check.c
    coverage.c
    findings.c
    freshness.c
    line_grid.c
    nodes.c
    places.c
    reject.c
    sizes.c
    subsectors.c
    views.c
)
