/** Builds the nodes, blockmap and reject table of Doom-engine maps, from memory to memory. */
#ifndef KERF_NODES_H
#define KERF_NODES_H

#include <kerf/bsp.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The ordinary nodes of a binary map. One named here that cannot hold a map is an error. */
typedef enum kerf_node_format {
    KERF_NODES_AUTO = 0, /**< Vanilla while the map fits, then XNOD. */
    KERF_NODES_VANILLA,
    KERF_NODES_DEEP,
    KERF_NODES_XNOD,
    KERF_NODES_ZNOD,
    KERF_NODES_NONE, /**< GL nodes only. */
} kerf_node_format;

/** GL nodes, whose subsectors are closed. A UDMF map takes only these, and only the first three. */
typedef enum kerf_gl_format {
    KERF_GL_DEFAULT = 0, /**< None for a binary map, XGL for a UDMF map. */
    KERF_GL_XGL,         /**< XGLN, XGL2 or XGL3, as the map needs. */
    KERF_GL_ZGL,         /**< The same, compressed. */
    KERF_GL_V2,          /**< GL_ lumps after the map. */
    KERF_GL_V5,
    KERF_GL_LUMPS, /**< V2 while the map fits, then V5. */
} kerf_gl_format;

typedef enum kerf_reject_mode {
    /** Keeps a table of the right size that hides anything. Otherwise zeros, or the real table at
     *  KERF_EFFORT_BEST. A UDMF map gets none. */
    KERF_REJECT_AUTO = 0,
    KERF_REJECT_REAL,  /**< Hides the sectors that cannot see each other. */
    KERF_REJECT_ZERO,  /**< Full size, hiding nothing. */
    KERF_REJECT_EMPTY, /**< A lump of no bytes. */
    KERF_REJECT_KEEP,
} kerf_reject_mode;

typedef enum kerf_nodes_part {
    KERF_PART_NODES = 1,
    KERF_PART_BLOCKMAP = 2,
    KERF_PART_REJECT = 4,
} kerf_nodes_part;

enum { KERF_MAX_PICKS_BYTES = 1 << 24 };

/** Partitions chosen by hand: the text of a picks file, which docs/explain.md describes. */
typedef struct kerf_picks {
    const char *text; /**< NULL for no picks. */
    size_t size;
    const char *name; /**< What messages call the file. May be NULL. */
} kerf_picks;

typedef struct kerf_nodes_options {
    size_t struct_size;
    const char *const *maps; /**< Names, in any letter case. Default: every map. */
    size_t map_count;
    kerf_node_format format;
    kerf_gl_format gl_format;
    kerf_reject_mode reject;
    uint32_t only; /**< The kerf_nodes_part values to build; the others keep their bytes. */
    kerf_effort effort;
    kerf_favour favour;
    uint32_t budget; /**< See kerf_bsp_options. */
    kerf_cpu cpu;
    /** If set, UDMF maps get these nodes and no REJECT, and `format`, `gl_format` and `reject` are
     *  for binary maps alone. */
    kerf_gl_format udmf_format;
    bool empty_blockmap;
    bool vanilla_tricks; /**< Allow blockmap packing that only the original engine reads. */
    bool no_effects;     /**< Pass over the line specials and tags that are meant for builders. */
    bool no_polyobjects; /**< Do not spare the areas of polyobjects. */
    /** The text of an RMB option file, for real tables. KERF_REJECT_AUTO builds one for each binary
     *  map that it has options for. */
    const void *rmb;
    size_t rmb_size;
    const char *rmb_name; /**< What messages call that file. */
    kerf_picks picks;
} kerf_nodes_options;

/** The tree's figures are zero if nodes were not built. */
typedef struct kerf_built_map {
    const char *name;
    const char *format; /**< As `kerf nodes --format` names it; "kept" if nodes were not built. */
    uint32_t lines;
    uint32_t segs;   /**< Those that lie on a line. */
    uint32_t splits; /**< Segs beyond the first of each side of a line. */
    uint32_t subsectors, nodes;
    uint32_t depth;  /**< The most nodes between the root and a subsector. */
    bool stepped_up; /**< It outgrew the most compatible format that `options` allow. */
    double seconds;
} kerf_built_map;

typedef struct kerf_nodes {
    const kerf_built_map *maps;
    size_t map_count;
    size_t size; /**< Of the new file. */
} kerf_nodes;

/** Builds the maps of a WAD, or of a zip archive of WADs: the same bytes on every CPU and at every
 *  thread count. If one map fails, all fail. `options` may be NULL.
 *
 *  On KERF_OK pass *result to kerf_nodes_free(); otherwise it is NULL. The result refers to `file`
 *  for the lumps that did not change, so `file` must outlive it. */
KERF_API kerf_status kerf_nodes_build(const kerf_host *host, const void *file, size_t size,
                                      const kerf_nodes_options *options, kerf_nodes **result,
                                      kerf_error *error);

/** Returns the new file's bytes from `offset` on, as far as they lie together, and sets *size to
 *  their number: at least 1 while `offset` is below the result's size. */
KERF_API const void *kerf_nodes_read(const kerf_nodes *result, size_t offset, size_t *size);

/** Copies the whole new file to `destination`, which has room for the result's size. */
KERF_API void kerf_nodes_copy(const kerf_nodes *result, void *destination);

/** Accepts NULL. */
KERF_API void kerf_nodes_free(kerf_nodes *result);

#ifdef __cplusplus
}
#endif

#endif
