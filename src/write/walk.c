/*
 * Writing a value of a document: jt_to_json and its like, the choice of a walk, and the copy of
 * walk_loops.h that serves the scalar kernel.
 */
#include <stdlib.h>

#include "base/error.h"
#include "number/binary.h"
#include "write/output.h"

#define put_double jt_put_double
#define put_uint64 jt_put_uint64
#include "write/walk_loops.h"

static JT_NOINLINE uint8_t *put_lone_leaf(jt_output *out, uint8_t *p, jt_value v)
{
    const source from = source_of(out, v.doc_);
    bool opens;
    p = put_leaf(out, p, &from, v.slot_, (layout){v.doc_->head.slot_words, false, false}, &opens);
    return p ? jt_output_reserve(out, p - 1, 0) : NULL;
}

#define WALK_ENTRY(name) jt_walk_##name,

static uint8_t *put_anew(jt_output *out, uint8_t *p, jt_value v)
{
    static jt_walk_fn *const walks[JT_KERNEL_COUNT] = {
        JT_EACH_SIMD_KERNEL(WALK_ENTRY) JT_IS_CORE ? walk_in_any_layout : walk_by_layout};
    if (!(p = jt_output_reserve(out, p, 0)))
        return NULL;
    if (!jt_tape_is_container(*v.slot_) || jt_tape_count(*v.slot_) == 0)
        return put_lone_leaf(out, p, v);
    if (JT_IS_CORE && (out->flags & JT_WRITE_SORT_KEYS || v.doc_->head.slot_words != 1))
        return walk_in_any_layout(out, p, v);
    return walks[out->kernel](out, p, v);
}

uint8_t *jt_put_value(jt_output *out, uint8_t *p, jt_value v)
{
    if (!v.slot_)
        return jt_output_fail(out, p, jt_tape_reason(v), "the value to be written is missing");
    return out->flags & JT_WRITE_KEEP_TEXT ? jt_put_kept(out, p, v, put_anew) : put_anew(out, p, v);
}

/* ---- A value in one call --------------------------------------------------------------------- */

static jt_kernel_id kernel_of(jt_value v)
{
    return v.slot_ ? v.doc_->settings.kernel->id : JT_KERNEL_scalar;
}

static jt_status write_whole(jt_output *out, jt_value v, jt_error *err)
{
    uint8_t *const p = jt_put_value(out, out->cursor, v);
    if (p)
        jt_output_end_record(out, p);
    return jt_output_finish(out, err);
}

char *jt_to_json(jt_value v, size_t *len, const jt_write_options *opt, jt_error *err)
{
    const bool is_whole = v.slot_ && v.slot_ == v.doc_->root && !v.doc_->shares_tape;
    if (is_whole)
        jt_doc_prefetch_message(v.doc_);
    jt_output out;
    if (jt_output_open(&out, kernel_of(v), NULL, NULL, opt, err) != JT_OK)
        return NULL;
    /* A root's text is about as long as it was, so one block saves growing by copies. */
    if (is_whole && !out.own_allocator && v.doc_->consumed > out.capacity)
        jt_output_try_room(&out, v.doc_->consumed, 0);
    char *const text = write_whole(&out, v, err) == JT_OK ? jt_output_detach(&out, len, err) : NULL;
    jt_output_close(&out);
    return text;
}

void jt_json_free(char *json)
{
    free(json);
}

jt_status jt_to_callback(jt_value v, jt_write_fn *write, void *context, const jt_write_options *opt,
                         jt_error *err)
{
    if (!write)
        return jt_error_set(err, JT_ERR_ARGUMENT, JT_NO_DESTINATION);
    jt_output out;
    jt_status status = jt_output_open(&out, kernel_of(v), write, context, opt, err);
    if (status != JT_OK)
        return status;
    status = write_whole(&out, v, err);
    jt_output_close(&out);
    return status;
}

jt_status jt_to_file(jt_value v, FILE *file, const jt_write_options *opt, jt_error *err)
{
    return jt_to_callback(v, file ? jt_output_to_file : NULL, file, opt, err);
}
