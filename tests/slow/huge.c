/*
 * Documents of 5 GiB: values, spans and error offsets past 4 GiB. The text is one piece of memory
 * mapped again and again, so that only the tape takes room.
 */
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "support/must.h"
#include "support/text.h"
#include "support/verify.h"

enum { PIECE = 32 << 20, PIECES = 160, RECORD = 2048 };
#define SIZE ((size_t)PIECE * PIECES)

/* Writable: a page that is written to becomes private. */
static char *map_repeated(const text *piece)
{
    MUST(piece->len == PIECE);
    const int fd = memfd_create("piece", 0);
    MUST(fd >= 0 && write(fd, piece->bytes, PIECE) == PIECE);
    char *const json = mmap(NULL, SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(json != MAP_FAILED);
    for (size_t at = 0; at < SIZE; at += PIECE)
        MUST(mmap(json + at, PIECE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
                  fd, 0) != MAP_FAILED);
    close(fd);
    return json;
}

static void put(char *at, const char *bytes)
{
    while (*bytes)
        *at++ = *bytes++;
}

/* Of the processor, in all threads: unlike the clock's, it does not count waiting for one. */
static double seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static jt_options options_for(const char *kernel, uint32_t threads, uint32_t flags)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.kernel = kernel;
    opt.threads = threads;
    opt.flags = flags;
    opt.gpu = JT_GPU_OFF;
    return opt;
}

/* Returns the time that the parse took. */
static double check_records(char *json, jt_options opt)
{
    const double start = seconds();
    jt_doc *const doc = jt_parse(json, SIZE, &opt, NULL);
    const double time = seconds() - start;
    MUST(jt_size(jt_root(doc)) == SIZE / RECORD && jt_doc_consumed(doc) == SIZE);
    const char *const difference = verify_document(jt_root(doc), json, SIZE, opt.flags);
    printf("%s, %u threads, flags %#x: %s\n", opt.kernel, opt.threads, opt.flags,
           difference ? difference : "every value is right");
    MUST(!difference);
    jt_doc_free(doc);
    return time;
}

static void check_late_fault(char *json, jt_options opt, double one_thread_time)
{
    const size_t at = SIZE - RECORD;
    json[at] = '?';
    jt_error err;
    const double start = seconds();
    MUST(!jt_parse(json, SIZE, &opt, &err));
    const double ratio = (seconds() - start) / one_thread_time;
    json[at] = ' ';
    printf("%s, %u threads: a fault at offset %zu, found in %.2f times a one-thread parse\n",
           opt.kernel, opt.threads, err.offset, ratio);
    MUST(err.status == JT_ERR_SYNTAX && err.offset == at);
    MUST(err.line == SIZE / RECORD && err.column == 1);
    MUST(ratio <= 3);
}

static void check_array_of_records(void)
{
    text piece = {0};
    for (size_t i = 0; i < PIECE / RECORD; i++) {
        text_printf(&piece,
                    " {\"id\":%zu,\"x\":%zu.25,\"escaped\":\"a\\n%zu\",\"big\":1e999,\"text\":\"",
                    i, i, i);
        text_repeat(&piece, "t", RECORD - piece.len % RECORD - 4);
        text_add(&piece, "\"},\n");
    }
    char *const json = map_repeated(&piece);
    text_free(&piece);
    put(json, "[");
    put(json + SIZE - 2, "]");

    const char *const fastest = jt_kernel_name(0);
    check_records(json, options_for("scalar", 1, JT_KEEP_SPANS));
    check_records(json, options_for(fastest, 4, JT_KEEP_SPANS));
    const double time = check_records(json, options_for(fastest, 1, 0));
    check_late_fault(json, options_for(fastest, 1, 0), time);
    check_late_fault(json, options_for(fastest, 4, 0), time);
    munmap(json, SIZE);
}

static void check_one_string(void)
{
    text piece = {0};
    text_repeat(&piece, "text", PIECE / 4);
    char *const json = map_repeated(&piece);
    text_free(&piece);
    put(json, "[\"");
    put(json + SIZE - 4, "\",7]");

    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        const jt_options opt = options_for(jt_kernel_name(0), threads, JT_KEEP_SPANS);
        jt_doc *const doc = jt_parse(json, SIZE, &opt, NULL);
        jt_str s;
        jt_range span;
        MUST(jt_as_string(jt_at(jt_root(doc), 0), &s) == JT_OK && s.ptr == json + 2 &&
             s.len == SIZE - 6);
        MUST(jt_span(jt_at(jt_root(doc), 0), &span) == JT_OK && span.len == SIZE - 4);
        MUST(jt_span(jt_at(jt_root(doc), 1), &span) == JT_OK && span.offset == SIZE - 2);
        printf("%s, %u threads: one string of %zu bytes\n", opt.kernel, threads, s.len);
        jt_doc_free(doc);
    }
    jt_error err;
    MUST(!jt_parse(json, SIZE - 1, NULL, &err));
    MUST(err.status == JT_ERR_TRUNCATED && err.offset == SIZE - 1 && err.column == SIZE);
    munmap(json, SIZE);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    check_array_of_records();
    check_one_string();
    return 0;
}
