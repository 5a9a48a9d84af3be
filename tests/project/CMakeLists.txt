kerf_js_test(includes)
