/* What a stream holds, and what it does when it gets no more. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <unistd.h>

#include "jtape/edit.h"
#include "jtape/stream.h"
#include "support/allocator.h"
#include "support/files.h"

#ifdef JT_TINY
enum { SCALE = 20 };
#else
enum { SCALE = 1000 };
#endif

/* An array of `zeros` + 1 elements, the last of which is the line's number. */
static void add_record(text *json, size_t line, size_t zeros)
{
    text_add(json, "[");
    text_repeat(json, "0,", zeros);
    text_printf(json, "%zu]\n", line);
}

typedef struct outcome {
    size_t good, failed;
    bool ended_early;
} outcome;

/* Every record must be right, or else refused for lack of memory in its own turn. */
static outcome read_file_of_records(const char *path, counter *c, uint32_t threads, uint32_t flags)
{
    jt_options parse = counter_options(c);
    parse.threads = threads;
    const int fd = open(path, O_RDONLY);
    jt_error err;
    jt_stream *const stream =
        jt_stream_new_fd(fd, &(jt_stream_options){.flags = flags, .parse = &parse}, &err);
    outcome o = {.ended_early = !stream};
    cr_assert_eq(err.status, stream ? JT_OK : JT_ERR_NO_MEMORY);
    jt_record record;
    while (stream && jt_stream_next(stream, &record, &err) != JT_END) {
        uint64_t line = err.line;
        jt_as_uint64(jt_at(record.root, jt_size(record.root) - 1), &line);
        if (err.status != JT_OK) {
            cr_assert_eq(err.status, JT_ERR_NO_MEMORY);
            o.ended_early = line == 0 || flags;
        }
        if (line != 0 && line != o.good + o.failed + 1)
            cr_assert_fail("record %zu has come out of turn", (size_t)line);
        ++*(err.status == JT_OK ? &o.good : &o.failed);
    }
    jt_stream_free(stream);
    close(fd);
    cr_assert_eq(c->blocks, 0);
    return o;
}

static const char *write_records(size_t count, size_t zeros, size_t large_every, size_t large_zeros)
{
    text json = {0};
    for (size_t line = 1; line <= count; line++)
        add_record(&json, line, line % large_every ? zeros : large_zeros);
    const char *const path = scratch_file("records", json.bytes, json.len);
    text_free(&json);
    return path;
}

static void fail_each_allocation(uint32_t threads, uint32_t flags)
{
    enum { RECORDS = 10 };
    const char *const path = write_records(RECORDS, 20 * SCALE, 4, 1);
    counter c;
    size_t fail_at = 0;
    do {
        counter_init(&c);
        c.fail_at = ++fail_at;
        const outcome o = read_file_of_records(path, &c, threads, flags);
        cr_assert(o.ended_early || o.good + o.failed == RECORDS);
        cr_assert_leq(o.failed, c.refusals + (flags != 0));
    } while (c.refusals > 0);
    cr_expect_gt(fail_at, 5);
}

Test(memory, each_allocation_fails_in_turn)
{
    fail_each_allocation(1, 0);
    fail_each_allocation(1, JT_STREAM_CONCATENATED);
}

Test(memory, each_allocation_fails_in_turn_on_threads)
{
    fail_each_allocation(3, 0);
}

Test(memory, a_longer_stream_allocates_no_more)
{
    counter shorter, longer;
    counter_init(&shorter);
    counter_init(&longer);
    cr_expect_eq(read_file_of_records(write_records(3000, 100, 10, 300), &shorter, 1, 0).good,
                 3000);
    cr_expect_eq(read_file_of_records(write_records(30000, 100, 10, 300), &longer, 1, 0).good,
                 30000);
    cr_expect_leq(longer.calls, shorter.calls + 3);
    cr_expect_lt(longer.peak, 512 << 10);
}

/* Each large record has a 2 MB tape, and in time one lands in every place of every batch. */
Test(memory, threads_do_not_keep_the_room_of_large_records)
{
    counter c;
    counter_init(&c);
    const char *const path = write_records(15000, 1, 301, 250 * SCALE);
    cr_expect_eq(read_file_of_records(path, &c, 2, 0).good, 15000);
    cr_expect_lt(c.peak, (size_t)40 * 1000 * SCALE);
}

Test(memory, max_memory_refuses_one_record_alone)
{
    text json = {0};
    add_record(&json, 1, 100000);
    add_record(&json, 2, 1);
    const jt_options parse = {.max_memory = 100000};
    jt_stream *const stream =
        jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = &parse}, NULL);
    jt_record record;
    jt_error err;
    cr_expect(jt_stream_next(stream, &record, &err) == JT_ERR_MEMORY_LIMIT && err.line == 1);
    cr_expect(jt_stream_next(stream, &record, &err) == JT_OK && record.line == 2);
    jt_stream_free(stream);
    text_free(&json);
}

Test(memory, freeing_half_way_stops_the_threads)
{
    text json = {0};
    for (size_t line = 1; line <= 20000; line++)
        add_record(&json, line, 50);
    counter c;
    counter_init(&c);
    c.allocator.reallocate = NULL;
    jt_options parse = counter_options(&c);
    parse.threads = 4;
    jt_stream *const stream =
        jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = &parse}, NULL);
    jt_record record;
    while (jt_stream_next(stream, &record, NULL) == JT_OK && record.line < 5000)
        continue;
    cr_expect_eq(record.line, 5000);
    jt_stream_free(stream);
    text_free(&json);
    cr_expect_eq(c.blocks, 0);
}

Test(memory, an_index_of_a_record_is_freed_after_the_stream)
{
    for (uint32_t threads = 1; threads <= 2; threads++) {
        counter c;
        counter_init(&c);
        jt_options parse = counter_options(&c);
        parse.threads = threads;
        jt_stream *const stream =
            jt_stream_new_memory("{\"a\":1}", 7, &(jt_stream_options){.parse = &parse}, NULL);
        jt_record record;
        cr_assert_eq(jt_stream_next(stream, &record, NULL), JT_OK);
        jt_index *const index = jt_index_new(record.root, NULL);
        cr_assert(index);
        jt_stream_free(stream);
        /* With threads, the lock that the index goes through is still there too. */
        cr_expect_eq(c.blocks, threads);
        jt_index_free(index);
        cr_expect_eq(c.blocks, 0);
    }
}

Test(memory, threads_do_not_keep_the_edits_of_past_records)
{
    text json = {0}, filler = {0};
    for (size_t line = 1; line <= 4000; line++)
        add_record(&json, line, 60);
    text_repeat(&filler, "x", 50000);
    counter c;
    counter_init(&c);
    jt_options parse = counter_options(&c);
    parse.threads = 2;
    parse.flags = JT_REJECT_DUPLICATES;
    jt_stream *const stream =
        jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = &parse}, NULL);
    size_t edited = 0;
    for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK;)
        edited += !jt_status_of(jt_append(record.doc, record.root, jt_make_string(filler.bytes)));
    jt_stream_free(stream);
    cr_expect_eq(edited, 4000);
    cr_expect_lt(c.peak, 16 << 20);
    text_free(&json);
    text_free(&filler);
}

/* Each of these records takes some 70 times its length, and a batch has many. */
Test(memory, max_memory_bounds_the_whole_stream)
{
    enum { DEPTH = 4 * SCALE, RECORDS = 500, LIMIT = 2000 * SCALE };
    text json = {0};
    for (size_t i = 0; i < RECORDS; i++) {
        text_repeat(&json, "[", DEPTH);
        text_repeat(&json, "]", DEPTH);
        text_add(&json, "\n");
    }
    counter c;
    counter_init(&c);
    jt_options parse = counter_options(&c);
    parse.threads = 16;
    parse.max_memory = LIMIT;
    jt_stream *const stream =
        jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = &parse}, NULL);
    size_t good = 0;
    for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK;)
        good += record.line == good + 1 && jt_size(record.root) == 1;
    jt_stream_free(stream);
    text_free(&json);
    cr_expect_eq(good, RECORDS);
    cr_expect_lt(c.peak, 2 * LIMIT + 4 * 2 * DEPTH + (size_t)50 * 1024 * SCALE);
}

Test(memory, a_fault_at_the_start_of_a_long_record_is_found_before_the_rest_is_read)
{
    const int fd = open(scratch_file("sparse", "[[1,x", 5), O_RDWR);
    cr_assert_eq(ftruncate(fd, 300 << 20), 0);
    for (size_t i = 0; i < 2; i++) {
        const jt_stream_options opt = {.flags = i ? 0 : JT_STREAM_CONCATENATED,
                                       .elements = i ? "" : NULL};
        cr_assert_eq(lseek(fd, 0, SEEK_SET), 0);
        jt_stream *const stream = jt_stream_new_fd(fd, &opt, NULL);
        jt_record record;
        jt_error err;
        cr_expect(jt_stream_next(stream, &record, &err) == JT_ERR_SYNTAX && err.offset == 4);
        cr_expect_leq(lseek(fd, 0, SEEK_CUR), 512 << 10);
        jt_stream_free(stream);
    }
    close(fd);
}

/* Returns the last status, and counts the records that come with their keys. */
static jt_status push_bytewise(jt_stream *stream, const char *json, bool checks, size_t *records)
{
    jt_status status = JT_NEED_INPUT;
    for (size_t at = 0; status == JT_NEED_INPUT; at++) {
        if (json[at])
            jt_stream_push(stream, json + at, 1, NULL);
        else
            jt_stream_finish(stream);
        jt_record record;
        while (!checks && (status = jt_stream_next(stream, &record, NULL)) == JT_OK)
            *records += record.key.len == 2;
        if (checks)
            status = jt_stream_check(stream, NULL, NULL);
    }
    return status;
}

static const char members[] =
    "{\"m\":[[[[[[[[[1]]]]]]]]],\"\\u0064\":{\"\\u00e9\":[1,\"a\\n\"],\"ab\":2},\"z\":\"\\n\"}";

Test(memory, each_allocation_fails_in_turn_for_elements_and_checks)
{
    for (size_t way = 0; way < 4; way++) {
        counter c;
        size_t fail_at = 0;
        do {
            counter_init(&c);
            c.fail_at = ++fail_at;
            jt_options parse = counter_options(&c);
            parse.flags = way & 2 ? JT_REJECT_DUPLICATES : 0;
            const jt_stream_options opt = {.parse = &parse, .elements = way & 1 ? NULL : "/d"};
            jt_stream *const stream = jt_stream_new(&opt, NULL);
            size_t records = 0;
            const jt_status status =
                stream ? push_bytewise(stream, members, way & 1, &records) : JT_ERR_NO_MEMORY;
            jt_stream_free(stream);
            const bool whole = way & 1 ? status == JT_OK : status == JT_END && records == 2;
            cr_assert(whole || (status == JT_ERR_NO_MEMORY && c.refusals), "%zu %zu", way, fail_at);
            cr_assert_eq(c.blocks, 0);
        } while (c.refusals > 0);
        cr_expect_gt(fail_at, 4);
    }
}

Test(reset, forgets_any_input_and_allocates_no_more)
{
    counter c;
    counter_init(&c);
    jt_options parse = counter_options(&c);
    parse.flags = JT_REJECT_DUPLICATES;
    jt_stream *const stream =
        jt_stream_new(&(jt_stream_options){.parse = &parse, .elements = "/d"}, NULL);
    size_t calls = 0;
    for (size_t cut = 0; cut < 2 * sizeof members; cut++) {
        calls = cut == sizeof members ? c.calls : calls;
        jt_stream_push(stream, members, cut % sizeof members, NULL);
        jt_record record;
        jt_stream_next(stream, &record, NULL);
        jt_stream_reset(stream);
        size_t records = 0;
        cr_assert(push_bytewise(stream, members, false, &records) == JT_END && records == 2);
        jt_stream_reset(stream);
    }
    cr_expect_eq(c.calls, calls);
    jt_stream_free(stream);
}
