/* Options from programs that were built against an older or a newer version. */
#include "support/testing.h"

typedef struct options {
    size_t struct_size;
    uint64_t first, second;
} options;

static void an_older_struct_gets_defaults_for_what_it_lacks(void **state)
{
    (void)state;
    options given = {offsetof(options, second), 1, 2}, own = {0, 9, 9};
    assert_int_equal(sized_struct_read(&own, sizeof own, &given, NULL), KERF_OK);
    require(own.struct_size == sizeof own && own.first == 1 && own.second == 0);
}

static void a_newer_struct_is_refused_only_if_a_new_field_is_set(void **state)
{
    (void)state;
    struct {
        options known;
        uint64_t third;
    } given = {{sizeof given, 1, 2}, 0};
    options own;
    kerf_error error;
    assert_ok(sized_struct_read(&own, sizeof own, &given, &error), &error);
    require(own.first == 1 && own.second == 2);
    given.third = 3;
    assert_int_equal(sized_struct_read(&own, sizeof own, &given, &error), KERF_ERROR_ARGUMENT);
    assert_contains(error.message, "of the library lacks");
}

static void a_size_that_no_struct_has_is_refused(void **state)
{
    (void)state;
    const size_t sizes[] = {0, sizeof(options *), sizeof(options) - 1, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        options given = {sizes[i], 1, 2}, own;
        kerf_error error;
        assert_int_equal(sized_struct_read(&own, sizeof own, &given, &error), KERF_ERROR_ARGUMENT);
        assert_contains(error.message, "set it to sizeof the struct");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_older_struct_gets_defaults_for_what_it_lacks),
        cmocka_unit_test(a_newer_struct_is_refused_only_if_a_new_field_is_set),
        cmocka_unit_test(a_size_that_no_struct_has_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
