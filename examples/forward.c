/* Passes on parts of a request without changing them. */
#include <jtape/write.h>
#include <string.h>

int main(void)
{
    const char *request = "{\"order\": {\"price\": 19.90}, \"signed\": {\"to\": \"\\u0041da\"}}";
    jt_options parse = JT_OPTIONS_INIT;
    parse.flags = JT_KEEP_SPANS;
    jt_doc *doc = jt_parse(request, strlen(request), &parse, NULL);

    jt_write_options opt = JT_WRITE_OPTIONS_INIT;
    opt.flags = JT_WRITE_NUMBERS_AS_TYPED;
    jt_writer *w = jt_writer_new_file(stdout, &opt, NULL);
    jt_write_begin_object(w);

    /* Written anew, with the digits that its numbers had. */
    jt_write_key(w, "order");
    jt_write_value(w, jt_get(jt_root(doc), "order"));

    /* The very bytes of the request. */
    jt_range span;
    if (jt_span(jt_get(jt_root(doc), "signed"), &span) == JT_OK) {
        jt_write_key(w, "signed");
        jt_write_json_text(w, request + span.offset, span.len);
    }
    jt_write_end_object(w);

    jt_error err;
    if (jt_writer_finish(w, &err) != JT_OK)
        fprintf(stderr, "cannot forward: %s\n", err.message);
    jt_writer_free(w);
    jt_doc_free(doc);
    return err.status != JT_OK;
}
