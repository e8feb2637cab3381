/* Every kernel on random texts and against guard pages, and the choice among them. */
#include <stdlib.h>

#include "engine/dispatch.h"
#include "kernels/checks.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"

static void expect_clean(tally t)
{
    cr_assert_gt(t.checked, 0);
    cr_assert_eq(t.failed, 0);
}

Test(kernels, agree_on_random_texts)
{
    for (size_t k = 0; jt_kernel_name(k); k++)
        expect_clean(check_random_texts(jt_kernel_name(k), UNLESS_SANITIZED(4000, 600)));
}

/* Left to themselves, the kernels give most of these texts to the short engine. */
Test(kernels, agree_on_short_texts_in_the_two_pass_engine)
{
    jt_engine_prefer(JT_ENGINE_TWO_PASS);
    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        expect_clean(check_random_texts(jt_kernel_name(k), UNLESS_SANITIZED(3000, 400)));
        expect_clean(check_guarded_lengths(jt_kernel_name(k)));
    }
}

Test(kernels, agree_deep_inside_long_texts)
{
    for (size_t k = 0; jt_kernel_name(k); k++)
        expect_clean(check_long_texts(jt_kernel_name(k)));
}

Test(kernels, stay_inside_inputs_of_every_length)
{
    for (size_t k = 0; jt_kernel_name(k); k++)
        expect_clean(check_guarded_lengths(jt_kernel_name(k)));
}

static void expect_prefixes(const char *json, size_t len)
{
    for (size_t k = 0; jt_kernel_name(k); k++)
        expect_clean(check_guarded_prefixes(jt_kernel_name(k), json, len));
}

Test(kernels, stay_inside_every_prefix_of_random_documents)
{
    rng r = {4};
    for (size_t round = 0; round < UNLESS_SANITIZED(12, 3); round++) {
        text json = {0};
        generate_json(&r, 800, &json);
        const size_t start = strspn(json.bytes, " \t\r\n");
        expect_prefixes(json.bytes + start, json.len - start);
        text_free(&json);
    }
}

Test(kernels, stay_inside_every_prefix_of_real_documents)
{
    static const char *const records[][2] = {
        {"bench/twitter.json", "/statuses/0"},
        {"bench/twitterescaped.json", "/statuses/0"},
        {"bench/github_events.json", "/0"},
        {"bench/canada.json", "/features/0/geometry/coordinates/0"}};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        NEED_DATA(records[i][0]);
        text json = read_file(data_path(records[i][0]));
        jt_doc *const doc = parse_valid(json.bytes, JT_KEEP_SPANS);
        jt_range span;
        cr_assert_eq(jt_span(jt_pointer(jt_root(doc), records[i][1]), &span), JT_OK);
        expect_prefixes(json.bytes + span.offset, span.len);
        jt_doc_free(doc);
        text_free(&json);
    }
}

static void expect_file_valid(const char *path, const text *json, void *context)
{
    (void)path, (void)context;
    expect_valid(json->bytes, json->len, options_with(UNLESS_SANITIZED(0, JT_KEEP_SPANS)));
}

Test(kernels, read_every_value_of_real_documents)
{
    NEED_DATA("bench");
    const char *const pattern = UNLESS_SANITIZED("*.json", "tw*.json");
    cr_assert_gt(each_file(data_path("bench"), pattern, expect_file_valid, NULL), 0);
}

Test(kernels, unescape_every_code_point)
{
    text json = {0};
    text_add(&json, "[\"");
    for (unsigned code = 0; code < 0x110000; code += code < 0x10000 ? 1 : 257) {
        if (code >= 0x10000)
            text_printf(&json, "\\u%04X\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
        else if (code < 0xD800 || code > 0xDFFF)
            text_printf(&json, code % 2 ? "\\u%04x" : "\\u%04X", code);
        text_add(&json, code % 37 == 0 ? "\",\"" : code % 5 == 0 ? "x" : "");
    }
    text_add(&json, "\"]");
    expect_valid(json.bytes, json.len, options_with(0));
    text_free(&json);
}

/* Each byte in turn takes each place in a text that has every kind of token. */
Test(kernels, agree_on_every_change_of_one_byte)
{
    char json[] =
        "{\"k\":[true,false,null,-12.5e+3,0,\"a\\n\\u00e9\\ud83d\\ude00\xC3\xA9\"], "
        "\"\":{},\"n\":[12,1.25,[]]}"
        "                                                                                ";
    jt_options opt = JT_OPTIONS_INIT, scalar = JT_OPTIONS_INIT;
    scalar.kernel = "scalar";
    const size_t len = sizeof json - 1, end = (size_t)(strrchr(json, '}') - json) + 2;
    for (size_t at = 0; at < end; at++) {
        const char original = json[at];
        for (unsigned byte = 0; byte < 256; byte++) {
            json[at] = (char)byte;
            for (size_t k = 0; jt_kernel_name(k + 1); k++) {
                opt.kernel = jt_kernel_name(k);
                expect_same(compare_parses(json, len, &opt, &scalar), &opt, json, len);
            }
        }
        json[at] = original;
    }
}

static const char *kernel_chosen(const char *name, jt_error *err)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.kernel = name;
    jt_doc *const doc = jt_doc_new(&opt, err);
    const char *const chosen = doc ? jt_doc_kernel(doc) : NULL;
    jt_doc_free(doc);
    return chosen;
}

Test(choice, the_fastest_is_the_default_and_scalar_is_last)
{
    unsetenv("JTAPE_KERNEL");
    cr_assert_str_eq(kernel_chosen(NULL, NULL), jt_kernel_name(0));
    size_t count = 0;
    for (; jt_kernel_name(count); count++)
        cr_assert_str_eq(kernel_chosen(jt_kernel_name(count), NULL), jt_kernel_name(count));
    cr_assert_str_eq(jt_kernel_name(count - 1), "scalar");
    cr_assert_null(jt_kernel_name(SIZE_MAX));
}

Test(choice, the_environment_chooses_unless_the_options_do)
{
    setenv("JTAPE_KERNEL", "scalar", 1);
    cr_assert_str_eq(kernel_chosen(NULL, NULL), "scalar");
    cr_assert_str_eq(kernel_chosen(jt_kernel_name(0), NULL), jt_kernel_name(0));
}

Test(choice, a_wrong_name_in_the_environment_is_an_error_that_names_it)
{
    setenv("JTAPE_KERNEL", "fastest", 1);
    jt_error err;
    cr_assert_null(jt_parse("1", 1, NULL, &err));
    cr_assert_eq(err.status, JT_ERR_KERNEL);
    cr_assert(strstr(err.message, "JTAPE_KERNEL"), "%s", err.message);
    cr_assert_str_eq(kernel_chosen("scalar", NULL), "scalar");
}

Test(choice, a_kernel_that_is_not_listed_is_an_error)
{
    static const char *const names[] = {"avx512", "avx2", "sse42", "neon", "avx", "scalar2"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bool listed = false;
        for (size_t k = 0; jt_kernel_name(k); k++)
            listed |= strcmp(names[i], jt_kernel_name(k)) == 0;
        jt_error err;
        cr_assert_eq(kernel_chosen(names[i], &err) != NULL, listed, "%s", names[i]);
        cr_assert_eq(err.status, listed ? JT_OK : JT_ERR_KERNEL);
    }
}
