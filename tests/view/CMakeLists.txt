kerf_js_test(terrain)
