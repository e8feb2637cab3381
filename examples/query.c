#include <jtape/jsonpath.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *json = "{\"items\": [{\"name\": \"bolt\", \"price\": 0.25},"
                       "            {\"name\": \"drill\", \"price\": 89},"
                       "            {\"name\": \"tape\", \"price\": 4.5}]}";
    const char *query = "$.items[?@.price < 10].name";

    jt_error err;
    jt_jsonpath *path = jt_jsonpath_new(query, strlen(query), NULL, &err);
    jt_nodes *nodes = path ? jt_nodes_new(path, &err) : NULL;
    jt_doc *doc = nodes ? jt_parse(json, strlen(json), NULL, &err) : NULL;
    if (doc) {
        jt_nodes_start(nodes, jt_root(doc));
        for (jt_value node; jt_nodes_next(nodes, &node, &err) == JT_OK;) {
            char place[64];
            jt_str name;
            if (jt_nodes_place(nodes, place, sizeof place, NULL) == JT_OK &&
                jt_as_string(node, &name) == JT_OK)
                printf("%s is " JT_STR_FMT "\n", place, JT_STR_ARG(name));
        }
    }
    if (err.status != JT_END)
        fprintf(stderr, "byte %zu: %s\n", err.offset, err.message);
    jt_doc_free(doc);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    return err.status != JT_END;
}
