/* An output's options, its buffer, and the passing of finished records to a callback. */
#include "write/output.h"

#include <errno.h>

#include "base/error.h"
#include "os/grow.h"

#define KNOWN_FLAGS                                                                                \
    (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE | JT_WRITE_NUMBERS_AS_TYPED | JT_WRITE_LINES |            \
     JT_WRITE_NAN_INF | JT_WRITE_NAN_INF_AS_NULL | JT_WRITE_REPLACE_BAD_UNICODE |                  \
     JT_WRITE_SORT_KEYS | JT_WRITE_TABS | JT_WRITE_KEEP_TEXT)

/*
 * The most that a callback gets in one call, and the longest record that is sure to be held back
 * until it is whole.
 */
enum { CALLBACK_CAPACITY = 4 * JT_OUTPUT_SLICE };

static int last_os_error(void)
{
    return errno ? errno : EIO;
}

int jt_output_to_file(void *context, const char *bytes, size_t len)
{
    errno = 0;
    return fwrite(bytes, 1, len, context) == len ? 0 : last_os_error();
}

static const char *read_write_options(jt_write_options *opt, const jt_write_options *given)
{
    *opt = given ? *given : (jt_write_options){0};
    if (opt->flags & ~KNOWN_FLAGS)
        return "jt_write_options.flags has a flag that this version of jtape lacks";
    if (opt->flags & JT_WRITE_NAN_INF && opt->flags & JT_WRITE_NAN_INF_AS_NULL)
        return "jt_write_options sets both JT_WRITE_NAN_INF and JT_WRITE_NAN_INF_AS_NULL";
    if (opt->flags & JT_WRITE_KEEP_TEXT &&
        opt->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE | JT_WRITE_SORT_KEYS))
        return "JT_WRITE_KEEP_TEXT does not go with a flag that escapes or sorts";
    if (opt->indent > JT_WRITE_MAX_INDENT)
        return "jt_write_options.indent is past JT_WRITE_MAX_INDENT";
    if (opt->allocator && !opt->allocator->allocate)
        return "jt_write_options.allocator has no allocate function";
    return NULL;
}

static void set_buffer(jt_output *out, uint8_t *buffer, size_t capacity)
{
    out->buffer = buffer;
    out->capacity = capacity;
    out->limit = buffer + capacity - JT_OUTPUT_ROOM;
}

jt_status jt_output_open(jt_output *out, jt_kernel_id kernel, jt_write_fn *write, void *context,
                         const jt_write_options *opt, jt_error *err)
{
    jt_write_options own;
    const char *const fault = read_write_options(&own, opt);
    opt = &own;
    if (fault)
        return jt_error_set(err, JT_ERR_ARGUMENT, fault);

    jt_heap_init_for_output(&out->heap, opt->allocator);
    set_buffer(out, out->first_buffer, sizeof out->first_buffer);

    out->write = write;
    out->context = context;
    out->flags = opt->flags | (opt->flags & JT_WRITE_KEEP_TEXT ? JT_WRITE_NUMBERS_AS_TYPED : 0);
    out->newline_len = opt->flags & JT_WRITE_LINES ? 1 : 0;
    out->indent = opt->flags & JT_WRITE_TABS && opt->indent == 0 ? 1 : opt->indent;
    memset(out->line, opt->flags & JT_WRITE_TABS ? '\t' : ' ', sizeof out->line);
    out->line[0] = '\n';
    out->max_size = opt->max_size ? opt->max_size : UINT64_MAX;
    out->sorted = NULL;
    out->sorted_capacity = 0;
    out->own_allocator = opt->allocator != NULL;
    out->kernel = kernel;
    out->escape = jt_escape_for(kernel);
    out->levels = out->first_levels;
    out->max_depth = JT_OUTPUT_FIRST_LEVELS;
    out->levels_end = out->levels + out->max_depth;
    jt_output_reset(out);
    return JT_OK;
}

void jt_output_reset(jt_output *out)
{
    out->cursor = out->buffer;
    out->passed_on = out->finished = 0;
    out->write_failed = false;
    out->depth = out->sorted_count = 0;
    jt_error_clear(&out->error);
}

void jt_output_close(jt_output *out)
{
    jt_release_array(&out->heap, out->levels, out->first_levels, sizeof(jt_level), out->max_depth);
    if (out->sorted)
        jt_release_array(&out->heap, out->sorted, NULL, sizeof *out->sorted, out->sorted_capacity);
    jt_release_array(&out->heap, out->buffer, out->first_buffer, 1, out->capacity);
}

static uint64_t offset_of(const jt_output *out, const uint8_t *p)
{
    return out->passed_on + (size_t)(p - out->buffer);
}

/* This replaces any other error, because the text that is lost came before that one. */
static bool fail_io(jt_output *out, int os_errno)
{
    jt_error_set(&out->error, JT_ERR_IO, "cannot write the output");
    out->error.offset = jt_clamp_size(out->passed_on);
    out->error.os_errno = os_errno;
    out->write_failed = true;
    out->due = 0;
    return false;
}

/*
 * Gives the callback the text up to the offset `end`. Moves what follows to the front, with `keep`
 * bytes past the cursor.
 */
static bool pass_on(jt_output *out, uint64_t end, size_t keep)
{
    const uint8_t *rest = out->buffer;
    while (out->passed_on < end) {
        const size_t len = (size_t)jt_min64(end - out->passed_on, CALLBACK_CAPACITY);
        const int os_errno = out->write(out->context, (const char *)rest, len);
        if (os_errno)
            return fail_io(out, os_errno);
        out->passed_on += len;
        rest += len;
    }
    const size_t left = (size_t)(out->cursor - rest);
    if (left + keep > 0)
        memmove(out->buffer, rest, left + keep);
    out->cursor = out->buffer + left;
    return true;
}

static void flush(jt_output *out)
{
    if (!pass_on(out, out->finished, 0) || out->write != jt_output_to_file)
        return;
    errno = 0;
    if (fflush(out->context) != 0)
        fail_io(out, last_os_error());
}

void jt_output_drop_record(jt_output *out)
{
    out->depth = out->sorted_count = 0;
    if (out->write_failed)
        return;
    if (jt_output_is_mid_record(out)) {
        if (!(out->flags & JT_WRITE_LINES))
            return;
        out->buffer[0] = '\n';
        out->finished = out->passed_on + 1;
    }
    out->cursor = out->buffer + (out->finished - out->passed_on);
    if (out->write && out->cursor > out->buffer)
        flush(out);
}

uint8_t *jt_output_fail(jt_output *out, const uint8_t *p, jt_status status, const char *message)
{
    if (out->error.status != JT_OK)
        return NULL;
    if (offset_of(out, p) > out->max_size) {
        status = JT_ERR_TOO_LARGE;
        message = "the text is longer than jt_write_options.max_size";
    }
    jt_error_set(&out->error, status, message);
    out->error.offset = jt_clamp_size(jt_min64(offset_of(out, p), out->max_size));
    out->due = 0;
    jt_output_drop_record(out);
    return NULL;
}

/* Passes on the finished records, and the unfinished one too if it is too long to hold back. */
static bool empty_buffer(jt_output *out, size_t keep)
{
    const uint64_t end = offset_of(out, out->cursor);
    /* Its last byte stays, so that max_size has room for the newline that ends a dropped record. */
    return pass_on(out, end - out->finished > CALLBACK_CAPACITY ? end - 1 : out->finished, keep);
}

/* No text within the limits asks for a larger buffer. */
static size_t largest_capacity(const jt_output *out)
{
    const size_t most =
        (size_t)jt_min64(out->max_size, out->write ? CALLBACK_CAPACITY : PTRDIFF_MAX / 2);
    return most + JT_OUTPUT_SLICE + JT_OUTPUT_ROOM;
}

static bool grow_buffer(jt_output *out, size_t needed)
{
    const size_t wanted = jt_min(jt_next_capacity(out->capacity, needed), largest_capacity(out));
    const size_t used = (size_t)(out->cursor - out->buffer);
    uint8_t *const buffer =
        jt_grow_exactly(&out->heap, out->buffer, out->first_buffer, 1, &out->capacity, wanted);
    if (!buffer)
        return false;
    set_buffer(out, buffer, wanted);
    out->cursor = buffer + used;
    return true;
}

bool jt_output_try_room(jt_output *out, size_t size, size_t keep)
{
    if (size > largest_capacity(out) || offset_of(out, out->cursor) > out->max_size)
        return false;
    const size_t room = size + JT_OUTPUT_ROOM;
    if (out->write && (size_t)(out->cursor - out->buffer) + room > CALLBACK_CAPACITY &&
        !empty_buffer(out, keep))
        return false;
    const size_t needed = (size_t)(out->cursor - out->buffer) + room;
    if (needed > out->capacity && (needed > largest_capacity(out) || !grow_buffer(out, needed)))
        return false;
    /* Only a record that is being held back may use what lies past CALLBACK_CAPACITY. */
    if (out->write && out->capacity > CALLBACK_CAPACITY)
        out->limit = out->buffer + jt_max(needed, CALLBACK_CAPACITY) - JT_OUTPUT_ROOM;
    return true;
}

uint8_t *jt_output_make_room(jt_output *out, const uint8_t *p, size_t size)
{
    if (offset_of(out, p) > out->max_size)
        return jt_output_fail(out, p, JT_ERR_TOO_LARGE, NULL);
    out->cursor = out->buffer + (p - out->buffer);
    if (!jt_output_try_room(out, size, 0))
        return jt_output_fail(out, out->cursor, JT_ERR_NO_MEMORY, NULL);
    return out->cursor;
}

bool jt_output_deepen(jt_output *out, const uint8_t *p)
{
    jt_level *const levels =
        jt_grow(&out->heap, out->levels, out->first_levels, sizeof *levels, &out->max_depth);
    if (!levels) {
        jt_output_fail(out, p, JT_ERR_NO_MEMORY, NULL);
        return false;
    }
    out->levels = levels;
    out->levels_end = levels + out->max_depth;
    return true;
}

jt_status jt_output_finish(jt_output *out, jt_error *err)
{
    if (!out->write)
        *out->cursor = '\0'; /* no step fills JT_OUTPUT_ROOM to its last byte */
    else if (!out->write_failed)
        flush(out);
    if (err)
        *err = out->error;
    return out->error.status;
}

char *jt_output_detach(jt_output *out, size_t *len, jt_error *err)
{
    /*
     * A large block from malloc stays as it is, unless it is nearly empty. Its spare pages were
     * never touched, and glibc would learn the smaller size when it is freed, and map fresh pages
     * for every later text like it.
     */
    const size_t used = (size_t)(out->cursor - out->buffer);
    void *text = out->buffer;
    if (text == out->first_buffer) {
        if ((text = jt_heap_allocate(&out->heap, used + 1)))
            jt_call_memcpy(text, out->buffer, used + 1);
    } else if (out->own_allocator || out->capacity <= CALLBACK_CAPACITY ||
               used < out->capacity / 4) {
        text = jt_heap_resize(&out->heap, out->buffer, out->capacity, used + 1);
    }
    if (!text) {
        jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
        return NULL;
    }
    out->buffer = out->first_buffer;
    if (len)
        *len = used;
    return text;
}
