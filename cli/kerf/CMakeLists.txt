kerf_program(kerf SOURCES main.c sibling.c)
