#include <jtape/search.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *json = "{\"menu\": [{\"name\": \"Caf\\u00e9 noir\"}, {\"café\": true}]}";
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = JT_KEEP_SPANS;
    jt_find_options how = JT_FIND_OPTIONS_INIT;
    how.flags = JT_FIND_FOLD_CASE;

    jt_error err;
    jt_doc *doc = jt_parse(json, strlen(json), &opt, &err);
    jt_search *search = doc ? jt_search_new(doc, NULL, &err) : NULL;
    jt_matches *matches = search ? jt_search_find(search, "café", 5, &how, &err) : NULL;
    if (!matches)
        fprintf(stderr, "%s\n", err.message);

    jt_match m;
    for (size_t i = 0; jt_matches_at(matches, i, &m) == JT_OK; i++) {
        char pointer[256];
        if (jt_pointer_at(doc, m.node.span.offset, pointer, sizeof pointer, NULL) == JT_OK)
            printf("%s %s: " JT_STR_FMT "\n", m.node.is_key ? "key" : "value", pointer,
                   JT_STR_ARG(m.node.text));
    }
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
    return err.status != JT_OK;
}
