/* jt_stream_run: order, stopping, totals, memory, and input that comes slowly or fails. */
#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "stream/stream.h"
#include "stream/transcript.h"
#include "support/allocator.h"
#include "support/files.h"
#include "support/generate.h"

enum { BLOCKS = 20, LINE_BYTES = 50, LINES = BLOCKS * JT_CHUNK_BYTES / LINE_BYTES };

static text json;

static void write_lines(void)
{
    for (size_t line = 1; line <= LINES; line++)
        text_printf(&json, "[%*zu]\n", LINE_BYTES - 3, line);
}

static void free_json(void)
{
    text_free(&json);
}

TestSuite(job, .init = write_lines, .fini = free_json, .timeout = 120);

/* Each record is written `copies` times as its number, and counted in the totals. */
typedef struct numbering {
    size_t copies;
    size_t visit_stops_at, deliver_stops_at;
    atomic_size_t delivered; /* numbers */
    size_t counted;
    bool in_order;
    jt_status fault;
} numbering;

static bool write_number(void *context, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    numbering *const n = context;
    if (err->status != JT_OK) {
        n->fault = err->status;
        return false;
    }
    const size_t number = jt_uint64_or(jt_at(record->root, 0), 0);
    for (size_t i = 0; i < n->copies; i++)
        jt_sink_write(sink, (const char *)&number, sizeof number);
    *(size_t *)jt_sink_totals(sink) += number == record->line;
    if (number == n->deliver_stops_at)
        jt_sink_end_piece(sink);
    return number != n->visit_stops_at;
}

static bool take_numbers(void *context, jt_str output, const void *totals)
{
    numbering *const n = context;
    size_t delivered = n->delivered;
    for (size_t at = 0, number; at < output.len; at += sizeof number) {
        memcpy(&number, output.ptr + at, sizeof number);
        n->in_order &= number == 1 + delivered++ / n->copies;
    }
    n->delivered = delivered;
    n->counted += *(const size_t *)totals;
    return !n->deliver_stops_at || n->counted < n->deliver_stops_at;
}

static jt_status run_numbering(jt_stream *stream, numbering *n)
{
    n->in_order = true;
    const jt_stream_job job = {write_number, take_numbers, sizeof(size_t), .context = n};
    return stream ? jt_stream_run(stream, &job, NULL) : JT_ERR_NO_MEMORY;
}

static void expect_numbers(const jt_options *parse, numbering *n, size_t count)
{
    jt_stream *const stream =
        jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = parse}, NULL);
    cr_expect_eq(run_numbering(stream, n), JT_OK);
    cr_expect(n->in_order && n->counted == count && n->delivered == count * n->copies,
              "%zu counted and %zu delivered of %zu", n->counted, (size_t)n->delivered, count);
    cr_expect_eq(jt_stream_next(stream, &(jt_record){0}, NULL), JT_END);
    jt_stream_free(stream);
}

Test(job, nothing_after_a_stop_is_delivered_or_counted)
{
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        for (size_t at = 1; at <= LINES; at += LINES / 5) {
            const jt_options parse = {.threads = threads};
            expect_numbers(&parse, &(numbering){.copies = 1, .visit_stops_at = at}, at);
            expect_numbers(&parse, &(numbering){.copies = 1, .deliver_stops_at = at}, at);
        }
    }
}

Test(job, output_that_outgrows_its_block_waits_for_its_turn)
{
    enum { COPIES = 120, THREADS = 2 };
    counter c;
    counter_init(&c);
    jt_options parse = counter_options(&c);
    parse.threads = THREADS;
    expect_numbers(&parse, &(numbering){.copies = COPIES}, LINES);
    cr_expect_lt(c.peak, (size_t)THREADS * (24 * JT_CHUNK_BYTES + (256 << 10)));
    cr_expect_eq(c.blocks, 0);
}

Test(job, a_lack_of_memory_loses_no_record_in_silence)
{
    const char *const path = scratch_file("lines", json.bytes, json.len / 2);
    counter c;
    size_t fail_at = 0, whole = 0;
    do {
        counter_init(&c);
        c.fail_at = ++fail_at;
        jt_options parse = counter_options(&c);
        parse.threads = 2;
        const int fd = open(path, O_RDONLY);
        jt_stream *const stream = jt_stream_new_fd(fd, &(jt_stream_options){.parse = &parse}, NULL);
        numbering n = {.copies = 1, .visit_stops_at = LINES / 2 - 1};
        const jt_status status = run_numbering(stream, &n);
        jt_stream_free(stream);
        close(fd);
        whole += n.counted == n.visit_stops_at;
        cr_assert(n.in_order && n.delivered == n.counted && c.blocks == 0, "at %zu", fail_at);
        cr_assert(n.counted == n.visit_stops_at || status == JT_ERR_NO_MEMORY ||
                      n.fault == JT_ERR_NO_MEMORY,
                  "at %zu", fail_at);
    } while (c.refusals > 0);
    cr_expect_gt(whole, 5); /* for most refusals there is another way */
}

static numbering piped = {.copies = 1};

static void *run_on_pipe(void *stream)
{
    run_numbering(stream, &piped);
    return NULL;
}

Test(job, all_is_delivered_before_a_wait_in_which_it_can_be_cancelled)
{
    int fds[2];
    cr_assert_eq(pipe(fds), 0);
    counter c;
    counter_init(&c);
    jt_options parse = counter_options(&c);
    parse.threads = 3;
    jt_stream *const stream = jt_stream_new_fd(fds[0], &(jt_stream_options){.parse = &parse}, NULL);
    pthread_t reader;
    cr_assert_eq(pthread_create(&reader, NULL, run_on_pipe, stream), 0);
    cr_assert_eq(write(fds[1], json.bytes, json.len), (ssize_t)json.len);
    while (piped.delivered < LINES)
        usleep(1000);
    void *result;
    pthread_cancel(reader);
    cr_assert(pthread_join(reader, &result) == 0 && result == PTHREAD_CANCELED);
    cr_expect(piped.in_order && stream->bytes_in_runs > 0);
    jt_stream_free(stream);
    cr_expect_eq(c.blocks, 0);
}

static int read_then_fail(void *context, char *buffer, size_t size, size_t *len)
{
    size_t *const at = context;
    *len = json.len - *at < size ? json.len - *at : size;
    memcpy(buffer, json.bytes + *at, *len);
    *at += *len;
    return *len ? 0 : ECONNRESET;
}

Test(job, a_read_error_comes_after_all_the_records_before_it)
{
    size_t at = 0;
    const jt_stream_options opt = {.parse = &(jt_options){.threads = 3}};
    jt_stream *const stream = jt_stream_new_callback(read_then_fail, &at, &opt, NULL);
    numbering n = {.copies = 1};
    cr_expect_eq(run_numbering(stream, &n), JT_OK);
    cr_expect(n.in_order && n.counted == LINES && n.fault == JT_ERR_IO);
    jt_stream_free(stream);
}

Test(job, a_file_that_shrinks_is_read_to_its_new_end)
{
    const int fd = open(scratch_file("lines", json.bytes, json.len), O_RDWR);
    const jt_stream_options opt = {.parse = &(jt_options){.threads = 3}};
    jt_stream *const stream = jt_stream_new_fd(fd, &opt, NULL);
    cr_assert_eq(ftruncate(fd, LINES / 2 * LINE_BYTES), 0);
    numbering n = {.copies = 1};
    cr_expect_eq(run_numbering(stream, &n), JT_OK);
    cr_expect(n.in_order && n.counted == LINES / 2 && n.fault == JT_OK);
    jt_stream_free(stream);
    close(fd);
}

static void *allocate_but_for_blocks(void *refusals, size_t size)
{
    const bool is_block = size == JT_CHUNK_BYTES + 2 * JT_READ_ALIGNMENT;
    *(size_t *)refusals += is_block;
    return is_block ? NULL : malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

Test(job, workers_that_cannot_read_a_file_try_each_block_only_once)
{
    size_t refusals = 0;
    const jt_allocator allocator = {allocate_but_for_blocks, NULL, release, &refusals};
    const jt_stream_options opt = {.parse = &(jt_options){.threads = 3, .allocator = &allocator}};
    const int fd = open(scratch_file("lines", json.bytes, json.len), O_RDONLY);
    jt_stream *const stream = jt_stream_new_fd(fd, &opt, NULL);
    numbering n = {.copies = 1};
    cr_expect_eq(run_numbering(stream, &n), JT_OK);
    cr_expect(n.in_order && n.counted == LINES && n.fault == JT_OK);
    cr_expect(refusals > 0 && refusals <= BLOCKS, "%zu refusals", refusals);
    jt_stream_free(stream);
    close(fd);
}

/* Only a 32-bit program can come so far, so the source is told that it has. */
Test(job, all_records_within_the_longest_input_come_before_its_error)
{
    const jt_stream_options opt = {.parse = &(jt_options){.threads = 3}};
    const size_t lines = LINES / 2;
    for (int lent = 0; lent < 2; lent++) {
        size_t at = 0;
        jt_stream *const stream = lent ? jt_stream_new_memory(json.bytes, json.len, &opt, NULL)
                                       : jt_stream_new_callback(read_then_fail, &at, &opt, NULL);
        stream->source.given = PTRDIFF_MAX - (lines * LINE_BYTES + LINE_BYTES - 1);
        numbering n = {.copies = 1};
        cr_expect_eq(run_numbering(stream, &n), JT_OK);
        cr_expect(n.in_order && n.counted == lines && n.fault == JT_ERR_TOO_LARGE);
        jt_stream_free(stream);
    }
}

Test(job, needs_its_functions)
{
    jt_stream *const stream = jt_stream_new(NULL, NULL);
    cr_expect_eq(jt_stream_run(stream, &(jt_stream_job){.visit = write_number}, NULL),
                 JT_ERR_ARGUMENT);
    cr_expect_eq(jt_stream_run(stream, NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect_null(jt_stream_new_callback(NULL, NULL, NULL, NULL));
    jt_stream_free(stream);
}

/* Small and large children, some longer than a block, with strings that mislead a scan. */
static void generate_children(rng *r, const char *between, bool keys)
{
    text child = {0};
    for (const size_t start = json.len; json.len - start < (size_t)12 * JT_CHUNK_BYTES;) {
        text_clear(&child);
        if (rng_one_in(r, JT_CHUNK_BYTES / 20)) {
            text_add(&child, "\"");
            text_repeat(&child, "1,", rng_below(r, JT_CHUNK_BYTES));
            text_add(&child, "\"");
        } else {
            generate_json(r, (size_t)8 << rng_below(r, 5), &child);
        }
        text_add(&json, json.len > start ? between : "");
        text_add(&json, keys ? "\"k\\u00e9\" :" : "");
        text_append(&json, child.bytes, child.len);
    }
    text_free(&child);
}

Test(job, gives_what_one_thread_does_in_any_framing)
{
    static const struct {
        const char *start, *between, *end, *elements;
        uint32_t flags;
    } ways[] = {{"[", ",", "]", "", 0},
                {"{\"d\":{", " ,\r\n", "},\"e\":[1,2,3]}", "/d", 0},
                {"[]\n[", "\n,", "][1,2]", "", JT_STREAM_CONCATENATED},
                {"", " ", "", NULL, JT_STREAM_CONCATENATED},
                {"\x1E", "\n\x1E", "\n", NULL, 0},
                {"", "\n", "", NULL, 0}};
    rng r = {7};
    for (size_t round = 0; round < (JT_CHUNK_BYTES < 1000 ? 400 : 12); round++) {
        const size_t way = round % JT_COUNT_OF(ways);
        text_clear(&json);
        text_add(&json, ways[way].start);
        generate_children(&r, ways[way].between, way == 1);
        text_add(&json, ways[way].end);
        if (round / JT_COUNT_OF(ways) & 1)
            json.bytes[json.len / 2 + rng_below(&r, json.len / 2)] = "\",]}[x\\"[rng_below(&r, 7)];
        jt_options parse = {.flags = rng_one_in(&r, 2) ? JT_KEEP_SPANS : 0};
        jt_stream_options opt = {ways[way].flags, &parse, .elements = ways[way].elements};
        if (way >= 4 && rng_one_in(&r, 2)) {
            opt.range_start = rng_below(&r, json.len / 8);
            opt.range_end = json.len - rng_below(&r, json.len / 8);
        }
        const jt_str input = {json.bytes, json.len};
        text expected = transcript_of_memory(input, &opt);
        parse.threads = 3;
        for (source_kind kind = FROM_MEMORY; kind <= FROM_FUNCTION; kind++) {
            const source from = {kind, .most = json.len, .sizes = &r, .as_job = true};
            const char *const difference =
                transcript_difference(transcript_of(input, &opt, &from), &expected);
            cr_assert_null(difference, "round %zu, source %d: %s", round, kind, difference);
        }
        text_free(&expected);
    }
}

static bool write_excerpt(void *state, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    (void)state;
    if (err->status != JT_OK)
        jt_sink_write(sink, record->text.ptr, record->text.len);
    return true;
}

static bool append_output(void *out, jt_str output, const void *totals)
{
    (void)totals;
    text_append(out, output.ptr, output.len);
    return true;
}

Test(job, the_text_around_a_fault_between_elements_is_the_same_wherever_blocks_end)
{
    text excerpt = {0};
    for (size_t i = 0; i < 24; i++) {
        const size_t fault = (size_t)8 * JT_CHUNK_BYTES + (i / 2 * JT_EXCERPT_BYTES / 3) -
                             (size_t)2 * JT_EXCERPT_BYTES;
        text_clear(&json);
        text_add(&json, "[");
        for (size_t n = 0; json.len < (size_t)10 * JT_CHUNK_BYTES; n++) {
            if (json.len <= fault && json.len + 40 > fault)
                text_printf(&json, "%*s", (int)(fault - json.len + 1), ",");
            text_printf(&json, "[%20zu],", n);
        }
        const int fd = open(scratch_file("array", json.bytes, json.len), O_RDONLY);
        const jt_stream_options opt = {.parse = &(jt_options){.threads = i % 2 ? 3 : 1},
                                       .elements = ""};
        jt_stream *const stream = jt_stream_new_fd(fd, &opt, NULL);
        text_clear(&excerpt);
        jt_stream_run(stream, &(jt_stream_job){write_excerpt, append_output, .context = &excerpt},
                      NULL);
        cr_expect(excerpt.len == (size_t)2 * JT_EXCERPT_BYTES &&
                      !memcmp(excerpt.bytes, json.bytes + fault - JT_EXCERPT_BYTES, excerpt.len),
                  "case %zu", i);
        jt_stream_free(stream);
        close(fd);
    }
    text_free(&excerpt);
}
