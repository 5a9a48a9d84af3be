/** The nodes of a scene. They are NIFF's records, field for field, and their constants are NIFF's.
 *
 *  Axes are right-handed with y up, angles are radians, colours run from 0 to 1, and front faces
 *  are counter-clockwise. A link is an index into the list that its comment names, or KERF_NO_LINK,
 *  or KERF_SWITCHED | a Switch; kerf_scene_get() follows all three. The scene owns every array.
 *
 *  A struct that starts with a kerf_scene_node may gain fields, so make it with kerf_scene_add()
 *  alone. The other structs here, and the counts that end enumerations, follow from a format that
 *  is finished: they never grow.
 */
#ifndef KERF_SCENE_NODES_H
#define KERF_SCENE_NODES_H

#include <kerf/base.h>

/** A link or an index that names nothing. */
#define KERF_NO_LINK 0xFFFFFFFFu

/** Set in a link that goes through a Switch; the other bits are its index. */
#define KERF_SWITCHED 0x80000000u

/** In kerf_part.mat, the same as no link. */
#define KERF_USE_SHAPE_MAT 0x80000000u

/* clang-format off */
/** `count` items, in memory from kerf_scene_allocate(). */
#define KERF_ARRAY(type) struct { type *items; uint32_t count; } /* NOLINT(bugprone-macro-*) */
/* clang-format on */

/** The lists, with the struct that each holds. */
typedef enum kerf_kind {
    KERF_KIND_SCENE,         /**< kerf_scene: always exactly one. */
    KERF_KIND_ENV,           /**< kerf_env */
    KERF_KIND_CAM,           /**< kerf_cam */
    KERF_KIND_LIGHT,         /**< kerf_light */
    KERF_KIND_OBJ,           /**< kerf_obj */
    KERF_KIND_SHAPE,         /**< kerf_shape */
    KERF_KIND_TRI,           /**< kerf_tri_group */
    KERF_KIND_VTX,           /**< kerf_values: x, y, z */
    KERF_KIND_TRI_COLOR,     /**< kerf_values: r, g, b, a */
    KERF_KIND_VTX_COLOR,     /**< kerf_values: r, g, b, a */
    KERF_KIND_TRI_NORMAL,    /**< kerf_values: x, y, z; not always of unit length */
    KERF_KIND_VTX_NORMAL,    /**< kerf_values: x, y, z; likewise */
    KERF_KIND_ST,            /**< kerf_values: s, t, from the image's bottom left */
    KERF_KIND_WEIGHT,        /**< kerf_values: a percentage */
    KERF_KIND_PART,          /**< kerf_part */
    KERF_KIND_MAT,           /**< kerf_mat */
    KERF_KIND_TEX,           /**< kerf_tex */
    KERF_KIND_TEX_IMG,       /**< kerf_tex_img */
    KERF_KIND_CI_IMG,        /**< kerf_ci_img */
    KERF_KIND_PALETTE,       /**< kerf_palette */
    KERF_KIND_ANIM,          /**< kerf_anim */
    KERF_KIND_COLL,          /**< kerf_coll */
    KERF_KIND_SWITCH,        /**< kerf_switch */
    KERF_KIND_ENVELOPE,      /**< kerf_skin */
    KERF_KIND_CLUSTER,       /**< kerf_skin, of rigid parts alone */
    KERF_KIND_CHAIN_ROOT,    /**< kerf_chain_node */
    KERF_KIND_JOINT,         /**< kerf_chain_node */
    KERF_KIND_EFFECTOR,      /**< kerf_chain_node */
    KERF_KIND_NAME,          /**< kerf_name */
    KERF_KIND_EXTERNAL_NAME, /**< kerf_name */
    KERF_KIND_COUNT
} kerf_kind;

/** A link that says its list. Where there is none, both fields are KERF_NO_LINK. */
typedef struct kerf_ref {
    uint32_t kind, index;
} kerf_ref;

/** Links into one list. Append with kerf_scene_link(). */
typedef struct kerf_links {
    uint32_t *items;
    uint32_t count, capacity;
} kerf_links;

/** A node of another file, as two links to ExternalNames. kerf keeps these but never opens them. */
typedef struct kerf_external {
    uint32_t file, name;
} kerf_external;

/** Links to nodes of other files. */
typedef KERF_ARRAY(kerf_external) kerf_externals;

/** What a file's extension blocks hold beyond the fields that kerf knows. */
typedef struct kerf_extension {
    kerf_bytes nintendo, user;
    bool lacks_2_0_fields; /**< The record is in a 2.0 file, but was written as in 1.0. */
} kerf_extension;

/** The start of every node. */
typedef struct kerf_scene_node {
    uint32_t kind, index; /**< Its list, as a kerf_kind, and its place in that. */
    uint32_t name; /**< Name. NIFF stores none for colours, normals, St, TexImg and Switch. */
    kerf_extension extension;
} kerf_scene_node;

/** A Name or an ExternalName. */
typedef struct kerf_name {
    kerf_scene_node node;
    const char *text;
    uint32_t padded_size; /**< Bytes of `text` to write, padding included; 0 for the fewest. */
} kerf_name;

/** kerf_scene.video: one of the three standards, and any of the filters. */
enum {
    KERF_VIDEO_NTSC,
    KERF_VIDEO_PAL,
    KERF_VIDEO_MPAL,
    KERF_VIDEO_GAMMA = 0x04,
    KERF_VIDEO_DITHER = 0x08,
    KERF_VIDEO_DIVOT = 0x10,
};

/** The low 16 bits of kerf_scene.version. */
enum { KERF_NIFF_1_0 = 0x0100, KERF_NIFF_2_0 = 0x0200 };

/** The Scene node, which also stands for the whole scene and its lists. */
typedef struct kerf_scene {
    kerf_scene_node node;
    uint32_t version; /**< KERF_NIFF_..., with the maker's and the tool's codes above it. */
    uint32_t video;
    kerf_links objs, chain_roots;  /**< The roots of the tree. */
    kerf_links envs, cams, lights; /**< The first of each is active. */
    kerf_externals external_objs, external_envs, external_cams, external_lights;
} kerf_scene;

/** Fog, and what the screen is cleared to. */
typedef struct kerf_env {
    kerf_scene_node node;
    uint32_t fog, fog_color;               /**< 0 or 1; 0xRRGGBBAA. */
    uint32_t fog_near, fog_far;            /**< The near plane is 0 and the far plane 1000. */
    uint32_t fill_color, fill_depth;       /**< 0x00RRGGBB, or KERF_NO_LINK for no clearing. */
    uint32_t background, background_depth; /**< Tex */
} kerf_env;

/** kerf_cam.type */
enum { KERF_CAM_PERSPECTIVE, KERF_CAM_ORTHOGRAPHIC };

/** A lens, placed and aimed by Objs. */
typedef struct kerf_cam {
    kerf_scene_node node;
    uint32_t type;
    float near_clip, far_clip, right_clip, left_clip, top_clip, bottom_clip;
    float fovy, aspect, scale; /**< `fovy` is in degrees. */
    uint32_t lookat, eye, up;  /**< Obj. Put `up` at the eye plus the upward direction. */
    kerf_external external_lookat, external_eye, external_up;
} kerf_cam;

/** kerf_light.type */
enum { KERF_LIGHT_DIRECTIONAL, KERF_LIGHT_POSITIONAL };

/** One source within a Light. */
typedef struct kerf_lamp {
    float color[3];
    float vector[3];      /**< The direction towards the lamp, or its position in the world. */
    float attenuation[2]; /**< Of a positional lamp. */
} kerf_lamp;

/** Ambient light, and lamps that are all of one type. */
typedef struct kerf_light {
    kerf_scene_node node;
    uint32_t type;
    float ambient[3];
    KERF_ARRAY(kerf_lamp) lamps;
} kerf_light;

/** kerf_obj.type */
enum { KERF_OBJ_NULL, KERF_OBJ_3D, KERF_OBJ_BILLBOARD };

/** kerf_render.priority */
enum {
    KERF_RENDER_OPAQUE = 0xD00000,
    KERF_RENDER_OPAQUE_INTERSECTING = 0xB00000,
    KERF_RENDER_OPAQUE_DECAL = 0x900000,
    KERF_RENDER_CUTOUT = 0x700000,
    KERF_RENDER_TRANSLUCENT = 0x500000,
    KERF_RENDER_TRANSLUCENT_INTERSECTING = 0x300000,
    KERF_RENDER_TRANSLUCENT_DECAL = 0x100000,
};

/** How an Obj is drawn. Read it with kerf_render_blend(). */
typedef struct kerf_render {
    uint32_t two_cycles; /**< 1 makes the Mat's second combiner words count. */
    uint32_t priority;   /**< KERF_RENDER_..., or a mode in the top byte that `type` explains. */
    uint32_t type[2];
} kerf_render;

/** Shown while the camera is nearer than `distance` and no earlier level is. NaN: no limit. */
typedef struct kerf_lod {
    float distance;
    uint32_t obj;           /**< Obj; it acts as a child, but is not among `children`. */
    kerf_external external; /**< In `external_lods`, in place of `obj`. */
} kerf_lod;

/** A node of the tree, which its Anim places within its parent. */
typedef struct kerf_obj {
    kerf_scene_node node;
    uint32_t active;                  /**< 0 hides it and all below it. */
    uint32_t type, group, priority;   /**< The last two are for a game to use. */
    kerf_render render, fog_render;   /**< Without fog, and in it. */
    uint32_t shape, mat, anim, coll;  /**< Shape, Mat, Anim, Coll */
    kerf_links children, chain_roots; /**< Obj, ChainRoot */
    KERF_ARRAY(kerf_lod) lods, external_lods;
    kerf_externals external_children;
    uint32_t parent, has_billboard; /**< Set by kerf_scene_finish(). Files get them wrong. */
} kerf_obj;

/** Bits of kerf_shape.flags. */
enum {
    KERF_SHAPE_ANTIALIAS = 0x1,
    KERF_SHAPE_REDUCED_ALIASING = 0x2,
    KERF_SHAPE_Z_BUFFER = 0x4,
    KERF_SHAPE_CULL_BACK = 0x10,
    KERF_SHAPE_CULL_FRONT = 0x20,
    KERF_SHAPE_VTX_ALPHA_IN_FOG = 0x100,
};

/** Triangles with their materials. */
typedef struct kerf_shape {
    kerf_scene_node node;
    uint32_t flags;
    kerf_ref geometry; /**< Tri, Envelope or Cluster */
    uint32_t mat;      /**< Mat */
    kerf_links parts;  /**< Part */
    kerf_external external_mat;
} kerf_shape;

/** Gives some of a Shape's triangles another Mat. */
typedef struct kerf_part {
    kerf_scene_node node;
    uint32_t mat;       /**< Mat */
    uint32_t tri_group; /**< Set by kerf_scene_finish(). Go by the Shape's geometry. */
    kerf_links tris;    /**< Positions among the triangles of the Shape's geometry. */
} kerf_part;

/** `count` elements, each of as many floats as its kind says. */
typedef struct kerf_values {
    kerf_scene_node node;
    float *items;
    uint32_t count;
} kerf_values;

/** The groups that triangles draw on. KERF_KIND_VTX + an attribute is its kind. */
typedef enum kerf_attribute {
    KERF_VTX,
    KERF_TRI_COLOR,
    KERF_VTX_COLOR,
    KERF_TRI_NORMAL,
    KERF_VTX_NORMAL,
    KERF_ST,
    KERF_ATTRIBUTE_COUNT
} kerf_attribute;

/** Positions within the groups. All but `vtx` may be KERF_NO_LINK, though NIFF's own tools expect
 *  that of `st` alone. Read those through kerf_values_at(), which knows how real files stray. */
typedef struct kerf_corner {
    uint32_t vtx, st, normal, color;
} kerf_corner;

/** A triangle: the positions of the face's normal and colour in their groups, and its corners. */
typedef struct kerf_tri {
    uint32_t normal, color;
    kerf_corner corners[3];
} kerf_tri;

/** kerf_track.morph */
enum { KERF_MORPH_NONE, KERF_MORPH_FULL, KERF_MORPH_KEYS };

/** The group of one attribute, or a run of groups to blend between. */
typedef struct kerf_track {
    uint32_t morph;
    uint32_t group;    /**< With KERF_MORPH_NONE. */
    kerf_links groups; /**< FULL: one for each frame from 0 to `frame_count`. KEYS: one a key. */
    uint32_t *frames;  /**< KEYS: the frame of each of `groups`. */
} kerf_track;

/** A Tri node: triangles, and the groups that they index. */
typedef struct kerf_tri_group {
    kerf_scene_node node;
    uint32_t frame_count; /**< Of its morphs. */
    kerf_track tracks[KERF_ATTRIBUTE_COUNT];
    KERF_ARRAY(kerf_tri) tris;
    kerf_extension *tri_extensions; /**< NULL, or one for each triangle. */
} kerf_tri_group;

/** How a skin's part moves: with one node, with several by weight, or through a table of shapes
 *  for the angle between two nodes, evenly spaced from 0 to 180 degrees, in the first's space. */
enum { KERF_SKIN_RIGID, KERF_SKIN_WEIGHTED, KERF_SKIN_MORPH, KERF_SKIN_TYPE_COUNT };

/** A copy of a part's vertices in the space of one node. There are no bind matrices. */
typedef struct kerf_bone {
    kerf_ref node; /**< Obj, ChainRoot, Joint or Effector. None: the Obj that shows the skin. */
    kerf_external external;
    uint32_t weights;         /**< Weight, in a weighted part. */
    uint32_t groups[KERF_ST]; /**< By attribute; St is the part's. */
} kerf_bone;

/** Vertices of a skin that all move in one way. */
typedef struct kerf_skin_part {
    uint32_t name, st;           /**< Name, St */
    KERF_ARRAY(kerf_bone) bones; /**< RIGID: one. MORPH: the table, of which only groups count. */
    uint32_t external_count;     /**< WEIGHTED: how many of the last bones are external. */
    kerf_ref hinge[2];           /**< MORPH: the two nodes. */
    kerf_external external_hinge[2];
    kerf_extension extension;
} kerf_skin_part;

/** Where a face or a corner finds its groups: parts[type].items[part]. */
typedef struct kerf_skin_source {
    uint32_t type, part;
    uint32_t weight; /**< The position in each bone's weights; KERF_NO_LINK unless WEIGHTED. */
} kerf_skin_source;

/** A triangle of a skin, whose corners may each lie in another part. */
typedef struct kerf_skin_tri {
    kerf_tri tri;
    kerf_skin_source face, corners[3];
} kerf_skin_tri;

/** An Envelope or a Cluster. */
typedef struct kerf_skin {
    kerf_scene_node node;
    uint32_t type; /**< 0 */
    KERF_ARRAY(kerf_skin_part) parts[KERF_SKIN_TYPE_COUNT];
    KERF_ARRAY(kerf_skin_tri) tris;
} kerf_skin;

/** Bits of a Joint's kerf_chain_node.type. */
enum { KERF_JOINT_SECOND = 0x1, KERF_JOINT_BENDS_DOWN = 0x10000 };

/** A node of a two-bone chain: ChainRoot, Joint, Joint, Effector. Bones lie along local x. */
typedef struct kerf_chain_node {
    kerf_scene_node node;
    uint32_t type;
    uint32_t anim, joint, effector; /**< Anim, and the next Joint or the Effector. */
    float length, plane_normal[3];  /**< Of a Joint. */
    kerf_links children;            /**< Obj */
    kerf_externals external_children;
} kerf_chain_node;

/** Bits of kerf_mat.shade. */
enum {
    KERF_SHADE_LOCAL_LIGHT = 0x1,
    KERF_SHADE_SCENE_LIGHT = 0x2,
    KERF_SHADE_SMOOTH = 0x10,
    KERF_SHADE_HIGHLIGHT = 0x100,
    KERF_SHADE_REFLECT = 0x200,
};

/** kerf_combiner.type */
enum { KERF_COMBINE_SOURCES = 0, KERF_COMBINE_N64 = 0x01010101 };

/** Sources of colour; shifted left by KERF_SOURCE_ALPHA_SHIFT, of alpha. One source is multiplied
 *  by the vertex colour or the lighting; two of TRI, PRIM and TEX0 are blended by it. */
enum {
    KERF_SOURCE_VTX = 0x01,
    KERF_SOURCE_TRI = 0x02,
    KERF_SOURCE_PRIM = 0x04,
    KERF_SOURCE_TEX0 = 0x08,
    KERF_SOURCE_TEX1 = 0x10,
    KERF_SOURCE_ALPHA_SHIFT = 16,
};

/** How a Mat's colour and alpha are made. `prim` is its own constant colour. */
typedef struct kerf_combiner {
    uint32_t type;
    uint32_t color[2], alpha[2]; /**< By cycle: sources, or the N64's (A - B) * C + D as bytes. */
    float prim[4];
} kerf_combiner;

/** How a channel or a colour runs to its next key. */
enum { KERF_CURVE_HOLD, KERF_CURVE_FULL, KERF_CURVE_LINEAR, KERF_CURVE_HERMITE };

/** A key in the animation of a Mat's constant colour, at 60 frames a second. */
typedef struct kerf_color_key {
    uint32_t curve, frame;
    float color[4];
} kerf_color_key;

/** Shading, lighting and textures. The fields for fog apply in place of their twins. */
typedef struct kerf_mat {
    kerf_scene_node node;
    uint32_t shade;
    kerf_combiner combiner, fog_combiner;
    uint32_t light;  /**< Light, with KERF_SHADE_LOCAL_LIGHT. */
    kerf_links texs; /**< Tex, at most two. */
    float ambient[4], emission[4], diffuse[4];
    KERF_ARRAY(kerf_color_key) prim_keys, fog_prim_keys;
    uint32_t user_flags[8];
    kerf_external external_light;
    kerf_externals external_texs;
} kerf_mat;

/** kerf_tex.format, as wanted on the console: a form and a depth. It does not describe the stored
 *  pixels. */
enum {
    KERF_TEX_I,
    KERF_TEX_IA,
    KERF_TEX_CI,
    KERF_TEX_YUV,
    KERF_TEX_RGB,
    KERF_TEX_RGBA,
    KERF_TEX_4 = 0,
    KERF_TEX_8 = 0x100,
    KERF_TEX_16 = 0x200,
    KERF_TEX_32 = 0x400,
};

/** kerf_tex.wrap_s and wrap_t */
enum { KERF_WRAP_REPEAT, KERF_WRAP_CLAMP, KERF_WRAP_MIRROR };

/** kerf_tex.filter */
enum { KERF_FILTER_POINT, KERF_FILTER_BILINEAR, KERF_FILTER_AVERAGE };

/** Bits of kerf_tex.anim. Each track has an entry a frame, or with its bit doubled, keys. */
enum { KERF_TEX_FLIPBOOK = 0x1, KERF_TEX_SCROLL = 0x10, KERF_TEX_ZOOM = 0x100 };

/** A size or an offset in pixels, at a frame. */
typedef struct kerf_tex_key {
    uint32_t frame, x, y;
} kerf_tex_key;

/** The image that a Tex shows from a frame on. */
typedef struct kerf_tex_picture {
    uint32_t frame;
    uint32_t image; /**< TexImg, or with `uses_palette`, CiImg. */
    uint32_t palette,
        palette_block; /**< ColorPalette, and which 16 of its colours 4 bits choose. */
} kerf_tex_picture;

/** A texture: its images, and how they are sampled and animated. */
typedef struct kerf_tex {
    kerf_scene_node node;
    uint32_t format, width, height;
    uint32_t wrap_s, wrap_t; /**< Write `wrap_t` shifted left by 8; read with kerf_tex_wrap(). */
    uint32_t anim, frame_rate;
    KERF_ARRAY(kerf_tex_key) tiles, offsets; /**< The size and top left of the part in use. */
    KERF_ARRAY(kerf_tex_picture) pictures;   /**< Without `anim`, all three hold one entry. */
    uint32_t filter, perspective_correct, mipmap_levels, uses_palette;
    kerf_externals external_images, external_palettes;
} kerf_tex;

/** RGBA bytes, bottom row first, then any mipmaps. Its Tex knows the width and height. */
typedef struct kerf_tex_img {
    kerf_scene_node node;
    kerf_bytes pixels;
    kerf_links mipmap_offsets;
} kerf_tex_img;

/** An image of indices into a ColorPalette. */
typedef struct kerf_ci_img {
    kerf_scene_node node;
    uint32_t width, height, depth; /**< `depth` is 4 or 8. */
    kerf_bytes indices;            /**< Bottom row first, high bits first, padded to 4 bytes. */
    uint32_t reserved[12];
} kerf_ci_img;

/** kerf_palette.type */
enum { KERF_PALETTE_RGBA5551, KERF_PALETTE_IA88 };

/** A ColorPalette. */
typedef struct kerf_palette {
    kerf_scene_node node;
    uint32_t type;
    KERF_ARRAY(uint16_t) colors; /**< 16 or 256. */
    uint32_t reserved[13];
} kerf_palette;

/** kerf_anim.type */
enum { KERF_ANIM_STATIC = 0, KERF_ANIM_FULL = 2, KERF_ANIM_KEYS = 3, KERF_ANIM_BILLBOARD = 4 };

/** kerf_anim_record.ease; IN and OUT may be joined. */
enum { KERF_EASE_HOLD = 0, KERF_EASE_LINEAR = 1, KERF_EASE_IN = 2, KERF_EASE_OUT = 4 };

/** kerf_anim.rotate_order */
enum { KERF_ROTATE_XYZ = 0x010203 };

/** A transform T * R * S, or a billboard's two targets. */
typedef struct kerf_anim_record {
    float translate[3], rotate[3], scale[3];
    uint32_t frame, ease;   /**< KEYS: `ease` runs to the next record. */
    uint32_t next_frame;    /**< KEYS: set by kerf_scene_finish(). */
    uint32_t lookat, upper; /**< BILLBOARD: the Objs that local z and y point at. */
    uint32_t rotate_expand; /**< 0 */
    uint32_t odd_tag;       /**< 0, or the file's tag where the Anim's type does not imply it. */
    kerf_bytes unknown;     /**< The body of a record of unknown layout. */
} kerf_anim_record;

/** Channel c is in use when bit c of kerf_anim.channel_flags is set. */
typedef enum kerf_channel {
    KERF_CHANNEL_ROTATE_AXIS, /**< x, y, z, angle */
    KERF_CHANNEL_ROTATE_X,
    KERF_CHANNEL_ROTATE_Y,
    KERF_CHANNEL_ROTATE_Z,
    KERF_CHANNEL_ORIENTATION, /**< The x axis, then the y axis. */
    KERF_CHANNEL_TRANSLATION,
    KERF_CHANNEL_UNIQUE_SCALE, /**< Descendants apply it along their own axes: it never shears. */
    KERF_CHANNEL_SCALE,
    KERF_CHANNEL_COUNT
} kerf_channel;

/** Constraint c is in use when bit KERF_CHANNEL_COUNT + c is set. */
typedef enum kerf_constraint {
    KERF_COPY_ORIENTATION,
    KERF_AIM_X,
    KERF_AIM_Y,
    KERF_AIM_Z,
    KERF_COPY_POSITION,
    KERF_COPY_UNIQUE_SCALE,
    KERF_COPY_SCALE,
    KERF_CONSTRAINT_COUNT
} kerf_constraint;

/** A key of a channel, which uses as many of the six numbers as it has. */
typedef struct kerf_channel_key {
    uint32_t curve, frame;
    float value[6], tangent[6]; /**< Tangents are per frame. */
} kerf_channel_key;

/** The transform of a node within its parent, still or moving. */
typedef struct kerf_anim {
    kerf_scene_node node;
    uint32_t type;
    uint32_t frame_rate;                  /**< Sixtieths of a second that a frame lasts. */
    uint32_t loop;                        /**< Times that it plays; 0 is for ever. */
    uint32_t rotate_order;                /**< Write only KERF_ROTATE_XYZ: R = Rz * Ry * Rx. */
    KERF_ARRAY(kerf_anim_record) records; /**< FULL: one a frame, and the final pose. */
    uint32_t channel_flags;               /**< Channels override records, whatever the type. */
    KERF_ARRAY(kerf_channel_key) channels[KERF_CHANNEL_COUNT];
    kerf_ref targets[KERF_CONSTRAINT_COUNT];
    kerf_external external_targets[KERF_CONSTRAINT_COUNT];
    uint32_t header_size; /**< 48. Some writers put another number, which is kept. */
} kerf_anim;

/** kerf_volume.type */
enum {
    KERF_COLL_NONE = 0,
    KERF_COLL_TERRAIN = 0x10,
    KERF_COLL_POINT = 0x20,
    KERF_COLL_CIRCLE,
    KERF_COLL_SPHERE,
    KERF_COLL_CYLINDER,
    KERF_COLL_BOX,
};

/** Volumes follow their Obj, but cylinders and boxes stay level. */
typedef struct kerf_volume {
    uint32_t name, type;
    float center[3];                  /**< Of a cylinder, that of its base. */
    float normal[3];                  /**< CIRCLE */
    float radius, height;             /**< CIRCLE, SPHERE and CYLINDER; CYLINDER */
    float size[3];                    /**< BOX: whole lengths. */
    uint32_t shape, x_cells, z_cells; /**< TERRAIN: a Shape, and the console's grid for it. */
    uint32_t data_index;              /**< Of no effect: the format leaves its value open. */
    kerf_bytes unknown;               /**< NONE: whatever the file held. */
} kerf_volume;

/** The volumes by which an Obj can be hit. */
typedef struct kerf_coll {
    kerf_scene_node node;
    KERF_ARRAY(kerf_volume) volumes;
} kerf_coll;

/** The link that a Switch takes when the game's state has `value`. */
typedef struct kerf_switch_case {
    uint32_t value, link;
} kerf_switch_case;

/** A link that a game's state chooses. kerf follows the default. */
typedef struct kerf_switch {
    kerf_scene_node node;
    uint32_t kind, default_link, condition;
    KERF_ARRAY(kerf_switch_case) cases;
} kerf_switch;

#endif
