#include "stream/transcript.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/compare.h"
#include "support/must.h"

static jt_options scalar_options(const jt_stream_options *opt)
{
    jt_options scalar = JT_OPTIONS_INIT;
    if (opt && opt->parse) {
        scalar.flags = opt->parse->flags;
        scalar.max_depth = opt->parse->max_depth;
    }
    scalar.kernel = "scalar";
    return scalar;
}

static void add_record(text *out, size_t offset, size_t line, jt_str record)
{
    text_printf(out, "ok %zu %zu ", offset, line);
    text_append(out, record.ptr, record.len);
    text_add(out, "\n");
}

static void add_error(text *out, size_t offset, size_t line, const jt_error *err)
{
    text_printf(out, "bad %zu %zu: %s at %zu %zu:%zu\n", offset, line, jt_status_name(err->status),
                err->offset, err->line, err->column);
}

static void check_value(const jt_record *record, const jt_stream_options *opt)
{
    const jt_options scalar = scalar_options(opt);
    jt_doc *const expected = jt_parse(record->text.ptr, record->text.len, &scalar, NULL);
    const unsigned how = scalar.flags & JT_KEEP_SPANS ? COMPARE_SPANS : 0;
    MUST(expected && !compare_values(record->root, jt_root(expected), how));
    MUST(jt_root(record->doc).slot_ == record->root.slot_);
    jt_doc_free(expected);
}

jt_status transcribe(jt_stream *stream, const jt_stream_options *opt, text *out)
{
    text_add(out, "");
    for (;;) {
        jt_record record;
        jt_error err;
        const jt_status status = jt_stream_next(stream, &record, &err);
        MUST(status == err.status && err.message);
        if (status == JT_OK) {
            check_value(&record, opt);
            add_record(out, record.offset, record.line, record.text);
            continue;
        }
        MUST(!record.doc && jt_type_of(record.root) == JT_MISSING);
        if (status == JT_NEED_INPUT || status == JT_END)
            return status;
        add_error(out, record.offset, record.line, &err);
    }
}

static void transcribe_to_end(jt_stream *stream, const jt_stream_options *opt, text *out)
{
    MUST(stream && transcribe(stream, opt, out) == JT_END);
    MUST(transcribe(stream, opt, out) == JT_END);
    jt_stream_free(stream);
}

text transcript_of_memory(jt_str input, const jt_stream_options *opt)
{
    text out = {0};
    transcribe_to_end(jt_stream_new_memory(input.ptr, input.len, opt, NULL), opt, &out);
    return out;
}

text transcript_of_file(jt_str input, const jt_stream_options *opt)
{
    text out = {0};
    const int fd = memfd_create("stream", 0);
    MUST(fd >= 0 && pwrite(fd, input.ptr, input.len, 0) == (ssize_t)input.len);
    transcribe_to_end(jt_stream_new_fd(fd, opt, NULL), opt, &out);
    MUST(close(fd) == 0);
    return out;
}

text transcript_of_pushes(jt_str input, const jt_stream_options *opt, rng *r, size_t most)
{
    text out = {0};
    jt_stream *const stream = jt_stream_new(opt, NULL);
    for (size_t at = 0; at < input.len;) {
        const size_t wanted = r ? 1 + rng_below(r, most) : most;
        const size_t len = wanted < input.len - at ? wanted : input.len - at;
        char *const chunk = malloc(len);
        MUST(chunk &&
             jt_stream_push(stream, memcpy(chunk, input.ptr + at, len), len, NULL) == JT_OK);
        at += len;
        if (at == input.len && r && rng_one_in(r, 2))
            jt_stream_finish(stream);
        const jt_status status = transcribe(stream, opt, &out);
        free(chunk);
        if (status == JT_END)
            break;
    }
    jt_stream_finish(stream);
    transcribe_to_end(stream, opt, &out);
    return out;
}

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
        const bool has_cr = end > start && input.ptr[end - 1] == '\r';
        const jt_str record = {input.ptr + start, end - start - has_cr};
        jt_error err = {.status = JT_ERR_TOO_LARGE, .column = 1};
        if (record.len <= record_limit(opt))
            jt_doc_free(jt_parse(record.ptr, record.len, &scalar, &err));
        err.offset += start;
        err.line = line;
        if (err.status == JT_OK)
            add_record(out, start, line, record);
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
        add_record(out, start, line, (jt_str){rest.ptr, len});
    }
}

text transcript_of_model(jt_str input, const jt_stream_options *opt)
{
    text out = {0};
    text_add(&out, "");
    if (opt && opt->flags & JT_STREAM_CONCATENATED)
        model_documents(input, opt, &out);
    else
        model_lines(input, opt, &out);
    return out;
}

const char *transcript_difference(text actual, const text *expected)
{
    static _Thread_local char message[400];
    size_t at = 0, line = 0;
    for (; at < actual.len && at < expected->len && actual.bytes[at] == expected->bytes[at]; at++)
        if (actual.bytes[at] == '\n')
            line = at + 1;
    /* The model of concatenated documents leaves the last line's particulars open. */
    const bool same = at == expected->len
                          ? at == actual.len
                          : !strcmp(expected->bytes + at, "*\n") &&
                                !strncmp(actual.bytes + line, "bad", 3) &&
                                strchr(actual.bytes + at, '\n') == actual.bytes + actual.len - 1;
    snprintf(message, sizeof message, "got\n%.150s\nin place of\n%.150s", actual.bytes + line,
             expected->bytes + line);
    text_free(&actual);
    return same ? NULL : message;
}
