kerf_part(base SOURCES arena.c buffer.c error.c file.c file_${KERF_SYSTEM}.c host.c json.c tasks.c text.c
    thread_${KERF_SYSTEM}.c USES Threads::Threads m)
target_compile_definitions(kerf_base PRIVATE KERF_VERSION="${PROJECT_VERSION}")
