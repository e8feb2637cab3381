/* Pushing, descriptors, options and misuse. */
#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "stream/stream.h"
#include "stream/transcript.h"
#include "support/files.h"

static jt_record record;
static jt_error err;

static jt_status next(jt_stream *stream)
{
    return jt_stream_next(stream, &record, &err);
}

static jt_status push_and_next(jt_stream *stream, const char *chunk)
{
    cr_assert_eq(jt_stream_push(stream, chunk, strlen(chunk), NULL), JT_OK);
    return next(stream);
}

static void send(int fd, const char *bytes)
{
    cr_assert_eq(write(fd, bytes, strlen(bytes)), (ssize_t)strlen(bytes));
}

Test(push, needing_input_is_not_being_invalid)
{
    jt_stream *const stream = jt_stream_new(NULL, NULL);
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, "12"), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, "3\n[tr"), JT_OK);
    cr_expect(jt_str_equals(record.text, "123"));
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    jt_stream_finish(stream);
    cr_expect_eq(next(stream), JT_ERR_TRUNCATED);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
}

Test(push, a_document_comes_with_its_last_byte_and_a_fault_before_it)
{
    jt_stream *const stream =
        jt_stream_new(&(jt_stream_options){.flags = JT_STREAM_CONCATENATED}, NULL);
    cr_expect_eq(push_and_next(stream, "{\"a\":[1"), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, "]}"), JT_OK);
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, "{\"a\":"), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, "?"), JT_ERR_SYNTAX);
    cr_expect_eq(err.offset, 14);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
}

Test(push, a_long_line_is_refused_before_it_ends)
{
    jt_stream *const stream = jt_stream_new(&(jt_stream_options){.max_record = 4}, NULL);
    cr_expect_eq(push_and_next(stream, "[1,2,3"), JT_ERR_TOO_LARGE);
    cr_expect(strstr(err.message, "max_record"));
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, ",4]\n5\n"), JT_OK);
    cr_expect(record.line == 2 && jt_str_equals(record.text, "5"));
    jt_stream_free(stream);
}

/* Were each push to look at all that came before, this would take days. */
Test(push, ten_megabytes_a_byte_at_a_time)
{
    enum { ELEMENTS = 1000 * 1000 };
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "\"a]\\\"cde\",", ELEMENTS);
    text_add(&json, "0]\n");
    for (uint32_t flags = 0; flags <= JT_STREAM_CONCATENATED; flags++) {
        jt_stream *const stream = jt_stream_new(&(jt_stream_options){.flags = flags}, NULL);
        size_t pushed = 0;
        while (next(stream) == JT_NEED_INPUT && pushed < json.len)
            jt_stream_push(stream, json.bytes + pushed++, 1, NULL);
        cr_expect_eq(pushed, json.len - flags);
        cr_expect_eq(jt_size(record.root), ELEMENTS + 1);
        jt_stream_free(stream);
    }
    text_free(&json);
}

Test(push, out_of_turn_is_refused_and_loses_nothing)
{
    jt_stream *const stream = jt_stream_new(NULL, NULL);
    cr_expect_eq(jt_stream_push(stream, NULL, 0, NULL), JT_OK);
    cr_expect_eq(jt_stream_push(stream, NULL, 1, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(push_and_next(stream, "1\n2\n"), JT_OK);
    cr_expect_eq(jt_stream_push(stream, "3\n", 2, NULL), JT_ERR_ARGUMENT);
    cr_expect(next(stream) == JT_OK && jt_str_equals(record.text, "2"));
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    jt_stream_finish(stream);
    cr_expect_eq(jt_stream_push(stream, "3\n", 2, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
}

Test(lines, two_records_on_one_get_their_own_advice)
{
    jt_stream *const stream = jt_stream_new_memory("{}{}\n{}x\n1\r2", 12, NULL, NULL);
    cr_expect(next(stream) == JT_ERR_TRAILING && strstr(err.message, "--concatenated"));
    cr_expect(next(stream) == JT_ERR_TRAILING && !strstr(err.message, "--concatenated"));
    cr_expect(next(stream) == JT_ERR_TRAILING && strstr(err.message, "a CR alone"));
    jt_stream_free(stream);
}

static void read_slow_pipe(int pipe_flags, uint32_t stream_flags)
{
    int fds[2];
    cr_assert_eq(pipe2(fds, pipe_flags), 0);
    jt_stream *const stream =
        jt_stream_new_fd(fds[0], &(jt_stream_options){.flags = stream_flags}, NULL);
    cr_expect_eq(jt_stream_push(stream, "1", 1, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    send(fds[1], "1\n2");
    cr_expect_eq(next(stream), JT_OK);
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    send(fds[1], "3");
    close(fds[1]);
    cr_expect(next(stream) == JT_OK && jt_str_equals(record.text, "23"));
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
    cr_expect_eq(close(fds[0]), 0, "the descriptor is left open");
}

Test(descriptor, need_not_be_waited_for)
{
    read_slow_pipe(O_NONBLOCK, 0);
    read_slow_pipe(0, JT_STREAM_NO_WAIT);
}

/* The pipe stays open, so a read too many would never return. */
Test(descriptor, gives_all_that_has_come_before_it_waits, .timeout = 120)
{
    enum { RECORDS = 100 * 1000 };
    int fds[2];
    cr_assert(pipe(fds) == 0 && fcntl(fds[1], F_SETPIPE_SZ, 1 << 20) > 0);
    text json = {0};
    text_repeat(&json, "[123]\n", RECORDS);
    text_add(&json, "[?");
    send(fds[1], json.bytes);
    const jt_options parse = {.threads = 3};
    jt_stream *const stream = jt_stream_new_fd(
        fds[0], &(jt_stream_options){.flags = JT_STREAM_CONCATENATED, .parse = &parse}, NULL);
    size_t records = 0;
    while (next(stream) == JT_OK)
        records++;
    cr_expect(records == RECORDS && err.status == JT_ERR_SYNTAX && err.line == RECORDS + 1);
    jt_stream_free(stream);
    text_free(&json);
}

Test(descriptor, a_read_error_is_not_the_end_of_the_file)
{
    const int folder = open(".", O_RDONLY);
    jt_stream *const stream = jt_stream_new_fd(folder, NULL, NULL);
    cr_expect(next(stream) == JT_ERR_IO && err.os_errno == EISDIR);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
    close(folder);
}

Test(descriptor, a_range_seeks_past_4_gib_from_where_the_file_stands)
{
    const uint64_t far = (uint64_t)5 << 30;
    const int fd = open(scratch_file("sparse", "", 0), O_RDWR);
    cr_assert_eq(pwrite(fd, "\n1\nx\n3\n", 7, (off_t)far + 10), 7);
    cr_assert_eq(lseek(fd, 10, SEEK_SET), 10);
    jt_stream *const stream =
        jt_stream_new_fd(fd, &(jt_stream_options){.range_start = far, .range_end = far + 5}, NULL);
    cr_expect_eq(lseek(fd, 0, SEEK_CUR), (off_t)far + 9);
    cr_expect(next(stream) == JT_OK && record.offset == far + 1);
    cr_expect(next(stream) == JT_ERR_SYNTAX && err.offset == far + 3);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
    close(fd);
}

Test(descriptor, utf16_is_converted_however_it_is_split)
{
    static const char little[] = "\xFF\xFE\"\0\x3D\xD8\x00\xDE\xE9\0\"\0\r\0\n\0\x32\0";
    for (size_t big = 0; big < 2; big++) {
        for (size_t step = 1; step < sizeof little; step++) {
            int fds[2];
            cr_assert_eq(pipe2(fds, O_NONBLOCK), 0);
            jt_stream *const stream = jt_stream_new_fd(fds[0], NULL, NULL);
            text out = {0};
            for (size_t at = 0; at < sizeof little - 1; at++) {
                cr_assert_eq(write(fds[1], &little[at ^ big], 1), 1);
                if ((at + 1) % step == 0)
                    cr_assert_eq(transcribe(stream, NULL, &out), JT_NEED_INPUT);
            }
            close(fds[1]);
            cr_assert_eq(transcribe(stream, NULL, &out), JT_END);
            cr_assert_str_eq(out.bytes, "ok 0 1 \"\xF0\x9F\x98\x80\xC3\xA9\"\nok 10 2 2\n");
            text_free(&out);
            jt_stream_free(stream);
            close(fds[0]);
        }
    }
    text out = transcript_of_file((jt_str){little, sizeof little - 1},
                                  &(jt_stream_options){.range_start = 6});
    cr_expect_str_eq(out.bytes, "bad 0 0: not UTF-8 at 0 0:0\n");
    text_free(&out);
}

static jt_status refusal(const jt_stream_options *opt)
{
    jt_stream_free(jt_stream_new(opt, &err));
    return err.status;
}

Test(options, wrong_ones_are_refused)
{
    cr_expect_eq(refusal(&(jt_stream_options)JT_STREAM_OPTIONS_INIT), JT_OK);
    cr_expect_eq(refusal(&(jt_stream_options){.flags = 4}), JT_ERR_ARGUMENT);
    cr_expect_eq(refusal(&(jt_stream_options){.range_start = 2, .range_end = 1}), JT_ERR_ARGUMENT);
    cr_expect_eq(refusal(&(jt_stream_options){.flags = JT_STREAM_CONCATENATED, .range_end = 1}),
                 JT_ERR_ARGUMENT);
    cr_expect_eq(refusal(&(jt_stream_options){.parse = &(jt_options){.flags = JT_ONE_VALUE}}),
                 JT_ERR_ARGUMENT);
    cr_expect_eq(refusal(&(jt_stream_options){.parse = &(jt_options){.kernel = "none"}}),
                 JT_ERR_KERNEL);
}

Test(options, null_is_handled)
{
    cr_expect_null(jt_stream_new_fd(-1, NULL, NULL));
    cr_expect_null(jt_stream_new_memory(NULL, 1, NULL, NULL));
    cr_expect_eq(next(NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_stream_push(NULL, "1", 1, NULL), JT_ERR_ARGUMENT);
    jt_stream_finish(NULL);
    jt_stream_free(NULL);
    jt_stream *const stream = jt_stream_new_memory("x\n1", 3, NULL, NULL);
    cr_expect_eq(jt_stream_next(stream, NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_stream_next(stream, &record, NULL), JT_ERR_SYNTAX);
    cr_expect_eq(jt_stream_next(stream, &record, NULL), JT_OK);
    jt_stream_free(stream);
}

/* As when the result of a failed read is passed on. */
Test(push, a_negative_length_is_refused)
{
    cr_expect_null(jt_stream_new_memory("1\n", (size_t)-1, NULL, &err));
    cr_expect_eq(err.status, JT_ERR_ARGUMENT);
    jt_stream *const stream = jt_stream_new(NULL, NULL);
    cr_assert_eq(jt_stream_push(stream, "1\n", (size_t)-1, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(push_and_next(stream, "1\n"), JT_OK);
    jt_stream_free(stream);
}

/* Only a 32-bit program can come so far, so the source is told that it has. */
Test(push, a_check_reads_up_to_the_end_of_the_longest_input)
{
    for (int faulty = 0; faulty < 2; faulty++) {
        char json[3 * JT_EXCERPT_BYTES];
        memset(json, ' ', sizeof json);
        json[0] = faulty ? 'x' : '1';
        jt_stream *const stream = jt_stream_new_memory(json, sizeof json, NULL, NULL);
        stream->source.given = PTRDIFF_MAX - (sizeof json - 1);
        cr_expect_eq(jt_stream_check(stream, NULL, NULL),
                     faulty ? JT_ERR_SYNTAX : JT_ERR_TOO_LARGE);
        jt_stream_free(stream);
    }
}

Test(options, elements_and_checks_start_at_the_start)
{
    jt_stream_options opt = {.elements = "data"};
    cr_expect_eq(refusal(&opt), JT_ERR_POINTER);
    opt = (jt_stream_options){.range_start = 1, .elements = ""};
    cr_expect_eq(refusal(&opt), JT_ERR_ARGUMENT);

    cr_expect_eq(jt_stream_check(NULL, NULL, NULL), JT_ERR_ARGUMENT);
    jt_stream *const stream = jt_stream_new_memory("1\n2\n", 4, NULL, NULL);
    cr_expect(next(stream) == JT_OK && jt_stream_check(stream, NULL, NULL) == JT_ERR_ARGUMENT);
    cr_expect(next(stream) == JT_OK && record.line == 2 && !record.key.ptr);
    jt_stream_free(stream);
}

Test(push, an_element_comes_with_its_last_byte_and_a_fault_before_the_end)
{
    char pointer[] = "/d";
    jt_stream *const stream = jt_stream_new(&(jt_stream_options){.elements = pointer}, NULL);
    pointer[1] = '?';
    cr_expect_eq(push_and_next(stream, "{\"d\":[{}"), JT_OK);
    cr_expect_eq(next(stream), JT_NEED_INPUT);
    cr_expect_eq(push_and_next(stream, ",1"), JT_NEED_INPUT);
    cr_expect(push_and_next(stream, "2,[?,") == JT_OK && jt_str_equals(record.text, "12"));
    cr_expect(next(stream) == JT_ERR_SYNTAX && err.offset == 13);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
}

/* Were each push to look at all the open brackets or at all the element, this would take hours. */
Test(push, a_deep_document_and_a_large_element_a_byte_at_a_time)
{
    text json = {0};
    text_repeat(&json, "[", 9000);
    text_repeat(&json, "\"a]\\\"cde\",", 50 * 1000);
    text_add(&json, "0");
    text_repeat(&json, "]", 9000);
    static const char *const pointers[] = {"", "/1"};
    for (size_t i = 0; i < 2; i++) {
        jt_stream *const stream =
            jt_stream_new(&(jt_stream_options){.elements = pointers[i]}, NULL);
        size_t pushed = 0;
        while (next(stream) == JT_NEED_INPUT && pushed < json.len)
            jt_stream_push(stream, json.bytes + pushed++, 1, NULL);
        cr_expect_eq(pushed, json.len - (i == 0));
        cr_expect_eq(err.status, i == 0 ? JT_OK : JT_NEED_INPUT);
        jt_stream_free(stream);
    }
    text_free(&json);
}

Test(reset, starts_again_on_threads_from_a_descriptor_or_for_a_check)
{
    text json = {0};
    text_repeat(&json, "[1,2,3,4,5,6,7,8,9]\n", 30000);
    const int fd = open(scratch_file("lines", json.bytes, json.len), O_RDONLY);
    jt_stream *const stream =
        jt_stream_new_fd(fd, &(jt_stream_options){.parse = &(jt_options){.threads = 2}}, NULL);
    while (next(stream) == JT_OK && record.line < 25000)
        continue;
    cr_assert_eq(lseek(fd, -20, SEEK_END), (off_t)json.len - 20);
    jt_stream_reset(stream);
    cr_expect_eq(jt_stream_check(stream, NULL, NULL), JT_OK);
    cr_expect_eq(next(stream), JT_END);
    cr_assert_eq(lseek(fd, -40, SEEK_END), (off_t)json.len - 40);
    jt_stream_reset(stream);
    cr_expect(next(stream) == JT_OK && record.offset == 0 && record.line == 1);
    cr_expect_eq(next(stream), JT_OK);
    cr_expect_eq(next(stream), JT_END);
    jt_stream_free(stream);
    jt_stream_reset(NULL);
    close(fd);
    text_free(&json);
}

Test(advice, never_names_the_way_that_is_being_used)
{
    static const char *const inputs[] = {
        "2031-01-02T03:04:05Z {}", "1true", "\"a\"1", "{} {}", "1\n\x1E", "\x1E{} {}"};
    for (size_t i = 0; i < 2 * sizeof inputs / sizeof *inputs; i++) {
        const jt_stream_options opt = {.flags = i % 2 ? JT_STREAM_CONCATENATED : 0};
        jt_stream *const stream =
            jt_stream_new_memory(inputs[i / 2], strlen(inputs[i / 2]), &opt, NULL);
        while (next(stream) == JT_OK)
            continue;
        cr_expect(!strstr(err.message, "--lines") && !(i % 2 && strstr(err.message, "--concat")),
                  "%s", err.message);
        jt_stream_free(stream);
    }
}

Test(options, every_field_counts_without_the_macro)
{
    jt_stream *const stream = jt_stream_new_memory("{\"data\":[1,2,3]}", 16,
                                                   &(jt_stream_options){.elements = "/data"}, NULL);
    size_t count = 0;
    while (jt_stream_next(stream, &record, NULL) == JT_OK)
        count++;
    cr_expect_eq(count, 3);
    jt_stream_free(stream);
}
