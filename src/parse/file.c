/* Parsing all of a file, a pipe, or what a read function gives. */
#include <errno.h>
#include <stdatomic.h>

#include "base/error.h"
#include "engine/selection.h"
#include "os/thread.h"
#include "parse/parse.h"
#include "source/source.h"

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

/* If a read goes wrong, nothing counts as read, and read_to_end meets the error itself. */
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

/* A read cannot be tried again. So idle memory is freed before one that might meet max_memory. */
static void release_idle_for(jt_doc *doc, size_t bytes)
{
    if (bytes > jt_heap_room(&doc->pool.heap) / 2)
        jt_doc_release_idle(doc);
}

static bool grow_own_text(jt_doc *doc)
{
    enum { FIRST_READ = 65536 };
    jt_buffer *const text = &doc->own_text;
    const size_t wanted = jt_max(text->capacity, FIRST_READ);
    release_idle_for(doc, wanted);
    const size_t growth = jt_min(wanted, jt_heap_room(&doc->pool.heap) / 2 + 1);
    return jt_doc_reserve(doc, text, text->capacity + growth);
}

static void read_to_end(jt_doc *doc, jt_source *source)
{
    jt_buffer *const text = &doc->own_text;
    while (!source->ended && source->failure.status == JT_OK) {
        const size_t room = text->capacity - text->len;
        if (room >= jt_source_least_room(source))
            text->len += jt_source_await_read(source, text->bytes + text->len, room);
        else if (!grow_own_text(doc))
            jt_error_set(&source->failure, doc->pool.heap.failure, NULL);
    }
    /* The room was made for the UTF-16, which is mostly twice as long. */
    if (source->encoding > JT_ENCODING_UTF8)
        (void)jt_doc_resize(doc, text, text->len + 1);
    doc->text = (jt_str){text->bytes, text->len};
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

void jt_doc_load_text(jt_doc *doc, jt_source *source, bool is_utf8_file)
{
    const size_t len = source->file.left, start = source->file.position;
    /* Without `reallocate`, a retry could not shrink a larger buffer: the copy might not fit. */
    const jt_allocator *const a = &doc->pool.heap.allocator;
    const size_t capacity = doc->own_text.capacity;
    if (len >= capacity || (a->allocate && !a->reallocate && capacity > len + 1))
        release_idle_for(doc, len);
    /* One byte more, for the read that finds the end. */
    if (len > 0 && !jt_doc_reserve(doc, &doc->own_text, len + 1))
        jt_error_set(&source->failure, doc->pool.heap.failure, NULL);
    else if (is_utf8_file && !read_on_threads(doc, source->fd, start, len))
        jt_source_fail(source, errno);
    else
        read_to_end(doc, source);
}

static jt_status parse_source(jt_doc *doc, int fd, jt_read_fn *read, void *context, jt_error *err)
{
    if (!doc)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the document is NULL");
    jt_doc_reset(doc);
    jt_source source;
    jt_source_start(&source, fd, read, context);
    if (!jt_source_reads(&source))
        jt_source_fail(&source, EBADF);
    const uint32_t flags = doc->settings.flags;
    const bool terminate = (flags & JT_COPY_INPUT) || !(flags & (JT_ZERO_COPY | JT_MAP_FILE));
    const bool maps = flags & JT_MAP_FILE;
    /* A look ahead would cost a small file a system call, and it is read at once anyway. */
    const bool is_utf8_file =
        (maps || source.file.left >= FILE_PART_BYTES) && jt_source_peek(&source);
    const bool reads =
        source.failure.status == JT_OK &&
        !(is_utf8_file && maps && map_text(doc, fd, source.file.position, source.file.left));
    const jt_selection *const select = doc->settings.select;
    const bool selects = reads && select && select->root->kind != JT_PICK_ALL;
    jt_status status = JT_OK;
    if (jt_unlikely(selects))
        status = select->parse_source(doc, &source, terminate, err);
    else if (reads)
        jt_doc_load_text(doc, &source, is_utf8_file);
    if (source.failure.status != JT_OK) {
        jt_doc_reset(doc); /* so that a trim can give back the part that was read */
        if (err)
            *err = source.failure;
        return source.failure.status;
    }
    if (!selects)
        status = jt_doc_parse_text(doc, terminate, err);
    jt_source_explain(&source, err);
    return status;
}

jt_status jt_parse_fd_into(jt_doc *doc, int fd, jt_error *err)
{
    return parse_source(doc, fd, NULL, NULL, err);
}

jt_status jt_parse_callback_into(jt_doc *doc, jt_read_fn *read, void *context, jt_error *err)
{
    return read ? parse_source(doc, -1, read, context, err)
                : jt_error_set(err, JT_ERR_ARGUMENT, "the read function is NULL");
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
        jt_doc_release_idle(doc); /* it will parse no other text */
    return doc;
}
