/* Reading a source, telling its encoding from the first bytes, and converting UTF-16. */
#include "source/source.h"

#include <errno.h>

#include "base/error.h"
#include "base/unicode.h"

static void refuse_long_input(jt_source *s)
{
    jt_error_set(&s->failure, JT_ERR_TOO_LARGE,
                 "a 32-bit program takes less than 2 GiB in one input: split it");
    s->failure.offset = s->given;
}

void jt_source_start(jt_source *s, int fd, jt_read_fn *read, void *context)
{
    *s = (jt_source){.fd = fd, .read = read, .context = context};
    if (fd >= 0 && !jt_file_examine(fd, &s->file))
        jt_source_fail(s, errno);
    else if (s->file.is_too_long)
        refuse_long_input(s);
}

/* Returns how many of `len` more bytes are within the limit. If not all are, the source fails. */
static size_t count_given(jt_source *s, size_t len)
{
    const size_t allowed = jt_min(len, PTRDIFF_MAX - s->given);
    s->given += allowed;
    if (allowed < len)
        refuse_long_input(s);
    return allowed;
}

void jt_source_fail(jt_source *s, int os_errno)
{
    jt_error_set_io(&s->failure, os_errno, "cannot read the input");
}

static bool is_utf16(const jt_source *s)
{
    return s->encoding >= JT_ENCODING_UTF16_LE;
}

void jt_source_explain(const jt_source *s, jt_error *err)
{
    if (err && is_utf16(s) && err->status == JT_ERR_ENCODING && s->failure.status == JT_OK)
        err->message = "half of a UTF-16 character: the file is damaged or cut short";
}

/* ---- The first bytes ------------------------------------------------------------------------- */

/* Sets the encoding, or the failure. False, and nothing set, if more bytes could change those. */
static bool sniff(jt_source *s, jt_str start, bool is_all)
{
    const uint8_t *const bytes = (const uint8_t *)start.ptr;
    const bool may_be_marked = start.len == 0 || bytes[0] == 0xEF || bytes[0] >= 0xFE;
    if (!is_all && start.len < JT_MAGIC_BYTES && (may_be_marked || jt_may_become_compressed(start)))
        return false;
    const char *const compressed = jt_compressed_format(start);
    if (compressed)
        s->failure =
            (jt_error){.status = JT_ERR_ENCODING, .line = 1, .column = 1, .message = compressed};
    s->encoding = !jt_source_reads(s) || !jt_has_utf16_mark(bytes, start.len) ? JT_ENCODING_UTF8
                  : bytes[0] == 0xFF                                          ? JT_ENCODING_UTF16_LE
                                     : JT_ENCODING_UTF16_BE;
    const size_t first = is_utf16(s) ? 2 : jt_bom_length(bytes, start.len);
    if (is_utf16(s) && start.len >= 4)
        s->is_sequence = jt_load_utf16_unit(bytes + first, bytes[0] == 0xFE) == JT_RECORD_SEPARATOR;
    else
        s->is_sequence = !is_utf16(s) && first < start.len && bytes[first] == JT_RECORD_SEPARATOR;
    return true;
}

/* UTF-16 is read from after its mark. */
static void seek_to_first_character(jt_source *s)
{
    if (!jt_file_seek(s->fd, s->file.position + (is_utf16(s) ? 2 : 0)))
        jt_source_fail(s, errno);
}

bool jt_source_peek(jt_source *s)
{
    char start[JT_MAGIC_BYTES];
    const ptrdiff_t got =
        s->file.left > 0 ? jt_file_read_at(s->fd, start, sizeof start, s->file.position) : -1;
    if (got < 0)
        return false;
    sniff(s, (jt_str){start, (size_t)got}, true);
    seek_to_first_character(s);
    return s->encoding == JT_ENCODING_UTF8 && s->failure.status == JT_OK;
}

jt_str jt_source_take_lent(jt_source *s, jt_str *lent)
{
    jt_str chunk = *lent;
    size_t taken = lent->len;
    if (s->encoding == JT_ENCODING_UNKNOWN && (s->held_len > 0 || !sniff(s, chunk, s->ended))) {
        taken = jt_min(lent->len, sizeof s->held - s->held_len);
        memcpy(s->held + s->held_len, lent->ptr, taken);
        s->held_len += taken;
        chunk = (jt_str){s->held, s->held_len};
        chunk.len = sniff(s, chunk, s->ended) ? chunk.len : 0;
    }
    chunk.len = count_given(s, chunk.len);
    *lent = (jt_str){lent->ptr + taken, lent->len - taken};
    return chunk;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/*
 * Whether the next read must leave room to convert what it gets. The first read of a regular file
 * need not: if that finds UTF-16, it is made again.
 */
static bool may_convert(const jt_source *s)
{
    return is_utf16(s) || (s->encoding == JT_ENCODING_UNKNOWN && s->file.left == 0);
}

size_t jt_source_least_room(const jt_source *s)
{
    return may_convert(s) ? 4 * sizeof s->held : s->held_len + 1;
}

/* Adds to `*len`. False if there is no input yet. */
static bool read_raw(jt_source *s, char *to, size_t room, bool wait, size_t *len)
{
    /* Nothing tells whether a read function would wait. */
    if (!wait && !s->file.regular && (s->read || !jt_file_is_ready(s->fd, 0)))
        return false;
    size_t got = 0;
    int cause;
    if (s->read) {
        while ((cause = s->read(s->context, to, room, &got)) == EINTR)
            continue;
        cause = cause == 0 && got > room ? EOVERFLOW : cause;
    } else {
        const ptrdiff_t result = jt_file_read(s->fd, to, room);
        cause = result < 0 ? errno : 0;
        got = (size_t)result;
    }
    if (cause == 0) {
        s->ended = got == 0;
        *len += got;
    } else if (cause != EAGAIN) {
        jt_source_fail(s, cause);
    }
    return cause != EAGAIN;
}

static void hold_back(jt_source *s, const char *bytes, size_t len)
{
    memcpy(s->held, bytes, len);
    s->held_len = len;
}

/*
 * Two bytes of UTF-16 make at most three of UTF-8. So if they fill at most two thirds of the room,
 * and are moved to its end, the conversion never overtakes them.
 */
static size_t convert_in_place(jt_source *s, char *to, size_t room, jt_str raw)
{
    const bool big_endian = s->encoding == JT_ENCODING_UTF16_BE;
    size_t whole = s->ended ? raw.len : raw.len & ~(size_t)1;
    if (!s->ended && whole > 0 &&
        jt_is_high_surrogate(jt_load_utf16_unit((const uint8_t *)raw.ptr + whole - 2, big_endian)))
        whole -= 2;
    hold_back(s, raw.ptr + whole, raw.len - whole);
    return jt_utf16_to_utf8(memmove(to + room - whole, raw.ptr, whole), whole, big_endian,
                            (uint8_t *)to);
}

bool jt_source_read(jt_source *s, char *to, size_t room, bool wait, size_t *len)
{
    *len = 0;
    if (s->ended || s->failure.status != JT_OK)
        return true;
    const bool converts = may_convert(s);
    size_t raw = s->held_len, mark = 0;
    if (!read_raw(s, to + raw, (converts ? room / 3 * 2 : room) - raw, wait, &raw))
        return false;
    memcpy(to, s->held, s->held_len);
    s->held_len = 0;
    if (s->encoding == JT_ENCODING_UNKNOWN && s->failure.status == JT_OK) {
        if (!sniff(s, (jt_str){to, raw}, s->ended)) {
            hold_back(s, to, raw);
            return true;
        }
        mark = 2;
    }
    if (s->failure.status != JT_OK)
        return true;
    if (!is_utf16(s)) {
        *len = count_given(s, raw);
    } else if (converts) {
        *len = count_given(s, convert_in_place(s, to, room, (jt_str){to + mark, raw - mark}));
    } else {
        s->ended = false;
        seek_to_first_character(s);
    }
    return true;
}

size_t jt_source_await_read(jt_source *s, char *to, size_t room)
{
    size_t got = 0;
    if (!jt_source_read(s, to, room, true, &got) && (s->read || !jt_file_await(s->fd)))
        jt_source_fail(s, EAGAIN);
    return got;
}
