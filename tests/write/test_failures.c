/* Bad options and values, outputs that fail, and each allocation refused in turn. */
#include <criterion/criterion.h>
#include <errno.h>
#include <string.h>

#include "model.h"
#include "support/allocator.h"
#include "support/files.h"

static text json;
static jt_doc *doc;

/* Deep and long enough for the levels and the buffer to grow, and for a callback to be called
 * often. */
static void parse_sample(void)
{
    text_repeat(&json, "[\"a\\nb\",", 70);
    text_repeat(&json, "{\"key\":[1.5,123456789012345678901234567890]},", 4000);
    text_add(&json, "0");
    text_repeat(&json, "]", 70);
    doc = parse_with(json.bytes, 0);
}

static void free_sample(void)
{
    jt_doc_free(doc);
    text_free(&json);
}

TestSuite(failures, .init = parse_sample, .fini = free_sample);

static jt_status status_with(jt_value v, const jt_write_options *opt)
{
    jt_error err;
    char *const written = jt_to_json(v, NULL, opt, &err);
    cr_expect_eq(written != NULL, err.status == JT_OK);
    free(written);
    return err.status;
}

Test(failures, bad_options)
{
    const jt_allocator empty = {0};
    const jt_write_options bad[] = {
        {.flags = 0x8000}, {.flags = 0x80000000}, {.indent = 17}, {.allocator = &empty}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cr_expect_eq(status_with(jt_root(doc), &bad[i]), JT_ERR_ARGUMENT);
        cr_expect_null(jt_writer_new(&bad[i], NULL));
    }
    cr_expect_eq(status_with(jt_root(doc), &(jt_write_options){.max_size = 1}), JT_ERR_TOO_LARGE);

    cr_expect_eq(jt_to_file(jt_root(doc), NULL, NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_to_callback(jt_root(doc), NULL, NULL, NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect_null(jt_writer_new_file(NULL, NULL, NULL));
}

Test(failures, missing_values_and_numbers_that_are_not_json)
{
    cr_expect_eq(status_with((jt_value){0}, NULL), JT_ERR_NOT_FOUND);
    cr_expect_eq(status_with(jt_get(jt_root(doc), "a"), NULL), JT_ERR_TYPE);
    cr_expect_eq(status_with(jt_pointer(jt_root(doc), "a"), NULL), JT_ERR_POINTER);

    const jt_write_options as_typed = write_options(JT_WRITE_NUMBERS_AS_TYPED, 0);
    jt_doc *const lenient =
        parse_with("[NaN,Infinity,-Infinity]", JT_ALLOW_NAN_INF | JT_KEEP_SPANS);
    for (size_t i = 0; i < 3; i++) {
        cr_expect_eq(status_with(jt_at(jt_root(lenient), i), NULL), JT_ERR_RANGE);
        cr_expect_eq(status_with(jt_at(jt_root(lenient), i), &as_typed), JT_ERR_RANGE);
    }
    jt_doc_free(lenient);
}

Test(failures, a_file_is_flushed_and_a_full_one_is_an_error)
{
    const char *const path = scratch_path("out.json");
    FILE *const file = fopen(path, "w");
    cr_assert_eq(jt_to_file(jt_root(doc), file, NULL, NULL), JT_OK);
    text written = read_file(path);
    cr_assert(strcmp(written.bytes, json.bytes) == 0);
    text_free(&written);
    fclose(file);

    /* A short text fails only at the flush. */
    const jt_value values[] = {jt_root(doc), jt_at(jt_root(doc), 0)};
    for (size_t i = 0; i < 2; i++) {
        FILE *const full = fopen("/dev/full", "w");
        jt_error err;
        cr_assert_eq(jt_to_file(values[i], full, NULL, &err), JT_ERR_IO);
        cr_assert_eq(err.os_errno, ENOSPC);
        fclose(full);
    }
}

typedef struct flaky {
    size_t calls, fail_at, bytes;
} flaky;

static int write_flakily(void *context, const char *bytes, size_t len)
{
    (void)bytes;
    flaky *const f = context;
    if (++f->calls == f->fail_at)
        return EPIPE;
    f->bytes += len;
    return 0;
}

Test(failures, a_callback_that_fails_is_not_called_again)
{
    flaky f = {0};
    for (size_t fail_at = 1; f.calls == f.fail_at; fail_at++) {
        f = (flaky){.fail_at = fail_at};
        jt_error err;
        if (jt_to_callback(jt_root(doc), write_flakily, &f, NULL, &err) == JT_OK)
            continue;
        cr_assert(err.status == JT_ERR_IO && err.os_errno == EPIPE && err.offset == f.bytes);
        cr_assert_eq(f.calls, fail_at);
    }
    cr_assert_gt(f.calls, 2);
    cr_assert_eq(f.bytes, json.len);
}

typedef jt_status job(const jt_write_options *opt, text *out);

static jt_status to_memory(const jt_write_options *opt, text *out)
{
    jt_error err;
    size_t len;
    char *const written = jt_to_json(jt_root(doc), &len, opt, &err);
    if (written) {
        text_append(out, written, len);
        opt->allocator->release(opt->allocator->context, written, len + 1);
    }
    return err.status;
}

static jt_status to_callback(const jt_write_options *opt, text *out)
{
    return jt_to_callback(jt_root(doc), collect, out, opt, NULL);
}

static jt_status write_pieces(jt_writer *w)
{
    for (size_t i = 0; i < 200; i++) {
        jt_write_begin_object(w);
        jt_write_key(w, "a key with a \"quote\"");
        jt_write_string(w, "and a string");
        jt_write_key(w, "inside");
    }
    jt_write_value(w, jt_root(doc));
    for (size_t i = 0; i < 200; i++)
        jt_write_end_object(w);
    return jt_writer_finish(w, NULL);
}

static jt_status in_pieces(const jt_write_options *opt, text *out)
{
    jt_error err;
    jt_writer *const w = jt_writer_new(opt, &err);
    const jt_status status = w ? write_pieces(w) : err.status;
    if (status == JT_OK)
        text_add(out, jt_writer_text(w).ptr);
    jt_writer_free(w);
    return status;
}

static void sweep(job *run, uint32_t indent, bool can_reallocate)
{
    text expected = {0}, out = {0};
    text_clear(&expected);
    for (size_t fail_at = 0, calls = 0; fail_at <= calls; fail_at++) {
        counter c;
        counter_init(&c);
        c.fail_at = fail_at;
        if (!can_reallocate)
            c.allocator.reallocate = NULL;
        jt_write_options opt = write_options(0, indent);
        opt.allocator = &c.allocator;
        text_clear(&out);
        cr_assert_eq(run(&opt, fail_at ? &out : &expected), fail_at ? JT_ERR_NO_MEMORY : JT_OK);
        cr_assert_eq(c.blocks, 0);
        cr_assert(memcmp(out.bytes, expected.bytes, out.len) == 0);
        if (!fail_at)
            cr_assert_gt(calls = c.calls, 2);
    }
    text_free(&expected);
    text_free(&out);
}

Test(failures, each_allocation_in_turn)
{
    job *const jobs[] = {to_memory, to_callback, in_pieces};
    for (size_t i = 0; i < 3; i++) {
        sweep(jobs[i], 0, true);
        sweep(jobs[i], 0, false);
        sweep(jobs[i], 1, true);
    }
}

Test(failures, a_writer_that_is_reset_allocates_no_more_and_a_callback_needs_little)
{
    counter c;
    counter_init(&c);
    jt_write_options opt = write_options(0, 4);
    opt.allocator = &c.allocator;
    flaky f = {0};
    cr_assert_eq(jt_to_callback(jt_root(doc), write_flakily, &f, &opt, NULL), JT_OK);
    cr_assert(f.bytes > 5000000 && c.peak < 128 << 10);

    opt.indent = 0;
    jt_writer *const w = jt_writer_new(&opt, NULL);
    cr_assert_eq(write_pieces(w), JT_OK);
    const size_t calls = c.calls;
    jt_writer_reset(w);
    cr_assert_eq(write_pieces(w), JT_OK);
    cr_assert_eq(c.calls, calls);
    jt_writer_free(w);
}
