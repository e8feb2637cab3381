/* The fast paths fall back in silence, and give the same records. These tests see that they ran. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "stream/stream.h"
#include "support/text.h"

static text json;

static jt_stream *stream_of(const char *record, const char *elements, const jt_options *parse)
{
    text_clear(&json);
    text_add(&json, elements ? "[" : "");
    text_repeat(&json, record, (size_t)24 * JT_CHUNK_BYTES / strlen(record));
    text_add(&json, elements ? "0]" : "");
    const jt_stream_options opt = {.parse = parse, .elements = elements};
    return jt_stream_new_memory(json.bytes, json.len, &opt, NULL);
}

static void free_json(void)
{
    text_free(&json);
}

TestSuite(witness, .fini = free_json, .timeout = 120);

Test(witness, short_records_are_parsed_in_groups_by_the_short_engine)
{
    if (!jt_kernel_name(1))
        cr_skip_test("groups need a SIMD kernel");
    for (int elements = 0; elements < 2; elements++) {
        jt_stream *const stream =
            stream_of(elements ? "[1]," : "[1]\n", elements ? "" : NULL, NULL);
        size_t all = 0, grouped = 0;
        for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK; all++)
            grouped +=
                record.doc == stream->group.doc && strcmp(jt_doc_engines(record.doc), "short") == 0;
        cr_expect_gt(grouped, all * 9 / 10);
        jt_stream_free(stream);
    }
}

static pthread_t caller;
static atomic_bool another_thread_worked;

/* Holds the caller up until a worker has come, so that it cannot do all the work itself. */
static void meet_another_thread(void)
{
    if (!pthread_equal(pthread_self(), caller))
        another_thread_worked = true;
    for (int naps = 0; !another_thread_worked && naps < 100; naps++)
        usleep(100);
}

static void *allocate_and_meet(void *context, size_t size)
{
    (void)context;
    another_thread_worked |= !pthread_equal(pthread_self(), caller);
    return malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    free(block);
}

Test(witness, threads_parse_ahead)
{
    caller = pthread_self();
    const jt_allocator allocator = {allocate_and_meet, NULL, release, NULL};
    jt_stream *const stream = stream_of("[1,2,3,4,5,6,7,8]\n", NULL,
                                        &(jt_options){.threads = 3, .allocator = &allocator});
    size_t all = 0, ahead = 0;
    for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK; all++) {
        if (record.doc != stream->group.doc && record.doc != stream->entry.doc && ahead++ < 100)
            meet_another_thread();
    }
    cr_expect_gt(ahead, all * 9 / 10);
    cr_expect(another_thread_worked);
    jt_stream_free(stream);
}

static bool visit_and_meet(void *state, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    (void)state;
    (void)sink;
    if (record->offset % JT_CHUNK_BYTES < 100)
        meet_another_thread();
    return err->status == JT_OK;
}

static bool drop_output(void *context, jt_str output, const void *totals)
{
    (void)context;
    (void)output;
    (void)totals;
    return true;
}

Test(witness, a_job_has_workers_and_its_splitter_passes_their_runs)
{
    caller = pthread_self();
    for (int elements = 0; elements < (jt_kernel_name(1) ? 2 : 1); elements++) {
        another_thread_worked = false;
        jt_stream *const stream = stream_of(elements ? "{\"a\":[1,\"],\"]}," : "[1,2,3,4]\n",
                                            elements ? "" : NULL, &(jt_options){.threads = 3});
        cr_expect_eq(
            jt_stream_run(stream, &(jt_stream_job){.visit = visit_and_meet, .deliver = drop_output},
                          NULL),
            JT_OK);
        cr_expect(another_thread_worked);
        cr_expect_gt(stream->bytes_in_runs, json.len / 2);
        jt_stream_free(stream);
    }
}

/* Returns the checker of a stream that has checked some blocks of such elements. */
static const jt_checker *check_array_of(const char *element, const jt_options *parse,
                                        jt_stream **stream)
{
    text_clear(&json);
    text_add(&json, "[");
    text_repeat(&json, element, (size_t)24 * JT_CHUNK_BYTES / strlen(element));
    text_add(&json, "0]");
    *stream =
        jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = parse}, NULL);
    cr_assert_eq(jt_stream_check(*stream, NULL, NULL), JT_OK);
    return (*stream)->checker;
}

Test(witness, a_check_leaps)
{
    if (!jt_kernel_name(1))
        cr_skip_test("leaps need a SIMD kernel");
    /* In the second, a guess takes the string's commas for cuts. */
    text misleading = {0};
    text_add(&misleading, "\"");
    text_repeat(&misleading, "1,", JT_STRETCH_BYTES / 20);
    text_add(&misleading, "\",");
    const char *const elements[] = {"{\"a\":[1,\"],\"]},", misleading.bytes};
    for (size_t i = 0; i < 2; i++) {
        jt_stream *stream;
        cr_expect_gt(check_array_of(elements[i], NULL, &stream)->leapt, json.len / 10 * 9);
        jt_stream_free(stream);
    }
    text_free(&misleading);
}

static void *allocate_and_wait(void *context, size_t size)
{
    (void)context;
    meet_another_thread();
    return malloc(size);
}

Test(witness, a_check_takes_the_leaps_of_other_threads)
{
    if (!jt_kernel_name(1))
        cr_skip_test("leaps need a SIMD kernel");
    caller = pthread_self();
    const jt_allocator allocator = {allocate_and_wait, NULL, release, NULL};
    jt_stream *stream;
    const jt_checker *const checker = check_array_of(
        "{\"a\":[1,2]},", &(jt_options){.threads = 3, .allocator = &allocator}, &stream);
    cr_expect_gt(checker->leapt_in_parallel, json.len / 2);
    cr_expect(another_thread_worked);
    jt_stream_free(stream);
}
