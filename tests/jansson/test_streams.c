/* json_loadf, where the shim must keep a FILE and the file under it apart. */
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "shim/expect.h"
#include "ways.h"

Test(streams, a_stream_gives_its_values_one_by_one)
{
    enum { COUNT = 3000 };
    text lines = {0};
    for (int i = 0; i < COUNT; i++)
        text_printf(&lines, "[%d]\n", i);
    FILE *const stream = fdopen(file_holding("", lines.bytes, lines.len), "r");
    new_counts();
    for (int i = 0; i < COUNT; i++) {
        json_t *const line = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
        cr_assert(line && json_integer_value(json_array_get(line, 0)) == i);
        json_decref(line);
    }
    cr_assert(!json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL) && feof(stream));
    expect_counts(COUNT, 1, "lines");
    fclose(stream);
    text_free(&lines);
}

Test(streams, a_byte_that_was_pushed_back_counts)
{
    for (size_t flags = 0; flags <= JSON_DISABLE_EOF_CHECK; flags += JSON_DISABLE_EOF_CHECK) {
        FILE *const stream = fdopen(file_holding("", "  123 ", 6), "r");
        cr_assert(getc(stream) == ' ' && getc(stream) == ' ' && ungetc('-', stream) == '-');
        json_t *const number = json_loadf(stream, flags | JSON_DECODE_ANY, NULL);
        cr_assert_eq(json_integer_value(number), -123);
        json_decref(number);
        fclose(stream);
    }
}

/* The writer stays open, so a read past what Jansson needs would fail and mark the stream. */
Test(streams, an_open_pipe_is_not_read_ahead)
{
    int ends[2];
    cr_assert(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], "[1] [x", 6) == 6);
    FILE *const stream = fdopen(ends[0], "r");
    json_t *const first = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
    cr_assert(json_array_size(first) == 1 && !ferror(stream));
    cr_assert(write(ends[1], " rest", 5) == 5);
    cr_assert(!json_loadf(stream, 0, NULL) && !ferror(stream));
    json_decref(first);
    fclose(stream);
    close(ends[1]);
}

/* "[1,", enough spaces to outlast any stream's buffer, and "5]". Its first byte has been read. */
static FILE *long_stream(void)
{
    text json = {0};
    text_add(&json, "[1,");
    text_repeat(&json, " ", 100000);
    text_add(&json, "5]");
    FILE *const stream = fdopen(file_holding("", json.bytes, json.len), "r");
    text_free(&json);
    cr_assert_eq(getc(stream), '[');
    return stream;
}

static void expect_first_element(FILE *stream, size_t flags, json_int_t expected)
{
    json_t *const array = json_loadf(stream, flags, NULL);
    cr_assert_eq(json_integer_value(json_array_get(array, 0)), expected);
    json_decref(array);
    fclose(stream);
}

Test(streams, what_the_stream_holds_outranks_the_file)
{
    for (size_t flags = 0; flags <= JSON_DISABLE_EOF_CHECK; flags += JSON_DISABLE_EOF_CHECK) {
        FILE *stream = long_stream();
        cr_assert(getc(stream) == '1' && ungetc('2', stream) == '2' && ungetc('[', stream) == '[');
        expect_first_element(stream, flags, 2);

        stream = long_stream();
        cr_assert(ungetc('[', stream) == '[' && pwrite(fileno(stream), "7", 1, 1) == 1);
        expect_first_element(stream, flags, 1);
    }
    FILE *const stream = fdopen(file_holding("", "[1] x", 5), "r");
    cr_assert(ungetc(getc(stream), stream) == '[' && ftruncate(fileno(stream), 3) == 0);
    cr_assert_null(json_loadf(stream, 0, NULL));
    fclose(stream);
}

static void *load_while_cancelled(void *stream)
{
    pthread_cancel(pthread_self());
    json_decref(json_loadf(stream, 0, NULL));
    return NULL;
}

Test(streams, a_cancelled_thread_leaves_the_stream_unlocked)
{
    if (!jt_shim_vouched_version())
        cr_skip_test(); /* Jansson would leak its tree */
    FILE *const stream = long_stream();
    ungetc('[', stream);
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, load_while_cancelled, stream) == 0);
    cr_assert(pthread_join(thread, NULL) == 0);
    cr_assert_eq(ftrylockfile(stream), 0);
    funlockfile(stream);
    fclose(stream);
}

/* The suite is linked with --wrap=pread. */
static size_t reads;

ssize_t __real_pread64(int fd, void *buffer, size_t len, off_t offset);

ssize_t __wrap_pread64(int fd, void *buffer, size_t len, off_t offset)
{
    reads++;
    return __real_pread64(fd, buffer, len, offset);
}

Test(streams, values_that_are_passed_on_do_not_each_read_the_file)
{
    enum { COUNT = 3000 };
    text lines = {0};
    text_repeat(&lines, "12345\n[-0]\n[1,2,3,4,5]\n", COUNT / 3);
    FILE *const stream = fdopen(file_holding("", lines.bytes, lines.len), "r");
    for (int i = 0; i < COUNT; i++) {
        json_t *const value = json_loadf(stream, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, NULL);
        cr_assert_not_null(value);
        json_decref(value);
    }
    cr_assert(reads < COUNT / 100 && (reads > 0 || !jt_shim_vouched_version()), "%zu reads", reads);
    fclose(stream);
    text_free(&lines);
}
