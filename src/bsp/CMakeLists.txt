kerf_part(bsp USES kerf_base SOURCES
    build.c
    cell.c
    choose.c
    cut.c
    edges.c
    first_seg.c
    flatten.c
    grazing.c
    grow.c
    outline.c
    partners.c
    search.c
    search_plan.c
    query.c
    query_polygons.c
    score.c
    score_plain.c
    survey.c
    tree.c
    weld.c
)

# GCC would pair up the cut's two cursors in a vector register, and then unpack them for every edge.
set_source_files_properties(cut.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

# Only these files may hold wide instructions; score.c asks the CPU before calling them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(kerf_bsp PRIVATE score_avx2.c score_avx512.c)
    set_source_files_properties(score_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
    set_source_files_properties(score_avx512.c PROPERTIES COMPILE_OPTIONS -mavx512f)
    target_compile_definitions(kerf_bsp PRIVATE KERF_HAS_X86_PATHS)
    if(MINGW)
        # GCC cannot align the Windows stack to more than 16 bytes, yet spills vectors as if it had.
        target_compile_options(kerf_bsp PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    target_sources(kerf_bsp PRIVATE score_neon.c)
    target_compile_definitions(kerf_bsp PRIVATE KERF_HAS_NEON_PATH)
endif()

target_compile_options(kerf_bsp PRIVATE ${KERF_FASTEST})
