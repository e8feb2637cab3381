/* What becomes of the records before, at and after an error. */
#include <criterion/criterion.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "jtape/struct.h"
#include "model.h"
#include "support/allocator.h"
#include "support/files.h"

#ifdef JT_TINY
enum { HELD_BACK = 384 };
#else
enum { HELD_BACK = 64 << 10 };
#endif

static text got, expected;

static void clear_texts(void)
{
    text_clear(&got);
    text_clear(&expected);
}

static void free_texts(void)
{
    text_free(&got);
    text_free(&expected);
}

TestSuite(records, .init = clear_texts, .fini = free_texts);

static void check_texts(void)
{
    cr_assert(strcmp(got.bytes, expected.bytes) == 0, "%zu bytes for %zu", got.len, expected.len);
    clear_texts();
}

/* Adds those that are accepted to `expected`. Gives the status of the first that is not. */
static jt_status write_records(jt_writer *w, int count)
{
    for (int i = 0; i < count; i++) {
        jt_write_begin_object(w);
        jt_write_key(w, "a rather long key");
        jt_write_int64(w, i);
        const jt_status status = jt_write_end_object(w);
        if (status != JT_OK)
            return status;
        text_printf(&expected, "{\"a rather long key\":%d}\n", i);
    }
    return JT_OK;
}

/* Leaves an array open after `len` bytes, of which a string takes all but three. */
static void begin_record(jt_writer *w, size_t len)
{
    text filling = {0};
    text_repeat(&filling, "x", len - 3);
    jt_write_begin_array(w);
    cr_assert_eq(jt_write_string(w, filling.bytes), JT_OK);
    text_free(&filling);
}

enum cause { BAD_STRING, NOT_FINITE, WRONG_ORDER, BAD_TEXT, CALLER, ENCODER, ABANDONED, CAUSES };

static void spoil_record(jt_writer *w, enum cause cause)
{
    typedef struct point {
        double x;
    } point;
    static const jt_field fields[] = {JT_FIELD("x", JT_AS_DOUBLE(point, x), JT_REQUIRED),
                                      JT_REFUSE_OTHER_KEYS};
    if (cause == BAD_STRING)
        cr_assert_eq(jt_write_string(w, "caf\xE9"), JT_ERR_ENCODING);
    else if (cause == NOT_FINITE)
        cr_assert_eq(jt_write_double(w, NAN), JT_ERR_RANGE);
    else if (cause == WRONG_ORDER)
        cr_assert_eq(jt_write_end_object(w), JT_ERR_ARGUMENT);
    else if (cause == BAD_TEXT)
        cr_assert_eq(jt_write_json_text(w, "[}", 2), JT_ERR_SYNTAX);
    else if (cause == CALLER)
        cr_assert_eq(jt_writer_fail(w, JT_ERR_IO, NULL), JT_ERR_IO);
    else if (cause == ENCODER)
        cr_assert_eq(jt_encode(w, fields, &(point){INFINITY}, NULL), JT_ERR_RANGE);
}

static int collect_piece(void *context, const char *bytes, size_t len)
{
    cr_assert(len > 0 && len <= HELD_BACK);
    return collect(context, bytes, len);
}

static const jt_write_options lines = {.flags = JT_WRITE_LINES};

enum ending { DROP, RESET, FINISH, FREE, ENDINGS };

/* Frees the writer. The first two endings go on with more records. */
static void end_with(jt_writer *w, enum ending ending)
{
    if (ending == DROP)
        cr_assert_eq(jt_writer_drop_record(w), JT_OK);
    else if (ending == RESET)
        jt_writer_reset(w);
    else if (ending == FINISH)
        cr_assert_neq(jt_writer_finish(w, NULL), JT_OK);
    if (ending <= RESET)
        cr_assert(write_records(w, 3) == JT_OK && jt_writer_finish(w, NULL) == JT_OK);
    jt_writer_free(w);
}

Test(records, a_file_and_a_callback_get_all_that_are_finished_and_none_of_a_failed_one)
{
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        for (int i = 0; i < 4 * ENDINGS; i++) {
            FILE *const file = i % 2 ? fopen(scratch_path("out"), "w") : NULL;
            jt_writer *const w = file ? jt_writer_new_file(file, &lines, NULL)
                                      : jt_writer_new_callback(collect_piece, &got, &lines, NULL);
            cr_assert_eq(write_records(w, 3000), JT_OK);
            begin_record(w, i / 2 % 2 ? HELD_BACK - 16 : 10);
            spoil_record(w, cause);
            end_with(w, i / 4);
            if (file) {
                fclose(file);
                text_free(&got);
                got = read_file(scratch_path("out"));
            }
            check_texts();
        }
    }
}

Test(records, memory_keeps_all_that_are_finished)
{
    jt_writer *const w = jt_writer_new(&lines, NULL);
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        cr_assert_eq(write_records(w, 100), JT_OK);
        begin_record(w, 3 * HELD_BACK);
        spoil_record(w, cause);
        cr_assert(jt_writer_finish(w, NULL) != JT_OK && !jt_writer_text(w).ptr);
        cr_assert(jt_writer_drop_record(w) == JT_OK && jt_writer_finish(w, NULL) == JT_OK);
        cr_assert(strcmp(jt_writer_text(w).ptr, expected.bytes) == 0);
    }
    jt_writer_free(w);
}

Test(records, the_line_of_a_long_one_that_fails_is_ended)
{
    for (int i = 0; i < CAUSES * ENDINGS; i++) {
        jt_writer *const w = jt_writer_new_callback(collect, &got, &lines, NULL);
        write_records(w, 2);
        begin_record(w, 3 * HELD_BACK);
        text_add(&expected, "[\"");
        text_repeat(&expected, "x", got.len - expected.len);
        text_add(&expected, "\n");
        spoil_record(w, i / ENDINGS);
        end_with(w, i % ENDINGS);
        check_texts();
    }
}

Test(records, a_value_in_one_call_is_a_record_too)
{
    for (size_t len = HELD_BACK - 8; len < 4 * HELD_BACK; len *= 3) {
        text json = {0};
        text_add(&json, "[\"");
        text_repeat(&json, "x", len);
        text_add(&json, "\",NaN]");
        jt_doc *const doc = parse_with(json.bytes, JT_ALLOW_NAN_INF);
        cr_assert_eq(jt_to_callback(jt_root(doc), collect, &got, &lines, NULL), JT_ERR_RANGE);
        cr_assert(len < HELD_BACK ? got.len == 0
                                  : strchr(got.bytes, '\n') == got.bytes + got.len - 1);
        jt_doc_free(doc);
        text_free(&json);
    }
}

/* `w` writes to `got` or to memory, and has just refused a record. */
static void check_records_before_refusal(jt_writer *w)
{
    cr_assert(jt_writer_drop_record(w) == JT_OK && jt_writer_finish(w, NULL) == JT_OK);
    if (jt_writer_text(w).ptr)
        text_add(&got, jt_writer_text(w).ptr);
    jt_writer_free(w);
    cr_assert_gt(expected.len, 0);
    check_texts();
}

Test(records, max_size_and_lack_of_memory_lose_none_that_was_accepted)
{
    for (int i = 0; i < 8; i++) {
        counter c;
        counter_init(&c);
        const jt_write_options opt = {.flags = JT_WRITE_LINES,
                                      .allocator = &c.allocator,
                                      .max_size = i < 6 ? 100u << 5 * (i / 2) : 0};
        jt_writer *const w =
            i % 2 ? jt_writer_new(&opt, NULL) : jt_writer_new_callback(collect, &got, &opt, NULL);
        if (opt.max_size) {
            cr_assert_eq(write_records(w, 10000), JT_ERR_TOO_LARGE);
            cr_assert(expected.len <= opt.max_size && expected.len + 30 > opt.max_size);
        } else {
            write_records(w, 3);
            c.fail_at = c.calls + 1;
            while (jt_write_begin_array(w) == JT_OK)
                continue;
            cr_assert_eq(jt_writer_finish(w, NULL), JT_ERR_NO_MEMORY);
        }
        check_records_before_refusal(w);
    }
}

Test(records, without_lines_a_value_can_be_dropped_until_its_start_has_gone_out)
{
    jt_writer *const w = jt_writer_new_callback(collect, &got, NULL, NULL);
    begin_record(w, 10);
    cr_assert(jt_writer_drop_record(w) == JT_OK && jt_write_null(w) == JT_OK);
    cr_assert(jt_writer_drop_record(w) == JT_OK && jt_write_null(w) == JT_ERR_ARGUMENT);
    cr_assert_str_eq(got.bytes, "null");
    jt_writer_reset(w);
    begin_record(w, 3 * HELD_BACK);
    cr_assert_eq(jt_writer_drop_record(w), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_write_end_array(w), JT_ERR_ARGUMENT);
    jt_writer_free(w);
    cr_assert_eq(jt_writer_drop_record(NULL), JT_ERR_ARGUMENT);
}

static int refuse(void *calls, const char *bytes, size_t len)
{
    (void)bytes;
    (void)len;
    ++*(int *)calls;
    return ENOSPC;
}

Test(records, their_loss_is_reported_before_any_other_error_and_cannot_be_dropped)
{
    for (int by_reset = 0; by_reset < 2; by_reset++) {
        int calls = 0;
        jt_writer *const w = jt_writer_new_callback(refuse, &calls, &lines, NULL);
        cr_assert_eq(write_records(w, 1), JT_OK);
        if (by_reset)
            jt_writer_reset(w);
        cr_assert_eq(jt_write_double(w, NAN), JT_ERR_IO);
        cr_assert_eq(jt_writer_drop_record(w), JT_ERR_IO);
        jt_error err;
        cr_assert(jt_writer_finish(w, &err) == JT_ERR_IO && err.os_errno == ENOSPC);
        jt_writer_reset(w);
        cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
        jt_writer_free(w);
        cr_assert_eq(calls, 1);
    }
}
