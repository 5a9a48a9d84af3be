kerf_part(doom USES kerf_bsp ZLIB::ZLIB SOURCES
    deflate.c
    level.c
    level_binary.c
    level_udmf.c
    source.c
    udmf.c
    wad.c
    zip.c
)
