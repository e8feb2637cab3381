/* Writing the values of documents. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <string.h>

#include "jtape/edit.h"
#include "model.h"
#include "support/compare.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/guard.h"

Test(values, compact_and_indented)
{
    const char json[] = " { \"a\" : [ 1 , -2.50 , { } , [ ] , [ null ] ] , \"a\" : true } ";
    expect_rewritten(json, 0, 0, 0, "{\"a\":[1,-2.5,{},[],[null]],\"a\":true}");
    expect_rewritten(json, 0, JT_WRITE_LINES, 2,
                     "{\n  \"a\": [\n    1,\n    -2.5,\n    {},\n    [],\n    [\n      null\n"
                     "    ]\n  ],\n  \"a\": true\n}\n");
    expect_rewritten(" false ", 0, 0, 4, "false");
}

Test(values, escapes)
{
    const char json[] = "{\"<\\u0000\":\"\\/\\u0041\\\"\\\\\\b\\f\\n\\r\\t\\u001f\x7f"
                        "\\u00e9\\u2028\\ud83d\\ude00&>\"}";
    expect_rewritten(json, 0, 0, 0,
                     "{\"<\\u0000\":\"/A\\\"\\\\\\b\\f\\n\\r\\t\\u001f\x7f\u00e9\u2028😀&>\"}");
    expect_rewritten(json, 0, JT_WRITE_ASCII, 0,
                     "{\"<\\u0000\":\"/A\\\"\\\\\\b\\f\\n\\r\\t\\u001f\x7f"
                     "\\u00e9\\u2028\\ud83d\\ude00&>\"}");
    expect_rewritten(json, 0, JT_WRITE_HTML_SAFE, 0,
                     "{\"\\u003c\\u0000\":\"/A\\\"\\\\\\b\\f\\n\\r\\t\\u001f\x7f"
                     "\u00e9\\u2028😀\\u0026\\u003e\"}");
}

Test(values, lenient_input_comes_out_strict)
{
    const uint32_t lenient = JT_REPLACE_BAD_UNICODE | JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS;
    expect_rewritten("[\"caf\xE9\", \"\\ud800\", /* room for a whole short copy */ 1,]", lenient, 0,
                     0, "[\"caf\uFFFD\",\"\uFFFD\",1]");
}

Test(values, numbers_keep_their_value_or_their_text)
{
    const char json[] = "[1.10,1E+2,-0,1e-999,-9223372036854775808,18446744073709551615,"
                        "-18446744073709551616,-1.0E999,0.1000000000000000000000000000000000001]";
    const char by_value[] = "[1.1,100.0,-0.0,0.0,-9223372036854775808,18446744073709551615,"
                            "-18446744073709551616,-1.0E999,0.1]";
    expect_rewritten(json, 0, 0, 0, by_value);
    expect_rewritten(json, JT_KEEP_SPANS, 0, 0, by_value);
    expect_rewritten("[1.10,1E+2,1e-999,-1.0E999]", 0, JT_WRITE_NUMBERS_AS_TYPED, 0,
                     "[1.1,100.0,1e-999,-1.0E999]");
    expect_rewritten(json, JT_KEEP_SPANS, JT_WRITE_NUMBERS_AS_TYPED, 0, json);
    expect_rewritten(json, JT_KEEP_SPANS | JT_COPY_INPUT, JT_WRITE_NUMBERS_AS_TYPED, 0, json);
}

Test(values, random_documents_agree_with_the_model_on_every_kernel)
{
    static const uint32_t indents[] = {0, 0, 0, 1, 2, 16};
    rng r = {8};
    text json = {0};
    guard g = guard_new(1 << 20);
    for (size_t round = 0; round < 1200; round++) {
        text_clear(&json);
        if (round % 8 == 0)
            generate_scalar(&r, &json);
        else
            generate_json(&r, round % 100 == 1 ? 100000 : rng_below(&r, 2000), &json);
        const char *const placed = guard_place(&g, json.bytes, json.len, GUARD_AFTER);
        jt_options opt = {0};
        opt.flags = (uint32_t)rng_next(&r) & (JT_COPY_INPUT | JT_KEEP_SPANS | JT_ONE_VALUE);
        while (!(opt.kernel = jt_kernel_name(rng_below(&r, 4))))
            continue;
        jt_doc *const doc = jt_parse(placed, json.len, &opt, NULL);
        cr_assert(doc);
        expect_model(jt_root(doc), 0, 0);
        expect_model(jt_root(doc), (uint32_t)rng_below(&r, 16), RNG_PICK(&r, indents));
        if (jt_size(jt_root(doc)))
            expect_model(jt_at(jt_root(doc), 0), 0, RNG_PICK(&r, indents));
        jt_doc_free(doc);
    }
    guard_free(&g);
    text_free(&json);
}

static void add_number(rng *r, text *json, size_t rarity)
{
    static const char *const others[] = {"0.0",
                                         "-0.0",
                                         "7",
                                         "-7",
                                         "1e-9",
                                         "-1.2345678901234567e300",
                                         "-0.0000012345678901234567",
                                         "9007199254740993",
                                         "1e999",
                                         "1.00000000000000000001",
                                         "null",
                                         "\"s\"",
                                         "[]",
                                         "[1.5,2.5]",
                                         "{\"a\":1.5}"};
    if (rng_one_in(r, rarity)) {
        text_add(json, RNG_PICK(r, others));
        return;
    }
    const double scale = (double)((uint64_t)1 << rng_below(r, 62)) / 0x1p15;
    const int digits = (int)rng_below(r, 18);
    text_printf(json, "%.*e", digits, (double)(int64_t)rng_next(r) / 0x1p63 * scale);
}

/* These go in batches, which anything else must interrupt at the right place. */
Test(values, long_arrays_of_doubles_and_of_points)
{
    rng r = {9};
    text json = {0};
    for (size_t round = 0; round < 600; round++) {
        const size_t width = round % 6, rarity = (size_t)2 << rng_below(&r, 11);
        text_clear(&json);
        text_add(&json, "[");
        for (size_t left = 25 + rng_below(&r, round % 50 ? 150 : 4000); left > 0; left--) {
            const size_t numbers = rng_one_in(&r, rarity) ? rng_below(&r, 6) : width;
            text_add(&json, numbers ? "[" : "");
            for (size_t i = 0; i == 0 || i < numbers; i++) {
                text_add(&json, i ? "," : "");
                add_number(&r, &json, rarity);
            }
            text_printf(&json, "%s%s", numbers ? "]" : "", left > 1 ? "," : "]");
        }
        jt_options opt = {0};
        while (!(opt.kernel = jt_kernel_name(rng_below(&r, 3))))
            continue;
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
        cr_assert(doc);
        expect_model(jt_root(doc), 0, 0);
        jt_doc_free(doc);
    }
    text_free(&json);
}

Test(values, the_strings_of_edits_at_every_length)
{
    for (size_t k = 0; jt_kernel_name(k); k++) {
        jt_doc *const doc = jt_parse("{}", 2, &(jt_options){.kernel = jt_kernel_name(k)}, NULL);
        text s = {0};
        for (size_t len = 0; len < 300; len++) {
            text_clear(&s);
            for (size_t i = 0; i < len / 3; i++)
                text_add_byte(&s, 'a' + i % 26);
            text_add(&s, len % 3 == 0 ? "" : len % 3 == 1 ? "<" : "\n");
            jt_set(doc, jt_root(doc), s.bytes, jt_make_string(s.bytes));
        }
        cr_assert_eq(jt_size(jt_root(doc)), 300);
        expect_model(jt_root(doc), 0, 0);
        expect_model(jt_root(doc), JT_WRITE_HTML_SAFE, 1);
        text_free(&s);
        jt_doc_free(doc);
    }
}

Test(values, containers_of_several_runs)
{
    text json = {0};
    text_add(&json, "[{");
    for (int i = 0; i < 70000; i++)
        text_printf(&json, "\"k%d\":[%d],", i, i);
    text_add(&json, "\"end\":{}},");
    text_repeat(&json, "0,1.50,", 70000);
    text_add(&json, "[2]]");
    for (uint32_t spans = 0; spans <= JT_KEEP_SPANS; spans += JT_KEEP_SPANS) {
        jt_doc *const doc = parse_with(json.bytes, spans);
        expect_model(jt_root(doc), JT_WRITE_NUMBERS_AS_TYPED, spans ? 0 : 1);
        jt_doc_free(doc);
    }
    text_free(&json);
}

Test(values, edited_containers)
{
    for (uint32_t spans = 0; spans <= JT_KEEP_SPANS; spans += JT_KEEP_SPANS) {
        jt_doc *const doc =
            parse_with("{\"a\":[1.10,2.20,{}],\"b\":[0],\"c\":3.30,\"text\":\"kept\"}", spans);
        const jt_value root = jt_root(doc), a = jt_get(root, "a");
        jt_set_at(doc, a, 0, jt_make_double(0.5));
        jt_set(doc, jt_at(a, 2), "\"", jt_make_string("\n"));
        jt_append(doc, a, jt_make_uint64(UINT64_MAX));
        jt_remove_at(doc, jt_get(root, "b"), 0);
        jt_remove(doc, root, "c");
        jt_set(doc, root, "d", jt_make_copy(jt_get(root, "text")));

        const jt_write_options opt = write_options(JT_WRITE_NUMBERS_AS_TYPED, 0);
        char *const written = jt_to_json(root, NULL, &opt, NULL);
        text expected = {0};
        text_printf(&expected,
                    "{\"a\":[0.5,%s,{\"\\\"\":\"\\n\"},18446744073709551615],\"b\":[],"
                    "\"text\":\"kept\",\"d\":\"kept\"}",
                    spans ? "2.20" : "2.2");
        cr_expect_str_eq(written, expected.bytes);
        expect_model(root, 0, 2);
        text_free(&expected);
        free(written);
        jt_doc_free(doc);
    }
}

/* The first string moves all that follows past the end of the first buffer, a byte at a time. */
Test(values, every_piece_meets_the_end_of_the_buffer)
{
    text json = {0};
    for (size_t padding = 600; padding < 1100; padding++) {
        text_clear(&json);
        text_add(&json, "[\"");
        text_repeat(&json, "p", padding);
        text_add(&json, "\",{\"a key of exactly thirty-two byte\":-1.2345678901234567e-300,"
                        "\"a key that is longer than a short copy\":[[[\"\\u0001\\u0002\"]]],"
                        "\"\":123456789012345678901234567890123456789}]");
        jt_doc *const doc = parse_with(json.bytes, padding % 2 ? JT_KEEP_SPANS : 0);
        expect_model(jt_root(doc), 0, 0);
        expect_model(jt_root(doc), JT_WRITE_NUMBERS_AS_TYPED | JT_WRITE_LINES, 16);
        jt_doc_free(doc);
    }
    text_free(&json);
}

Test(values, texts_longer_than_a_callbacks_buffer)
{
    text json = {0};
    text_add(&json, "[\"");
    text_repeat(&json, "😀é\\u0001<", 30000);
    text_add(&json, "\",\"");
    text_repeat(&json, "plain", 30000);
    text_add(&json, "\",");
    text_repeat(&json, "12345", 30000);
    text_add(&json, ",0.");
    text_repeat(&json, "12345", 30000);
    text_add(&json, ",");
    text_repeat(&json, "[", 1100);
    text_repeat(&json, "]", 1101);
    jt_doc *const doc = parse_with(json.bytes, JT_KEEP_SPANS);
    expect_model(jt_root(doc), JT_WRITE_ASCII | JT_WRITE_NUMBERS_AS_TYPED, 0);
    expect_model(jt_root(doc), 0, 16);
    jt_doc_free(doc);
    text_free(&json);
}

static void *write_root(void *doc)
{
    return jt_to_json(jt_root(doc), NULL, NULL, NULL);
}

Test(values, deep_nesting_on_a_small_stack)
{
    text json = {0};
    text_repeat(&json, "[{\"a\":", 100000);
    text_add(&json, "0");
    text_repeat(&json, "}]", 100000);
    const jt_options opt = {.max_depth = 200000};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);

    pthread_attr_t small;
    pthread_attr_init(&small);
    if (pthread_attr_setstacksize(&small, 64 << 10) != 0) /* below some systems' minimum */
        cr_assert_eq(pthread_attr_setstacksize(&small, 128 << 10), 0);
    pthread_t thread;
    void *written;
    cr_assert_eq(pthread_create(&thread, &small, write_root, doc), 0);
    pthread_join(thread, &written);
    cr_assert(written && strcmp(written, json.bytes) == 0);
    free(written);
    jt_doc_free(doc);
    text_free(&json);
}

static void check_round_trip(const char *path, const text *content, void *context)
{
    (void)context;
    jt_doc *const doc = jt_parse(content->bytes, content->len, NULL, NULL);
    char *const written = jt_to_json(jt_root(doc), NULL, NULL, NULL);
    cr_assert(written, "%s", path);
    jt_doc *const again = parse_with(written, 0);
    const char *const difference = compare_values(jt_root(doc), jt_root(again), 0);
    cr_assert_null(difference, "%s: %s", path, difference);
    jt_doc_free(again);
    free(written);
    jt_doc_free(doc);
}

Test(values, real_files_read_back_the_same)
{
    NEED_DATA("bench");
    cr_assert_gt(each_file(data_path("bench"), "*.json", check_round_trip, NULL), 0);
}
