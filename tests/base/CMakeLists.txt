kerf_c_test(services)
