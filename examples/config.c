/* Reads a configuration file: defaults, a loop, and errors that name their place. */
#include <jtape.h>
#include <stdio.h>
#include <string.h>

static int show(jt_value root)
{
    int64_t port = 8080; /* stays, if the setting is absent */
    const jt_status status = jt_as_int64(jt_get(jt_get(root, "server"), "port"), &port);
    if (status != JT_OK && status != JT_ERR_NOT_FOUND) {
        fprintf(stderr, "server.port: %s\n", jt_status_name(status));
        return 1;
    }
    printf("port %lld\n", (long long)port);

    for (jt_iter it = jt_iterate(jt_get(root, "limits")); jt_next(&it);) {
        double limit;
        if (jt_as_double(it.value, &limit) == JT_OK)
            printf(JT_STR_FMT " %g\n", JT_STR_ARG(it.key), limit);
    }
    return 0;
}

int main(int argc, char **argv)
{
    const char *const path = argc > 1 ? argv[1] : "config.json";
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = JT_ALLOW_COMMENTS | JT_REJECT_DUPLICATES;
    jt_error err;
    jt_doc *const doc = jt_parse_file(path, &opt, &err);
    if (!doc) {
        if (err.line)
            fprintf(stderr, "%s:%zu:%zu: %s\n", path, err.line, err.column, err.message);
        else
            fprintf(stderr, "%s: %s\n", path, err.os_errno ? strerror(err.os_errno) : err.message);
        return 1;
    }
    const int result = show(jt_root(doc));
    jt_doc_free(doc);
    return result;
}
