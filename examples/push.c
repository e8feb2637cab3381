/* Takes messages out of chunks that end anywhere, as an event loop receives them. */
#include <jtape/stream.h>
#include <stdio.h>
#include <string.h>

/* False once the connection should be closed. A length of 0 is its end. */
static bool on_data(jt_stream *stream, const char *chunk, size_t len)
{
    if (len == 0)
        jt_stream_finish(stream);
    else if (jt_stream_push(stream, chunk, len, NULL) != JT_OK)
        return false;

    jt_record record;
    jt_error err;
    while (jt_stream_next(stream, &record, &err) == JT_OK) {
        jt_str method = {"none", 4};
        jt_as_string(jt_get(record.root, "method"), &method);
        printf("call " JT_STR_FMT "\n", JT_STR_ARG(method));
    }
    if (err.status != JT_NEED_INPUT && err.status != JT_END)
        printf("byte %zu: %s\n", err.offset, jt_status_name(err.status));
    return err.status == JT_NEED_INPUT;
}

int main(void)
{
    jt_stream_options opt = JT_STREAM_OPTIONS_INIT;
    opt.flags = JT_STREAM_CONCATENATED;
    opt.max_record = 1 << 20;
    jt_stream *stream = jt_stream_new(&opt, NULL);

    const char *chunks[] = {"{\"method\":\"op", "en\"}{\"method\"", ":\"read\"} {\"me", ""};
    for (size_t i = 0; i < 4 && on_data(stream, chunks[i], strlen(chunks[i])); i++)
        continue;
    jt_stream_free(stream);
    return 0;
}
