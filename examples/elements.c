/* Counts the failed tests in {"suite": ..., "tests": [...]} on standard input, of any size. */
#include <jtape/stream.h>
#include <stdio.h>

int main(void)
{
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.elements = "/tests";
    jt_error err;
    jt_stream *stream = jt_stream_new_fd(0, &opt, &err);
    size_t failed = 0;
    jt_record record;
    while (stream && jt_stream_next(stream, &record, &err) == JT_OK) {
        bool passed = false;
        jt_as_bool(jt_get(record.root, "passed"), &passed);
        failed += !passed;
    }
    jt_stream_free(stream);
    printf("%zu failed\n", failed);
    if (err.status != JT_END)
        fprintf(stderr, "%zu:%zu: %s\n", err.line, err.column, err.message);
    return err.status != JT_END;
}
