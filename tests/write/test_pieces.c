/* The quick ways of the streaming writer, on each kernel. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "literal_keys.h"
#include "model.h"
#include "support/guard.h"
#include "support/rng.h"

static void check_key_and_string(jt_writer *w, jt_str s, const jt_write_options *opt)
{
    text expected = {0};
    text_add(&expected, opt->indent ? "{\n \"" : "{\"");
    model_escape(&expected, s, opt->flags);
    text_add(&expected, opt->indent ? "\": \"" : "\":\"");
    model_escape(&expected, s, opt->flags);
    text_add(&expected, opt->indent ? "\"\n}" : "\"}");
    jt_writer_reset(w);
    jt_write_begin_object(w);
    jt_write_keyn(w, s.ptr, s.len);
    jt_write_stringn(w, s.ptr, s.len);
    jt_write_end_object(w);
    if (jt_writer_finish(w, NULL) != JT_OK || !jt_str_equals(jt_writer_text(w), expected.bytes))
        cr_assert_fail("%s, flags %u", quoted(s.ptr, s.len), opt->flags);
    text_free(&expected);
}

static void check_refused(jt_writer *w, jt_str s, bool as_key)
{
    jt_writer_reset(w);
    (as_key ? jt_write_begin_object : jt_write_begin_array)(w);
    if ((as_key ? jt_write_keyn : jt_write_stringn)(w, s.ptr, s.len) != JT_ERR_ENCODING ||
        jt_write_null(w) != JT_ERR_ENCODING)
        cr_assert_fail("%s was taken", quoted(s.ptr, s.len));
}

/* Of every short length, against a guard page, with one odd character at every place or at none. */
static void check_short_strings(const jt_write_options *opt)
{
    static const char *const odd[] = {"\"", "\\", "\x1f", "<", "é", "\xff"};
    jt_writer *const w = jt_writer_new(opt, NULL);
    guard g = guard_new(100);
    rng r = {opt->flags};
    for (size_t len = 0; len <= 70; len++) {
        for (size_t at = 0; at <= len; at++) {
            char s[80];
            for (size_t i = 0; i < len; i++)
                s[i] = (char)('A' + i % 26);
            const char *const one = RNG_PICK(&r, odd);
            const bool fits = at + strlen(one) <= len;
            for (size_t i = 0; fits && one[i]; i++)
                s[at + i] = one[i];
            const jt_str placed = {guard_place(&g, s, len, at % 4 ? GUARD_AFTER : GUARD_BEFORE),
                                   len};
            if (fits && *one == '\xff')
                check_refused(w, placed, at % 2);
            else
                check_key_and_string(w, placed, opt);
        }
    }
    guard_free(&g);
    jt_writer_free(w);
}

/* A writer's kernel is fixed for the process, and each test is a process. */
static void check_kernel(size_t k)
{
    if (!jt_kernel_name(k))
        cr_skip_test("this CPU has fewer kernels");
    setenv("JTAPE_KERNEL", jt_kernel_name(k), 1);
    check_short_strings(&(jt_write_options){0});
    check_short_strings(&(jt_write_options){.flags = JT_WRITE_ASCII, .indent = 1});
    check_short_strings(&(jt_write_options){.flags = JT_WRITE_HTML_SAFE});
    jt_doc *const doc = parse_with("[0.0,-1.5,7.62939453125e-6,1e-7,1e300,{\"a\":[0.1,-12]}]", 0);
    expect_model(jt_root(doc), 0, 0);
    expect_model(jt_root(doc), 0, 2);
    jt_doc_free(doc);
}

Test(pieces, on_the_first_kernel)
{
    check_kernel(0);
}

Test(pieces, on_the_second_kernel)
{
    check_kernel(1);
}

Test(pieces, on_the_third_kernel)
{
    check_kernel(2);
}

Test(pieces, on_the_fourth_kernel)
{
    check_kernel(3);
}

Test(pieces, a_literal_key_is_written_and_refused_as_any_other)
{
    for (uint32_t n = 0; n < 8; n++) {
        const jt_write_options opt = write_options(n & 3, n / 4);
        jt_writer *const writers[] = {jt_writer_new(&opt, NULL), jt_writer_new(&opt, NULL)};
        for (size_t i = 0; i < 2; i++) {
            jt_write_begin_object(writers[i]);
            for (int round = 0; round < 100; round++)
                (i ? write_literal_keys : write_keys_by_call)(writers[i]);
            jt_write_end_object(writers[i]);
            cr_assert_eq(jt_writer_finish(writers[i], NULL), JT_OK);
        }
        cr_expect_str_eq(jt_writer_text(writers[0]).ptr, jt_writer_text(writers[1]).ptr);
        jt_writer_reset(writers[1]);
        jt_write_begin_array(writers[1]);
        write_literal_keys(writers[1]);
        cr_expect_eq(jt_write_end_array(writers[1]), JT_ERR_ARGUMENT);
        jt_writer_free(writers[0]);
        jt_writer_free(writers[1]);
    }
    write_literal_keys(NULL);
}

Test(pieces, fixed_places)
{
    const jt_write_options opt = write_options(JT_WRITE_NAN_INF_AS_NULL, 0);
    jt_writer *const w = jt_writer_new(&opt, NULL), *const strict = jt_writer_new(NULL, NULL);
    jt_write_begin_array(w);
    jt_write_fixed(w, 19.9, 2);
    jt_write_fixed(w, 2.5, 0);
    jt_write_fixed(w, -1e300, 2);
    jt_write_fixed(w, NAN, 2);
    jt_write_end_array(w);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_expect_str_eq(jt_writer_text(w).ptr, "[19.90,2,-1e300,null]");
    cr_expect_eq(jt_write_fixed(w, 1, 2), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_fixed(strict, INFINITY, 2), JT_ERR_RANGE);
    jt_writer_reset(strict);
    cr_expect_eq(jt_write_fixed(strict, 1, JT_WRITE_MAX_PLACES + 1), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_write_fixed(NULL, 1, 2), JT_ERR_ARGUMENT);
    jt_writer_free(w);
    jt_writer_free(strict);
}
