#include "stream/check/check.h" /* first, since a type of the tests would shadow its parameters */

#include "stream/transcript.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/compare.h"
#include "support/must.h"

jt_options scalar_options(const jt_stream_options *opt)
{
    jt_options scalar = JT_OPTIONS_INIT;
    if (opt && opt->parse) {
        scalar.flags = opt->parse->flags;
        scalar.max_depth = opt->parse->max_depth;
    }
    scalar.kernel = "scalar";
    scalar.gpu = JT_GPU_OFF;
    return scalar;
}

/* The fuzz target spends its time here, and printf is slow under a sanitizer. */
static char *put_number(char *at, size_t number, const char *then)
{
    size_t digits = 1;
    for (size_t rest = number; rest >= 10; rest /= 10)
        digits++;
    for (size_t i = digits; i-- > 0; number /= 10)
        at[i] = (char)('0' + number % 10);
    for (at += digits; *then; then++)
        *at++ = *then;
    return at;
}

void add_record(text *out, const jt_record *record)
{
    char start[64] = "ok ";
    const char *const end =
        put_number(put_number(start + 3, record->offset, " "), record->line, " ");
    text_append(out, start, (size_t)(end - start));
    if (record->key.ptr) {
        text_append(out, record->key.ptr, record->key.len);
        text_add(out, "=");
    }
    text_append(out, record->text.ptr, record->text.len);
    text_add(out, "\n");
}

static void add_fault(text *out, const jt_error *err, const char *then)
{
    char place[96] = " at ";
    const char *const end = put_number(
        put_number(put_number(place + 4, err->offset, " "), err->line, ":"), err->column, then);
    text_add(out, jt_status_name(err->status));
    text_append(out, place, (size_t)(end - place));
}

void add_error(text *out, size_t offset, size_t line, const jt_error *err)
{
    char start[64] = "bad ";
    const char *const end = put_number(put_number(start + 4, offset, " "), line, ": ");
    text_append(out, start, (size_t)(end - start));
    add_fault(out, err, "\n");
}

void add_documents_error(text *out, const jt_error *err)
{
    const bool of_a_parse = err->status < JT_ERR_TOO_LARGE && !strstr(err->message, "--each");
    text_add(out, "bad: ");
    add_fault(out, err, of_a_parse ? ", " : "");
    text_add(out, of_a_parse ? err->message : "");
    text_add(out, "\n");
}

/* `*expected` is made at need, and reused. */
static void check_value(const jt_record *record, const jt_stream_options *opt, jt_doc **expected)
{
    const jt_options scalar = scalar_options(opt);
    if (!*expected)
        *expected = jt_doc_new(&scalar, NULL);
    MUST(jt_parse_into(*expected, record->text.ptr, record->text.len, NULL) == JT_OK);
    const unsigned how = scalar.flags & JT_KEEP_SPANS ? COMPARE_SPANS : 0;
    MUST(!compare_values(record->root, jt_root(*expected), how));
    MUST(jt_root(record->doc).slot_ == record->root.slot_);
}

static void add_result(text *out, const jt_record *record, const jt_error *err,
                       const jt_stream_options *opt, jt_doc **expected)
{
    MUST(err->message);
    if (err->status == JT_OK) {
        check_value(record, opt, expected);
        add_record(out, record);
        return;
    }
    MUST(!record->doc && jt_type_of(record->root) == JT_MISSING);
    if (err->status == JT_NEED_INPUT || err->status == JT_END)
        return;
    if (opt && opt->elements)
        add_documents_error(out, err);
    else
        add_error(out, record->offset, record->line, err);
}

jt_status transcribe(jt_stream *stream, const jt_stream_options *opt, text *out)
{
    text_add(out, "");
    for (jt_doc *expected = NULL;;) {
        jt_record record;
        jt_error err;
        const jt_status status = jt_stream_next(stream, &record, &err);
        MUST(status == err.status);
        add_result(out, &record, &err, opt, &expected);
        if (status == JT_NEED_INPUT || status == JT_END) {
            jt_doc_free(expected);
            return status;
        }
    }
}

/* A job lasts over calls, and the tests run one at a time on each thread. */
static _Thread_local struct transcribed_job {
    const jt_stream_options *opt;
    text *out;
    size_t next_index;
} transcribed_job;

typedef struct scribe {
    const jt_stream_options *opt;
    jt_doc *expected;
    text line;
} scribe;

typedef struct indices {
    size_t first, count;
} indices;

static void *open_scribe(void *context, jt_sink *sink)
{
    scribe *const s = calloc(1, sizeof *s);
    MUST(s && sink);
    s->opt = ((const struct transcribed_job *)context)->opt;
    return s;
}

static void close_scribe(void *context, void *state)
{
    scribe *const s = state;
    MUST(context == &transcribed_job); /* so this is the calling thread */
    jt_doc_free(s->expected);
    text_free(&s->line);
    free(s);
}

static bool visit_as_scribe(void *state, const jt_record *record, const jt_error *err,
                            jt_sink *sink)
{
    scribe *const s = state;
    indices *const seen = jt_sink_totals(sink);
    if (s->opt && s->opt->elements && err->status == JT_OK) {
        if (seen->count == 0 || record->index == 0)
            *seen = (indices){record->index, 0};
        MUST(record->index == seen->first + seen->count++);
    }
    text_clear(&s->line);
    add_result(&s->line, record, err, s->opt, &s->expected);
    jt_sink_write(sink, s->line.bytes, s->line.len);
    return true;
}

static bool deliver_transcript(void *context, jt_str output, const void *totals)
{
    struct transcribed_job *const job = context;
    const indices *const seen = totals;
    MUST(seen->first == 0 || seen->first == job->next_index);
    job->next_index = seen->count ? seen->first + seen->count : job->next_index;
    text_append(job->out, output.ptr, output.len);
    return true;
}

jt_status transcribe_job(jt_stream *stream, const jt_stream_options *opt, text *out)
{
    text_add(out, "");
    transcribed_job.opt = opt;
    transcribed_job.out = out;
    const jt_stream_job job = {visit_as_scribe, deliver_transcript, sizeof(indices),
                               open_scribe,     close_scribe,       &transcribed_job};
    jt_error err;
    const jt_status status = jt_stream_run(stream, &job, &err);
    MUST(status == err.status && (status == JT_OK || status == JT_NEED_INPUT));
    return status == JT_OK ? JT_END : status;
}

static jt_status transcribe_check(jt_stream *stream, jt_str input, text *out)
{
    jt_record around;
    jt_error err;
    const jt_status status = jt_stream_check(stream, &around, &err);
    MUST(status == err.status && err.message);
    if (status == JT_NEED_INPUT || out->len > 0)
        return status == JT_NEED_INPUT ? status : JT_END;
    if (status == JT_OK)
        text_add(out, "ok\n");
    else
        add_documents_error(out, &err);
    /* From a descriptor, UTF-16 has other offsets. */
    if (input.len == 0 || (uint8_t)input.ptr[0] < 0xFE) {
        MUST(around.offset + around.text.len <= input.len);
        MUST(status == JT_OK ? around.offset == input.len
                             : err.offset - around.offset <= around.text.len);
        MUST(memcmp(around.text.ptr, input.ptr + around.offset, around.text.len) == 0);
        MUST(!err.line || err.offset - around.offset == jt_min(err.offset, JT_EXCERPT_BYTES));
    }
    return JT_END;
}

typedef struct reading {
    jt_str input;
    const jt_stream_options *opt;
    bool checks, as_job;
    text out;
} reading;

static jt_status read_next_chunk(reading *r, jt_stream *stream)
{
    return r->checks ? transcribe_check(stream, r->input, &r->out)
                     : (r->as_job ? transcribe_job : transcribe)(stream, r->opt, &r->out);
}

static text read_to_the_end(reading *r, jt_stream *stream)
{
    MUST(stream && read_next_chunk(r, stream) == JT_END);
    MUST(read_next_chunk(r, stream) == JT_END);
    jt_stream_free(stream);
    return r->out;
}

static text read_memory(reading *r)
{
    return read_to_the_end(r, jt_stream_new_memory(r->input.ptr, r->input.len, r->opt, NULL));
}

static text read_descriptor(reading *r)
{
    const int fd = memfd_create("stream", 0);
    MUST(fd >= 0 && pwrite(fd, r->input.ptr, r->input.len, 0) == (ssize_t)r->input.len);
    const text out = read_to_the_end(r, jt_stream_new_fd(fd, r->opt, NULL));
    MUST(close(fd) == 0);
    return out;
}

typedef struct function_input {
    jt_str rest;
    const source *from;
} function_input;

static int read_some(void *context, char *buffer, size_t size, size_t *len)
{
    function_input *const in = context;
    const source *const from = in->from;
    if (from->sizes && rng_one_in(from->sizes, 16))
        return rng_one_in(from->sizes, 2) ? EINTR : EAGAIN;
    const size_t wanted = from->sizes ? 1 + rng_below(from->sizes, from->most) : from->most;
    *len = wanted < size ? wanted : size;
    *len = *len < in->rest.len ? *len : in->rest.len;
    memcpy(buffer, in->rest.ptr, *len);
    in->rest = (jt_str){in->rest.ptr + *len, in->rest.len - *len};
    return 0;
}

static text read_function(reading *r, const source *from)
{
    function_input in = {r->input, from};
    jt_stream *const stream = jt_stream_new_callback(read_some, &in, r->opt, NULL);
    while (stream && read_next_chunk(r, stream) == JT_NEED_INPUT)
        continue;
    return read_to_the_end(r, stream);
}

/* Each chunk lies at the very end of one block, and is overwritten as early as it may be. */
static text read_pushes(reading *r, rng *sizes, size_t first, size_t most)
{
    const jt_str input = r->input;
    jt_stream *const stream = jt_stream_new(r->opt, NULL);
    char *const block = malloc(input.len + 1);
    MUST(block);
    jt_status status = JT_NEED_INPUT;
    for (size_t at = 0, len; at < input.len && status != JT_END; at += len) {
        const size_t wanted = at == 0 && first ? first : sizes ? 1 + rng_below(sizes, most) : most;
        len = wanted < input.len - at ? wanted : input.len - at;
        char *const chunk = memcpy(block + input.len + 1 - len, input.ptr + at, len);
        MUST(jt_stream_push(stream, chunk, len, NULL) == JT_OK);
        if (at + len == input.len && sizes && rng_one_in(sizes, 2))
            jt_stream_finish(stream);
        status = read_next_chunk(r, stream);
        memset(chunk, '\n', len);
    }
    free(block);
    jt_stream_finish(stream);
    return read_to_the_end(r, stream);
}

text transcript_of_memory(jt_str input, const jt_stream_options *opt)
{
    return read_memory(&(reading){.input = input, .opt = opt});
}

text transcript_of_file(jt_str input, const jt_stream_options *opt)
{
    return read_descriptor(&(reading){.input = input, .opt = opt});
}

text transcript_of_pushes(jt_str input, const jt_stream_options *opt, rng *r, size_t most)
{
    return read_pushes(&(reading){.input = input, .opt = opt}, r, 0, most);
}

text transcript_of(jt_str input, const jt_stream_options *opt, const source *from)
{
    reading r = {.input = input, .opt = opt, .checks = from->checks, .as_job = from->as_job};
    if (from->kind == FROM_FUNCTION)
        return read_function(&r, from);
    if (from->kind == FROM_CHUNKS)
        return read_pushes(&r, from->sizes, from->first, from->most);
    return from->kind == FROM_FILE ? read_descriptor(&r) : read_memory(&r);
}

const char *transcript_difference(text actual, const text *expected)
{
    static _Thread_local char message[400];
    if (actual.len == expected->len && memcmp(actual.bytes, expected->bytes, actual.len) == 0) {
        text_free(&actual);
        return NULL;
    }
    size_t at = 0, line = 0;
    for (; at < actual.len && at < expected->len && actual.bytes[at] == expected->bytes[at]; at++)
        if (actual.bytes[at] == '\n')
            line = at + 1;
    /* The model of concatenated documents leaves the last line's particulars open. */
    const bool same = !strcmp(expected->bytes + at, "*\n") &&
                      !strncmp(actual.bytes + line, "bad", 3) &&
                      strchr(actual.bytes + at, '\n') == actual.bytes + actual.len - 1;
    snprintf(message, sizeof message, "got\n%.150s\nin place of\n%.150s", actual.bytes + line,
             expected->bytes + line);
    text_free(&actual);
    return same ? NULL : message;
}
