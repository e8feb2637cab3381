/* For a process whose malloc puts tags in its pointers, and whose CPU checks them. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "jtape/edit.h"
#include "jtape/stream.h"
#include "jtape/write.h"
#include "support/must.h"
#include "support/text.h"
#include "support/verify.h"

/* Has every kind of word that holds an address. Written as the writer would. */
#define RECORD "{\"a\":[\"\\n\",9007199254740993,18446744073709551616],\"b\":{}}"

static bool is_tagged(const void *ptr)
{
    return (uintptr_t)ptr >> 56 != 0;
}

static void check_parse_edit_and_write(const text *json, const jt_options *opt)
{
    jt_doc *const doc = jt_parse(json->bytes, json->len, opt, NULL);
    MUST(doc && !verify_document(jt_root(doc), json->bytes, json->len, opt->flags));
    MUST(jt_status_of(jt_append(doc, jt_root(doc), jt_make_int64(INT64_MAX))) == JT_OK);
    char *const written = jt_to_json(jt_root(doc), NULL, NULL, NULL);
    MUST(written && memcmp(written, json->bytes, json->len - 1) == 0);
    MUST(strcmp(written + json->len - 1, ",9223372036854775807]") == 0);
    free(written);
    jt_doc_free(doc);
}

static void check_stream(uint32_t threads)
{
    enum { RECORDS = 5000 };
    text lines = {0};
    text_repeat(&lines, RECORD "\n", RECORDS);
    const jt_options parse = {.threads = threads};
    const jt_stream_options opt = {.parse = &parse};
    jt_stream *const stream = jt_stream_new_memory(lines.bytes, lines.len, &opt, NULL);
    MUST(stream);
    size_t count = 0;
    for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK; count++)
        MUST(!verify_document(record.root, record.text.ptr, record.text.len, 0));
    MUST(count == RECORDS);
    jt_stream_free(stream);
    text_free(&lines);
}

static void *from_malloc(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void *from_pages(void *context, size_t size)
{
    (void)context;
    void *const block =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(block != MAP_FAILED);
    return block;
}

static void release(void *context, void *ptr, size_t size)
{
    (void)context;
    if (is_tagged(ptr))
        free(ptr);
    else
        MUST(munmap(ptr, size) == 0);
}

static void *move_to_malloc(void *moves, void *ptr, size_t old_size, size_t size)
{
    void *const block = malloc(size);
    MUST(block);
    memcpy(block, ptr, old_size < size ? old_size : size);
    release(NULL, ptr, old_size);
    ++*(unsigned *)moves;
    return block;
}

static void check_that_a_tagging_allocator_is_named(void)
{
    const jt_allocator tagging = {.allocate = from_malloc, .release = release};
    const jt_options opt = {.allocator = &tagging};
    jt_error err;
    MUST(!jt_parse("[1]", 3, &opt, &err) && strstr(err.message, "tagged pointer"));
}

/* No word may point into a block that was resized, so its address does not matter. */
static void check_that_resized_blocks_may_have_tags(const text *json)
{
    unsigned moves = 0;
    const jt_allocator moving = {from_pages, move_to_malloc, release, &moves};
    const jt_options opt = {.allocator = &moving};
    /* A pipe tells no size, so the text's buffer has to grow. */
    int ends[2];
    MUST(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, (int)json->len) >= (int)json->len);
    MUST(write(ends[1], json->bytes, json->len) == (ssize_t)json->len && close(ends[1]) == 0);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    MUST(doc && jt_parse_fd_into(doc, ends[0], NULL) == JT_OK);
    MUST(moves > 0 && !verify_document(jt_root(doc), json->bytes, json->len, 0));
    jt_doc_free(doc);
    close(ends[0]);
}

int main(void)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, RECORD ",", 5000);
    text_add(&json, "0]");
    if (!is_tagged(json.bytes)) {
        fputs("malloc gives no tags here: run with GLIBC_TUNABLES=glibc.mem.tagging=3\n", stderr);
        return 1;
    }
    MUST(!verify_parse("[1]", 3, &(jt_options)JT_OPTIONS_INIT));
    for (uint32_t threads = 1; threads <= 2; threads++) {
        jt_options opt = {.threads = threads};
        check_parse_edit_and_write(&json, &opt);
        opt.flags = JT_COPY_INPUT | JT_KEEP_SPANS;
        check_parse_edit_and_write(&json, &opt);
        check_stream(threads);
    }
    check_that_a_tagging_allocator_is_named();
    check_that_resized_blocks_may_have_tags(&json);
    text_free(&json);
    puts("memory tagging: parses, edits, streams and the writer pass");
    return 0;
}
