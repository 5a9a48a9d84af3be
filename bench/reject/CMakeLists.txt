kerf_program(make-hall SOURCES make_hall.c USES kerf_test_support)
