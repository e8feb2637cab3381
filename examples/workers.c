/* Prints the "msg" of each error in a log on standard input, on all cores, and counts lines. */
#include <jtape/stream.h>
#include <stdio.h>

/* On many threads at once. */
static bool visit(void *state, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    (void)state;
    jt_str level = {0}, message = {0};
    jt_as_string(jt_get(record->root, "level"), &level);
    if (jt_str_equals(level, "error") && !jt_as_string(jt_get(record->root, "msg"), &message)) {
        jt_sink_write(sink, message.ptr, message.len);
        jt_sink_write(sink, "\n", 1);
    }
    size_t *lines = jt_sink_totals(sink);
    lines[err->status != JT_OK]++;
    return true;
}

/* On one thread at a time, in the order of the records. */
static bool deliver(void *context, jt_str output, const void *totals)
{
    size_t *all = context;
    const size_t *lines = totals;
    all[0] += lines[0];
    all[1] += lines[1];
    return fwrite(output.ptr, 1, output.len, stdout) == output.len && fflush(stdout) == 0;
}

int main(void)
{
    size_t lines[2] = {0, 0}; /* good and bad */
    const jt_stream_job job = {
        .visit = visit, .deliver = deliver, .totals_size = sizeof lines, .context = lines};
    const jt_options parse = {.threads = JT_THREADS_ALL};
    jt_error err;
    jt_stream *stream = jt_stream_new_fd(0, &(jt_stream_options){.parse = &parse}, &err);
    if (!stream || jt_stream_run(stream, &job, &err) != JT_OK)
        fprintf(stderr, "%s\n", err.message);
    jt_stream_free(stream);
    fprintf(stderr, "%zu good lines, %zu bad\n", lines[0], lines[1]);
    return err.status != JT_OK || lines[1] > 0;
}
