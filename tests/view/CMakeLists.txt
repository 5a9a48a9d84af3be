kerf_js_test(terrain)
kerf_js_test(scene)
