/* The streaming writer: the order of calls, and what it keeps. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "model.h"

/* A call for each character of a script: a bracket, k for a key, or v for a value. */
static jt_status play(jt_writer *w, char step)
{
    switch (step) {
    case '{':
        return jt_write_begin_object(w);
    case '}':
        return jt_write_end_object(w);
    case '[':
        return jt_write_begin_array(w);
    case ']':
        return jt_write_end_array(w);
    case 'k':
        return jt_write_key(w, "k");
    default:
        return jt_write_int64(w, 7);
    }
}

/* Steps over one value of a script, by the grammar. NULL if there is none. */
static const char *skip_value(const char *script)
{
    if (*script == 'v')
        return script + 1;
    if (*script != '[' && *script != '{')
        return NULL;
    const char close = *script++ == '[' ? ']' : '}';
    while (script && *script != close)
        script = close == ']' ? skip_value(script) : *script == 'k' ? skip_value(script + 1) : NULL;
    return script ? script + 1 : NULL;
}

Test(writer, accepts_exactly_the_orders_of_calls_that_are_json)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    size_t accepted = 0;
    for (size_t n = 0; n < 335923; n++) { /* all scripts of up to 7 steps */
        char script[9] = "";
        jt_writer_reset(w);
        for (size_t rest = n, i = 0; rest; rest = (rest - 1) / 6, i++) {
            script[i] = "{}[]kv"[(rest - 1) % 6];
            play(w, script[i]);
        }
        const char *const end = skip_value(script);
        const bool valid = end && !*end;
        if (jt_writer_finish(w, NULL) != (valid ? JT_OK : JT_ERR_ARGUMENT))
            cr_assert_fail("the script %s", script);
        if (valid)
            jt_doc_free(parse_with(jt_writer_text(w).ptr, 0));
        accepted += valid;
    }
    cr_assert_gt(accepted, 50);
    jt_writer_free(w);
}

Test(writer, says_what_was_due)
{
    static const char *const cases[][2] = {{"{v", "write a key"},      {"{kk", "write its value"},
                                           {"{k}", "write its value"}, {"[v", "end the array"},
                                           {"[}", "end the array"},    {"vv", "complete"},
                                           {"", "write a value"},      {"]", "no array or object"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jt_writer *const w = jt_writer_new(NULL, NULL);
        for (const char *step = cases[i][0]; *step; step++)
            play(w, *step);
        jt_error err;
        cr_expect_eq(jt_writer_finish(w, &err), JT_ERR_ARGUMENT);
        cr_expect(strstr(err.message, cases[i][1]), "%s: %s", cases[i][0], err.message);
        jt_writer_free(w);
    }
}

Test(writer, embeds_a_value_at_its_own_depth)
{
    jt_doc *const doc = parse_with("{\"b\":[1]}", 0);
    const jt_write_options opt = write_options(0, 1);
    jt_writer *const w = jt_writer_new(&opt, NULL);
    jt_write_begin_object(w);
    jt_write_key(w, "a");
    jt_write_value(w, jt_root(doc));
    jt_write_keyn(w, "\0", 1);
    jt_write_begin_array(w);
    jt_write_value(w, jt_get(jt_root(doc), "b"));
    jt_write_string(w, "");
    jt_write_end_array(w);
    jt_write_end_object(w);
    cr_assert_null(jt_writer_text(w).ptr);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_str_eq(jt_writer_text(w).ptr, "{\n \"a\": {\n  \"b\": [\n   1\n  ]\n },\n"
                                            " \"\\u0000\": [\n  [\n   1\n  ],\n  \"\"\n ]\n}");
    jt_writer_free(w);
    jt_doc_free(doc);
}

Test(writer, lines_take_any_number_of_values)
{
    const jt_write_options opt = write_options(JT_WRITE_LINES, 0);
    text out = {0};
    jt_writer *const w = jt_writer_new_callback(collect, &out, &opt, NULL);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_eq(out.len, 0);
    for (const char *step = "v{kv}"; *step; step++)
        play(w, *step);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    jt_write_null(w);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_null(jt_writer_text(w).ptr);
    jt_write_begin_array(w);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_ERR_ARGUMENT);
    cr_assert_str_eq(out.bytes, "7\n{\"k\":7}\nnull\n");
    jt_writer_free(w);
    text_free(&out);
}

Test(writer, keeps_its_first_error_until_reset)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_write_begin_array(w);
    jt_write_bool(w, true);
    cr_assert_eq(jt_write_double(w, NAN), JT_ERR_RANGE);
    for (const char *step = "v{k}[]"; *step; step++)
        cr_assert_eq(play(w, *step), JT_ERR_RANGE);
    cr_assert_eq(jt_write_string(w, NULL), JT_ERR_RANGE);
    cr_assert_eq(jt_writer_fail(w, JT_ERR_TYPE, "later"), JT_ERR_RANGE);
    jt_error err;
    cr_assert_eq(jt_writer_finish(w, &err), JT_ERR_RANGE);
    cr_assert(strstr(err.message, "NaN"));
    cr_assert_eq(err.offset, strlen("[true,"));
    cr_assert_null(jt_writer_text(w).ptr);

    jt_writer_reset(w);
    jt_write_null(w);
    cr_assert_eq(jt_writer_finish(w, &err), JT_OK);
    cr_assert_eq(err.status, JT_OK);
    cr_assert_str_eq(jt_writer_text(w).ptr, "null");
    jt_writer_free(w);
}

static void expect_refused(jt_writer *w, jt_status got, jt_status expected)
{
    cr_expect_eq(got, expected);
    cr_expect_eq(jt_writer_finish(w, NULL), expected);
    jt_writer_reset(w);
}

Test(writer, refuses_what_json_cannot_hold)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    expect_refused(w, jt_write_double(w, INFINITY), JT_ERR_RANGE);
    expect_refused(w, jt_write_double(w, -INFINITY), JT_ERR_RANGE);
    expect_refused(w, jt_write_string(w, "caf\xE9"), JT_ERR_ENCODING);
    expect_refused(w, jt_write_stringn(w, "😀", 3), JT_ERR_ENCODING);
    expect_refused(w, jt_write_string(w, NULL), JT_ERR_ARGUMENT);
    expect_refused(w, jt_write_number_text(w, NULL, 0), JT_ERR_ARGUMENT);
    expect_refused(w, jt_write_stringn(w, "a", SIZE_MAX), JT_ERR_ARGUMENT);
    expect_refused(w, jt_write_number_text(w, "1", SIZE_MAX), JT_ERR_ARGUMENT);
    expect_refused(w, jt_write_json_text(w, "1", SIZE_MAX), JT_ERR_ARGUMENT);
    expect_refused(w, jt_write_value(w, jt_root(NULL)), JT_ERR_NOT_FOUND);
    expect_refused(w, jt_writer_fail(w, JT_ERR_TYPE, NULL), JT_ERR_TYPE);
    jt_write_begin_object(w);
    expect_refused(w, jt_write_key(w, "\xED\xA0\x80"), JT_ERR_ENCODING);
    jt_write_begin_object(w);
    expect_refused(w, jt_write_key(w, NULL), JT_ERR_ARGUMENT);
    jt_write_begin_object(w);
    expect_refused(w, jt_write_keyn(w, "a", SIZE_MAX), JT_ERR_ARGUMENT);

    static const char *const not_numbers[] = {"",   "-",   "01",   "+1",  "1.",  ".5",    "1e",
                                              "1 ", "1e+", "1.e3", "NaN", "--1", "1e5.0", "1,2"};
    for (size_t i = 0; i < sizeof not_numbers / sizeof *not_numbers; i++)
        expect_refused(w, jt_write_number_text(w, not_numbers[i], strlen(not_numbers[i])),
                       JT_ERR_NUMBER);
    jt_writer_free(w);
}

Test(writer, null_acts_as_one_that_failed)
{
    for (const char *step = "{}[]kv"; *step; step++)
        cr_expect_eq(play(NULL, *step), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_null(NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_bool(NULL, true), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_uint64(NULL, 1), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_double(NULL, 1), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_string(NULL, ""), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_number_text(NULL, "x", 1), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_value(NULL, jt_root(NULL)), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_writer_fail(NULL, JT_ERR_TYPE, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_writer_finish(NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect_null(jt_writer_text(NULL).ptr);
    jt_writer_reset(NULL);
    jt_writer_free(NULL);
}
