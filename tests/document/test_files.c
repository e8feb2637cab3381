/* Files, pipes and descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <uchar.h>
#include <unistd.h>

#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/must.h"

static const uint32_t ways_to_read[] = {0, JT_KEEP_SPANS, JT_ZERO_COPY, JT_MAP_FILE,
                                        JT_MAP_FILE | JT_KEEP_SPANS};

static void expect_file(const char *path, const text *json, jt_options opt)
{
    jt_error err;
    jt_doc *const doc = jt_parse_file(path, &opt, &err);
    const bool terminated = !(opt.flags & (JT_ZERO_COPY | JT_MAP_FILE));
    const uint32_t checks = opt.flags | (terminated ? JT_COPY_INPUT : 0);
    expect_same(doc ? verify_document(jt_root(doc), json->bytes, json->len, checks) : err.message,
                &opt, json->bytes, json->len);
    jt_doc_free(doc);
}

static text random_json(size_t size)
{
    rng r = {size};
    text json = {0};
    generate_json(&r, size, &json);
    return json;
}

Test(files, of_many_sizes_are_read_in_each_way)
{
    for (size_t size = 1; size < UNLESS_SANITIZED(2000000, 100000); size *= 5) {
        text json = random_json(size);
        text_repeat(&json, " ",
                    size > 1000 ? -json.len % 4096 : 0); /* a mapping then has no slack */
        const char *const path = scratch_file("a.json", json.bytes, json.len);
        for (size_t i = 0; i < COUNT_OF(ways_to_read); i++)
            expect_file(path, &json, options_with(ways_to_read[i]));
        text_free(&json);
    }
}

static jt_error file_error(const char *path, uint32_t flags)
{
    const jt_options opt = options_with(flags);
    jt_error err;
    cr_assert_null(jt_parse_file(path, &opt, &err));
    return err;
}

Test(files, each_failure_has_its_status_and_leaks_no_descriptor)
{
    const int lowest_free = dup(0);
    close(lowest_free);
    for (size_t i = 0; i < COUNT_OF(ways_to_read); i++) {
        const uint32_t flags = ways_to_read[i];
        jt_error err = file_error(scratch_path("absent.json"), flags);
        cr_assert(err.status == JT_ERR_IO && err.os_errno == ENOENT && err.line == 0);
        err = file_error(scratch_path("."), flags);
        cr_assert(err.status == JT_ERR_IO && err.os_errno == EISDIR);
        cr_assert_eq(file_error(scratch_file("empty.json", "", 0), flags).status, JT_ERR_EMPTY);
        err = file_error(scratch_file("bad.json", "[\"a\",\n ?]", 9), flags);
        cr_assert(err.status == JT_ERR_SYNTAX && err.offset == 7 && err.line == 2 &&
                  err.column == 2 && err.os_errno == 0);
    }
    cr_assert_eq(dup(0), lowest_free);
}

Test(files, one_that_claims_no_size_is_read_to_its_end)
{
    static const char path[] = "/proc/sys/kernel/pid_max";
    if (access(path, R_OK) != 0)
        cr_skip_test("no %s", path);
    text json = read_file(path);
    for (size_t i = 0; i < COUNT_OF(ways_to_read); i++)
        expect_file(path, &json, options_with(ways_to_read[i]));
    text_free(&json);
}

Test(files, an_endless_one_stops_at_the_memory_limit)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.max_memory = 1 << 20;
    jt_error err;
    cr_assert_null(jt_parse_file("/dev/zero", &opt, &err));
    cr_assert_eq(err.status, JT_ERR_MEMORY_LIMIT);
}

Test(descriptors, are_read_from_where_they_stand_and_left_open)
{
    const char *const path = scratch_file("a.json", "header [1,2]", 12);
    for (size_t i = 0; i < COUNT_OF(ways_to_read); i++) {
        const jt_options opt = options_with(ways_to_read[i]);
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        const int fd = open(path, O_RDONLY);
        for (int round = 0; round < 2; round++) {
            cr_assert_eq(lseek(fd, 7, SEEK_SET), 7);
            cr_assert_eq(jt_parse_fd_into(doc, fd, NULL), JT_OK);
            cr_assert_null(verify_document(jt_root(doc), "[1,2]", 5, opt.flags));
        }
        cr_assert_eq(close(fd), 0);
        jt_error err;
        cr_assert(jt_parse_fd_into(doc, fd, &err) == JT_ERR_IO && err.os_errno == EBADF);
        cr_assert_eq(jt_type_of(jt_root(doc)), JT_MISSING);
        jt_doc_free(doc);
    }
}

/* Closing a socket with unread data resets its peer, which first gets a whole, valid text. */
Test(descriptors, a_read_error_is_not_the_end_of_the_text)
{
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    cr_assert(write(ends[0], "x", 1) == 1 && write(ends[1], "123", 3) == 3);
    close(ends[1]);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    jt_error err;
    cr_assert_eq(jt_parse_fd_into(doc, ends[0], &err), JT_ERR_IO);
    cr_assert_eq(err.os_errno, ECONNRESET);
    jt_doc_free(doc);
}

typedef struct feed {
    int fd;
    const text *json;
    pthread_t reader;
} feed;

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

static void *feed_slowly(void *argument)
{
    const feed *const f = argument;
    for (size_t at = 0, len = 1; at < f->json->len; at += len, len += len / 2 + 1) {
        len = len < f->json->len - at ? len : f->json->len - at;
        usleep(300);
        pthread_kill(f->reader, SIGUSR1);
        usleep(300);
        MUST(write(f->fd, f->json->bytes + at, len) == (ssize_t)len);
    }
    close(f->fd);
    return NULL;
}

Test(pipes, are_read_whole_through_short_reads_and_signals)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    text json = random_json(300000);
    for (size_t i = 0; i < COUNT_OF(ways_to_read); i++) {
        int ends[2];
        cr_assert_eq(pipe(ends), 0);
        feed f = {ends[1], &json, pthread_self()};
        pthread_t writer;
        cr_assert_eq(pthread_create(&writer, NULL, feed_slowly, &f), 0);
        char path[32];
        sprintf(path, "/dev/fd/%d", ends[0]);
        expect_file(path, &json, options_with(ways_to_read[i]));
        pthread_join(writer, NULL);
        close(ends[0]);
    }
    text_free(&json);
}

typedef struct shrinker {
    const char *path;
    off_t size;
} shrinker;

/* The file's size is known by the time the document asks for room to read it into. */
static void *shrink_and_allocate(void *context, size_t size)
{
    const shrinker *const s = context;
    if (size > (size_t)s->size)
        MUST(truncate(s->path, s->size) == 0);
    return malloc(size);
}

static void release(void *context, void *ptr, size_t size)
{
    (void)context, (void)size;
    free(ptr);
}

Test(files, one_that_shrinks_meanwhile_is_cut_short)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1234567,", 2000000);
    text_add(&json, "0]");
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        shrinker s = {scratch_file("a.json", json.bytes, json.len), 1000001};
        const jt_allocator allocator = {shrink_and_allocate, NULL, release, &s};
        jt_options opt = JT_OPTIONS_INIT;
        opt.allocator = &allocator;
        opt.threads = threads;
        jt_error err;
        cr_assert_null(jt_parse_file(s.path, &opt, &err));
        cr_assert(err.status == JT_ERR_TRUNCATED && err.offset == (size_t)s.size, "%s",
                  err.message);
    }
    text_free(&json);
}

static text utf16_bytes(const char16_t *units, bool big_endian)
{
    text bytes = {0};
    for (; *units; units++) {
        text_add_byte(&bytes, big_endian ? *units >> 8 : *units);
        text_add_byte(&bytes, big_endian ? *units : *units >> 8);
    }
    return bytes;
}

static jt_doc *parse_utf16(const char16_t *units, bool big_endian, size_t dropped, uint32_t flags,
                           jt_error *err)
{
    text bytes = utf16_bytes(units, big_endian);
    const jt_options opt = options_with(flags);
    jt_doc *const doc =
        jt_parse_file(scratch_file("a.json", bytes.bytes, bytes.len - dropped), &opt, err);
    text_free(&bytes);
    return doc;
}

Test(utf16, a_file_with_a_mark_is_converted)
{
    static const char utf8[] = "{\"a\u00E9\":\"\u07FF\u0800\u20AC\uFFFD\U0001F600\U0010FFFF\"}\r\n";
    for (size_t i = 0; i < 2 * COUNT_OF(ways_to_read); i++) {
        jt_doc *const doc =
            parse_utf16(u"\uFEFF{\"a\u00E9\":\"\u07FF\u0800\u20AC\uFFFD\U0001F600\U0010FFFF\"}\r\n",
                        i % 2, 0, ways_to_read[i / 2], NULL);
        cr_assert_null(
            verify_document(jt_root(doc), utf8, strlen(utf8), i < 4 ? JT_COPY_INPUT : 0));
        jt_doc_free(doc);
    }
}

Test(utf16, a_text_may_grow_by_half)
{
    enum { COUNT = 30000 };
    static char16_t units[COUNT + 4] = {0xFEFF, '"', [COUNT + 2] = '"'};
    for (size_t i = 0; i < COUNT; i++)
        units[2 + i] = 0x20AC;
    text expected = {0};
    text_repeat(&expected, "\u20AC", COUNT);
    jt_doc *const doc = parse_utf16(units, false, 0, 0, NULL);
    cr_assert(string_is(jt_root(doc), expected.bytes));
    jt_doc_free(doc);
    text_free(&expected);
}

Test(utf16, faults_have_their_line_and_column)
{
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        jt_error err;
        cr_assert_null(parse_utf16(u"\uFEFF[\r\n\"\u20AC\" ?]", big_endian, 0, 0, &err));
        cr_assert(err.status == JT_ERR_SYNTAX && err.line == 2 && err.column == 5);
        cr_assert_null(parse_utf16(u"\uFEFF", big_endian, 0, 0, &err));
        cr_assert_eq(err.status, JT_ERR_EMPTY);
        cr_assert_null(parse_utf16(u"\uFEFF123", big_endian, 1, 0, &err),
                       "half a unit must not be dropped");
    }
}

Test(utf16, a_lone_surrogate_is_refused_or_replaced)
{
    for (char16_t half = 0xD800; half <= 0xDC00; half += 0x400) {
        const char16_t units[] = {0xFEFF, '"', half, 'x', '"', 0};
        jt_error err;
        cr_assert_null(parse_utf16(units, false, 0, 0, &err));
        cr_assert(err.status == JT_ERR_ENCODING && err.line == 1 && err.column == 2);
        jt_doc *const doc = parse_utf16(units, false, 0, JT_REPLACE_BAD_UNICODE, &err);
        cr_assert(string_is(jt_root(doc), "\uFFFDx"));
        jt_doc_free(doc);
    }
}

Test(utf16, utf32_is_not_taken_for_it)
{
    const jt_error err = file_error(scratch_file("a.json",
                                                 "\xFF\xFE\0\0"
                                                 "1\0\0\0",
                                                 8),
                                    0);
    cr_assert(err.status == JT_ERR_ENCODING && strstr(err.message, "UTF-32"), "%s", err.message);
}

static int read_from_file(void *file, char *buffer, size_t size, size_t *len)
{
    *len = fread(buffer, 1, size < 7 ? size : 7, file);
    return ferror(file) ? EIO : 0;
}

static jt_status parse_by_function(jt_doc *doc, const char *bytes, size_t len, jt_error *err)
{
    FILE *const file = fopen(scratch_file("read", bytes, len), len ? "r" : "a");
    const jt_status status = jt_parse_callback_into(doc, read_from_file, file, err);
    fclose(file);
    return status;
}

Test(files, a_read_function_is_taken_as_a_file_is)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    jt_error err;
    static const char utf16[] = "\xFF\xFE[\0\"\0=\xD8\0\xDE\"\0]\0";
    cr_assert_eq(parse_by_function(doc, utf16, sizeof utf16 - 1, &err), JT_OK);
    cr_expect_str_eq(jt_cstring_or(jt_at(jt_root(doc), 0), ""), "\xF0\x9F\x98\x80");
    cr_expect(parse_by_function(doc, "\x1F\x8B\x08", 3, &err) == JT_ERR_ENCODING &&
              strstr(err.message, "gzip"));
    cr_expect(parse_by_function(doc, "", 0, &err) == JT_ERR_IO && err.os_errno == EIO);
    cr_expect_eq(jt_parse_callback_into(doc, NULL, NULL, NULL), JT_ERR_ARGUMENT);
    jt_doc_free(doc);
}

Test(files, a_changed_limit_holds_for_the_next_parse)
{
    text json = {0};
    text_printf(&json, "[%100000d]", 1);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    jt_doc_set_max_memory(doc, 50000);
    cr_expect_eq(parse_by_function(doc, json.bytes, json.len, NULL), JT_ERR_MEMORY_LIMIT);
    jt_doc_set_max_memory(doc, 0);
    cr_expect_eq(parse_by_function(doc, json.bytes, json.len, NULL), JT_OK);
    jt_doc_free(doc);
    text_free(&json);
}
