kerf_c_test(anatomy USES kerf_explain)
kerf_js_test(command)
kerf_js_test(page LABELS slow)
kerf_js_test(picking LABELS slow)
