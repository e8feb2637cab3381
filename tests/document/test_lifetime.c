/* What a document borrows and what it owns; reuse; stopping after one value. */
#include <stdlib.h>

#include "support/expect.h"
#include "support/generate.h"
#include "support/guard.h"

static const char sample[] =
    "{\"plain\":\"text\",\"esc\\n\":[\"\",\"a\\tb\",1e999,123456789012345678901]}";

Test(ownership, strings_point_into_the_input)
{
    jt_options opt = JT_OPTIONS_INIT;
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_doc *const doc = jt_parse(sample, strlen(sample), &opt, NULL);
        jt_str s;
        cr_assert_eq(jt_as_string(jt_get(jt_root(doc), "plain"), &s), JT_OK);
        cr_assert_eq(s.ptr, strstr(sample, "text"));
        cr_assert(jt_doc_text(doc).ptr == sample && jt_doc_text(doc).len == strlen(sample));
        cr_assert_eq(jt_doc_consumed(doc), strlen(sample));
        jt_doc_free(doc);
    }
}

Test(ownership, a_copy_outlives_the_input)
{
    static const uint32_t others[] = {0, JT_KEEP_SPANS, JT_ONE_VALUE, JT_ONE_VALUE | JT_KEEP_SPANS,
                                      JT_ALLOW_COMMENTS};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const jt_options opt = options_with(JT_COPY_INPUT | others[i]);
        guard g = guard_new(sizeof sample);
        jt_doc *const doc = jt_parse(guard_place(&g, sample, strlen(sample), GUARD_AFTER),
                                     strlen(sample), &opt, NULL);
        guard_free(&g);
        expect_same(verify_document(jt_root(doc), sample, strlen(sample), opt.flags), &opt, sample,
                    strlen(sample));
        const jt_str kept = jt_doc_text(doc);
        cr_assert(opt.flags & JT_KEEP_SPANS ? jt_str_equals(kept, sample) : !kept.ptr);
        jt_doc_free(doc);
    }
}

Test(ownership, reusing_trimming_and_freeing_never_read_the_old_input)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    for (int round = 0; round < 2; round++) {
        guard g = guard_new(sizeof sample);
        const char *const placed = guard_place(&g, sample, strlen(sample), GUARD_BEFORE);
        cr_assert_eq(jt_parse_into(doc, placed, strlen(sample), NULL), JT_OK);
        guard_free(&g);
        jt_doc_trim(doc);
    }
    jt_doc_free(doc);
}

Test(reuse, a_new_document_has_no_root)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    cr_assert_eq(jt_type_of(jt_root(doc)), JT_MISSING);
    cr_assert_eq(jt_doc_consumed(doc), 0);
    jt_doc_free(doc);
}

Test(reuse, a_failure_leaves_the_text_and_no_root)
{
    for (uint32_t flags = 0; flags <= JT_COPY_INPUT; flags++) {
        jt_doc *const doc = parse_valid(sample, flags);
        cr_assert_eq(jt_parse_into(doc, "[\"a\",?]", 7, NULL), JT_ERR_SYNTAX);
        cr_assert_eq(jt_type_of(jt_root(doc)), JT_MISSING);
        cr_assert_eq(jt_doc_consumed(doc), 0);
        cr_assert(jt_str_equals(jt_doc_text(doc), "[\"a\",?]"));
        jt_doc_free(doc);
    }
}

Test(reuse, nothing_of_one_parse_shows_in_the_next)
{
    rng r = {6};
    text json = {0};
    for (uint32_t flags = 0; flags <= (JT_KEEP_SPANS | JT_COPY_INPUT); flags++) {
        jt_options opt = options_with(flags);
        for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
            jt_doc *const doc = jt_doc_new(&opt, NULL);
            for (size_t round = 0; round < UNLESS_SANITIZED(200, 40); round++) {
                text_clear(&json);
                generate_json(&r, (size_t)1 << rng_below(&r, 16), &json);
                cr_assert_neq(jt_parse_into(doc, json.bytes, rng_below(&r, json.len / 2), NULL),
                              JT_ERR_INTERNAL);
                cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
                if (rng_one_in(&r, 4))
                    jt_doc_trim(doc);
                expect_same(verify_document(jt_root(doc), json.bytes, json.len, flags), &opt,
                            json.bytes, json.len);
            }
            jt_doc_free(doc);
        }
    }
    text_free(&json);
}

static void expect_one_value(const char *json, size_t len, size_t consumed, uint32_t flags)
{
    jt_options opt = options_with(JT_ONE_VALUE | flags);
    opt.threads = 4;
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_error err;
        jt_doc *const doc = jt_parse(json, len, &opt, &err);
        expect_same(doc ? verify_document(jt_root(doc), json, consumed, opt.flags) : err.message,
                    &opt, json, consumed);
        cr_assert_eq(jt_doc_consumed(doc), consumed);
        jt_doc_free(doc);
    }
}

Test(one_value, faults_after_it_never_count)
{
    static const char *const values[] = {
        "[1,{}]", "{\"a\":\"\\n\"}", "\"text\"", "\"\\\"\"", "true", "-1.5"};
    static const char *const tails[] = {"",     " ",    "]",         ",1",    "\"",      "\\",
                                        "\xFF", "\x01", "{\"a\":1}", " \"\n", "\xE2\x82"};
    text json = {0};
    for (size_t v = 0; v < COUNT_OF(values); v++)
        for (size_t t = 0; t < COUNT_OF(tails); t++)
            for (size_t spaces = 0; spaces < 140; spaces += UNLESS_SANITIZED(1, 7)) {
                text_clear(&json);
                text_printf(&json, "%*s%s", (int)spaces, "", values[v]);
                const size_t consumed = json.len;
                text_repeat(&json, tails[t], spaces % 2 ? 1 : 200);
                expect_one_value(json.bytes, json.len, consumed, spaces % 4);
            }
    text_free(&json);
}

Test(one_value, faults_in_it_do)
{
    expect_refused("[1,\"\xFF\"] 2", 9, options_with(JT_ONE_VALUE), JT_ERR_ENCODING, 4);
    expect_refused("[1,2", 4, options_with(JT_ONE_VALUE), JT_ERR_TRUNCATED, 4);
    expect_refused(" \n", 2, options_with(JT_ONE_VALUE), JT_ERR_EMPTY, 2);
}

/* The text claims to go on for a gigabyte, but a guard page stands a little way after the value. */
Test(one_value, reads_a_stretch_bounded_by_the_value)
{
    static const char *const shapes[][3] = {{"[", "1,", "1]"}, {"\"", "ab", "\""}, {"1", "00", ""}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        for (size_t count = 0; count < 100000; count = 3 * count + 1) {
            text json = {0};
            text_add(&json, shapes[s][0]);
            text_repeat(&json, shapes[s][1], count);
            text_add(&json, shapes[s][2]);
            const size_t consumed = json.len;
            text_repeat(&json, " ", 2 * consumed + 1024);
            guard g = guard_new(json.len);
            const char *const placed = guard_place(&g, json.bytes, json.len, GUARD_AFTER);
            expect_one_value(placed, (size_t)1 << 30, consumed, 0);
            expect_one_value(placed, (size_t)1 << 30, consumed, JT_COPY_INPUT | JT_KEEP_SPANS);
            guard_free(&g);
            text_free(&json);
        }
}
