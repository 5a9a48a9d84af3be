/* Text from users stays text. */
#include "support/testing.h"

#include "base/text.h"

#include <math.h>

static const kerf_host HOST = {.struct_size = sizeof(kerf_host)};

static void assert_written(void (*put)(buffer *, const char *), const char *text,
                           const char *expected)
{
    buffer out = {.host = &HOST};
    put(&out, text);
    buffer_u8(&out, 0);
    assert_string_equal(out.data, expected);
    buffer_free(&out);
}

static void text_stays_text(void **state)
{
    (void)state;
    assert_written(text_put_json, "\"\\\n</script>", "\"\\\"\\\\\\u000a\\u003c/script>\"");
    assert_written(text_put_json, "é\xE9\xF0\x9F\x8C\x8D\xE2\x80\xA8",
                   "\"éé\xF0\x9F\x8C\x8D\\u2028\"");
    assert_written(text_put_markup, "<a b='&'>\1", "&#60;a b=&#39;&#38;&#39;&#62;?");
    assert_written(text_put_printable, "\x1b[2J\xC2\x9B\xE2\x82", "?[2J?â?");
}

static void json_numbers_read_back_exactly(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 1000; i++) {
        double value = i ? double_from_bits(random_next(&random)) : NAN;
        buffer out = {.host = &HOST};
        text_put_json_number(&out, value);
        buffer_u8(&out, 0);
        if (isfinite(value))
            require(strtod((const char *)out.data, NULL) == value);
        else
            assert_string_equal(out.data, "null");
        buffer_free(&out);
    }
}

static void a_copy_that_does_not_fit_ends_between_characters(void **state)
{
    (void)state;
    char copy[8];
    assert_int_equal(text_copy_printable(copy, sizeof copy, "\n\xE9\xF0\x9F\x8C\x8Dmore"), 7);
    assert_string_equal(copy, "?é\xF0\x9F\x8C\x8D");
}

static void a_message_is_one_line(void **state)
{
    (void)state;
    kerf_error error;
    error_set(&error, KERF_ERROR_BAD_INPUT, "no map %s", "A\nB");
    error_prefix(&error, "%s", "\x1b.wad");
    assert_string_equal(error.message, "?.wad: no map A?B");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(json_numbers_read_back_exactly),
        cmocka_unit_test(a_copy_that_does_not_fit_ends_between_characters),
        cmocka_unit_test(a_message_is_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
