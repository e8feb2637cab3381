#include "stream/descriptor.h"

#include <errno.h>

#include "base/compressed.h"
#include "base/error.h"
#include "base/utf16.h"
#include "os/file.h"

/* Large enough to hide the system call, and small enough to be parsed from the cache. */
#ifdef JT_TINY
enum { READ_CHUNK_BYTES = 101 };
#else
enum { READ_CHUNK_BYTES = 128 << 10 };
#endif

void jt_descriptor_init(jt_descriptor *d, int fd, jt_splitter *splitter)
{
    jt_file_facts file;
    *d = (jt_descriptor){
        .fd = fd,
        .chunk = d->chunk,
        .utf16 = d->utf16,
        .regular = jt_file_examine(fd, &file) && file.regular,
        .has_range = splitter->skipping || splitter->range_end != SIZE_MAX,
    };
    if (file.left == 0 || splitter->skip_from == 0)
        return;
    /* A text that cannot be split is left where it is, for the first read to refuse. */
    char start[JT_MAGIC_BYTES];
    const ptrdiff_t got = jt_file_read_at(fd, start, sizeof start, file.position);
    const bool splits = got >= 0 && !jt_has_utf16_mark((const uint8_t *)start, (size_t)got) &&
                        !jt_compressed_format((jt_str){start, (size_t)got});
    const size_t distance = splits ? jt_min(splitter->skip_from, file.left) : 0;
    if (jt_file_seek(fd, file.position + distance) && splits) {
        jt_splitter_settle_framing(splitter,
                                   (jt_str){start, jt_min((size_t)got, splitter->max_record)});
        splitter->offset = distance;
        d->encoding = JT_ENCODING_UTF8;
    }
}

/* Fills the chunk with the held bytes and those of one read. JT_END if that gave none. */
static jt_status read_chunk(jt_descriptor *d, jt_heap *heap, bool wait)
{
    if (!wait && !d->regular && !jt_file_is_ready(d->fd))
        return JT_NEED_INPUT;
    if (!jt_buffer_grow(&d->chunk, heap, READ_CHUNK_BYTES + JT_READ_ALIGNMENT))
        return jt_error_set(&d->failure, heap->failure, NULL);
    const ptrdiff_t got = jt_file_read(d->fd, jt_buffer_aligned(&d->chunk) + d->held_len,
                                       READ_CHUNK_BYTES - d->held_len);
    if (got < 0)
        return errno == EAGAIN ? JT_NEED_INPUT
                               : jt_error_set_io(&d->failure, errno, "cannot read the input");
    memcpy(jt_buffer_aligned(&d->chunk), d->held, d->held_len);
    d->chunk.len = d->held_len + (size_t)got;
    d->held_len = 0;
    return got ? JT_OK : JT_END;
}

static void hold_back(jt_descriptor *d, size_t len)
{
    d->chunk.len -= len;
    memcpy(d->held, jt_buffer_aligned(&d->chunk) + d->chunk.len, len);
    d->held_len = len;
}

/* Returns the length of a UTF-16 byte order mark that it has just found. */
static size_t find_encoding(jt_descriptor *d, bool at_end)
{
    const uint8_t *const start = (const uint8_t *)jt_buffer_aligned(&d->chunk);
    if (!at_end && d->chunk.len < sizeof d->held && start[0] >= 0xFE) {
        hold_back(d, d->chunk.len);
        return 0;
    }
    if (!jt_has_utf16_mark(start, d->chunk.len)) {
        d->encoding = JT_ENCODING_UTF8;
        return 0;
    }
    d->encoding = start[0] == 0xFF ? JT_ENCODING_UTF16_LE : JT_ENCODING_UTF16_BE;
    return 2;
}

static jt_status convert_chunk(jt_descriptor *d, jt_heap *heap, size_t mark, bool at_end)
{
    if (d->has_range)
        return jt_error_set(&d->failure, JT_ERR_ENCODING,
                            "a byte range cannot split UTF-16 text: convert it to UTF-8");
    const bool big_endian = d->encoding == JT_ENCODING_UTF16_BE;
    if (!at_end) {
        const size_t whole = d->chunk.len & ~(size_t)1;
        const bool half_a_pair =
            whole > mark &&
            ((uint8_t)jt_buffer_aligned(&d->chunk)[whole - 1 - big_endian] & 0xFC) == 0xD8;
        hold_back(d, d->chunk.len - whole + (half_a_pair ? 2 : 0));
    }
    jt_buffer_take(&d->utf16, &d->chunk);
    if (!jt_buffer_grow(&d->chunk, heap, 2 * READ_CHUNK_BYTES + JT_READ_ALIGNMENT))
        return jt_error_set(&d->failure, heap->failure, NULL);
    d->chunk.len =
        jt_utf16_to_utf8((const uint8_t *)jt_buffer_aligned(&d->utf16) + mark, d->utf16.len - mark,
                         big_endian, (uint8_t *)jt_buffer_aligned(&d->chunk));
    return JT_OK;
}

jt_status jt_descriptor_feed(jt_descriptor *d, jt_splitter *splitter, bool wait)
{
    if (d->failure.status != JT_OK)
        return d->failure.status;
    const jt_status status = read_chunk(d, splitter->heap, wait);
    if (status != JT_OK && status != JT_END)
        return status;
    const bool at_end = status == JT_END;
    const size_t mark = d->encoding == JT_ENCODING_UNKNOWN ? find_encoding(d, at_end) : 0;
    if (d->encoding >= JT_ENCODING_UTF16_LE &&
        convert_chunk(d, splitter->heap, mark, at_end) != JT_OK)
        return d->failure.status;
    splitter->rest = (jt_str){jt_buffer_aligned(&d->chunk), d->chunk.len};
    splitter->last_chunk = at_end;
    return JT_OK;
}
