kerf_needs(TARGETS kerf-terrain kerf-scene kerf-view)

# Sanitizers change nothing that is recorded.
kerf_js_test(record LABELS slow)
kerf_js_test(breaches LABELS slow)
kerf_js_test(picks)
