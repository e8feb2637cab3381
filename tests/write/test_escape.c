/* Each kernel's escaping, called directly, since a writer's kernel is fixed for the process. */
#include <criterion/criterion.h>
#include <string.h>

#include "escape/escape.h"
#include "model.h"
#include "support/guard.h"
#include "support/rng.h"
#include "write/output.h"

static jt_escape_fn *escape_of(size_t k)
{
    return jt_escape_for(jt_kernel_choose_id(jt_kernel_name(k), NULL));
}

static void check_escaped(jt_str s)
{
    static const uint32_t modes[] = {0, JT_ESCAPE_CHECK_UTF8, JT_WRITE_ASCII, JT_WRITE_HTML_SAFE,
                                     JT_WRITE_ASCII | JT_WRITE_HTML_SAFE | JT_ESCAPE_CHECK_UTF8};
    const uint8_t *const in = (const uint8_t *)s.ptr;
    uint8_t *const out = malloc(JT_ESCAPE_GROWTH * s.len + JT_ESCAPE_SLACK);
    text expected = {0};
    for (size_t m = 0; m < sizeof modes / sizeof *modes; m++) {
        text_clear(&expected);
        model_escape(&expected, s, modes[m]);
        for (size_t k = 0; jt_kernel_name(k); k++)
            if (escape_of(k)(out, in, in + s.len, modes[m]) != out + expected.len ||
                memcmp(out, expected.bytes, expected.len) != 0)
                cr_assert_fail("%s, flags %x: %s", jt_kernel_name(k), modes[m],
                               quoted(s.ptr, s.len));
    }
    text_free(&expected);
    free(out);
}

Test(escape, every_ascii_byte_at_every_place)
{
    char s[140];
    for (int byte = 0; byte < 128; byte++) {
        for (size_t at = 0; at < sizeof s; at++) {
            memset(s, 'x', sizeof s);
            s[at] = (char)byte;
            check_escaped((jt_str){s, sizeof s});
        }
    }
}

Test(escape, random_strings_of_every_length_between_guard_pages)
{
    static const char *const rare[] = {"\"",     "\\",       "\n", "\x01",      "\x1f",   " ",
                                       "!",      "#",        "<",  "=",         ">",      "&",
                                       "\x7f",   "\xC2\x80", "é",  "\u2027",    "\u2028", "\u2029",
                                       "\u202A", "\uFFFF",   "😀",  "\U0010FFFF"};
    rng r = {5};
    guard g = guard_new(400);
    text s = {0};
    for (size_t round = 0; round < 6000; round++) {
        const size_t rarity = (size_t)1 << rng_below(&r, 9);
        text_clear(&s);
        while (s.len < round % 300)
            text_add(&s, rng_one_in(&r, rarity) ? RNG_PICK(&r, rare) : "a");
        const guard_side side = rng_one_in(&r, 4) ? GUARD_BEFORE : GUARD_AFTER;
        check_escaped((jt_str){guard_place(&g, s.bytes, s.len, side), s.len});
    }
    text_free(&s);
    guard_free(&g);
}

static bool parser_accepts(jt_doc *doc, const uint8_t bytes[4])
{
    char json[6] = {'"', 0, 0, 0, 0, '"'};
    memcpy(json + 1, bytes, 4);
    return jt_parse_into(doc, json, sizeof json, NULL) == JT_OK;
}

Test(escape, refuses_the_same_sequences_as_the_parser)
{
    static const uint8_t later[] = {'a', 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2};
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    uint8_t in[160], out[sizeof in * JT_ESCAPE_GROWTH + JT_ESCAPE_SLACK];
    size_t valid = 0;
    for (size_t n = 0; n < 128 * 1000; n++) {
        const uint8_t bytes[4] = {(uint8_t)(128 + n / 1000), later[n / 100 % 10],
                                  later[n / 10 % 10], later[n % 10]};
        const size_t len = 4 + n % 157, at = n % 3 ? n % (len - 3) : len - 4;
        memset(in, 'a', len);
        memcpy(in + at, bytes, 4);
        const bool expected = parser_accepts(doc, bytes);
        valid += expected;
        for (size_t k = 0; jt_kernel_name(k); k++)
            if ((escape_of(k)(out, in, in + len, JT_ESCAPE_CHECK_UTF8) != NULL) != expected)
                cr_assert_fail("%s: %s at %zu of %zu", jt_kernel_name(k), quoted(bytes, 4), at,
                               len);
    }
    cr_assert_gt(valid, 1000);
    jt_doc_free(doc);
}

/* The walk checks its room once for a line's indentation, its key and its value. */
Test(escape, a_member_that_starts_at_the_limit_ends_inside_the_buffer)
{
    static const uint32_t flags[] = {0, JT_WRITE_ASCII, JT_WRITE_HTML_SAFE};
    static const int lengths[] = {32, 33, 63, 64, 65};
    static const uint8_t zeros[JT_OUTPUT_ROOM];
    static struct {
        jt_output out; /* ends with its first buffer */
        uint8_t after[sizeof zeros];
    } guarded;
    jt_output *const out = &guarded.out;
    text json = {0};
    for (size_t k = 0; jt_kernel_name(k); k++)
        for (size_t n = 0; n < JT_COUNT_OF(flags) * JT_COUNT_OF(lengths); n++) {
            const int len = lengths[n / JT_COUNT_OF(flags)];
            const jt_write_options opt = write_options(flags[n % JT_COUNT_OF(flags)], 9);
            text_clear(&json); /* seven levels of nine spaces make the longest short line */
            text_printf(&json, "[[[[[[{\"%*s\":\"%*s\"}]]]]]]%64s", len, "", len, "", "");
            jt_doc *const doc = parse_with(json.bytes, 0);
            const jt_kernel_id kernel = jt_kernel_choose_id(jt_kernel_name(k), NULL);
            for (size_t before_limit = 0; before_limit < 400; before_limit++) {
                jt_output_open(out, kernel, NULL, NULL, &opt, NULL);
                const bool written = jt_put_value(out, out->limit - before_limit, jt_root(doc));
                if (!written || memcmp(guarded.after, zeros, sizeof zeros) != 0)
                    cr_assert_fail("%s, flags %#x, length %d", jt_kernel_name(k), opt.flags, len);
                jt_output_close(out);
            }
            jt_doc_free(doc);
        }
    text_free(&json);
}
