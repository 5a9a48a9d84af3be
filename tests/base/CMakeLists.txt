kerf_c_test(files LABELS threads)
kerf_c_test(sized_structs)
kerf_c_test(tasks LABELS threads)
kerf_c_test(text)
