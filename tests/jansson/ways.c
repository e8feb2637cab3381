#include "ways.h"

#include <string.h>
#include <unistd.h>

#include "shim/observe.h"
#include "support/must.h"

const unsigned way_count = 32 * ENTRIES;

bool way_is_fast(unsigned way)
{
    return way % ENTRIES != LOADF_PIPE || (way / ENTRIES & JSON_DISABLE_EOF_CHECK);
}

static void describe(json_t *value, text *out)
{
    text_printf(out, "(%d*%zd ", json_typeof(value), (ssize_t)value->refcount);
    if (json_is_integer(value))
        text_printf(out, "%lld", json_integer_value(value));
    if (json_is_real(value))
        text_printf(out, "%a", json_real_value(value));
    if (json_is_string(value))
        text_append(out, json_string_value(value), json_string_length(value) + 1);
    for (size_t i = 0; i < json_array_size(value); i++)
        describe(json_array_get(value, i), out);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *const key = json_object_iter_key(at);
        text_printf(out, "%s%c", key,
                    json_object_get(value, key) == json_object_iter_value(at) ? ':' : '?');
        describe(json_object_iter_value(at), out);
    }
    text_printf(out, " %zu)", json_object_size(value));
}

static json_t *load_stream(side who, int fd, size_t flags, json_error_t *error, text *out)
{
    FILE *const stream = fdopen(fd, "rb");
    MUST(stream);
    json_t *const tree = CALL(who, json_loadf)(stream, flags, error);
    text_printf(out, "at %ld, eof %d, error %d, ", ftell(stream), feof(stream), ferror(stream));
    text_printf(out, "next %d, ", getc(stream));
    fclose(stream);
    return tree;
}

static json_t *load(side who, unsigned way, const char *bytes, size_t len, json_error_t *error,
                    text *out)
{
    const entry e = way % ENTRIES;
    const size_t flags = way / ENTRIES;
    if (e == LOADF || e == LOADF_PIPE) {
        const int fd = e == LOADF ? file_holding("[0]", bytes, len) : pipe_holding(bytes, len);
        return load_stream(who, fd, flags, error, out);
    }
    json_t *tree;
    if (e == LOADFD || e == LOAD_FILE) {
        const int fd = file_holding(e == LOADFD ? "[0]" : "", bytes, len);
        tree = e == LOADFD ? CALL(who, json_loadfd)(fd, flags, error)
                           : CALL(who, json_load_file)(path_of(fd), flags, error);
        text_printf(out, "at %ld, ", (long)lseek(fd, 0, SEEK_CUR));
        close(fd);
        return tree;
    }
    char *const copy = exact_copy(bytes, e == LOADS ? strlen(bytes) + 1 : len);
    tree = e == LOADS ? CALL(who, json_loads)(copy, flags, error)
                      : CALL(who, json_loadb)(copy, len, flags, error);
    free(copy);
    return tree;
}

void observe(side who, unsigned way, const char *bytes, size_t len, text *out)
{
    json_error_t error;
    memset(&error, '#', sizeof error);
    json_t *const tree = load(who, way, bytes, len, &error, out);
    text_printf(out, "%s:%d:%d:%d: %s (%d) ", error.source, error.line, error.column,
                error.position, error.text, json_error_code(&error));
    if (tree)
        describe(tree, out);
    json_decref(tree);
}

size_t parse_first(const char *bytes, size_t len)
{
    json_error_t error;
    json_t *const tree = json_loadb(bytes, len, JSON_DISABLE_EOF_CHECK, &error);
    const size_t end = tree ? (size_t)error.position : 0;
    json_decref(tree);
    return end;
}

void *new_tree(side who, const char *json)
{
    return CALL(who, json_loads)(json, 0, NULL);
}

void free_tree(void *tree)
{
    json_decref(tree);
}
