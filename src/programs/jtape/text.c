#include "programs/jtape/console.h"

void jt_cli_text_add_slowly(jt_cli_text *text, const char *bytes, size_t len)
{
    if (!text->buffer.bytes)
        jt_heap_init_for_output(&text->heap, NULL);
    text->lacks_memory |=
        !jt_buffer_append(&text->buffer, &text->heap, (jt_str){bytes, len}, SIZE_MAX);
}

int jt_cli_text_write(jt_cli_text *text, const jt_cli_source *to)
{
    const size_t len = text->buffer.len;
    text->buffer.len = 0;
    if (text->lacks_memory)
        return jt_cli_tell(to->sink, "out of memory");
    return jt_sink_write(to->sink, text->buffer.bytes, len) == 0 ? JT_CLI_OK : JT_CLI_TROUBLE;
}

void jt_cli_text_release(jt_cli_text *text)
{
    jt_buffer_release(&text->buffer, &text->heap);
}
