kerf_needs(TARGETS kerf_import)
kerf_c_test(memory USES kerf_import)
kerf_js_test(files)
kerf_js_test(models LABELS slow)
