#include "programs/jtape/input/input.h"

static jt_status write_key(jt_cli_entries *entries, jt_str key, uint64_t index, jt_error *err)
{
    if (!entries->key_writer && !(entries->key_writer = jt_writer_new(NULL, err)))
        return err->status;
    jt_writer_reset(entries->key_writer);
    if (key.ptr)
        jt_write_stringn(entries->key_writer, key.ptr, key.len);
    else
        jt_write_uint64(entries->key_writer, index);
    return jt_writer_finish(entries->key_writer, err);
}

/* The element's text is parsed again, so that spans and numbers as typed work as in any record. */
int jt_cli_make_entry(jt_cli_entries *entries, const jt_options *parse, jt_str key,
                      jt_cli_item *item)
{
    jt_cli_source *const source = &item->source;
    jt_error err;
    if (write_key(entries, key, item->index, &err) != JT_OK ||
        (!entries->doc && !(entries->doc = jt_doc_new(parse, &err))))
        return jt_cli_failure(source->sink, source->name, &err);
    const jt_str parts[] = {{"{\"key\":", 7},
                            jt_writer_text(entries->key_writer),
                            {",\"value\":", 9},
                            source->text,
                            {"}", 1}};
    jt_buffer *const text = &entries->text.buffer;
    text->len = 0;
    for (size_t i = 0; i < JT_COUNT_OF(parts); i++)
        jt_cli_text_add(&entries->text, parts[i].ptr, parts[i].len);
    if (entries->text.lacks_memory)
        return jt_cli_tell(source->sink, "%s: out of memory", source->name);
    if (jt_parse_into(entries->doc, text->bytes, text->len, &err) != JT_OK)
        return jt_cli_failure(source->sink, source->name, &err);

    item->doc = entries->doc;
    item->root = jt_root(entries->doc);
    source->text = (jt_str){text->bytes, text->len};
    source->text_offset = 0;
    return JT_CLI_OK;
}

void jt_cli_entries_free(jt_cli_entries *entries)
{
    jt_writer_free(entries->key_writer);
    jt_doc_free(entries->doc);
    jt_cli_text_release(&entries->text);
}
