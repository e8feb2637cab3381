#include <inttypes.h>
#include <jtape.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *json = "{\"user\": {\"name\": \"Ada\"}, \"ids\": [7, 9007199254740993]}";
    jt_error err;
    jt_doc *doc = jt_parse(json, strlen(json), NULL, &err);
    if (!doc) {
        fprintf(stderr, "%zu:%zu: %s\n", err.line, err.column, err.message);
        return 1;
    }

    jt_str name = {"nobody", 6}; /* stays if the lookup fails */
    jt_as_string(jt_get(jt_get(jt_root(doc), "user"), "name"), &name);

    jt_value ids = jt_get(jt_root(doc), "ids");
    for (size_t i = 0; i < jt_size(ids); i++) {
        int64_t id;
        if (jt_as_int64(jt_at(ids, i), &id) == JT_OK)
            printf(JT_STR_FMT " %" PRId64 "\n", JT_STR_ARG(name), id);
    }
    jt_doc_free(doc);
    return 0;
}
