/* What is cJSON's own. The tests in tests/shim are part of this suite too. */
#include <jtape.h>
#include <langinfo.h>

#include "shim/expect.h"
#include "shim/hooks.h"
#include "support/guard.h"
#include "ways.h"

void install_hooks(void *(*allocate)(size_t), void (*release)(void *))
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
}

Test(cjson, its_leniencies_that_are_certain_are_fast)
{
    expect_path(FAST, STRING, "\xEF\xBB\xBF[1]");
    expect_path(FAST, STRING_OPTS, "[1] and more");
    expect_path(FAST, STRING_TERMINATED, "[1] \x01\n");
    expect_path(PASSED_ON, STRING_TERMINATED, "[1] and more");
    expect_path(FAST, BUFFER, "42");
    expect_path(FAST, BUFFER, "[1e999,-1e999]");
    expect_path(FAST, STRING, "{\"a\\u0000b\":\"c\\u0000d\",\"a\":18446744073709551616}");
}

Test(cjson, success_clears_the_error_pointer)
{
    const char *const bad = "[1,x]";
    new_counts();
    cr_assert_null(cJSON_Parse(bad));
    cr_assert_eq(cJSON_GetErrorPtr(), bad + 3);
    cJSON_Delete(cJSON_Parse("[1]"));
    cr_assert_null(cJSON_GetErrorPtr());
    expect_counts(1, 1, bad);
}

/* The suite is linked with --wrap=nl_langinfo, since few machines have such a locale installed. */
static char decimal_point[] = ".";

char *__wrap_nl_langinfo(nl_item item)
{
    return item == RADIXCHAR ? decimal_point : NULL;
}

Test(cjson, another_decimal_point_is_left_to_the_host)
{
    decimal_point[0] = ',';
    expect_path(PASSED_ON, STRING, "[1.5]");
}

Test(cjson, no_text_is_left_to_the_host)
{
    const char *const bad = "x";
    cr_assert_null(cJSON_Parse(bad));
    new_counts();
    cr_assert(!cJSON_Parse(NULL) && cJSON_GetErrorPtr() == bad);
    cr_assert(!cJSON_ParseWithLength(NULL, 5) && !cJSON_GetErrorPtr());
    expect_counts(0, 2, "NULL");
}

Test(cjson, a_number_past_63_bytes_is_left_to_the_host_wherever_it_stands)
{
    text json = {0};
    for (size_t indent = 0; indent < 70; indent++) {
        for (size_t len = 63; len <= 64; len++) {
            text_clear(&json);
            text_repeat(&json, " ", indent);
            text_add(&json, "[-1.");
            text_repeat(&json, "5", len - 6);
            text_add(&json, "E+1]");
            expect_path(len == 63 ? FAST : PASSED_ON, BUFFER, json.bytes);
        }
    }
    text_clear(&json);
    text_printf(&json, "[\"%0200d\"]", 0);
    expect_path(FAST, BUFFER, json.bytes);
    text_free(&json);
}

/* The suite is linked with --wrap=jt_parse_into. */
static _Thread_local size_t attempts;

jt_status __real_jt_parse_into(jt_doc *doc, const char *json, size_t len, jt_error *err);

jt_status __wrap_jt_parse_into(jt_doc *doc, const char *json, size_t len, jt_error *err)
{
    attempts++;
    return __real_jt_parse_into(doc, json, len, err);
}

/* Some versions stop after 63 digits, so a loop would come back for each piece of a long run. */
Test(cjson, a_long_run_of_digits_is_not_even_tried)
{
    text digits = {0};
    text_repeat(&digits, "1", 64);
    expect_path(PASSED_ON, BUFFER_OPTS, digits.bytes);
    cr_assert_eq(attempts, 0);
    expect_path(FAST, BUFFER_OPTS, digits.bytes + 1);
    cr_assert_eq(attempts, jt_shim_vouched_version() ? 1 : 0);
    text_free(&digits);
}

Test(cjson, a_length_may_run_past_a_terminated_text)
{
    static const char json[] = "\xEF\xBB\xBF[1,2]";
    guard pages = guard_new(sizeof json);
    const char *const bytes = guard_place(&pages, json, sizeof json, GUARD_AFTER);
    new_counts();
    cJSON *const tree = cJSON_ParseWithLength(bytes, SIZE_MAX);
    cr_assert_eq(cJSON_GetArraySize(tree), 2);
    expect_counts(1, 0, json);
    cJSON_Delete(tree);
    guard_free(&pages);
}

Test(cjson, values_of_one_size_in_a_long_buffer_are_parsed_once_each)
{
    enum { VALUES = 50 };
    text value = {0}, all = {0};
    text_add(&value, "[");
    text_repeat(&value, "1,", 5000);
    text_add(&value, "1]");
    text_repeat(&all, value.bytes, VALUES);
    for (size_t at = 0; at < all.len; at += value.len)
        cr_assert_eq(parse_first(all.bytes + at, all.len - at), value.len);
    cr_assert_leq(attempts, VALUES + 2);
    text_free(&all);
    text_free(&value);
}
