/* Reading files and pipes. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/utf16.h"
#include "os/workers.h"
#include "parse/parse.h"
#include "parse/utf16.h"

#ifdef JT_TINY
#define PART_BYTES ((size_t)64)
#else
#define PART_BYTES ((size_t)4 << 20)
#endif

/* Some systems refuse a read of 2 GiB. */
#define MOST_A_READ ((size_t)1 << 30)

typedef struct parts {
    int fd;
    off_t start;
    char *bytes;
    size_t len;
    atomic_bool incomplete;
} parts;

static void read_part(void *context, size_t worker, size_t task)
{
    (void)worker;
    parts *const p = context;
    const size_t end = jt_min((task + 1) * PART_BYTES, p->len);
    for (size_t at = task * PART_BYTES; at < end;) {
        const ssize_t got = pread(p->fd, p->bytes + at, end - at, p->start + (off_t)at);
        if (got > 0) {
            at += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            atomic_store(&p->incomplete, true);
            return;
        }
    }
}

/* If anything goes wrong nothing counts as read, and the plain loop meets the trouble itself. */
static void read_on_threads(jt_doc *doc, int fd, off_t start, size_t len)
{
    const size_t threads = len >= 2 * PART_BYTES ? jt_thread_count(doc->settings.threads) : 1;
    if (threads == 1)
        return;
    parts p = {.fd = fd, .start = start, .bytes = doc->own_text.bytes, .len = len};
    jt_run_tasks(threads, (len + PART_BYTES - 1) / PART_BYTES, read_part, &p);
    if (!atomic_load(&p.incomplete) && lseek(fd, start + (off_t)len, SEEK_SET) >= 0)
        doc->own_text.len = len;
}

static bool make_room(jt_doc *doc)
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
    for (;;) {
        if (text->len == text->capacity && !make_room(doc))
            return jt_error_set(err, doc->pool.heap.failure, NULL);
        const ssize_t got =
            read(fd, text->bytes + text->len, jt_min(text->capacity - text->len, MOST_A_READ));
        if (got == 0)
            break;
        if (got > 0)
            text->len += (size_t)got;
        else if (errno == EAGAIN && (fcntl(fd, F_GETFL) & O_NONBLOCK))
            (void)poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return jt_error_set_io(err, errno, "cannot read the file");
    }
    doc->text = (jt_str){text->bytes, text->len};
    return JT_OK;
}

static bool map(jt_doc *doc, int fd, off_t start, size_t len)
{
    const size_t file_size = (size_t)start + len;
    const char *const file = mmap(NULL, file_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (file == MAP_FAILED)
        return false;
    doc->mapping = (jt_str){file, file_size};
    doc->text = (jt_str){file + start, len};
    (void)lseek(fd, (off_t)file_size, SEEK_SET);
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

/* A regular file's size is only a hint: it may change meanwhile, and is 0 under /proc. */
static jt_status load(jt_doc *doc, int fd, jt_error *err)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return jt_error_set_io(err, errno, "cannot read the file");
    const off_t start = S_ISREG(file.st_mode) ? lseek(fd, 0, SEEK_CUR) : -1;
    if (start >= 0 && start < file.st_size) {
        const size_t len = (size_t)(file.st_size - start);
        if ((doc->settings.flags & JT_MAP_FILE) && map(doc, fd, start, len))
            return JT_OK;
        if (kept_memory_is_in_the_way(doc, len))
            jt_doc_release_idle(doc);
        /* One byte more, for the read that finds the end. */
        if (!jt_doc_reserve(doc, &doc->own_text, len + 1))
            return jt_error_set(err, doc->pool.heap.failure, NULL);
        read_on_threads(doc, fd, start, len);
    }
    return read_to_end(doc, fd, err);
}

jt_status jt_parse_fd_into(jt_doc *doc, int fd, jt_error *err)
{
    if (!doc)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the document is NULL");
    jt_doc_reset(doc);
    jt_status status = load(doc, fd, err);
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
        err->message = "half of a UTF-16 character: the file is damaged or cut short";
    return status;
}

static jt_status parse_path(jt_doc *doc, const char *path, jt_error *err)
{
    if (!path)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the path is NULL");
    int fd;
    do
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    while (fd < 0 && errno == EINTR);
    if (fd < 0)
        return jt_error_set_io(err, errno, "cannot open the file");
    const jt_status status = jt_parse_fd_into(doc, fd, err);
    (void)close(fd);
    return status;
}

jt_doc *jt_parse_file(const char *path, const jt_options *opt, jt_error *err)
{
    jt_doc *const doc = jt_doc_new(opt, err);
    if (doc && parse_path(doc, path, err) != JT_OK) {
        jt_doc_free(doc);
        return NULL;
    }
    if (doc)
        jt_doc_release_idle(doc); /* such as the UTF-16 that was converted */
    return doc;
}
