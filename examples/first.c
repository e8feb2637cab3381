#include <jtape.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *json = "{\"server\": {\"host\": \"db1\", \"ports\": [5432, 5433]}}";
    jt_error err;
    jt_doc *doc = jt_parse(json, strlen(json), NULL, &err);
    if (!doc) {
        fprintf(stderr, "%zu:%zu: %s\n", err.line, err.column, err.message);
        return 1;
    }
    int64_t port = 0;
    jt_status status = jt_as_int64(jt_pointer(jt_root(doc), "/server/ports/1"), &port);
    printf("port %d: %s\n", (int)port, jt_status_name(status));
    jt_doc_free(doc);
    return status != JT_OK;
}
