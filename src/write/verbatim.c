/* jt_write_json_text, the one piece that needs the parser. */
#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "number/decimal.h"
#include "write/writer.h"

/* `text` is UTF-8. */
static bool has_what_options_escape(jt_str text, uint32_t flags)
{
    if (!(flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE)))
        return false;
    for (size_t at = 0; at < text.len;) {
        uint32_t code;
        at += jt_read_character((const uint8_t *)text.ptr + at, text.len - at, &code);
        if (jt_option_escapes(code, flags))
            return true;
    }
    return false;
}

static bool has_line_break(jt_str text)
{
    return memchr(text.ptr, '\n', text.len) || memchr(text.ptr, '\r', text.len);
}

/* JT_ALLOW_NAN_INF reads more spellings than JT_WRITE_NAN_INF promises to write. `text` parses. */
static bool has_other_nan_or_infinity(jt_str text)
{
    bool in_string = false;
    for (size_t at = 0; at < text.len; at++) {
        const char c = text.ptr[at];
        at += c == '\\';
        in_string ^= c == '"';
        if (in_string || !strchr("+-nNiI", c))
            continue;
        const jt_not_finite found = jt_read_not_finite((jt_str){text.ptr + at, text.len - at});
        if (!found.name.ptr)
            continue;
        if (!jt_same_bytes((jt_str){text.ptr + at, found.len}, found.name))
            return true;
        at += found.len - 1;
    }
    return false;
}

static jt_doc *new_checker(const jt_output *out, jt_error *err)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = out->flags & JT_WRITE_NAN_INF ? JT_ALLOW_NAN_INF : 0;
    opt.allocator = out->own_allocator ? &out->heap.allocator : NULL;
    opt.gpu = JT_GPU_OFF;
    return jt_doc_new(&opt, err);
}

static jt_status find_fault_in_text(const jt_output *out, jt_doc **checker, jt_str text,
                                    jt_error *err)
{
    if (jt_bom_length((const uint8_t *)text.ptr, text.len) > 0)
        return jt_error_set(err, JT_ERR_SYNTAX,
                            "the text to be embedded starts with a byte order mark: skip 3 bytes");
    if (!*checker)
        *checker = new_checker(out, err);
    if (!*checker || jt_parse_into(*checker, text.ptr, text.len, err) != JT_OK)
        return err->status;
    if (has_what_options_escape(text, out->flags))
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "the text to be embedded has a character that JT_WRITE_ASCII or "
                            "JT_WRITE_HTML_SAFE escapes: parse it, and use jt_write_value");
    if (out->flags & JT_WRITE_NAN_INF && has_other_nan_or_infinity(text))
        return jt_error_set(err, JT_ERR_SYNTAX,
                            "the text to be embedded must spell NaN, Infinity and -Infinity so: "
                            "parse it, and use jt_write_value");
    if (out->flags & JT_WRITE_LINES && out->indent == 0 && has_line_break(text))
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "the text to be embedded has a line break, which would split a record "
                            "of JT_WRITE_LINES: parse it, and use jt_write_value");
    return JT_OK;
}

jt_status jt_write_json_text(jt_writer *w, const char *json, size_t len)
{
    if (!json || jt_is_negative_size(len))
        return jt_refuse_text(w, json);
    if (jt_status_of_writer(w) != JT_OK)
        return jt_status_of_writer(w);
    jt_output *const out = &w->out;
    const jt_str text = {json, len};
    jt_error err;
    w->free_checker = jt_doc_free;
    if (find_fault_in_text(out, &w->checker, text, &err) == JT_OK)
        return jt_write_checked_text(w, text);
    jt_output_fail(out, out->cursor, err.status, err.message);
    if (out->error.status == err.status) { /* max_size may have been passed before */
        out->error.line = err.line;
        out->error.column = err.column;
    }
    return out->error.status;
}
