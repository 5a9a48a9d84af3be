kerf_program(kerf USES kerf_verify SOURCES
    check.c
    main.c
    nodes.c
    nodes_report.c
    nodes_command.c
    rmb_file.c
    sibling.c
    zdbsp.c
)
