kerf_program(kerf USES kerf_explain SOURCES
    check.c
    explain.c
    dispatch.c
    heap.c
    main_${KERF_SYSTEM}.c
    nodes.c
    nodes_report.c
    nodes_command.c
    rmb_file.c
    sibling.c
    zdbsp.c
)
if(WIN32)
    target_link_options(kerf PRIVATE -municode LINKER:--stack,8388608)
endif()
