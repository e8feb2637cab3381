/* Adds up the "bytes" of each line of a log on standard input, and reports the bad lines. */
#include <inttypes.h>
#include <jtape/stream.h>
#include <stdio.h>

int main(void)
{
    jt_error err;
    jt_stream *stream = jt_stream_new_fd(0, NULL, &err);
    if (!stream) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    uint64_t total = 0;
    jt_record record;
    while (jt_stream_next(stream, &record, &err) != JT_END) {
        uint64_t bytes = 0;
        if (err.status != JT_OK)
            fprintf(stderr, "%zu:%zu: %s\n", err.line, err.column, err.message);
        jt_as_uint64(jt_get(record.root, "bytes"), &bytes);
        total += bytes;
    }
    jt_stream_free(stream);
    printf("%" PRIu64 " bytes\n", total);
    return 0;
}
