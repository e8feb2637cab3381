/*
 * All that the library asks of the system, through the public API: files, pipes, threads and the
 * GPU. It is built with the library's JT_NO_THREADS and JT_NO_GPU, and expects what they promise.
 */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "jtape/gpu.h"
#include "jtape/search.h"
#include "jtape/stream.h"
#include "support/files.h"
#include "support/must.h"
#include "support/verify.h"

/* On Windows this file's descriptors are all in text mode, which the library must pass over. */
#ifdef _WIN32
#define pipe(ends) _pipe(ends, 4096, _O_TEXT)
#endif

/* Enough for a file to be read in parts, and for each thread to get many. */
enum { RECORDS = 150000, THREADS = 4 };

static text records_between(const char *before, const char *separator, const char *after)
{
    text json = {0};
    text_add(&json, before);
    for (int i = 0; i < RECORDS; i++)
        text_printf(&json, "%s{\"id\":%d,\"place\":[51.5072,-0.1276],\"name\":\"caf\\u00e9 %s\"}",
                    i ? separator : "", i, i % 1000 ? "corner" : "harbour");
    text_add(&json, after);
    return json;
}

static jt_options options_with(uint32_t flags, uint32_t threads)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = flags;
    opt.threads = threads;
    return opt;
}

static int open_at(const char *path, long position)
{
    const int fd = open(path, O_RDONLY);
    MUST(fd >= 0 && lseek(fd, position, SEEK_SET) == position);
    return fd;
}

static void put(int fd, const char *bytes)
{
    MUST(write(fd, bytes, strlen(bytes)) == (ssize_t)strlen(bytes));
}

/* ---- Files ----------------------------------------------------------------------------------- */

static void check_reading_from_a_position(const text *json)
{
    static const uint32_t ways[][2] = {{0, 1}, {0, THREADS}, {JT_MAP_FILE, JT_THREADS_ALL}};
    text file = {0};
    text_add(&file, "passed over");
    const long start = (long)file.len;
    text_append(&file, json->bytes, json->len);
    const char *const path = scratch_file("large.json", file.bytes, file.len);

    for (size_t i = 0; i < sizeof ways / sizeof ways[0]; i++) {
        const jt_options opt = options_with(ways[i][0] | JT_KEEP_SPANS, ways[i][1]);
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        const int fd = open_at(path, start);
        MUST(jt_parse_fd_into(doc, fd, NULL) == JT_OK);
        MUST(lseek(fd, 0, SEEK_CUR) == (long)file.len && close(fd) == 0);
        MUST(!verify_document(jt_root(doc), json->bytes, json->len, JT_KEEP_SPANS));
        jt_doc_free(doc);
    }
    text_free(&file);
}

/* The threads read ahead, find no place to cut, and must leave the descriptor where it was. */
static void check_a_file_that_threads_cannot_share(void)
{
    text json = {0};
    text_add(&json, "[\"");
    text_repeat(&json, "a long string ", RECORDS);
    text_add(&json, "\"] x");
    const jt_options parse = options_with(0, THREADS);
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.parse = &parse;
    const int fd = open_at(scratch_file("string.json", json.bytes, json.len), 0);
    jt_stream *const stream = jt_stream_new_fd(fd, &opt, NULL);
    jt_error err;
    MUST(jt_stream_check(stream, NULL, &err) == JT_ERR_TRAILING && err.offset == json.len - 1);
    jt_stream_free(stream);
    close(fd);
    text_free(&json);
}

#ifdef __linux__ /* where a file's holes take no room */
static void check_a_file_past_4_gib(void)
{
    const off_t far = (off_t)4 << 30;
    const int fd = open(scratch_file("sparse.json", "[1]", 3), O_RDWR);
    MUST(pwrite(fd, "[2]", 3, far) == 3);
    for (uint32_t flags = 0; flags <= JT_MAP_FILE; flags += JT_MAP_FILE) {
        jt_doc *const doc = jt_doc_new(&(jt_options){.flags = flags}, NULL);
        MUST(lseek(fd, far, SEEK_SET) == far && jt_parse_fd_into(doc, fd, NULL) == JT_OK);
        MUST(jt_int64_or(jt_at(jt_root(doc), 0), 0) == 2 && lseek(fd, 0, SEEK_SET) == 0);
        MUST(sizeof(size_t) == 8 || jt_parse_fd_into(doc, fd, NULL) == JT_ERR_TOO_LARGE);
        jt_doc_free(doc);
    }
    jt_stream *const stream = jt_stream_new_fd(fd, &(jt_stream_options){.range_start = far}, NULL);
    jt_record record;
    MUST(jt_stream_next(stream, &record, NULL) ==
         (sizeof(size_t) == 8 ? JT_END : JT_ERR_TOO_LARGE));
    jt_stream_free(stream);
    close(fd);
}
#else
#define check_a_file_past_4_gib()
#endif

static void check_that_ctrl_z_ends_nothing(void)
{
    jt_error err;
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const int fd = open_at(scratch_file("ctrl-z.json", "[1]\r\n\x1A", 6), 0);
    MUST(jt_parse_fd_into(doc, fd, &err) == JT_ERR_TRAILING && err.offset == 5);
    close(fd);
    jt_doc_free(doc);
}

static void check_a_path_beyond_ascii(void)
{
    const char *const folder = scratch_path("");
    const char *const path = scratch_path("\xC3\xA9\xE6\x97\xA5\xF0\x9F\x98\x80.json");
    const char *const first_path = scratch_file("ascii.json", "[7]", 3);
#ifdef _WIN32
    wchar_t from[512], to[512];
    swprintf(from, 512, L"%hs", first_path);
    swprintf(to, 512, L"%hs%ls", folder, L"\u00E9\u65E5\U0001F600.json");
    MUST(_wrename(from, to) == 0);
#else
    MUST(rename(first_path, path) == 0);
#endif
    jt_doc *const doc = jt_parse_file(path, NULL, NULL);
    MUST(doc && !verify_document(jt_root(doc), "[7]", 3, JT_COPY_INPUT));
    jt_doc_free(doc);
#ifdef _WIN32
    MUST(_wremove(to) == 0);
#endif
    jt_error err;
    MUST(!jt_parse_file(folder, NULL, &err) && err.status == JT_ERR_IO);
}

static void check_failures(void)
{
    jt_error err;
    MUST(!jt_parse_file(scratch_path("absent.json"), NULL, &err));
    MUST(err.status == JT_ERR_IO && err.os_errno == ENOENT);
    MUST(!jt_parse_file(scratch_file("empty.json", "", 0), NULL, &err));
    MUST(err.status == JT_ERR_EMPTY);

    jt_doc *const doc = jt_doc_new(NULL, NULL);
    MUST(jt_parse_fd_into(doc, -1, &err) == JT_ERR_IO && err.os_errno == EBADF);
    const int fd = open(scratch_file("write-only.json", "1", 1), O_WRONLY);
    MUST(jt_parse_fd_into(doc, fd, &err) == JT_ERR_IO && err.os_errno == EBADF);
    close(fd);
    MUST(jt_parse_fd_into(doc, fd, &err) == JT_ERR_IO && err.os_errno == EBADF);
    jt_doc_free(doc);
}

/* ---- Pipes and streams ----------------------------------------------------------------------- */

static void check_a_pipe(void)
{
    int ends[2];
    MUST(pipe(ends) == 0);
    put(ends[1], "[true]");
    close(ends[1]);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    MUST(jt_parse_fd_into(doc, ends[0], NULL) == JT_OK);
    MUST(!verify_document(jt_root(doc), "[true]", 6, 0));
    close(ends[0]);
    jt_doc_free(doc);
}

static void check_a_stream_that_does_not_wait(void)
{
    int ends[2];
    MUST(pipe(ends) == 0);
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.flags = JT_STREAM_NO_WAIT;
    jt_stream *const stream = jt_stream_new_fd(ends[0], &opt, NULL);
    jt_record record;
    MUST(jt_stream_next(stream, &record, NULL) == JT_NEED_INPUT);
    put(ends[1], "[1,2]\n[3");
    MUST(jt_stream_next(stream, &record, NULL) == JT_OK && jt_size(record.root) == 2);
    MUST(jt_stream_next(stream, &record, NULL) == JT_NEED_INPUT);
    put(ends[1], "]");
    close(ends[1]);
    MUST(jt_stream_next(stream, &record, NULL) == JT_OK && jt_size(record.root) == 1);
    MUST(jt_stream_next(stream, &record, NULL) == JT_END);
    jt_stream_free(stream);
    close(ends[0]);
}

static void check_ranges_on_threads(void)
{
    text lines = records_between("", "\r\n", "\r\n");
    const char *const path = scratch_file("lines.jsonl", lines.bytes, lines.len);
    const jt_options parse = options_with(0, THREADS);
    const size_t cuts[] = {0, lines.len / 3, lines.len};
    int64_t next_id = 0;
    for (size_t i = 0; i < 2; i++) {
        const jt_stream_options opt = {
            .parse = &parse, .range_start = cuts[i], .range_end = cuts[i + 1]};
        const int fd = open_at(path, 0);
        jt_stream *const stream = jt_stream_new_fd(fd, &opt, NULL);
        jt_record record;
        for (jt_status status; (status = jt_stream_next(stream, &record, NULL)) != JT_END;) {
            int64_t id;
            MUST(status == JT_OK && jt_as_int64(jt_get(record.root, "id"), &id) == JT_OK);
            MUST(id == next_id++);
            MUST(!verify_document(record.root, lines.bytes + record.offset, record.text.len, 0));
        }
        jt_stream_free(stream);
        close(fd);
    }
    MUST(next_id == RECORDS);
    text_free(&lines);
}

/* ---- Threads --------------------------------------------------------------------------------- */

static _Thread_local bool is_main_thread;

static void *allocate_and_note_the_thread(void *context, size_t size)
{
    *(bool *)context |= !is_main_thread;
    return malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

/* On a busy machine the caller may finish before another thread has woken, so this tries again. */
static bool other_threads_work(const text *json, size_t tries)
{
    bool seen = false;
    const jt_allocator allocator = {allocate_and_note_the_thread, NULL, release, &seen};
    jt_options opt = options_with(0, THREADS);
    opt.allocator = &allocator;
    is_main_thread = true;
    for (; tries > 0 && !seen; tries--)
        MUST(!verify_parse(json->bytes, json->len, &opt));
    return seen;
}

/* The scalar kernel takes a text whole, so it gives no part to a thread or a GPU. */
#define HAS_SIMD (jt_kernel_name(1) != NULL)

static void check_threads(const text *json)
{
#ifdef JT_NO_THREADS
    MUST(!other_threads_work(json, 3));
#else
    MUST(other_threads_work(json, HAS_SIMD ? 100 : 3) == HAS_SIMD);
#endif
    const jt_options opt = options_with(JT_KEEP_SPANS | JT_REJECT_DUPLICATES, THREADS);
    jt_doc *const doc = jt_parse(json->bytes, json->len, &opt, NULL);
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    jt_matches *const matches = jt_search_find(search, "harbour", 7, NULL, NULL);
    MUST(jt_matches_count(matches) == RECORDS / 1000);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
}

/* ---- No GPU ---------------------------------------------------------------------------------- */

#if defined(JT_NO_GPU)
#define WHY_NO_GPU "JT_NO_GPU"
#elif defined(__linux__) && (__SIZEOF_POINTER__ < 8 || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#define WHY_NO_GPU "64-bit little-endian"
#elif defined(__linux__)
#define WHY_NO_GPU "GPU plugin" /* there is none for musl, nor beside this program */
#else
#define WHY_NO_GPU "only on Linux"
#endif

static bool blames_the_gpu(const jt_error *err)
{
    return err->status == JT_ERR_GPU && strstr(err->message, WHY_NO_GPU);
}

static void check_that_the_gpu_is_refused(const text *json)
{
    jt_error err;
    jt_options opt = JT_OPTIONS_INIT;
    MUST(jt_gpu_start(&opt, &err) && blames_the_gpu(&err));
    MUST(jt_gpu_calibrate(NULL, &err) && blames_the_gpu(&err));
    jt_gpu_info info;
    MUST(jt_gpu_describe(&info, &opt, NULL) == JT_OK);
    MUST(strstr(info.problem, HAS_SIMD ? WHY_NO_GPU : "scalar kernel"));
    MUST(!info.started && info.thresholds.cold == JT_GPU_NEVER && !jt_gpu_device_at(0));

    jt_gpu_buffer *const buffer = jt_gpu_buffer_new(json->len, &opt, NULL);
    MUST(buffer && !jt_gpu_buffer_is_pinned(buffer));
    jt_gpu_buffer_free(buffer);

    jt_doc *const doc = jt_parse(json->bytes, json->len, &opt, NULL);
    const jt_gpu_report report = jt_doc_gpu_report(doc);
    MUST(doc && report.path == (HAS_SIMD ? JT_PATH_NO_PLUGIN : JT_PATH_OPTIONS));
    MUST(strstr(report.reason, HAS_SIMD ? WHY_NO_GPU : "scalar kernel"));
    jt_doc_free(doc);

    opt.gpu = JT_GPU_ON;
    MUST(!HAS_SIMD || (!jt_parse(json->bytes, json->len, &opt, &err) && blames_the_gpu(&err)));
}

int main(void)
{
    text json = records_between("[", ",\r\n", "]");
    check_reading_from_a_position(&json);
    check_a_file_that_threads_cannot_share();
    check_a_file_past_4_gib();
    check_that_ctrl_z_ends_nothing();
    check_a_path_beyond_ascii();
    check_failures();
    check_a_pipe();
    check_a_stream_that_does_not_wait();
    check_ranges_on_threads();
    check_threads(&json);
    check_that_the_gpu_is_refused(&json);
    text_free(&json);
    puts("files, pipes, streams, threads and the GPU's refusal are all as promised");
    return 0;
}
