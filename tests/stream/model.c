/* What a stream should give, by the plainest means. */
#include <string.h>

#include "base/str.h"
#include "stream/transcript.h"
#include "support/must.h"

static size_t record_limit(const jt_stream_options *opt)
{
    return opt && opt->max_record ? opt->max_record : JT_DEFAULT_MAX_RECORD;
}

static void model_lines(jt_str input, const jt_stream_options *opt, text *out)
{
    const jt_options scalar = scalar_options(opt);
    for (size_t start = 0, end, line = 0; start < input.len; start = end + 1) {
        for (end = start; end < input.len && input.ptr[end] != '\n';)
            end++;
        if (opt && (start < opt->range_start || (opt->range_end && start >= opt->range_end)))
            continue;
        line++;
        size_t nuls = 0;
        while (start + nuls < end && input.ptr[start + nuls] == 0)
            nuls++;
        if (nuls > 0)
            add_error(out, start, line, &(jt_error){JT_ERR_SYNTAX, 0, start, line, 1, ""});
        start += nuls;
        const bool has_cr = end > start && input.ptr[end - 1] == '\r';
        const jt_str record = {input.ptr + start, end - start - has_cr};
        jt_error err = {.status = JT_ERR_TOO_LARGE, .column = 1};
        if (record.len <= record_limit(opt))
            jt_doc_free(jt_parse(record.ptr, record.len, &scalar, &err));
        err.offset += start;
        err.line = line;
        err.column += nuls;
        if (err.status == JT_OK)
            add_record(out, &(jt_record){.text = record, .offset = start, .line = line});
        else if (err.status != JT_ERR_EMPTY)
            add_error(out, start, line, &err);
    }
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* A number or word runs on to a delimiter, so the second half of `truefalse` is a fault. */
static bool runs_on(jt_str rest, size_t consumed)
{
    return consumed < rest.len && !is_one_of(rest.ptr[consumed - 1], "]}\"") &&
           !is_one_of(rest.ptr[consumed], " \n\r\t\"[]{},/");
}

static void model_documents(jt_str input, const jt_stream_options *opt, text *out)
{
    jt_options scalar = scalar_options(opt);
    scalar.flags |= JT_ONE_VALUE;
    for (size_t start = 0, len;; start += len) {
        while (start < input.len && is_one_of(input.ptr[start], " \n\r\t"))
            start++;
        const jt_str rest = {input.ptr + start, input.len - start};
        jt_error err;
        jt_doc *const doc = jt_parse(rest.ptr, rest.len, &scalar, &err);
        len = jt_doc_consumed(doc);
        jt_doc_free(doc);
        if (err.status == JT_ERR_EMPTY && rest.len <= record_limit(opt))
            return;
        const size_t line = jt_locate(input.ptr, input.len, start).line;
        if (err.status != JT_OK || len > record_limit(opt) || runs_on(rest, len)) {
            text_printf(out, "bad %zu %zu: *\n", start, line);
            return;
        }
        add_record(out, &(jt_record){.text = {rest.ptr, len}, .offset = start, .line = line});
    }
}

/* ---- Elements -------------------------------------------------------------------------------- */

typedef struct walk {
    jt_str input;
    size_t at;
    size_t fault; /* of a whole parse, or the input's length: all before it is valid */
    jt_doc *doc;  /* parses one value */
    size_t limit;
    jt_error err;
    bool is_open; /* there is an error, but which one is not laid down */
    size_t start; /* of the document */
    jt_location place;
    text *out;
} walk;

/* False at the fault. */
static bool find_token(walk *w)
{
    const char *const t = w->input.ptr;
    while (w->at < w->fault && is_one_of(t[w->at], " \n\r\t/")) {
        const bool comment = t[w->at] == '/',
                   block = comment && w->at + 1 < w->fault && t[w->at + 1] == '*';
        w->at += block ? 3 : 1;
        while (comment && w->at < w->fault &&
               !(block ? t[w->at - 1] == '*' && t[w->at] == '/' : is_one_of(t[w->at], "\r\n")))
            w->at++;
        w->at += block;
    }
    return w->at < w->fault;
}

static bool take_value(walk *w, jt_str *value)
{
    if (!find_token(w) ||
        jt_parse_into(w->doc, w->input.ptr + w->at, w->fault - w->at, NULL) != JT_OK)
        return false;
    const jt_str rest = {w->input.ptr + w->at, w->input.len - w->at};
    *value = (jt_str){rest.ptr, jt_doc_consumed(w->doc)};
    w->at += value->len;
    return is_one_of(*rest.ptr, "[{\"") || (value->len < rest.len && !runs_on(rest, value->len));
}

static bool stop_at(walk *w, jt_status status, jt_str token)
{
    const size_t offset = (size_t)(token.ptr - w->input.ptr);
    const jt_location place = jt_location_within(
        w->place, jt_locate(w->input.ptr + w->start, w->input.len - w->start, offset - w->start));
    w->err = (jt_error){status, 0, offset, place.line, place.column, "--each"};
    return false;
}

static bool give_element(walk *w, jt_str written_key, const text *key)
{
    jt_record record = {.key = {key->bytes, key->len}};
    if (written_key.len > w->limit)
        return stop_at(w, JT_ERR_TOO_LARGE, written_key);
    if (!take_value(w, &record.text))
        return false;
    if (written_key.len + record.text.len > w->limit)
        return stop_at(w, JT_ERR_TOO_LARGE, record.text);
    record.offset = (size_t)(record.text.ptr - w->input.ptr);
    record.line = jt_locate(w->input.ptr, w->input.len, record.offset).line;
    add_record(w->out, &record);
    return true;
}

/* The child's own token is compared as text, with the escapes of a pointer. */
static bool token_names(const char *pointer, const text *key, size_t index)
{
    text token = {0};
    text_add(&token, "/");
    if (!key->bytes)
        text_printf(&token, "%zu", index);
    for (size_t i = 0; i < key->len; i++) {
        const char *const escape = key->bytes[i] == '~' ? "~0" : key->bytes[i] == '/' ? "~1" : NULL;
        text_append(&token, escape ? escape : key->bytes + i, escape ? 2 : 1);
    }
    const bool same =
        token.len == 1 + strcspn(pointer + 1, "/") && memcmp(token.bytes, pointer, token.len) == 0;
    text_free(&token);
    return same;
}

/* False if the stream ends within this value. It recurses only as deep as the pointer. */
static bool walk_value(walk *w, const char *pointer) /* NOLINT(misc-no-recursion) */
{
    jt_str skipped, written = {NULL, 0}, decoded;
    if (!find_token(w) || !is_one_of(w->input.ptr[w->at], "[{"))
        return take_value(w, &skipped);
    const bool object = w->input.ptr[w->at++] == '{';
    text key = {0};
    bool goes_on = true, met = false;
    for (size_t i = 0; goes_on && (goes_on = find_token(w)); i++) {
        w->at += w->input.ptr[w->at] == ',';
        if (!(goes_on = find_token(w)) || is_one_of(w->input.ptr[w->at], "]}"))
            break;
        if (object) {
            if (!(goes_on = take_value(w, &written)))
                break;
            MUST(jt_as_string(jt_root(w->doc), &decoded) == JT_OK);
            text_splice(&key, 0, key.len, decoded.ptr, decoded.len);
        }
        const bool on_path = *pointer && token_names(pointer, &key, i);
        w->at += object && find_token(w);
        goes_on = on_path && met ? stop_at(w, JT_ERR_DUPLICATE_KEY, written)
                  : on_path      ? walk_value(w, pointer + 1 + strcspn(pointer + 1, "/"))
                  : *pointer     ? take_value(w, &skipped)
                                 : give_element(w, written, &key);
        met |= on_path;
    }
    w->at++;
    text_free(&key);
    return goes_on;
}

/* Whether the pointer leads to or through null. The root does not count. */
static bool meets_null(jt_value root, const char *pointer)
{
    text start = {0};
    bool met = false;
    while (*pointer) {
        const size_t len = 1 + strcspn(pointer + 1, "/");
        text_append(&start, pointer, len);
        pointer += len;
        met |= jt_type_of(jt_pointer(root, start.bytes)) == JT_NULL;
    }
    text_free(&start);
    return met;
}

/* Adds the elements of the walk's document, and notes its error. Returns its length. */
static size_t model_document(walk *w, const jt_stream_options *opt, jt_status *found)
{
    const size_t start = w->start;
    const bool many = opt->flags & JT_STREAM_CONCATENATED;
    const jt_str rest = {w->input.ptr + start, w->input.len - start};
    jt_options scalar = scalar_options(opt);
    scalar.flags |= many ? JT_ONE_VALUE : 0;
    jt_error err;
    jt_doc *const whole = jt_parse(rest.ptr, rest.len, &scalar, &err);
    const size_t len = jt_doc_consumed(whole);
    w->at = start + (rest.len >= 3 && memcmp(rest.ptr, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    /* Either the limit or a fault may be met first. So may a wrong type, if the root is a scalar.
     */
    w->is_open = !whole && opt->max_record && err.status != JT_ERR_EMPTY;
    w->fault = w->input.len;
    w->is_open |= many && err.status != JT_ERR_EMPTY && find_token(w) &&
                  !is_one_of(w->input.ptr[w->at], "[{");
    w->fault = start + (whole ? len : err.offset);
    walk_value(w, opt->elements);

    const jt_value value = jt_pointer(jt_root(whole), opt->elements);
    *found = jt_type_of(value) >= JT_ARRAY                       ? JT_OK
             : many && meets_null(jt_root(whole), opt->elements) ? JT_ERR_NOT_FOUND
             : jt_type_of(value)                                 ? JT_ERR_TYPE
                                                                 : jt_status_of(value);
    if (whole && many && (*found == JT_ERR_TYPE || w->is_open))
        err = (jt_error){JT_ERR_TYPE, .line = 1, .column = 1};
    if (err.status && !w->err.status) {
        const jt_location place = jt_location_within(w->place, (jt_location){err.line, err.column});
        w->err =
            (jt_error){err.status, 0, start + err.offset, place.line, place.column, err.message};
    }
    jt_doc_free(whole);
    return len;
}

static void model_elements(jt_str input, const jt_stream_options *opt, text *out)
{
    const bool many = opt->flags & JT_STREAM_CONCATENATED;
    const char *const gap = input.len > 0 && input.ptr[0] == '\x1E' ? " \n\r\t\x1E" : " \n\r\t";
    jt_options scalar = scalar_options(opt);
    scalar.flags |= JT_ONE_VALUE;
    walk w = {.input = input,
              .place = {1, 1},
              .doc = jt_doc_new(&scalar, NULL),
              .limit = record_limit(opt),
              .out = out};
    jt_status outcome = JT_END, found;
    size_t at = 0;
    do {
        for (; many && at < input.len && is_one_of(input.ptr[at], gap); at++)
            w.place = jt_location_after(w.place, (jt_str){input.ptr + at, 1});
        w.start = at;
        const size_t len = model_document(&w, opt, &found);
        w.place = jt_location_within(w.place, jt_locate(input.ptr + at, len, len));
        outcome = outcome == JT_OK || w.err.status ? outcome : found;
        at += len;
    } while (many && !w.err.status);

    if (w.is_open)
        text_add(out, "bad*\n");
    else if (w.err.status && !(many && w.err.status == JT_ERR_EMPTY))
        add_documents_error(out, &w.err);
    else if (outcome != JT_OK && outcome != JT_END)
        add_documents_error(out, &(jt_error){.status = outcome});
    jt_doc_free(w.doc);
}

/* ---- Any stream ------------------------------------------------------------------------------ */

text transcript_of_model(jt_str input, const jt_stream_options *opt)
{
    text out = {0};
    text_add(&out, "");
    if (opt && opt->elements)
        model_elements(input, opt, &out);
    else if (jt_compressed_format(input))
        text_add(&out, "bad 0 1: not UTF-8 at 0 1:1\n");
    else if (opt && opt->flags & JT_STREAM_CONCATENATED)
        model_documents(input, opt, &out);
    else
        model_lines(input, opt, &out);
    return out;
}

text transcript_of_parse(jt_str input, const jt_stream_options *opt)
{
    text out = {0};
    const jt_options scalar = scalar_options(opt);
    jt_error err;
    jt_doc_free(jt_parse(input.ptr, input.len, &scalar, &err));
    if (err.status == JT_OK)
        text_add(&out, "ok\n");
    else
        add_documents_error(&out, &err);
    return out;
}
