#include "ways.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shim/observe.h"

const unsigned way_count = 16 * ENTRIES;

bool way_is_fast(unsigned way)
{
    return way % ENTRIES != IN_CHUNKS && way % ENTRIES != FROM_PIPE;
}

static void describe_object(json_object *object, text *out)
{
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        json_object *found = NULL;
        const bool there = json_object_object_get_ex(object, member.key, &found);
        const struct lh_entry *const next = member.entry->next;
        const bool linked =
            (next ? next->prev : json_object_get_object(object)->tail) == member.entry;
        text_printf(out, "%s%c", member.key, there && linked && found == member.val ? ':' : '?');
        describe(member.val, out);
    }
    text_printf(out, " %d", json_object_object_length(object));
}

void describe(json_object *value, text *out)
{
    const json_type type = json_object_get_type(value);
    text_printf(out, "(%d ", type);
    if (type == json_type_object) {
        describe_object(value, out);
    } else if (type == json_type_array) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            describe(json_object_array_get_idx(value, i), out);
        text_printf(out, " %zu", json_object_get_array(value)->size);
    } else if (type == json_type_string) {
        text_append(out, json_object_get_string(value), json_object_get_string_len(value) + 1);
    } else {
        text_printf(out, "%a %s", json_object_get_double(value), json_object_to_json_string(value));
    }
    text_add(out, ")");
}

static void describe_and_put(json_object *tree, text *out)
{
    describe(tree, out);
    text_printf(out, " freed %d; ", json_object_put(tree));
}

static json_tokener *new_tokener(unsigned options)
{
    json_tokener *const tok = options & SHALLOW ? json_tokener_new_ex(3) : json_tokener_new();
    json_tokener_set_flags(tok, (options & STRICT ? JSON_TOKENER_STRICT : 0) |
                                    (options & TRAILING ? JSON_TOKENER_ALLOW_TRAILING_CHARS : 0) |
                                    (options & UTF8 ? JSON_TOKENER_VALIDATE_UTF8 : 0));
    return tok;
}

/* One tokener takes the text's first few values, and the rest is fed to it even after an error. */
static void observe_tokener(side who, entry e, unsigned options, const char *bytes, size_t len,
                            text *out)
{
    json_tokener *const tok = new_tokener(options);
    const size_t chunk = e == IN_CHUNKS ? len / 3 + 1 : len;
    size_t at = 0;
    for (int call = 0; call < 6 && (call == 0 || at < len); call++) {
        const size_t size = e == STRING ? strlen(bytes + at) : chunk < len - at ? chunk : len - at;
        char *const copy = exact_copy(bytes + at, size + (e == STRING));
        json_object *const tree =
            CALL(who, json_tokener_parse_ex)(tok, copy, e == STRING ? -1 : (int)size);
        free(copy);
        const enum json_tokener_error error = json_tokener_get_error(tok);
        const size_t end = json_tokener_get_parse_end(tok);
        text_printf(out, "error %d, end %zu ", error, end);
        describe_and_put(tree, out);
        if (error > json_tokener_continue)
            json_tokener_reset(tok);
        at += end ? end : 1;
    }
    json_tokener_free(tok);
}

static void observe_file(side who, entry e, unsigned options, const char *bytes, size_t len,
                         text *out)
{
    (void)CALL(HOST, json_object_from_file)(""); /* a known last error */
    const int fd = e == FROM_PIPE ? pipe_holding(bytes, len)
                                  : file_holding(e == FROM_FILE ? "" : "[0]", bytes, len);
    json_object *tree;
    if (e == FROM_FILE)
        tree = CALL(who, json_object_from_file)(path_of(fd));
    else if (e == FROM_FD_EX)
        tree = CALL(who, json_object_from_fd_ex)(fd, options & SHALLOW ? 3 : options ? 5000 : -1);
    else
        tree = CALL(who, json_object_from_fd)(fd);
    text_printf(out, "at %ld, %s", (long)lseek(fd, 0, SEEK_CUR), json_util_get_last_err());
    close(fd);
    describe_and_put(tree, out);
}

void observe(side who, unsigned way, const char *bytes, size_t len, text *out)
{
    const entry e = way % ENTRIES;
    if (e <= IN_CHUNKS) {
        observe_tokener(who, e, way / ENTRIES, bytes, len, out);
    } else if (e >= FROM_FD) {
        observe_file(who, e, way / ENTRIES, bytes, len, out);
    } else {
        char *const copy = exact_copy(bytes, strlen(bytes) + 1);
        enum json_tokener_error error = json_tokener_error_size;
        json_object *const tree = e == PARSE ? CALL(who, json_tokener_parse)(copy)
                                             : CALL(who, json_tokener_parse_verbose)(copy, &error);
        free(copy);
        text_printf(out, "error %d ", error);
        describe_and_put(tree, out);
    }
}

size_t parse_first(const char *bytes, size_t len)
{
    json_tokener *const tok = json_tokener_new();
    json_object *const tree = json_tokener_parse_ex(tok, bytes, (int)len);
    const size_t end = tree ? json_tokener_get_parse_end(tok) : 0;
    json_object_put(tree);
    json_tokener_free(tok);
    return end;
}

void *new_tree(side who, const char *json)
{
    return CALL(who, json_tokener_parse)(json);
}

void free_tree(void *tree)
{
    json_object_put(tree);
}
