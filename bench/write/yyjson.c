#include <yyjson.h>

#include "contenders.h"

static void *parse_json(const char *json, size_t len)
{
    return yyjson_read(json, len, 0);
}

static char *write_json(const void *doc, bool indented, size_t *len)
{
    return yyjson_write(doc, indented ? YYJSON_WRITE_PRETTY_TWO_SPACES : 0, len);
}

static void free_json(void *doc)
{
    yyjson_doc_free(doc);
}

const writer_under_test yyjson_writer = {"yyjson", parse_json, write_json, free_json};

/* Only a new member needs the mutable copy. */
char *yyjson_forward(const char *json, size_t *len, bool adds)
{
    yyjson_doc *const doc = yyjson_read(json, *len, 0);
    char *text;
    if (adds) {
        yyjson_mut_doc *const copy = yyjson_doc_mut_copy(doc, NULL);
        yyjson_mut_val *v = yyjson_mut_doc_get_root(copy);
        while (yyjson_mut_is_arr(v))
            v = yyjson_mut_arr_get_first(v);
        yyjson_mut_obj_add_int(copy, v, "hops", 1);
        text = yyjson_mut_write(copy, 0, len);
        yyjson_mut_doc_free(copy);
    } else {
        yyjson_val *v = yyjson_doc_get_root(doc);
        while (yyjson_is_ctn(v) && yyjson_get_len(v) > 0) {
            yyjson_obj_iter members = yyjson_obj_iter_with(v);
            v = yyjson_is_arr(v) ? yyjson_arr_get_first(v)
                                 : yyjson_obj_iter_get_val(yyjson_obj_iter_next(&members));
        }
        yyjson_set_int(v, 1);
        text = yyjson_write(doc, 0, len);
    }
    yyjson_doc_free(doc);
    return text;
}
