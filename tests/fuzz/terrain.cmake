if(TARGET kerf_terrain)
    kerf_fuzz_target(store USES kerf_terrain)
endif()
