if(TARGET kerf_import)
    kerf_fuzz_target(niff SOURCES scene_use.c USES kerf_import)
    kerf_fuzz_target(gltf SOURCES scene_use.c USES kerf_import)
endif()
