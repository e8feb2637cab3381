/*
 * Making, resetting and finishing a jt_writer, and the fast path of its brackets, literals and
 * integers, which need no vectors.
 */
#include "write/writer.h"

#include "base/error.h"

#undef jt_write_key

#define PIECES_ENTRY(name) {jt_key_##name, jt_string_##name, jt_double_##name},

static jt_piece_functions pieces_for(const jt_output *out)
{
    static const jt_piece_functions all[JT_KERNEL_COUNT] = {
        JT_EACH_SIMD_KERNEL(PIECES_ENTRY){jt_key_slowly, jt_string_slowly, jt_double_slowly}};
    jt_piece_functions chosen =
        all[out->flags & JT_WRITE_HTML_SAFE ? JT_KERNEL_scalar : out->kernel];
    chosen.real = all[out->kernel].real;
    return chosen;
}

static uint32_t due_after_record(const jt_writer *w)
{
    return w->out.flags & JT_WRITE_LINES ? JT_DUE_RECORD : 0;
}

/* No container is open. Nothing is ever due from a writer that has an error. */
static void expect_record(jt_writer *w)
{
    w->after_value = due_after_record(w);
    w->out.due = w->out.error.status != JT_OK ? 0
                 : w->out.finished            ? w->after_value
                                              : JT_DUE_RECORD;
    w->finished = false;
}

static jt_writer *create(jt_write_fn *write, void *context, const jt_write_options *opt,
                         jt_error *err)
{
    const jt_kernel_id kernel = jt_kernel_choose_id(NULL, err);
    jt_output out; /* only to check the options, and for the heap that the writer comes from */
    if (kernel == JT_NO_KERNEL || jt_output_open(&out, kernel, write, context, opt, err) != JT_OK)
        return NULL;
    jt_writer *const w = jt_heap_allocate(&out.heap, sizeof *w);
    if (!w) {
        jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
        return NULL;
    }
    jt_output_open(&w->out, kernel, write, context, opt, NULL);
    w->out.heap = out.heap;
    w->line_due = out.indent ? JT_DUE_LINE : 0;
    w->key_end_len = out.indent ? 3 : 2;
    w->pieces = pieces_for(&out);
    expect_record(w);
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
    if (w->checker)
        w->free_checker(w->checker);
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
    expect_record(w);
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
    expect_record(w);
    return JT_OK;
}

jt_status jt_writer_finish(jt_writer *w, jt_error *err)
{
    if (!w)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the writer is NULL: creating it failed");
    if (w->out.due != due_after_record(w))
        jt_refuse_order(w);
    w->finished = true;
    return jt_output_finish(&w->out, err);
}

jt_str jt_writer_text(const jt_writer *w)
{
    if (jt_status_of_writer(w) != JT_OK || !w->finished || w->out.write)
        return (jt_str){NULL, 0};
    return (jt_str){(const char *)w->out.buffer, (size_t)(w->out.cursor - w->out.buffer)};
}

/* ---- Pieces ---------------------------------------------------------------------------------- */

JT_ALWAYS_INLINE jt_status open_quickly(jt_writer *w, uint8_t bracket, uint32_t child)
{
    uint8_t *const p =
        w && w->out.depth < w->out.max_depth ? jt_begin_quickly(w, JT_DUE_VALUE) : NULL;
    return jt_likely(p) ? jt_open_at(w, p, bracket, child) : jt_open_slowly(w, bracket, child);
}

JT_ALWAYS_INLINE jt_status close_quickly(jt_writer *w, uint8_t bracket, uint32_t child)
{
    if (jt_unlikely(!w || (w->out.due & (child | JT_DUE_LINE)) != child || w->out.depth == 1 ||
                    w->out.cursor > w->out.limit))
        return jt_close_slowly(w, bracket, child);
    uint8_t *const p = w->out.cursor;
    w->after_value = (uint32_t)w->out.levels[--w->out.depth].word;
    jt_end_quickly(w, p + 1);
    *p = bracket;
    return JT_OK;
}

jt_status jt_write_begin_object(jt_writer *w)
{
    return open_quickly(w, '{', JT_DUE_KEY);
}

jt_status jt_write_end_object(jt_writer *w)
{
    return close_quickly(w, '}', JT_DUE_KEY);
}

jt_status jt_write_begin_array(jt_writer *w)
{
    return open_quickly(w, '[', JT_DUE_VALUE | JT_DUE_ELEMENT);
}

jt_status jt_write_end_array(jt_writer *w)
{
    return close_quickly(w, ']', JT_DUE_ELEMENT);
}

jt_status jt_write_keyn(jt_writer *w, const char *key, size_t len)
{
    return w ? w->pieces.key(w, key, len) : JT_ERR_ARGUMENT;
}

jt_status jt_write_key(jt_writer *w, const char *key)
{
    return jt_write_keyn(w, key, key ? strlen(key) : 0);
}

jt_status jt_write_stringn(jt_writer *w, const char *text, size_t len)
{
    return w ? w->pieces.string(w, text, len) : JT_ERR_ARGUMENT;
}

jt_status jt_write_string(jt_writer *w, const char *text)
{
    return jt_write_stringn(w, text, text ? strlen(text) : 0);
}

jt_status jt_write_double(jt_writer *w, double value)
{
    return w ? w->pieces.real(w, value) : JT_ERR_ARGUMENT;
}

JT_ALWAYS_INLINE jt_status literal_quickly(jt_writer *w, size_t literal)
{
    uint8_t *const p = w ? jt_begin_quickly(w, JT_DUE_VALUE) : NULL;
    if (jt_unlikely(!p))
        return jt_literal_slowly(w, literal);
    return jt_end_quickly(w, jt_put_numbered_literal(p, literal));
}

jt_status jt_write_null(jt_writer *w)
{
    return literal_quickly(w, JT_LITERAL_NULL);
}

jt_status jt_write_bool(jt_writer *w, bool value)
{
    return literal_quickly(w, JT_LITERAL_FALSE + (size_t)value);
}

JT_ALWAYS_INLINE jt_status integer_quickly(jt_writer *w, uint64_t magnitude, bool negative)
{
    uint8_t *const p = w ? jt_begin_quickly(w, JT_DUE_VALUE) : NULL;
    if (jt_unlikely(!p))
        return jt_integer_slowly(w, magnitude, negative);
    *p = '-';
    return jt_end_quickly(w, jt_put_uint64(p + negative, magnitude));
}

jt_status jt_write_int64(jt_writer *w, int64_t value)
{
    return integer_quickly(w, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0);
}

jt_status jt_write_uint64(jt_writer *w, uint64_t value)
{
    return integer_quickly(w, value, false);
}
