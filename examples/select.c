#include <jtape/select.h>
#include <jtape/write.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const char *paths[] = {"$.statuses[*].id", "$.statuses[*].user.screen_name"};
    jt_error err;
    jt_selection *selection = jt_selection_new(paths, 2, NULL, &err);
    jt_options opt = {.select = selection};
    jt_doc *doc = selection ? jt_parse_file(argc > 1 ? argv[1] : "tweets.json", &opt, &err) : NULL;
    if (doc)
        jt_to_file(jt_root(doc), stdout, NULL, &err);
    if (err.status != JT_OK)
        fprintf(stderr, "%zu:%zu: %s\n", err.line, err.column, err.message);
    jt_doc_free(doc);
    jt_selection_free(selection);
    return err.status != JT_OK;
}
