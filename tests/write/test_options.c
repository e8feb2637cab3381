/* max_size, what JSON cannot hold, sorted keys, and texts that are JSON already. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "jtape/edit.h"
#include "model.h"
#include "support/allocator.h"
#include "support/must.h"
#include "support/rng.h"

static jt_writer *writer_with(uint32_t flags, uint32_t indent)
{
    const jt_write_options opt = write_options(flags, indent);
    return jt_writer_new(&opt, NULL);
}

/* Frees the writer. */
static void expect_text(jt_writer *w, const char *expected)
{
    jt_error err;
    cr_assert_eq(jt_writer_finish(w, &err), JT_OK, "%s", err.message);
    cr_assert_str_eq(jt_writer_text(w).ptr, expected);
    jt_writer_free(w);
}

/* ---- max_size -------------------------------------------------------------------------------- */

static void expect_limit(jt_value v, jt_write_options opt, size_t full, size_t limit)
{
    counter c;
    counter_init(&c);
    opt.allocator = &c.allocator;
    opt.max_size = limit;
    const jt_status expected = limit < full ? JT_ERR_TOO_LARGE : JT_OK;
    jt_error err;
    size_t len = 0;
    char *const json = jt_to_json(v, &len, &opt, &err);
    MUST(err.status == expected && (json ? len == full : err.offset == limit));
    MUST(c.peak <= limit + (17 << 10));
    if (json)
        c.allocator.release(&c, json, len + 1);

    text got = {0};
    MUST(jt_to_callback(v, collect, &got, &opt, NULL) == expected && got.len <= limit);
    MUST(c.blocks == 0);
    text_free(&got);
}

Test(max_size, is_exact_and_bounds_the_memory)
{
    text json = {0};
    text_add(&json, "[\"");
    text_repeat(&json, "\\n", 30000);
    text_repeat(&json, "\",[1.5,{\"b\":null,\"a\":0}],\"", 2000);
    text_add(&json, "\"]");
    jt_doc *const doc = parse_with(json.bytes, 0);
    const jt_value values[] = {jt_root(doc), jt_at(jt_root(doc), 1)};
    for (size_t i = 0; i < 4; i++) {
        const jt_write_options opt = write_options(i / 2 ? JT_WRITE_LINES : 0, i / 2 * 16);
        size_t full;
        free(jt_to_json(values[i % 2], &full, &opt, NULL));
        for (size_t limit = 1; limit < full; limit = limit * 3 + 1)
            expect_limit(values[i % 2], opt, full, limit);
        for (size_t limit = full - 1; limit <= full + 1; limit++)
            expect_limit(values[i % 2], opt, full, limit);
    }
    jt_doc_free(doc);
    text_free(&json);
}

Test(max_size, counts_all_lines_until_a_reset_and_comes_before_a_later_error)
{
    text got = {0};
    jt_write_options opt = write_options(JT_WRITE_LINES, 0);
    opt.max_size = 10;
    jt_writer *const w = jt_writer_new_callback(collect, &got, &opt, NULL);
    for (int i = 0; i < 3; i++) {
        jt_write_null(w);
        cr_assert_eq(jt_writer_finish(w, NULL), i < 2 ? JT_OK : JT_ERR_TOO_LARGE);
    }
    cr_assert_str_eq(got.bytes, "null\nnull\n");
    jt_writer_reset(w);
    jt_write_string(w, "1234567");
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    jt_write_null(w);
    cr_assert_eq(jt_write_double(w, NAN), JT_ERR_TOO_LARGE);
    jt_writer_free(w);
    text_free(&got);
}

/* ---- What JSON cannot hold ------------------------------------------------------------------- */

Test(lenient, nan_and_the_infinities_are_kept_or_become_null)
{
    const char *const json = "[NaN,Infinity,-Infinity,1e999]";
    const char *const nulls = "[null,null,null,1e999]";
    for (uint32_t typed = 0; typed <= JT_WRITE_NUMBERS_AS_TYPED;
         typed += JT_WRITE_NUMBERS_AS_TYPED) {
        expect_rewritten(json, JT_ALLOW_NAN_INF | JT_KEEP_SPANS, typed | JT_WRITE_NAN_INF, 0, json);
        expect_rewritten(json, JT_ALLOW_NAN_INF, typed | JT_WRITE_NAN_INF_AS_NULL, 0, nulls);
    }
    for (int keep = 0; keep < 2; keep++) {
        jt_writer *const w = writer_with(keep ? JT_WRITE_NAN_INF : JT_WRITE_NAN_INF_AS_NULL, 0);
        jt_write_begin_array(w);
        jt_write_double(w, -NAN);
        jt_write_double(w, INFINITY);
        jt_write_double(w, -INFINITY);
        jt_write_number_text(w, "1e999", 5);
        jt_write_end_array(w);
        expect_text(w, keep ? json : nulls);
    }
    cr_assert_null(writer_with(JT_WRITE_NAN_INF | JT_WRITE_NAN_INF_AS_NULL, 0));
}

/* The example of table 3-8 in the Unicode Standard, and then a surrogate and a cut end. */
Test(lenient, one_replacement_stands_for_the_longest_start_of_a_character)
{
    jt_writer *const w = writer_with(JT_WRITE_REPLACE_BAD_UNICODE | JT_WRITE_ASCII, 0);
    jt_write_begin_object(w);
    jt_write_key(w, "a\xF1\x80\x80\xE1\x80\xC2"
                    "b\x80"
                    "c\x80\xBF"
                    "d");
    jt_write_string(w, "\xED\xA0\x80\n\xC3\xA9\xF0\x9F\x98");
    jt_write_end_object(w);
    expect_text(w, "{\"a\\ufffd\\ufffd\\ufffdb\\ufffdc\\ufffd\\ufffdd\":"
                   "\"\\ufffd\\ufffd\\ufffd\\n\\u00e9\\ufffd\"}");
}

Test(lenient, long_strings_are_mended_as_the_parser_mends_them)
{
    static const char *const parts[] = {"a", "<", "é", "€", "😀", "\x80", "\xE2\x82", "\xFF"};
    rng r = {1};
    for (uint32_t round = 0; round < 60; round++) {
        text json = {0};
        text_add(&json, "\"");
        for (size_t left = rng_below(&r, 6000); left > 0; left--)
            text_add(&json, parts[rng_below(&r, rng_one_in(&r, round % 2 ? 1 : 1000) ? 8 : 5)]);
        text_add(&json, "\"");
        jt_doc *const doc = parse_with(json.bytes, JT_REPLACE_BAD_UNICODE);
        const jt_write_options opt = write_options(round % 3, 0);
        char *const expected = jt_to_json(jt_root(doc), NULL, &opt, NULL);
        jt_writer *const w = writer_with(opt.flags | JT_WRITE_REPLACE_BAD_UNICODE, 0);
        jt_write_stringn(w, json.bytes + 1, json.len - 2);
        expect_text(w, expected);
        free(expected);
        jt_doc_free(doc);
        text_free(&json);
    }
}

/* ---- Sorted keys and tabs -------------------------------------------------------------------- */

Test(sorted, by_code_point_at_every_depth_with_equal_keys_in_order)
{
    expect_rewritten("{\"😀\":0,\"\\uffff\":1,\"b\":[{\"z\":1,\"y\":{}},3,2],\"a\\u0000\":2,\"a\":3,"
                     "\"\":4,\"B\":5,\"\\u0061\":1,\"a\":2}",
                     0, JT_WRITE_SORT_KEYS | JT_WRITE_ASCII, 0,
                     "{\"\":4,\"B\":5,\"a\":3,\"a\":1,\"a\":2,\"a\\u0000\":2,"
                     "\"b\":[{\"y\":{},\"z\":1},3,2],\"\\uffff\":1,\"\\ud83d\\ude00\":0}");
    expect_rewritten("{\"b\":1.10,\"a\":[1]}", JT_KEEP_SPANS,
                     JT_WRITE_SORT_KEYS | JT_WRITE_TABS | JT_WRITE_NUMBERS_AS_TYPED, 0,
                     "{\n\t\"a\": [\n\t\t1\n\t],\n\t\"b\": 1.10\n}");
}

/* In order, each key is followed by itself with a NUL added, and later with a higher byte. */
static void add_keys_in_order(text *keys, size_t *count, const char *start, size_t len)
{
    static const char *const bytes[] = {"\\u0000", "\x7F"};
    text_printf(&keys[(*count)++], "\"%s\":0", start);
    for (size_t i = 0; len > 0 && i < 2; i++) {
        char longer[80];
        snprintf(longer, sizeof longer, "%s%s", start, bytes[i]);
        add_keys_in_order(keys, count, longer, len - 1);
    }
}

Test(sorted, keys_that_differ_at_any_place_or_only_in_length)
{
    enum { LONGEST = 10, KEYS = (2 << LONGEST) - 1 };
    static text keys[KEYS];
    size_t count = 0;
    add_keys_in_order(keys, &count, "", LONGEST);
    text json = {0}, expected = {0};
    for (size_t i = 0; i < KEYS; i++) {
        text_printf(&json, "%c%s", i ? ',' : '{', keys[i * 7919 % KEYS].bytes);
        text_printf(&expected, "%c%s", i ? ',' : '{', keys[i].bytes);
    }
    text_add(&json, "}");
    text_add(&expected, "}");
    expect_rewritten(json.bytes, 0, JT_WRITE_SORT_KEYS, 0, expected.bytes);
    for (size_t i = 0; i < KEYS; i++)
        text_free(&keys[i]);
    text_free(&json);
    text_free(&expected);
}

Test(sorted, objects_of_every_form)
{
    static const size_t counts[] = {1, 2, 3, 5, 8, 28, 29, 33, 1000, 20011};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        text json = {0}, expected = {0};
        for (size_t i = 0; i < counts[c]; i++) {
            text_printf(&json, "%c\"%05zu\":{\"b\":0,\"a\":0}", i ? ',' : '{',
                        i * 7919 % counts[c]);
            text_printf(&expected, "%c\"%05zu\":{\"a\":0,\"b\":0}", i ? ',' : '{', i);
        }
        text_add(&json, "}");
        text_add(&expected, "}");
        expect_rewritten(json.bytes, 0, JT_WRITE_SORT_KEYS, 0, expected.bytes);

        jt_doc *const doc = parse_with(json.bytes, JT_KEEP_SPANS);
        jt_writer *const w = writer_with(JT_WRITE_SORT_KEYS, 0);
        jt_write_value(w, jt_set_root(doc, jt_make_copy(jt_root(doc))));
        expect_text(w, expected.bytes);
        jt_doc_free(doc);
        text_free(&json);
        text_free(&expected);
    }
}

Test(tabs, indent_counts_them_at_any_depth)
{
    enum { DEPTH = 150 };
    jt_writer *const w = writer_with(JT_WRITE_TABS, 2);
    text expected = {0};
    for (size_t i = 1; i <= DEPTH; i++) {
        jt_write_begin_array(w);
        text_add(&expected, "[\n");
        text_repeat(&expected, "\t\t", i);
    }
    jt_write_null(w);
    text_add(&expected, "null");
    for (size_t i = DEPTH; i-- > 0;) {
        jt_write_end_array(w);
        text_add(&expected, "\n");
        text_repeat(&expected, "\t\t", i);
        text_add(&expected, "]");
    }
    expect_text(w, expected.bytes);
    text_free(&expected);
}

/* ---- Embedded texts -------------------------------------------------------------------------- */

Test(embedded, stays_byte_for_byte_whatever_the_layout)
{
    const char *const json = " {\"b\" :19.90,\r\n\"a\":\"\\u0041\\/\"}\n";
    jt_writer *const w = writer_with(JT_WRITE_SORT_KEYS, 1);
    jt_write_begin_array(w);
    jt_write_json_text(w, json, strlen(json));
    jt_write_json_text(w, "1E2,", 3);
    jt_write_end_array(w);
    expect_text(w, "[\n  {\"b\" :19.90,\r\n\"a\":\"\\u0041\\/\"}\n,\n 1E2\n]");
}

Test(embedded, is_refused_unless_it_is_one_value_that_fits_the_options)
{
    static const struct {
        const char *json;
        uint32_t flags;
        jt_status status;
    } cases[] = {{"", 0, JT_ERR_EMPTY},
                 {"1,\"admin\":true", 0, JT_ERR_TRAILING},
                 {"[1", 0, JT_ERR_TRUNCATED},
                 {"\"\xE9.\"", JT_WRITE_REPLACE_BAD_UNICODE, JT_ERR_ENCODING},
                 {"\xEF\xBB\xBF[]", 0, JT_ERR_SYNTAX},
                 {"[NaN]", JT_WRITE_NAN_INF, JT_OK},
                 {"[1,]", 0, JT_ERR_SYNTAX},
                 {"\"é\"", JT_WRITE_HTML_SAFE, JT_OK},
                 {"\"é\"", JT_WRITE_ASCII, JT_ERR_ARGUMENT},
                 {"\"</script>\"", JT_WRITE_ASCII, JT_OK},
                 {"\"</script>\"", JT_WRITE_HTML_SAFE, JT_ERR_ARGUMENT},
                 {"\"\xE2\x80\xA8\"", JT_WRITE_HTML_SAFE, JT_ERR_ARGUMENT},
                 {"[\n]", JT_WRITE_LINES, JT_ERR_ARGUMENT},
                 {"[\n]", JT_WRITE_LINES | JT_WRITE_TABS, JT_OK},
                 {NULL, 0, JT_ERR_ARGUMENT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jt_writer *const w = writer_with(cases[i].flags, 0);
        jt_write_json_text(w, cases[i].json, cases[i].json ? strlen(cases[i].json) : 0);
        cr_expect_eq(jt_writer_finish(w, NULL), cases[i].status, "case %zu", i);
        jt_writer_free(w);
    }
    jt_writer *const w = writer_with(JT_WRITE_NAN_INF_AS_NULL, 0);
    jt_error err;
    jt_write_begin_array(w);
    jt_write_json_text(w, "[\n NaN]", 7);
    cr_expect_neq(jt_writer_finish(w, &err), JT_OK);
    cr_expect(err.offset == 1 && err.line == 2 && err.column == 2);
    jt_writer_free(w);
    cr_expect_eq(jt_write_json_text(NULL, "1", 1), JT_ERR_ARGUMENT);
}

static jt_status embed_and_sort(jt_writer *w, const text *json, jt_value v)
{
    jt_writer_reset(w);
    jt_write_json_text(w, json->bytes, json->len);
    jt_write_value(w, v);
    return jt_writer_finish(w, NULL);
}

Test(embedded, with_sorting_survives_each_refused_allocation_and_then_needs_none)
{
    text json = {0};
    text_repeat(&json, "{\"b\":\"\\n\",\"a\":", 300);
    text_add(&json, "0");
    text_repeat(&json, "}", 300);
    jt_doc *const doc = parse_with(json.bytes, 0);
    size_t fail_at = 0, failures = 0;
    for (bool refused = true; refused;) {
        counter c;
        counter_init(&c);
        jt_write_options opt = write_options(JT_WRITE_SORT_KEYS | JT_WRITE_LINES, 0);
        opt.allocator = &c.allocator;
        jt_writer *const w = jt_writer_new(&opt, NULL);
        c.fail_at = c.calls + ++fail_at;
        const jt_status status = embed_and_sort(w, &json, jt_root(doc));
        refused = c.refusals > 0;
        /* The parser can do without some of what it asks for, and asks again later. */
        cr_assert(status == JT_OK || (refused && status == JT_ERR_NO_MEMORY));
        cr_assert(status != JT_OK || jt_writer_text(w).len == 2 * json.len + 2);
        failures += status != JT_OK;
        c.fail_at = 0;
        for (int round = 0; round < 4; round++) {
            const size_t calls = c.calls;
            cr_assert_eq(embed_and_sort(w, &json, jt_root(doc)), JT_OK);
            cr_assert(jt_writer_text(w).len == 2 * json.len + 2 && (round < 3 || c.calls == calls));
        }
        jt_writer_free(w);
        cr_assert_eq(c.blocks, 0);
    }
    cr_assert_gt(failures, 10);
    jt_doc_free(doc);
    text_free(&json);
}
