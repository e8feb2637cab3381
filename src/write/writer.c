/* The streaming writer: which call may come next, and what goes between two pieces. */
#include "base/error.h"
#include "jtape/tape.h"
#include "number/binary.h"
#include "number/decimal.h"
#include "number/print.h"
#include "number/syntax.h"
#include "write/output.h"

typedef enum due {
    DUE_TOP_VALUE,
    DUE_MEMBER_VALUE,
    DUE_FIRST_ELEMENT,
    DUE_ELEMENT, /* a value may come in the states up to here */
    DUE_FIRST_KEY,
    DUE_KEY,
    DUE_NOTHING
} due;

struct jt_writer {
    jt_output out;
    due due;
    due after_record; /* what is due once a top-level value is complete */
    bool finished;
    jt_doc *checker; /* for jt_write_json_text; NULL until then */
};

static jt_writer *create(jt_write_fn *write, void *context, const jt_write_options *opt,
                         jt_error *err)
{
    const jt_kernel *const kernel = jt_kernel_choose(NULL, err);
    jt_output out;
    if (!kernel || jt_output_open(&out, kernel, write, context, opt, err) != JT_OK)
        return NULL;
    jt_writer *const w = jt_heap_allocate(&out.heap, sizeof *w);
    if (!w) {
        jt_output_close(&out);
        jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
        return NULL;
    }
    w->out = out;
    w->out.levels = w->out.first_levels;
    w->due = DUE_TOP_VALUE;
    w->finished = false;
    w->after_record = out.flags & JT_WRITE_LINES ? DUE_TOP_VALUE : DUE_NOTHING;
    w->checker = NULL;
    jt_error_clear(err);
    return w;
}

jt_writer *jt_writer_new(const jt_write_options *opt, jt_error *err)
{
    return create(NULL, NULL, opt, err);
}

jt_writer *jt_writer_new_callback(jt_write_fn *write, void *context, const jt_write_options *opt,
                                  jt_error *err)
{
    if (write)
        return create(write, context, opt, err);
    jt_error_set(err, JT_ERR_ARGUMENT, JT_NO_DESTINATION);
    return NULL;
}

jt_writer *jt_writer_new_file(FILE *file, const jt_write_options *opt, jt_error *err)
{
    return jt_writer_new_callback(file ? jt_output_to_file : NULL, file, opt, err);
}

void jt_writer_free(jt_writer *w)
{
    if (!w)
        return;
    jt_output_drop_record(&w->out);
    jt_doc_free(w->checker);
    jt_output_close(&w->out);
    jt_heap_release(&w->out.heap, w, sizeof *w);
}

const jt_allocator *jt_writer_allocator(const jt_writer *w)
{
    return w && w->out.own_allocator ? &w->out.heap.allocator : NULL;
}

void jt_writer_reset(jt_writer *w)
{
    if (!w)
        return;
    jt_output *const out = &w->out;
    const bool had_failed = out->write_failed;
    if (out->write)
        jt_output_drop_record(out);
    if (had_failed || !out->write_failed) /* or nobody would learn that records were just lost */
        jt_output_reset(out);
    w->due = DUE_TOP_VALUE;
    w->finished = false;
}

static inline jt_status status_of(const jt_writer *w)
{
    return w ? w->out.error.status : JT_ERR_ARGUMENT;
}

jt_status jt_writer_fail(jt_writer *w, jt_status status, const char *message)
{
    if (w)
        jt_output_fail(&w->out, w->out.cursor, status == JT_OK ? JT_ERR_ARGUMENT : status, message);
    return status_of(w);
}

jt_status jt_writer_drop_record(jt_writer *w)
{
    if (!w)
        return JT_ERR_ARGUMENT;
    jt_output *const out = &w->out;
    jt_output_drop_record(out);
    if (out->write_failed || jt_output_is_mid_record(out))
        return jt_writer_fail(w, JT_ERR_ARGUMENT,
                              "the value cannot be dropped: its start has been passed on");
    jt_error_clear(&out->error);
    w->due = out->finished == 0 ? DUE_TOP_VALUE : w->after_record;
    w->finished = false;
    return JT_OK;
}

/* Refuses a call by saying what should have come. */
static JT_COLD jt_status out_of_order(jt_writer *w)
{
    static const char element[] = "an array is open: write a value, or end the array";
    static const char key[] = "an object is open: write a key, or end the object";
    static const char *const messages[] = {
        [DUE_TOP_VALUE] = "no array or object is open: write a value",
        [DUE_MEMBER_VALUE] = "a key was written: write its value",
        [DUE_FIRST_ELEMENT] = element,
        [DUE_ELEMENT] = element,
        [DUE_FIRST_KEY] = key,
        [DUE_KEY] = key,
        [DUE_NOTHING] = "the text is complete: reset the writer, or set JT_WRITE_LINES",
    };
    return jt_writer_fail(w, JT_ERR_ARGUMENT, messages[w->due]);
}

/* Makes room for an element or a key, after the comma and the line break that it needs. */
JT_ALWAYS_INLINE uint8_t *separate(jt_output *out, bool comma, bool new_line)
{
    uint8_t *const p = out->cursor;
    *p = ',';
    if (out->indent && new_line)
        return jt_put_line_break(out, p + comma, out->depth * out->indent);
    return jt_output_reserve(out, p + comma, 0);
}

/* Where the next value goes, or NULL if the writer has failed or no value is due. */
JT_ALWAYS_INLINE uint8_t *begin_value(jt_writer *w)
{
    if (jt_unlikely(status_of(w) != JT_OK))
        return NULL;
    if (jt_unlikely(w->due > DUE_ELEMENT)) {
        out_of_order(w);
        return NULL;
    }
    w->finished = false;
    return separate(&w->out, w->due == DUE_ELEMENT, w->due >= DUE_FIRST_ELEMENT);
}

/* A value ends at `p`, which is NULL if it failed. */
JT_ALWAYS_INLINE jt_status end_value(jt_writer *w, uint8_t *p)
{
    if (jt_unlikely(!p))
        return status_of(w);
    jt_output *const out = &w->out;
    if (out->depth == 0) {
        if (!jt_output_end_record(out, p))
            return status_of(w);
        w->due = w->after_record;
    } else {
        out->cursor = p;
        w->due = out->levels[out->depth - 1].word == JT_TAPE_OBJECT ? DUE_KEY : DUE_ELEMENT;
    }
    return JT_OK;
}

static jt_status begin_container(jt_writer *w, uint64_t kind, uint8_t bracket, due first)
{
    uint8_t *const p = begin_value(w);
    if (!p || (w->out.depth == w->out.max_depth && !jt_output_deepen(&w->out, p)))
        return status_of(w);
    w->out.levels[w->out.depth++].word = kind;
    *p = bracket;
    w->out.cursor = p + 1;
    w->due = first;
    return JT_OK;
}

static jt_status end_container(jt_writer *w, uint8_t bracket, due first, due later)
{
    if (status_of(w) != JT_OK)
        return status_of(w);
    if (w->due != first && w->due != later)
        return out_of_order(w);
    w->out.depth--;
    uint8_t *p = separate(&w->out, false, w->due == later);
    if (p)
        *p++ = bracket;
    return end_value(w, p);
}

jt_status jt_write_begin_object(jt_writer *w)
{
    return begin_container(w, JT_TAPE_OBJECT, '{', DUE_FIRST_KEY);
}

jt_status jt_write_end_object(jt_writer *w)
{
    return end_container(w, '}', DUE_FIRST_KEY, DUE_KEY);
}

jt_status jt_write_begin_array(jt_writer *w)
{
    return begin_container(w, JT_TAPE_ARRAY, '[', DUE_FIRST_ELEMENT);
}

jt_status jt_write_end_array(jt_writer *w)
{
    return end_container(w, ']', DUE_FIRST_ELEMENT, DUE_ELEMENT);
}

static JT_COLD jt_status null_text(jt_writer *w)
{
    return jt_writer_fail(w, JT_ERR_ARGUMENT, "the key, string or text to be written is NULL");
}

jt_status jt_write_keyn(jt_writer *w, const char *key, size_t len)
{
    if (status_of(w) != JT_OK)
        return status_of(w);
    if (!key)
        return null_text(w);
    if (w->due != DUE_FIRST_KEY && w->due != DUE_KEY)
        return out_of_order(w);
    jt_output *const out = &w->out;
    uint8_t *p = separate(out, w->due == DUE_KEY, true);
    if (!p || !(p = jt_put_string(out, p, (jt_str){key, len}, JT_ESCAPE_CHECK_UTF8)))
        return status_of(w);
    out->cursor = out->indent ? jt_put_literal(p, ": ") : jt_put_literal(p, ":");
    w->due = DUE_MEMBER_VALUE;
    return JT_OK;
}

jt_status jt_write_key(jt_writer *w, const char *key)
{
    return jt_write_keyn(w, key, key ? strlen(key) : 0);
}

jt_status jt_write_stringn(jt_writer *w, const char *text, size_t len)
{
    if (!text)
        return null_text(w);
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_string(&w->out, p, (jt_str){text, len}, JT_ESCAPE_CHECK_UTF8)
                          : NULL);
}

jt_status jt_write_string(jt_writer *w, const char *text)
{
    return jt_write_stringn(w, text, text ? strlen(text) : 0);
}

jt_status jt_write_null(jt_writer *w)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_literal(p, "null") : NULL);
}

jt_status jt_write_bool(jt_writer *w, bool value)
{
    uint8_t *const p = begin_value(w);
    if (!p)
        return status_of(w);
    return end_value(w, value ? jt_put_literal(p, "true") : jt_put_literal(p, "false"));
}

jt_status jt_write_int64(jt_writer *w, int64_t value)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_int64(p, value) : NULL);
}

jt_status jt_write_uint64(jt_writer *w, uint64_t value)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_uint64(p, value) : NULL);
}

jt_status jt_write_double(jt_writer *w, double value)
{
    uint8_t *const p = begin_value(w);
    if (!p)
        return status_of(w);
    return end_value(w, jt_is_finite(value) ? jt_put_double(p, jt_bits_of(value))
                                            : jt_put_not_finite(&w->out, p, value));
}

jt_status jt_write_number_text(jt_writer *w, const char *text, size_t len)
{
    if (!text)
        return null_text(w);
    if (!jt_is_json_number((jt_str){text, len}))
        return jt_writer_fail(w, JT_ERR_NUMBER, "the text to be written is not a JSON number");
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_bytes(&w->out, p, (jt_str){text, len}) : NULL);
}

jt_status jt_write_json_text(jt_writer *w, const char *json, size_t len)
{
    if (!json)
        return null_text(w);
    if (status_of(w) != JT_OK || !jt_check_json_text(&w->out, &w->checker, (jt_str){json, len}))
        return status_of(w);
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_bytes(&w->out, p, (jt_str){json, len}) : NULL);
}

jt_status jt_write_value(jt_writer *w, jt_value v)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_value(&w->out, p, v) : NULL);
}

/* The comma and the line break before the next value. */
static size_t separator_length(const jt_writer *w)
{
    const bool new_line = w->out.indent && w->due >= DUE_FIRST_ELEMENT;
    return (w->due == DUE_ELEMENT) + (new_line ? 1 + w->out.depth * w->out.indent : 0);
}

static bool fits_at_cursor(const jt_output *out, size_t size)
{
    return out->cursor <= out->limit && size <= (size_t)(out->limit - out->cursor);
}

bool jt_writer_reserve(jt_writer *w, size_t size, size_t keep, jt_write_room *room)
{
    if (status_of(w) != JT_OK || w->due > DUE_ELEMENT || jt_is_negative_size(size) || keep > size)
        return false;
    jt_output *const out = &w->out;
    const size_t before = separator_length(w);
    w->finished = false;
    if (!fits_at_cursor(out, before + size) &&
        !jt_output_try_room(out, before + size, keep ? before + keep : 0))
        return false;
    uint8_t *const start = out->cursor + before;
    *room = (jt_write_room){(char *)start, (size_t)(out->limit - start), out->depth, out->flags,
                            out->indent};
    return true;
}

jt_status jt_writer_commit(jt_writer *w, size_t len)
{
    if (status_of(w) != JT_OK)
        return status_of(w);
    if (w->due > DUE_ELEMENT)
        return out_of_order(w);
    jt_output *const out = &w->out;
    const size_t before = separator_length(w), comma = w->due == DUE_ELEMENT;
    uint8_t *const p = out->cursor;
    if (len == 0 || jt_is_negative_size(len) || !fits_at_cursor(out, before + len))
        return jt_writer_fail(w, JT_ERR_ARGUMENT, "the text is empty, or longer than its room");
    if (comma)
        *p = ',';
    if (before > comma) {
        p[comma] = '\n';
        memset(p + comma + 1, out->blanks[0], before - comma - 1);
    }
    return end_value(w, p + before + len);
}

jt_status jt_writer_finish(jt_writer *w, jt_error *err)
{
    if (!w)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the writer is NULL: creating it failed");
    if (w->due != w->after_record)
        out_of_order(w);
    w->finished = true;
    return jt_output_finish(&w->out, err);
}

jt_str jt_writer_text(const jt_writer *w)
{
    if (status_of(w) != JT_OK || !w->finished || w->out.write)
        return (jt_str){NULL, 0};
    return (jt_str){(const char *)w->out.buffer, (size_t)(w->out.cursor - w->out.buffer)};
}
