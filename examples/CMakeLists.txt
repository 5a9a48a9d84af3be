add_executable(example_queries queries.c)
target_link_libraries(example_queries PRIVATE kerf::kerf)
add_test(NAME examples.queries COMMAND example_queries)
set_tests_properties(examples.queries PROPERTIES PASS_REGULAR_EXPRESSION
    "back: [01] [01]\nthe eye is in .*\\(30, 90\\).*\nthe ray meets wall 2 at \\(30, 55\\), 25 away")

# tests/install runs this one, against the installed libraries.
add_executable(example_nodes nodes.c)
target_link_libraries(example_nodes PRIVATE kerf::kerf)
