/* A stream on threads, in a program that cancels its own threads, or forks. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stream/stream.h"
#include "support/allocator.h"
#include "support/text.h"

enum { RECORDS = 14000 };

static text json;
static counter memory;
static pthread_t reader;
static atomic_bool holds_a_worker, worker_is_held;

/* Like any allocator that logs or waits, it has a cancellation point. */
static void *allocate_politely(void *context, size_t size)
{
    pthread_testcancel();
    /* The reader sets this only while it is outside the library. */
    if (holds_a_worker) {
        for (worker_is_held = true; holds_a_worker;)
            sched_yield();
        worker_is_held = false;
    }
    return memory.allocator.allocate(context, size);
}

static jt_stream *new_stream(int fd)
{
    counter_init(&memory);
    jt_allocator allocator = memory.allocator;
    allocator.allocate = allocate_politely;
    /* With this flag each record has a document, so the workers allocate often. */
    const jt_options parse = {.threads = 3, .flags = JT_REJECT_DUPLICATES, .allocator = &allocator};
    const jt_stream_options opt = {.parse = &parse};
    return fd < 0 ? jt_stream_new_memory(json.bytes, json.len, &opt, NULL)
                  : jt_stream_new_fd(fd, &opt, NULL);
}

static void write_json(void)
{
    for (size_t line = 1; line <= RECORDS; line++)
        text_printf(&json, "[%zu,\"a line of a log\"]\n", line);
}

static void free_json(void)
{
    text_free(&json);
}

TestSuite(host, .init = write_json, .fini = free_json, .timeout = 120);

/* Takes one record, which must hold the number `*next`, and counts it. */
static bool take_in_order(jt_stream *stream, atomic_size_t *next)
{
    jt_record record;
    uint64_t number = 0;
    if (jt_stream_next(stream, &record, NULL) != JT_OK ||
        jt_as_uint64(jt_at(record.root, 0), &number) != JT_OK || number != *next)
        return false;
    ++*next;
    return true;
}

static atomic_size_t next_line = 1;

static void *read_all(void *stream)
{
    while (take_in_order(stream, &next_line))
        continue;
    pthread_testcancel();
    return NULL;
}

static void *read_while_cancelled(void *stream)
{
    pthread_cancel(pthread_self());
    return read_all(stream);
}

Test(host, a_cancellation_waits_for_the_call_to_end)
{
    jt_stream *const stream = new_stream(-1);
    void *result;
    cr_assert_eq(pthread_create(&reader, NULL, read_while_cancelled, stream), 0);
    cr_assert(pthread_join(reader, &result) == 0 && result == PTHREAD_CANCELED);
    cr_expect_eq(next_line, RECORDS + 1);
    jt_stream_free(stream);
    cr_expect_eq(memory.blocks, 0);
}

Test(host, a_wait_for_input_is_cancelled_and_the_stream_freed)
{
    int fds[2];
    cr_assert_eq(pipe(fds), 0);
    jt_stream *const stream = new_stream(fds[0]);
    void *result;
    cr_assert_eq(pthread_create(&reader, NULL, read_all, stream), 0);
    cr_assert_eq(write(fds[1], json.bytes, json.len), (ssize_t)json.len);
    while (next_line <= RECORDS)
        sched_yield();
    pthread_cancel(reader);
    cr_assert(pthread_join(reader, &result) == 0 && result == PTHREAD_CANCELED);
    jt_stream_free(stream);
    cr_expect_eq(memory.blocks, 0);
}

static void expect_child_to_finish(jt_stream *stream, bool reads_on)
{
    const pid_t child = fork();
    if (child == 0) {
        holds_a_worker = false;
        while (reads_on && take_in_order(stream, &next_line))
            continue;
        jt_stream_free(stream);
        _exit(reads_on && next_line != RECORDS + 1);
    }
    int status;
    cr_expect(waitpid(child, &status, 0) == child && status == 0, "status %#x", status);
}

/* Workers allocate when they have just started. Gives them a few moments to be caught at it. */
static void catch_a_worker(jt_stream *stream)
{
    const size_t first = JT_AHEAD_FROM_BYTES / (json.len / RECORDS);
    while (next_line < first + 1000 && take_in_order(stream, &next_line)) {
        holds_a_worker = true;
        if (next_line > first && next_line < first + 600)
            usleep(50);
        if (worker_is_held)
            break;
        holds_a_worker = false;
    }
    usleep(200000); /* a thread that is still starting may hold a lock of a sanitizer's */
}

/* As a rule the worker is half way through a batch, and has the allocator's lock. */
Test(host, the_child_of_a_fork_reads_on_or_frees_whatever_a_worker_was_doing)
{
    jt_stream *const stream = new_stream(-1);
    catch_a_worker(stream);
    expect_child_to_finish(stream, false);
    expect_child_to_finish(stream, true);
    holds_a_worker = false;
    read_all(stream);
    cr_expect_eq(next_line, RECORDS + 1);
    jt_stream_free(stream);
    cr_expect_eq(memory.blocks, 0);
}
