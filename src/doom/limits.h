/* Input past these is refused. Each is far above what real maps reach; docs/nodes.md lists them. */
#ifndef KERF_DOOM_LIMITS_H
#define KERF_DOOM_LIMITS_H

enum {
    MAX_WAD_BYTES = 0x7FFFFFFF,   /* Of any file: a WAD's offsets are signed. */
    MAX_UNPACKED_BYTES = 1 << 30, /* Of all the WADs in one archive, or of one compressed lump. */
    MAX_MAP_ITEMS = 1 << 22,      /* Lines, vertices, sectors or things. */
    MAX_MAP_SIDES = 2 * MAX_MAP_ITEMS,
    MAX_TEXT_FILE_BYTES = 1 << 24, /* Of picks, or of RMB options. */
    MAX_MAPS = 1 << 14,            /* Of one file, in however many WADs. */
    MAX_LUMPS = 1 << 20,           /* Likewise. */
    MAX_UDMF_NESTING = 64,
    MAX_UDMF_FIELDS = 1 << 16,    /* Of one block. */
    MAX_REJECT_SECTORS = 1 << 16, /* Their table takes 512 MB. */
};

#endif
