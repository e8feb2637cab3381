/* JT_ALLOW_JSON5: what it reads, what it refuses, and that all printed from it is JSON. */
#include <stdlib.h>

#include "jtape/edit.h"
#include "jtape/search.h"
#include "jtape/select.h"
#include "jtape/stream.h"
#include "jtape/write.h"
#include "support/allocator.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"

static const jt_write_options as_typed = {.flags = JT_WRITE_NUMBERS_AS_TYPED | JT_WRITE_NAN_INF};

/* With spans it is printed as `json`, and under any other flag it has the values of that. */
static void expect_json5(const char *json5, const char *json)
{
    static const uint32_t flags[] = {JT_KEEP_SPANS, 0, JT_COPY_INPUT, JT_REJECT_DUPLICATES,
                                     JT_ALLOW_NAN_INF};
    text padded = {0}; /* the writer has a path of its own for tokens far from the end */
    text_printf(&padded, "%s\n%99s", json5, "");
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        jt_doc *const doc = parse_valid(padded.bytes, JT_ALLOW_JSON5 | flags[i]);
        jt_doc *const strict = parse_valid(json, JT_ALLOW_NAN_INF | flags[i]);
        cr_assert_null(compare_values(jt_root(doc), jt_root(strict), 0), "%s", json5);
        char *const printed = jt_to_json(jt_root(doc), NULL, &as_typed, NULL);
        if (flags[i] == JT_KEEP_SPANS)
            cr_assert_str_eq(printed, json);
        free(printed);
        jt_doc_free(strict);
        jt_doc_free(doc);
    }
    text_free(&padded);
}

static const char *expect_no_json5(const char *json5, jt_status status, size_t offset)
{
    return expect_refused(json5, strlen(json5), options_with(JT_ALLOW_JSON5), status, offset)
        .message;
}

Test(json5, keys)
{
    expect_json5("{a:1,$_b2:2,null:3,'x\"':4,\"y\":5,}",
                 "{\"a\":1,\"$_b2\":2,\"null\":3,\"x\\\"\":4,\"y\":5}");
    expect_json5("{\u00FCber:1,\u2167e\u0301\u200D:2,\\u0061\\u0031:3,\U00020000\u00A0:4}",
                 "{\"\u00FCber\":1,\"\u2167e\u0301\u200D\":2,\"a1\":3,\"\U00020000\":4}");
    expect_no_json5("{1a:1}", JT_ERR_SYNTAX, 1);
    expect_no_json5("{a-b:1}", JT_ERR_SYNTAX, 2);
    expect_no_json5("{\u0301:1}", JT_ERR_SYNTAX, 1);
    expect_no_json5("{a\\u002D:1}", JT_ERR_STRING, 2);
    expect_no_json5("{a\xFF:1}", JT_ERR_ENCODING, 2);
    cr_assert(strstr(expect_no_json5("{\u201Ca\u201D:1}", JT_ERR_SYNTAX, 1), "curly"));
    expect_refused("{a:1,'a':2}", 11, options_with(JT_ALLOW_JSON5 | JT_REJECT_DUPLICATES),
                   JT_ERR_DUPLICATE_KEY, 5);
}

Test(json5, strings)
{
    expect_json5("['','a\"b','\\'',\"'\",\"a\tb\"]", "[\"\",\"a\\\"b\",\"'\",\"'\",\"a\\tb\"]");
    expect_json5("'\\x41\\xe9\\0\\v\\q\\\u00E9\\n\\\\\\/\\uD83D\\uDE00'",
                 "\"A\u00E9\\u0000\\u000bq\u00E9\\n\\\\/\U0001F600\"");
    expect_json5("\"a\\\nb\\\r\nc\\\rd\\\u2028e\u2029\"", "\"abcde\u2029\"");
    expect_no_json5("'a\nb'", JT_ERR_STRING, 2);
    expect_no_json5("'\\1'", JT_ERR_STRING, 1);
    expect_no_json5("'\\01'", JT_ERR_STRING, 1);
    expect_no_json5("'\\x4'", JT_ERR_STRING, 1);
    expect_no_json5("'\\uD800'", JT_ERR_SURROGATE, 1);
    expect_no_json5("'\\\xFF'", JT_ERR_ENCODING, 2);
    cr_assert(strstr(expect_no_json5("['a' 'b']", JT_ERR_SYNTAX, 5), "expected ','"));

    jt_doc *const doc = parse_valid("{k:'v\xFF',l:'it'}", JT_ALLOW_JSON5 | JT_REPLACE_BAD_UNICODE);
    cr_assert_str_eq(jt_cstring_or(jt_get(jt_root(doc), "k"), ""), "v\uFFFD");
    cr_assert_str_eq(jt_cstring_or(jt_get(jt_root(doc), "l"), ""), "it");
    jt_doc_free(doc);
}

Test(json5, numbers)
{
    expect_json5("[+1,.5,-.5e1,5.,+5.E+2,1.10,0x1F,-0XaB,0x0,-0x0,+0,1e+2]",
                 "[1,0.5,-0.5e1,5.0,5.0E+2,1.10,31,-171,0,-0,0,1e+2]");
    expect_json5("[0xFFFFFFFFFFFFFFFF,-0x8000000000000000,0x10000000000000000,+1e999]",
                 "[18446744073709551615,-9223372036854775808,18446744073709551616,1e999]");
    expect_json5("[.99999999999999999999,NaN,-NaN,+Infinity,-Infinity]",
                 "[0.99999999999999999999,NaN,NaN,Infinity,-Infinity]");
    expect_no_json5("[.]", JT_ERR_NUMBER, 2);
    expect_no_json5("[+-1]", JT_ERR_NUMBER, 2);
    expect_no_json5("[0x]", JT_ERR_NUMBER, 3);
    expect_no_json5("[+01]", JT_ERR_NUMBER, 3);
    expect_no_json5("[1.e]", JT_ERR_NUMBER, 4);
    expect_no_json5("[0x1.8]", JT_ERR_SYNTAX, 4);
    expect_no_json5("[nan]", JT_ERR_SYNTAX, 1);
    expect_no_json5("[-Inf]", JT_ERR_SYNTAX, 1);
}

Test(json5, a_number_has_its_place_in_the_text_and_its_spelling_in_json)
{
    jt_doc *const doc = parse_valid("[0x10, +16., 16]", JT_ALLOW_JSON5 | JT_KEEP_SPANS);
    const jt_value hex = jt_at(jt_root(doc), 0), point = jt_at(jt_root(doc), 1);
    jt_range span;
    jt_str spelling;
    bool equal = false;
    cr_assert(!jt_span(point, &span) && span.offset == 7 && span.len == 4);
    cr_assert(!jt_as_number_text(hex, &spelling) && jt_str_equals(spelling, "16"));
    cr_assert(integer_is(hex, 16) && integer_is(point, 16));
    cr_assert(!jt_equal(hex, point, &equal) && equal);
    jt_doc_free(doc);
}

Test(json5, hexadecimal_numbers_reach_the_largest_double)
{
    text hex = {0};
    text_printf(&hex, "0xFFFFFFFFFFFFF8%0242d", 0);
    jt_doc *const doc = parse_valid(hex.bytes, JT_ALLOW_JSON5);
    cr_assert_eq(jt_double_or(jt_root(doc), 0), 0x1.FFFFFFFFFFFFFp1023);
    jt_doc_free(doc);
    text_add(&hex, "0");
    expect_no_json5(hex.bytes, JT_ERR_NUMBER, 258);
    text_free(&hex);
}

Test(json5, white_space_and_comments)
{
    expect_json5("\uFEFF\v[\f1\u00A0,\uFEFF2\u3000,// c\u20283/*\u2029*/,]\u2029", "[1,2,3]");
    expect_no_json5("[1,\u200B2]", JT_ERR_SYNTAX, 3);
    expect_no_json5("\f// only", JT_ERR_EMPTY, 8);
    expect_no_json5("{,}", JT_ERR_SYNTAX, 1);
}

static const char all_forms[] =
    "{k\\u00E9\u00E9:'\\x41\\\n\u00E9',/**/l:[-.5e+1,0xF,-Infinity,NaN,null,],}";

Test(json5, every_start_of_a_text_is_cut_short)
{
    for (size_t len = 1; len < strlen(all_forms); len++)
        expect_refused(all_forms, len, options_with(JT_ALLOW_JSON5), JT_ERR_TRUNCATED, len);
}

Test(json5, each_allocation_may_fail)
{
    text json5 = {0};
    text_add(&json5, "[");
    for (size_t i = 0; i < 2000; i++)
        text_printf(&json5, "%s,", all_forms);
    text_add(&json5, "]");
    jt_doc *doc = NULL;
    for (size_t fail_at = 1; !doc; fail_at++) {
        counter c;
        counter_init(&c);
        c.fail_at = fail_at;
        c.keep_failing = true;
        jt_options opt = counter_options(&c);
        opt.flags = JT_ALLOW_JSON5 | JT_KEEP_SPANS;
        jt_error err;
        doc = jt_parse(json5.bytes, json5.len, &opt, &err);
        cr_assert(doc ? jt_size(jt_root(doc)) == 2000 : err.status == JT_ERR_NO_MEMORY);
        jt_doc_free(doc);
        cr_assert_eq(c.blocks, 0);
    }
    text_free(&json5);
}

Test(json5, json_means_the_same)
{
    const jt_options json5 = options_with(JT_ALLOW_JSON5 | JT_KEEP_SPANS);
    const jt_options strict = options_with(JT_KEEP_SPANS);
    text json = {0};
    for (rng r = {0}; json.len < 2000;) {
        const size_t size = json.len;
        text_clear(&json);
        generate_json(&r, size + 20, &json);
        expect_same(compare_parses(json.bytes, json.len, &json5, &strict), &json5, json.bytes,
                    json.len);
    }
    text_free(&json);
}

Test(json5, streams_and_searches_refuse_it_by_name)
{
    const jt_options opt = options_with(JT_ALLOW_JSON5 | JT_KEEP_SPANS);
    jt_error err;
    cr_assert_null(jt_stream_new(&(jt_stream_options){.parse = &opt}, &err));
    cr_assert(err.status == JT_ERR_ARGUMENT && strstr(err.message, "JSON5"));
    jt_doc *const doc = parse_valid("{a:1}", opt.flags);
    cr_assert_null(jt_search_new(doc, NULL, &err));
    cr_assert(err.status == JT_ERR_ARGUMENT && strstr(err.message, "JSON5"));
    jt_doc_free(doc);
}

Test(json5, a_selection_from_a_file)
{
    text json5 = {0};
    text_printf(&json5, "{skip:'}%300000s',k:[+1,.5,'a\"'/**/,{in_:0xF,},],'l':2,}", "");
    jt_selection *const some = jt_selection_new((const char *[]){"$.k", "$.l"}, 2, NULL, NULL);
    for (uint32_t spans = 0; spans <= JT_KEEP_SPANS; spans += JT_KEEP_SPANS) {
        const jt_options opt = {.flags = JT_ALLOW_JSON5 | spans, .select = some};
        jt_doc *const doc = jt_parse_file(scratch_file("f", json5.bytes, json5.len), &opt, NULL);
        char *const printed = jt_to_json(jt_root(doc), NULL, &as_typed, NULL);
        cr_assert_str_eq(printed, "{\"k\":[1,0.5,\"a\\\"\",{\"in_\":15}],\"l\":2}");
        free(printed);
        jt_doc_free(doc);
    }
    jt_selection_free(some);
    text_free(&json5);
}

/* `context` points to whether the file is valid. */
static void check_json5_file(const char *path, const text *content, void *context)
{
    const jt_options opt = options_with(JT_ALLOW_JSON5 | JT_KEEP_SPANS);
    jt_doc *const doc = jt_parse(content->bytes, content->len, &opt, NULL);
    cr_assert_eq(doc != NULL, *(const bool *)context, "%s", path);
    if (!doc)
        return;
    char *const printed = jt_to_json(jt_root(doc), NULL, &as_typed, NULL);
    jt_doc *const again = parse_valid(printed, JT_ALLOW_NAN_INF);
    cr_assert_null(compare_values(jt_root(doc), jt_root(again), 0), "%s", path);
    jt_doc_free(again);
    jt_doc_free(doc);
    free(printed);
}

Test(json5, the_public_suite)
{
    NEED_DATA("json5");
    static const struct {
        const char *pattern;
        bool is_valid;
    } kinds[] = {{"*/*.json5", true}, {"*/*.json", true}, {"*/*.js", false}, {"*/*.txt", false}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        cr_assert_gt(each_file(data_path("json5"), kinds[i].pattern, check_json5_file,
                               &(bool){kinds[i].is_valid}),
                     0);
}
