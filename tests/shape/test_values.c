/* The shape engine against the oracle. */
#include <fenv.h>
#include <inttypes.h>
#include <math.h>

#include "kernels/checks.h"
#include "setup.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/guard.h"

TestSuite(values, .init = insist_on_shapes);

Test(values, all_that_a_kernel_must_pass)
{
    const char *const suite = data_path("JSONTestSuite/test_parsing");
    jt_options opt;
    FOR_EACH_SIMD_KERNEL (opt) {
        cr_assert_eq(check_records(opt.kernel, "shape", UNLESS_SANITIZED(600, 150)).failed, 0);
        cr_assert_eq(check_random_texts(opt.kernel, UNLESS_SANITIZED(1500, 300)).failed, 0);
        cr_assert_eq(check_guarded_lengths(opt.kernel).failed, 0);
        cr_assert_eq(suite ? check_json_test_suite(opt.kernel, suite).failed : 0, 0);
    }
}

/* Each text is damaged where the engine has just learned what to expect, and then comes whole
 * again. */
static void damage_each_byte(const text *json, const jt_options *opt)
{
    static const char damage[] = "\"\\,:{}]0e.- \x1F\x80";
    jt_doc *const doc = jt_doc_new(opt, NULL);
    text changed = {0};
    for (size_t at = 0; at < json->len; at++) {
        expect_reuse(doc, json, opt, "shape");
        for (size_t i = at % UNLESS_SANITIZED(1, 3); i < sizeof damage;
             i += UNLESS_SANITIZED(1, 3)) {
            text_clear(&changed);
            text_append(&changed, json->bytes, json->len);
            changed.bytes[at] = damage[i];
            expect_reuse(doc, &changed, opt, NULL);
        }
        changed.len = at;
        expect_reuse(doc, &changed, opt, "");
    }
    text_free(&changed);
    jt_doc_free(doc);
}

Test(values, no_byte_of_a_foreseen_gap_goes_unchecked)
{
    text json = {0};
    text_add(&json, "[");
    for (size_t i = 0; i < 2; i++)
        text_printf(&json,
                    "{\n  \"a\": %zu,\n  \"%.55s\": [\n    1.5,\n    -20\n  ],\n  \"\xC3\xA9\": "
                    "{\"b\":false},\n"
                    "  \"s\": \"x\\u3042\\u3044\\n\xC3\xA9\"\n},",
                    i, "the longest gap that is learned has sixty-three bytes....");
    text_add(&json, "null]");
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        opt.flags = k % 2 ? JT_KEEP_SPANS | JT_COPY_INPUT : 0;
        damage_each_byte(&json, &opt);
    }
    text_free(&json);
}

/* So that it meets the end of a probe, of a vector, and of the text, where the tail takes over. */
static void slide_along_string(jt_doc *doc, const jt_options *opt, const char *start,
                               const char *piece, bool valid)
{
    guard g = guard_new(1024);
    text json = {0};
    for (size_t before = 0; before < 300; before += before < 130 ? 1 : 7)
        for (size_t after = 0; after < 260; after += 37 + before % 5) {
            text_clear(&json);
            text_add(&json, "[\"");
            text_add(&json, start);
            text_repeat(&json, "a", before);
            text_add(&json, piece);
            text_repeat(&json, "b", after);
            text_add(&json, "\"]");
            const text placed = {(char *)guard_place(&g, json.bytes, json.len, GUARD_AFTER),
                                 json.len, 0};
            expect_reuse(doc, &placed, opt, valid ? "shape" : "");
        }
    text_free(&json);
    guard_free(&g);
}

Test(values, each_piece_of_a_string_at_every_place)
{
    static const char *const starts[] = {"", "\\n", "\xC3\xA9"};
    static const char *const good[] = {"\\\"", "\\\\", "\xF0\x9F\x98\x80",
                                       "\\u0430\\u07ff\\u0800\\uD7FF\\ud83d\\ude00"};
    static const char *const bad[] = {"\\x",  "\x1F",           "\xF0\x9F\x98",
                                      "\x80", "\\u3042\\u304g", "\\u3042\\udc00"};
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        for (size_t s = 0; s < COUNT_OF(starts); s++) {
            for (size_t i = 0; i < COUNT_OF(good); i++)
                slide_along_string(doc, &opt, starts[s], good[i], true);
            for (size_t i = 0; i < COUNT_OF(bad); i++)
                slide_along_string(doc, &opt, starts[s], bad[i], false);
        }
        jt_doc_free(doc);
    }
}

Test(values, every_code_unit_in_a_run_of_escapes_and_every_byte_in_one)
{
    text all = {0}, one = {0};
    text_add(&all, "[\"");
    for (unsigned unit = 0; unit <= 0xFFFF; unit++)
        text_printf(&all, unit % 2 ? "\\u%04x" : "\\u%04X", unit);
    text_add(&all, "\"]");
    jt_options opt = options_with(JT_REPLACE_BAD_UNICODE);
    FOR_EACH_SIMD_KERNEL (opt) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        expect_reuse(doc, &all, &opt, "shape");
        for (size_t at = 2; at < 2 + 9 * 6; at += UNLESS_SANITIZED(1, 5))
            for (unsigned byte = 0; byte < 256; byte++) {
                text_clear(&one);
                text_add(&one, "[\"");
                text_repeat(&one, byte % 2 ? "\\u30A2" : "\\u04f9", 9);
                text_add(&one, "\"]");
                one.bytes[at] = (char)byte;
                expect_reuse(doc, &one, &opt, NULL);
            }
        jt_doc_free(doc);
    }
    text_free(&all);
    text_free(&one);
}

Test(values, long_tokens_that_run_to_the_end_of_the_text)
{
    static const char *const shapes[][3] = {
        {"[\"", "a", "\"]"}, {"[\"", "\\\\a\\\"", "\"]"}, {"[\"\\t", "\xE6\x97\xA5", "\"]"},
        {"[1", "0", "]"},    {"[0.", "12", "e-3]"},       {"[", " ", "1]"},
        {"[1", "\n", "]"}};
    text json = {0};
    jt_options opt = options_with(JT_KEEP_SPANS | JT_COPY_INPUT);
    FOR_EACH_SIMD_KERNEL (opt)
        for (size_t s = 0; s < COUNT_OF(shapes); s++)
            for (size_t times = 1; times < 200000; times = 3 * times + 1) {
                text_clear(&json);
                text_add(&json, shapes[s][0]);
                text_repeat(&json, shapes[s][1], times);
                text_add(&json, shapes[s][2]);
                jt_doc *const doc = jt_doc_new(&opt, NULL);
                expect_reuse(doc, &json, &opt, "shape");
                expect_same(verify_document(jt_root(doc), json.bytes, json.len, opt.flags), &opt,
                            json.bytes, json.len);
                jt_doc_free(doc);
            }
    text_free(&json);
}

/* Decimals of up to 24 characters, at and beside the midpoint of two doubles. */
static void add_hard_decimals(text *json, size_t count)
{
    rng r = {7};
    text_add(json, "[-0.0,0.0,0.0000000000000000000001,999999999999999.99999999");
    for (size_t i = 0; i < count; i++) {
        /* A long double holds the midpoint exactly. From 2^44 on, so do 24 characters. */
        const int exponent = (int)rng_below(&r, 72) - 23;
        const long double midpoint =
            ldexpl((long double)(rng_next(&r) >> 10 | (uint64_t)1 << 53 | 1), exponent - 53);
        const int whole = midpoint < 1 ? 1 : snprintf(NULL, 0, "%.0Lf", floorl(midpoint));
        text_printf(json, ",%s%.*Lf", i % 3 ? "" : "-",
                    23 - whole - (int)(i % 2 * rng_below(&r, 8)), midpoint);
        if (rng_one_in(&r, 4))
            json->bytes[json->len - 1] = (char)('0' + rng_below(&r, 10));
    }
    text_add(json, "]");
}

Test(values, decimals_are_the_same_in_any_floating_point_state_and_leave_it_alone)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    text json = {0};
    add_hard_decimals(&json, UNLESS_SANITIZED(200000, 20000));
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        for (size_t i = 0; i < COUNT_OF(modes); i++) {
            fesetround(modes[i]);
            feclearexcept(FE_ALL_EXCEPT);
            feenableexcept(i % 2 ? 0 : FE_ALL_EXCEPT);
            jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
            const int raised = fetestexcept(FE_ALL_EXCEPT), mode = fegetround();
            fesetenv(FE_DFL_ENV);
            cr_assert(raised == 0 && mode == modes[i]);
            cr_assert_str_eq(jt_doc_engines(doc), "shape");
            expect_same(verify_document(jt_root(doc), json.bytes, json.len, 0), &opt, json.bytes,
                        json.len);
            jt_doc_free(doc);
        }
    text_free(&json);
}

Test(values, a_bare_value_is_not_cut_in_two)
{
    static const char *const values[] = {"12x",  "01",   "-01.5", "1.5.3",    "1-2",
                                         "1.e3", "1e5x", "truer", "nullnull", "1true",
                                         "-",    "alse", ".5",    "1.5\x01"};
    text json = {0};
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        for (size_t i = 0; i < 2 * COUNT_OF(values); i++) {
            text_clear(&json);
            text_printf(&json, i % 2 ? "[0.5,%s]" : "{\"a\":%s}", values[i / 2]);
            expect_reuse(doc, &json, &opt, "");
        }
        jt_doc_free(doc);
    }
    text_free(&json);
}
