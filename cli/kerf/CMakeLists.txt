kerf_program(kerf USES kerf_explain SOURCES
    check.c
    explain.c
    main.c
    nodes.c
    nodes_report.c
    nodes_command.c
    rmb_file.c
    sibling.c
    zdbsp.c
)
