#include <string.h>

#include <jtape/write.h>

int main(void)
{
    const char *request = "{\"id\": 7, \"items\": [ {\"sku\": \"A-1\", \"qty\": 2} ]}";
    jt_doc *doc = jt_parse(request, strlen(request), NULL, NULL);

    /* Any value, in one call. */
    char *items = jt_to_json(jt_get(jt_root(doc), "items"), NULL, NULL, NULL);
    if (items)
        puts(items);
    jt_json_free(items);

    /* A reply, piece by piece, with one check at the end. */
    jt_write_options opt = JT_WRITE_OPTIONS_INIT;
    opt.flags = JT_WRITE_LINES;
    opt.indent = 2;
    jt_writer *w = jt_writer_new_file(stdout, &opt, NULL);
    jt_write_begin_object(w);
    jt_write_key(w, "id");
    jt_write_value(w, jt_get(jt_root(doc), "id"));
    jt_write_key(w, "note");
    jt_write_string(w, "ships \"today\"");
    jt_write_key(w, "total");
    jt_write_double(w, 19.9);
    jt_write_end_object(w);

    jt_error err;
    if (jt_writer_finish(w, &err) != JT_OK)
        fprintf(stderr, "cannot reply: %s\n", err.message);
    jt_writer_free(w);
    jt_doc_free(doc);
    return err.status != JT_OK;
}
