kerf_needs(TARGETS kerf-scene kerf-terrain kerf-view)
# They test the manual, not the code, so the sanitized run can do without them.
foreach(name commands completion derived links snippets)
    kerf_js_test(${name} LABELS slow)
endforeach()
