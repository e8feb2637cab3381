/*
 * Witnesses for the fast paths whose slow path is inline or static, so that the linker cannot count
 * its calls as in test_witnesses.c. This file compiles copies of their sources, in which a name
 * that only the slow path uses counts its uses.
 */
#include "counted_escape.h"
#include "document/doc.h"
#include "document/members.h"
#include "jtape/edit.h"
#include "os/grow.h"
#include "tape/word.h"

#define jt_stack_sorted_members copy_of_stack_sorted_members
#define jt_put_bytes copy_of_put_bytes
#define jt_put_string copy_of_put_string
#define jt_put_not_finite copy_of_put_not_finite
#define jt_put_number_record copy_of_put_number_record
#define jt_put_long_line_break copy_of_put_long_line_break
#include "write/output.h"

#define jt_skip_blanks copy_of_skip_blanks
#define jt_skip_any_gap copy_of_skip_any_gap
#define jt_skip_old_comment copy_of_skip_old_comment
#define jt_skip_separator copy_of_skip_separator
#define jt_skip_value copy_of_skip_value
#define jt_read_tail copy_of_read_tail
#define jt_lead_of copy_of_lead_of
#define jt_spacing_in copy_of_spacing_in
#define jt_text_style_of copy_of_text_style_of
#include "write/keep/original.h"

static struct {
    size_t strings, runs, single_children, any_layout, comparisons, slices, line_breaks;
} uses;

/* NOLINTBEGIN(bugprone-suspicious-include) */
#define jt_precedes(a, b) (uses.comparisons++, jt_precedes(a, b))
#include "write/sort.c"

#define jt_is_line_break(c) (uses.line_breaks++, jt_is_line_break(c))
#include "write/keep/original.c"

#define jt_min(a, b) (uses.slices++, jt_min(a, b))
#include "write/text.c"
#undef jt_min
/* NOLINTEND(bugprone-suspicious-include) */

enum { SORT_KEYS = JT_WRITE_SORT_KEYS };
#undef JT_WRITE_SORT_KEYS
#define JT_WRITE_SORT_KEYS (uses.any_layout += !strcmp(__func__, "walk_in_any_layout"), SORT_KEYS)
#define jt_tape_string(doc, word) (uses.strings++, jt_tape_string(doc, word))
#define jt_tape_run_from(word, i, step) (uses.runs++, jt_tape_run_from(word, i, step))
#define jt_tape_child(word, i, step) (uses.single_children++, jt_tape_child(word, i, step))
#define put_double jt_put_double
#define put_uint64 jt_put_uint64
#include "write/walk_loops.h"

/* This comes last, because those sources have variables with the name of its type `text`. */
#include "support/expect.h"

/* Walks the root, and frees its document. */
static void count_walk(jt_doc *doc, uint32_t flags, uint32_t indent)
{
    jt_output out;
    jt_output_open(&out, JT_KERNEL_scalar, NULL, NULL,
                   &(jt_write_options){.flags = flags, .indent = indent}, NULL);
    memset(&uses, 0, sizeof uses);
    cr_assert_not_null(walk_by_layout(&out, out.cursor, jt_root(doc)));
    jt_output_close(&out);
    jt_doc_free(doc);
}

Test(witnesses, a_short_plain_string_is_moved_whole)
{
    text json = {0};
    text_printf(&json, "{\"key\":\"%32s\",\"escaped\":\"\\n\"}%64s", "", "");
    jt_doc *const doc = parse_valid(json.bytes, 0);
    jt_set(doc, jt_root(doc), "new", jt_make_string("a string that an edit has made"));
    count_walk(doc, 0, 0);
    cr_expect_eq(uses.strings, 1);
    text_free(&json);
}

Test(witnesses, children_are_taken_a_run_at_a_time_and_a_few_need_no_run)
{
    enum { PAIRS = 100000 };
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "[1,{\"a\":2}],", PAIRS);
    text_add(&json, "0]");
    jt_doc *const doc = jt_parse(json.bytes, json.len, &(jt_options){.kernel = "scalar"}, NULL);
    cr_assert_not(jt_is_one_run(*jt_root(doc).slot_));
    count_walk(doc, 0, 0);
    cr_expect(uses.runs > 1 && uses.runs < PAIRS / 2, "%zu", uses.runs);
    cr_expect_eq(uses.single_children, 0);
    text_free(&json);
}

Test(witnesses, each_common_layout_has_loops_of_its_own)
{
    for (uint32_t n = 0; n < 8; n++) {
        const bool spans = n & 1, sorted = n & 2;
        count_walk(parse_valid("{\"a\":1}", spans ? JT_KEEP_SPANS : 0), sorted ? SORT_KEYS : 0,
                   n & 4);
        cr_expect_eq(uses.any_layout, sorted && !spans, "%u", n);
    }
}

Test(witnesses, keys_are_compared_only_where_eight_bytes_do_not_order_them)
{
    count_walk(parse_valid("{\"b\":1,\"a\":2,\"1234567b\":3,\"1234567a\":4}", 0), SORT_KEYS, 0);
    cr_expect_eq(uses.comparisons, 0);
    count_walk(parse_valid("{\"12345678b\":1,\"12345678a\":2}", 0), SORT_KEYS, 0);
    cr_expect_eq(uses.comparisons, 1);
}

Test(witnesses, bytes_that_fit_are_not_sliced)
{
    static const char bytes[JT_OUTPUT_FIRST_BUFFER];
    jt_output out;
    jt_output_open(&out, JT_KERNEL_scalar, NULL, NULL, NULL, NULL);
    jt_put_bytes(&out, out.cursor, (jt_str){bytes, sizeof bytes / 2});
    cr_expect_eq(uses.slices, 0);
    jt_put_bytes(&out, out.cursor, (jt_str){bytes, sizeof bytes});
    cr_expect_gt(uses.slices, 0);
    jt_output_close(&out);
}

Test(witnesses, a_plain_comma_needs_no_search_for_comments)
{
    const jt_original old = {.text = "[1,2, 3,\n4]", .len = 11};
    cr_expect(jt_read_tail(&old, 2).next == 3 && jt_read_tail(&old, 4).next == 6);
    cr_expect_eq(uses.line_breaks, 0);
    cr_expect_eq(jt_read_tail(&old, 7).next, 9);
    cr_expect_gt(uses.line_breaks, 0);
}

Test(witnesses, each_kernel_escapes_with_no_more_work_than_the_text_needs)
{
#define LIST_COUNTER(name) count_escape_##name,
    static count_escape_fn *const counters[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(LIST_COUNTER)
                                                                   NULL};
    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        count_escape_fn *const count = counters[jt_kernel_choose_id(jt_kernel_name(k), NULL)];
        escape_uses used = count("two\nlines", JT_ESCAPE_CHECK_UTF8);
        cr_expect(used.scalar_rests == 0 && used.option_vectors == 0 && used.utf8_vectors == 0);
        used = count("café", JT_ESCAPE_CHECK_UTF8);
        cr_expect(used.scalar_rests == 0 && used.option_vectors == 0 && used.utf8_vectors > 0);

        static const char longer[] =
            "<this text is longer than the widest vector, and all of its last vector is plain";
        used = count(longer, JT_WRITE_HTML_SAFE);
        cr_expect(used.scalar_rests == 0 && used.option_vectors > 0);
        cr_expect_eq(count("<short", JT_WRITE_HTML_SAFE).scalar_rests, 1);
    }
}
