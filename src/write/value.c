/* A value in one call. */
#include "base/error.h"
#include "document/doc.h"
#include "write/walk.h"

static jt_status write_whole(jt_output *out, jt_value v, jt_error *err)
{
    if (v.slot_)
        out->escape = jt_escape_for(v.doc_->settings.kernel);
    uint8_t *const p = jt_put_value(out, out->cursor, v);
    if (p)
        jt_output_end_record(out, p);
    return jt_output_finish(out, err);
}

char *jt_to_json(jt_value v, size_t *len, const jt_write_options *opt, jt_error *err)
{
    jt_output out;
    if (jt_output_open(&out, NULL, NULL, opt, err) != JT_OK)
        return NULL;
    char *const text = write_whole(&out, v, err) == JT_OK ? jt_output_detach(&out, len, err) : NULL;
    jt_output_close(&out);
    return text;
}

jt_status jt_to_callback(jt_value v, jt_write_fn *write, void *context, const jt_write_options *opt,
                         jt_error *err)
{
    if (!write)
        return jt_error_set(err, JT_ERR_ARGUMENT, JT_NO_DESTINATION);
    jt_output out;
    jt_status status = jt_output_open(&out, write, context, opt, err);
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
