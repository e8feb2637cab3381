#include "cli/entries.h"

#include <stdlib.h>
#include <string.h>

static const char before_key[] = "{\"key\":", before_value[] = ",\"value\":";

static jt_status write_key(jt_cli_entries *entries, jt_str key, jt_error *err)
{
    if (!entries->key_writer && !(entries->key_writer = jt_writer_new(NULL, err)))
        return err->status;
    jt_writer_reset(entries->key_writer);
    if (key.ptr)
        jt_write_stringn(entries->key_writer, key.ptr, key.len);
    else
        jt_write_uint64(entries->key_writer, entries->count);
    entries->count++;
    return jt_writer_finish(entries->key_writer, err);
}

static char *put_part(char *at, const char *part, size_t len)
{
    return (char *)memcpy(at, part, len) + len;
}

/* The element's text is parsed again, so that spans and numbers as typed work as in any record. */
int jt_cli_make_entry(jt_cli_entries *entries, const jt_cli *cli, jt_str key, jt_cli_item *item)
{
    jt_error err;
    if (write_key(entries, key, &err) != JT_OK ||
        (!entries->doc && !(entries->doc = jt_doc_new(&cli->parse, &err))))
        return jt_cli_failure(item->source.name, &err);
    const jt_str written = jt_writer_text(entries->key_writer), value = item->source.text;
    const size_t len = strlen(before_key) + written.len + strlen(before_value) + value.len + 1;
    if (len > entries->capacity) {
        free(entries->text);
        entries->text = malloc(len);
        entries->capacity = entries->text ? len : 0;
        if (!entries->text)
            return jt_cli_error("%s: out of memory", item->source.name);
    }
    char *at = put_part(entries->text, before_key, strlen(before_key));
    at = put_part(at, written.ptr, written.len);
    at = put_part(at, before_value, strlen(before_value));
    *put_part(at, value.ptr, value.len) = '}';
    if (jt_parse_into(entries->doc, entries->text, len, &err) != JT_OK)
        return jt_cli_failure(item->source.name, &err);

    item->doc = entries->doc;
    item->root = jt_root(entries->doc);
    item->source.text = (jt_str){entries->text, len};
    item->source.text_offset = 0;
    return JT_CLI_OK;
}

void jt_cli_entries_free(jt_cli_entries *entries)
{
    jt_writer_free(entries->key_writer);
    jt_doc_free(entries->doc);
    free(entries->text);
}
