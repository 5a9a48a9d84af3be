kerf_program(kerf SOURCES main.c check.c sibling.c USES kerf_verify)
