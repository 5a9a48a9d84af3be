/** A scene at one moment: where its nodes are, and its triangles after morphs and skins.
 *
 *  Matrices are column-major and act on column vectors. Quaternions are x, y, z, w.
 */
#ifndef KERF_POSE_H
#define KERF_POSE_H

#include <kerf/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Where a node of the tree is. kerf_pose_set() changes it in place. It may gain fields. */
typedef struct kerf_place {
    kerf_branch branch; /**< `branch.parent` is an index for kerf_pose_place(). */
    double world[16];   /**< From its own space to the scene's. */
    /** Relative to the parent, as T * R * S, with constraints and IK solved. */
    double translation[3], rotation[4], scale[3];
    bool sheared; /**< No T * R * S leads from the parent's `world` to this; those are near. */
    bool moves;   /**< They may change with time. */
    bool shown;   /**< Active, and in the level of detail that the eye chooses. */
} kerf_place;

/** Threads may share one while none sets it. */
typedef struct kerf_pose kerf_pose;

/** Poses `scene` at time 0. The scene must have sound links, outlive the pose and not change. On
 *  KERF_OK pass *pose to kerf_pose_free(); otherwise it is NULL. */
KERF_API kerf_status kerf_pose_create(const kerf_scene *scene, kerf_pose **pose, kerf_error *error);

/** Frees a pose. Accepts NULL. */
KERF_API void kerf_pose_free(kerf_pose *pose);

/** Each animation loops by itself; at a whole multiple of its length it shows its last frame.
 *  `eye` is where levels of detail are judged from, and what billboards with no target face.
 *  With NULL, the nearest levels are shown and such billboards are not turned. */
KERF_API void kerf_pose_set(kerf_pose *pose, double seconds, const double eye[3]);

/** One pass of the longest animation of any kind, in seconds; 0 if all is still. */
KERF_API double kerf_pose_duration(const kerf_pose *pose);

/** One pass of an Anim, in seconds; 0 if it is still or NULL. */
KERF_API double kerf_anim_duration(const kerf_anim *anim);

/** The number of places: one for each Obj, ChainRoot, Joint and Effector. */
KERF_API uint32_t kerf_pose_count(const kerf_pose *pose);

/** A place, or NULL past the last. They are in the order of kerf_scene_walk(), parents first. */
KERF_API const kerf_place *kerf_pose_place(const kerf_pose *pose, uint32_t index);

/** The index of the place of an Obj, ChainRoot, Joint or Effector, or KERF_NO_LINK. */
KERF_API uint32_t kerf_pose_find(const kerf_pose *pose, kerf_kind kind, uint32_t link);

/** A triangle as it is shown. Normals are of unit length, and a skin's face normals come from its
 *  posed corners. What the scene lacks is filled in: the face's normal, white, 0. This struct never
 *  grows. */
typedef struct kerf_posed_tri {
    float positions[3][3], normals[3][3], colors[3][4], st[3][2]; /**< By corner. */
    float normal[3], color[4];                                    /**< Of the face. */
} kerf_posed_tri;

/** Fills in `count` of the triangles of `shape`, from `first`, as the Obj at `place` holds them, in
 *  the world; with KERF_NO_LINK, in the Shape's own space. Corners keep their order, even under a
 *  mirroring transform. */
KERF_API void kerf_pose_tris(const kerf_pose *pose, uint32_t place, const kerf_shape *shape,
                             uint32_t first, uint32_t count, kerf_posed_tri *tris);

/** Where a camera is and how it is turned. This struct never grows. */
typedef struct kerf_posed_cam {
    double eye[3], forward[3], up[3]; /**< The directions are of unit length and at right angles. */
} kerf_posed_cam;

/** A Cam of the pose's scene, as its Objs now place it. */
KERF_API kerf_posed_cam kerf_pose_cam(const kerf_pose *pose, const kerf_cam *cam);

/** The primitive colour of `mat` at a time. */
KERF_API void kerf_mat_prim_at(const kerf_mat *mat, double seconds, float rgba[4]);

/** A picture for kerf_tex_decode(), and st * scale + offset in place of st. This struct never
 *  grows. */
typedef struct kerf_posed_tex {
    uint32_t picture;
    float scale[2], offset[2];
} kerf_posed_tex;

/** What `tex` shows at a time. */
KERF_API kerf_posed_tex kerf_tex_at(const kerf_tex *tex, double seconds);

#ifdef __cplusplus
}
#endif

#endif
