/* Reading files and pipes. */
#include <errno.h>
#include <stdatomic.h>

#include "base/compressed.h"
#include "base/error.h"
#include "base/utf16.h"
#include "os/file.h"
#include "os/workers.h"
#include "parse/parse.h"
#include "parse/utf16.h"

#ifdef JT_TINY
#define FILE_PART_BYTES ((size_t)64)
#else
#define FILE_PART_BYTES ((size_t)4 << 20)
#endif

typedef struct file_parts {
    int fd;
    size_t start;
    char *bytes;
    size_t len;
    atomic_bool incomplete;
} file_parts;

static void read_part(void *context, size_t worker, size_t task)
{
    (void)worker;
    file_parts *const p = context;
    const size_t end = jt_min((task + 1) * FILE_PART_BYTES, p->len);
    for (size_t at = task * FILE_PART_BYTES; at < end;) {
        const ptrdiff_t got = jt_file_read_at(p->fd, p->bytes + at, end - at, p->start + at);
        if (got <= 0) {
            atomic_store(&p->incomplete, true);
            return;
        }
        at += (size_t)got;
    }
}

/* If a read goes wrong nothing counts as read, and the plain loop meets the trouble itself. */
static bool read_on_threads(jt_doc *doc, int fd, size_t start, size_t len)
{
    const size_t threads = len >= 2 * FILE_PART_BYTES ? jt_thread_count(doc->settings.threads) : 1;
    if (threads == 1)
        return true;
    file_parts p = {.fd = fd, .start = start, .bytes = doc->own_text.bytes, .len = len};
    jt_run_tasks(threads, (len + FILE_PART_BYTES - 1) / FILE_PART_BYTES, read_part, &p);
    doc->own_text.len = atomic_load(&p.incomplete) ? 0 : len;
    return jt_file_seek(fd, start + doc->own_text.len);
}

static bool grow_own_text(jt_doc *doc)
{
    enum { FIRST_READ = 65536 };
    jt_buffer *const text = &doc->own_text;
    const size_t wanted = jt_max(text->capacity, FIRST_READ);
    if (wanted > jt_heap_room(&doc->pool.heap) / 2)
        jt_doc_release_idle(doc);
    const size_t growth = jt_min(wanted, jt_heap_room(&doc->pool.heap) / 2 + 1);
    return jt_doc_reserve(doc, text, text->capacity + growth);
}

static jt_status read_to_end(jt_doc *doc, int fd, jt_error *err)
{
    jt_buffer *const text = &doc->own_text;
    /* The start of compressed data is enough for the parse to name it. */
    while (!jt_compressed_format((jt_str){text->bytes, text->len})) {
        if (text->len == text->capacity && !grow_own_text(doc))
            return jt_error_set(err, doc->pool.heap.failure, NULL);
        const ptrdiff_t got = jt_file_read(fd, text->bytes + text->len, text->capacity - text->len);
        if (got == 0)
            break;
        if (got > 0)
            text->len += (size_t)got;
        else if (errno != EAGAIN || !jt_file_await(fd))
            return jt_error_set_io(err, errno, "cannot read the file");
    }
    doc->text = (jt_str){text->bytes, text->len};
    return JT_OK;
}

static bool map_text(jt_doc *doc, int fd, size_t start, size_t len)
{
    const size_t file_size = start + len;
    const char *const file = jt_file_map(fd, file_size);
    if (!file)
        return false;
    doc->mapping = (jt_str){file, file_size};
    doc->text = (jt_str){file + start, len};
    (void)jt_file_seek(fd, file_size);
    return true;
}

static bool kept_memory_is_in_the_way(const jt_doc *doc, size_t len)
{
    const jt_heap *const heap = &doc->pool.heap;
    const size_t capacity = doc->own_text.capacity;
    if (len >= capacity)
        return len >= jt_heap_room(heap);
    /* Without `reallocate` a buffer shrinks only by a copy, which must fit beside it. */
    return heap->allocator.allocate && !heap->allocator.reallocate && capacity > len + 1 &&
           sizeof *doc + capacity + len > heap->limit;
}

/* Asked only where the read costs nothing beside the rest. */
static bool is_large_and_compressed(int fd, const jt_file_facts *file)
{
    char start[JT_MAGIC_BYTES];
    if (file->left < FILE_PART_BYTES)
        return false;
    const ptrdiff_t got = jt_file_read_at(fd, start, sizeof start, file->position);
    (void)jt_file_seek(fd, file->position); /* a regular file, to where it just was */
    return got == sizeof start && jt_compressed_format((jt_str){start, sizeof start});
}

static jt_status load_text(jt_doc *doc, int fd, jt_error *err)
{
    jt_file_facts file;
    if (!jt_file_examine(fd, &file))
        return jt_error_set_io(err, errno, "cannot read the file");
    if (file.left > 0 && !is_large_and_compressed(fd, &file)) {
        const size_t len = file.left;
        if ((doc->settings.flags & JT_MAP_FILE) && map_text(doc, fd, file.position, len))
            return JT_OK;
        if (kept_memory_is_in_the_way(doc, len))
            jt_doc_release_idle(doc);
        /* One byte more, for the read that finds the end. */
        if (!jt_doc_reserve(doc, &doc->own_text, len + 1))
            return jt_error_set(err, doc->pool.heap.failure, NULL);
        if (!read_on_threads(doc, fd, file.position, len))
            return jt_error_set_io(err, errno, "cannot read the file");
    }
    return read_to_end(doc, fd, err);
}

jt_status jt_parse_fd_into(jt_doc *doc, int fd, jt_error *err)
{
    if (!doc)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the document is NULL");
    jt_doc_reset(doc);
    jt_status status = load_text(doc, fd, err);
    if (status != JT_OK) {
        jt_doc_reset(doc); /* so that a trim can give back the part that was read */
        return status;
    }
    const bool utf16 = jt_has_utf16_mark((const uint8_t *)doc->text.ptr, doc->text.len);
    if (utf16 && !jt_doc_convert_utf16(doc))
        return jt_error_set(err, doc->pool.heap.failure, NULL);
    const uint32_t flags = doc->settings.flags;
    const bool terminate = (flags & JT_COPY_INPUT) || !(flags & (JT_ZERO_COPY | JT_MAP_FILE));
    status = jt_doc_parse_text(doc, terminate, err);
    if (utf16 && status == JT_ERR_ENCODING && err)
        err->message = JT_BAD_UTF16_MESSAGE;
    return status;
}

static jt_status parse_path(jt_doc *doc, const char *path, jt_error *err)
{
    if (!path)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the path is NULL");
    const int fd = jt_file_open(path);
    if (fd < 0)
        return jt_error_set_io(err, errno, "cannot open the file");
    const jt_status status = jt_parse_fd_into(doc, fd, err);
    jt_file_close(fd);
    return status;
}

jt_doc *jt_parse_file(const char *path, const jt_options *opt, jt_error *err)
{
    jt_doc *const doc = jt_doc_new(opt, err);
    if (doc) /* it is for one text, so learning shapes pays only if that is long */
        doc->builder.scratch.for_many = false;
    if (doc && parse_path(doc, path, err) != JT_OK) {
        jt_doc_free(doc);
        return NULL;
    }
    if (doc)
        jt_doc_release_idle(doc); /* such as the UTF-16 that was converted */
    return doc;
}
