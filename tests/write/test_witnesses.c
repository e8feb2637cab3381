/*
 * The fast paths of writing change no text. So the linker sends the calls of the slower ones
 * through this file, which counts them: see mk/parts/write.mk. test_copies.c has the other paths.
 */
#include <malloc.h>

#include "engine/boundary.h"
#include "jtape/edit.h"
#include "literal_keys.h"
#include "number/decimal.h" /* before the type `text`, which its parameters would hide */
#include "support/expect.h"
#include "support/text.h"
#include "write/keep/original.h"
#include "write/writer.h"

static struct {
    size_t jt_put_string, jt_put_double, jt_write_keyn, jt_output_make_room;
    size_t jt_open_slowly, jt_close_slowly, jt_literal_slowly, jt_integer_slowly;
    size_t jt_put_bytes, jt_put_long_line_break, jt_output_try_room;
    size_t jt_escape_avx2, jt_is_utf8_avx2, jt_spell_doubles_avx2;
    size_t jt_read_tail, jt_skip_separator, jt_boundary_find, jt_text_style_of;
} calls;

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define COUNT(type, name, parameters, ...)                                                         \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        __atomic_fetch_add(&calls.name, 1, __ATOMIC_RELAXED);                                      \
        return __real_##name(__VA_ARGS__);                                                         \
    }

/* clang-format off */
COUNT(uint8_t *, jt_put_string, (jt_output *out, uint8_t *p, jt_str s, uint32_t check), out, p, s, check)
COUNT(uint8_t *, jt_put_double, (uint8_t *p, uint64_t bits), p, bits)
COUNT(uint8_t *, jt_output_make_room, (jt_output *out, const uint8_t *p, size_t size), out, p, size)
COUNT(jt_status, jt_write_keyn, (jt_writer *w, const char *key, size_t len), w, key, len)
COUNT(jt_status, jt_open_slowly, (jt_writer *w, uint8_t bracket, uint32_t child), w, bracket, child)
COUNT(jt_status, jt_close_slowly, (jt_writer *w, uint8_t bracket, uint32_t child), w, bracket, child)
COUNT(jt_status, jt_literal_slowly, (jt_writer *w, size_t literal), w, literal)
COUNT(jt_status, jt_integer_slowly, (jt_writer *w, uint64_t size, bool negative), w, size, negative)
COUNT(jt_tail, jt_read_tail, (const jt_original *o, size_t at), o, at)
COUNT(size_t, jt_skip_separator, (const jt_original *o, size_t at), o, at)
COUNT(size_t, jt_boundary_find, (jt_boundary *b, const char *bytes, size_t len), b, bytes, len)
COUNT(jt_text_style, jt_text_style_of, (const jt_original *o, size_t root), o, root)
COUNT(uint8_t *, jt_put_bytes, (jt_output *out, uint8_t *p, jt_str bytes), out, p, bytes)
COUNT(uint8_t *, jt_put_long_line_break, (jt_output *out, uint8_t *p, size_t spaces), out, p, spaces)
COUNT(bool, jt_output_try_room, (jt_output *out, size_t size, size_t keep), out, size, keep)
#ifdef __x86_64__
COUNT(bool, jt_is_utf8_avx2, (const uint8_t *s, size_t len), s, len)
COUNT(uint8_t *, jt_escape_avx2, (uint8_t *p, const uint8_t *s, const uint8_t *end, uint32_t flags), p, s, end, flags)
COUNT(uint64_t, jt_spell_doubles_avx2, (void *out, const void *values, size_t count), out, values, count)
#endif
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static void write_parsed(const char *json, const char *kernel)
{
    jt_doc *const doc = jt_parse(json, strlen(json), &(jt_options){.kernel = kernel}, NULL);
    memset(&calls, 0, sizeof calls);
    char *const written = jt_to_json(jt_root(doc), NULL, NULL, NULL);
    cr_expect_str_eq(written, json);
    free(written);
    jt_doc_free(doc);
}

static void need_avx2(void)
{
    if (!jt_kernel_choose("avx2", NULL))
        cr_skip_test("this CPU lacks AVX2");
}

Test(witnesses, the_walk_copies_plain_strings_unread_and_uses_its_kernel)
{
    for (size_t k = 0; jt_kernel_name(k); k++) {
        write_parsed("{\"a\":\"short\",\"a key that is longer than one move of 32 bytes\":\"\\n\","
                     "\"b\":[0.1,-123456.789,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\"end\"]}",
                     jt_kernel_name(k));
        const bool scalar = !jt_kernel_name(k + 1);
        cr_expect_eq(calls.jt_put_string, 0, "%s", jt_kernel_name(k));
        cr_expect_eq(calls.jt_put_double, scalar ? 2 : 0, "%s", jt_kernel_name(k));
    }
}

/* The kernel would give the same text for each of these strings. */
Test(witnesses, the_walk_escapes_only_the_strings_that_need_it)
{
    need_avx2();
    text json = {0};
    text_printf(&json, "[\"caf\\u00e9\",\"%100s\",\"\\n\"]", "");
    jt_doc *const doc = jt_parse(json.bytes, json.len, &(jt_options){.kernel = "avx2"}, NULL);
    char *const written = jt_to_json(jt_root(doc), NULL, NULL, NULL);
    cr_expect(written && calls.jt_escape_avx2 == 1 && calls.jt_put_string == 0);
    free(written);
    jt_doc_free(doc);
    text_free(&json);
}

/* Only the last number is too near the end of the text for a whole move. */
Test(witnesses, short_lines_and_numbers_as_typed_need_no_call)
{
    static const char json[] = "[1.50,[2.50],\"some text that follows those numbers\",3.50]";
    const jt_write_options opt = {.flags = JT_WRITE_NUMBERS_AS_TYPED, .indent = 2};
    jt_doc *const doc = parse_valid(json, JT_KEEP_SPANS);
    char *const written = jt_to_json(jt_root(doc), NULL, &opt, NULL);
    cr_expect(written && calls.jt_put_bytes == 1 && calls.jt_put_long_line_break == 0);
    free(written);
    jt_doc_free(doc);
}

Test(witnesses, the_walk_uses_its_kernel_under_flags_that_sort_and_escape)
{
    need_avx2();
    text json = {0};
    text_printf(&json, "{\"b\":0.1,\"a\":\"<\",\"c\":\"plain\"}%64s", "");
    jt_doc *const doc = jt_parse(json.bytes, json.len, &(jt_options){.kernel = "avx2"}, NULL);
    const jt_write_options opt = {.flags = JT_WRITE_SORT_KEYS | JT_WRITE_HTML_SAFE};
    memset(&calls, 0, sizeof calls);
    char *const written = jt_to_json(jt_root(doc), NULL, &opt, NULL);
    cr_expect_str_eq(written, "{\"a\":\"\\u003c\",\"b\":0.1,\"c\":\"plain\"}");
    cr_expect(calls.jt_put_string == 0 && calls.jt_put_double == 0);
    cr_expect_eq(calls.jt_escape_avx2, 1);
    free(written);
    jt_doc_free(doc);
    text_free(&json);
}

Test(witnesses, the_walk_takes_long_arrays_of_doubles_and_points_in_batches)
{
    static const char *const elements[] = {"1.5,", "[1.5,2],", "[1.5,2.5,3.5],",
                                           "[0.5,1,1.5,2.5],"};
    need_avx2();
    text json = {0};
    for (size_t i = 0; i < JT_COUNT_OF(elements); i++) {
        text_clear(&json);
        text_add(&json, "[");
        text_repeat(&json, elements[i], 200);
        text_add(&json, "0]");
        write_parsed(json.bytes, "avx2");
        cr_expect_geq(calls.jt_spell_doubles_avx2, 3, "%s", elements[i]);
        cr_expect_eq(calls.jt_put_double, 0);
    }
    text_free(&json);
}

Test(witnesses, a_root_gets_its_buffer_at_once)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "true,", 20000);
    text_add(&json, "0]");
    write_parsed(json.bytes, NULL);
    cr_expect_eq(calls.jt_output_make_room, 0);
    text_free(&json);
}

Test(witnesses, a_large_text_keeps_its_block_unless_that_is_nearly_empty)
{
    enum { LENGTH = 200000 };
    text json = {0};
    for (int blanks = LENGTH; blanks <= 8 * LENGTH; blanks *= 8) {
        text_clear(&json);
        text_printf(&json, "[\"%*s\"%*s]", LENGTH, "", blanks, "");
        jt_doc *const doc = parse_valid(json.bytes, 0);
        char *const written = jt_to_json(jt_root(doc), NULL, NULL, NULL);
        cr_expect_eq(malloc_usable_size(written) >= json.len, blanks == LENGTH);
        free(written);
        jt_doc_free(doc);
    }
    text_free(&json);
}

/* Each look at the text between two values of the inner arrays would be a call. */
Test(witnesses, kept_text_is_read_only_near_an_edit)
{
    text json = {0};
    text_add(&json, "[[\"removed\"]");
    text_repeat(&json, ",[\n1,\n2]", 640);
    text_add(&json, "]");
    jt_doc *const doc = jt_parse(json.bytes, json.len, &(jt_options){.flags = JT_KEEP_SPANS}, NULL);
    cr_assert_eq(jt_remove_at(doc, jt_root(doc), 0), JT_OK);
    memset(&calls, 0, sizeof calls);
    char *const written =
        jt_to_json(jt_root(doc), NULL, &(jt_write_options){.flags = JT_WRITE_KEEP_TEXT}, NULL);
    cr_expect_str_eq(written + 1, json.bytes + strlen("[[\"removed\"],"));
    cr_expect_lt(calls.jt_skip_separator, 64);
    cr_expect_lt(calls.jt_read_tail, 64);
    cr_expect_eq(calls.jt_boundary_find, 1);
    free(written);
    jt_doc_free(doc);
    text_free(&json);
}

Test(witnesses, kept_text_is_sampled_once_and_not_searched_after_a_space)
{
    text json = {0};
    text_add(&json, "[\n  0");
    text_repeat(&json, ", 1", 640);
    text_add(&json, "\n]");
    jt_doc *const doc = parse_valid(json.bytes, JT_KEEP_SPANS);
    jt_append(doc, jt_set_at(doc, jt_root(doc), 0, jt_make_array()), jt_make_null());
    char *const written =
        jt_to_json(jt_root(doc), NULL, &(jt_write_options){.flags = JT_WRITE_KEEP_TEXT}, NULL);
    cr_expect_not_null(strstr(written, "[\n  [\n    null\n  ], 1, 1"));
    cr_expect_lt(calls.jt_skip_separator, 64);
    cr_expect_eq(calls.jt_text_style_of, 1);
    free(written);
    jt_doc_free(doc);
    text_free(&json);
}

Test(witnesses, only_the_outermost_pieces_take_the_slow_path)
{
    need_avx2();
    setenv("JTAPE_KERNEL", "avx2", 1);
    for (uint32_t indent = 0; indent < 2; indent++) {
        jt_writer *const w = jt_writer_new(&(jt_write_options){.indent = indent}, NULL);
        memset(&calls, 0, sizeof calls);
        jt_write_begin_object(w);
        jt_write_key(w, "key");
        jt_write_begin_array(w);
        jt_write_string(w, "plain");
        jt_write_string(w, "two\nlines");
        jt_write_string(w, "café");
        jt_write_int64(w, -1);
        jt_write_bool(w, true);
        jt_write_double(w, 0.1);
        jt_write_end_array(w);
        cr_assert_eq(jt_write_end_object(w), JT_OK);
        cr_expect(calls.jt_open_slowly == 1 && calls.jt_close_slowly == 1 + indent);
        cr_expect(calls.jt_literal_slowly == 0 && calls.jt_integer_slowly == 0);
        cr_expect(calls.jt_put_string == 0 && calls.jt_put_double == 0);
        cr_expect(calls.jt_escape_avx2 == 1 && calls.jt_is_utf8_avx2 == 1);
        jt_writer_free(w);
    }
}

Test(witnesses, doubles_keep_their_kernel_where_strings_lose_it)
{
    need_avx2();
    setenv("JTAPE_KERNEL", "avx2", 1);
    jt_writer *const w = jt_writer_new(&(jt_write_options){.flags = JT_WRITE_HTML_SAFE}, NULL);
    jt_write_begin_array(w);
    jt_write_string(w, "<");
    cr_assert_eq(jt_write_double(w, 0.1), JT_OK);
    cr_expect(calls.jt_put_string == 1 && calls.jt_put_double == 0);
    jt_writer_free(w);
}

Test(witnesses, room_that_is_there_is_lent_at_once)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_write_room room;
    cr_assert(jt_writer_reserve(w, 100, 0, &room));
    cr_expect_eq(calls.jt_output_try_room, 0);
    cr_assert(jt_writer_reserve(w, room.size + 1, 0, &room));
    cr_expect_eq(calls.jt_output_try_room, 1);
    jt_writer_free(w);
}

Test(witnesses, a_plain_literal_key_needs_no_call)
{
    if (!literal_keys_are_inline())
        cr_skip_test("built without optimisation");
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_write_begin_object(w);
    write_literal_keys(w);
    cr_expect_eq(calls.jt_write_keyn, 4);
    jt_writer_free(w);
}

/* A vector is stored whole before its first byte is refused; the scalar code stores one word. */
Test(witnesses, an_output_escapes_with_the_vectors_of_its_kernel)
{
    uint8_t bytes[128], written[JT_ESCAPE_GROWTH * sizeof bytes + JT_ESCAPE_SLACK];
    memset(bytes, 'a', sizeof bytes);
    bytes[0] = 0xFF;
    for (size_t k = 0; jt_kernel_name(k); k++) {
        const jt_kernel *const kernel = jt_kernel_choose(jt_kernel_name(k), NULL);
        jt_output out;
        cr_assert_eq(jt_output_open(&out, kernel->id, NULL, NULL, NULL, NULL), JT_OK);
        written[7] = written[15] = 0;
        cr_assert_null(out.escape(written, bytes, bytes + sizeof bytes, JT_WRITE_ASCII));
        cr_expect_eq(written[7], 'a', "%s", kernel->name);
        cr_expect_eq(written[15] == 'a', strcmp(kernel->name, "scalar") != 0, "%s", kernel->name);
        jt_output_close(&out);
    }
}
