kerf_part(doom USES kerf_bsp ZLIB::ZLIB SOURCES
    block_grid.c
    block_merge.c
    blockmap.c
    deflate.c
    level.c
    level_binary.c
    level_udmf.c
    looks.c
    source.c
    tree_read.c
    tree_read_extended.c
    tree_read_lumps.c
    udmf.c
    wad.c
    zip.c
)
