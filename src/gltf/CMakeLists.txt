kerf_needs(TARGETS kerf_niff MODULES libcjson spng stb libwebp)
kerf_part(gltf SOURCES
    image.c losses.c model.c model_track.c thinning.c uri.c welder.c
    read_clip.c read_data.c read_file.c read_json.c read_material.c read_mesh.c read_node.c
    write_file.c write_json.c write_mesh.c write_node.c
    counterpart.c origin.c residue.c sweep.c
    bind_pose.c export.c export_extras.c export_mesh.c export_morph.c export_motion.c
    export_report.c export_skin.c export_triangles.c
    build.c build_clips.c build_coll.c build_material.c build_motion.c build_plan.c build_shape.c
    build_skin.c build_stage.c build_tree.c build_triangles.c
    USES kerf_niff kerf_geom PkgConfig::libcjson PkgConfig::spng PkgConfig::stb PkgConfig::libwebp
    ZLIB::ZLIB)
