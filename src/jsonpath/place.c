/* The Normalized Path of a cursor's node. */
#include "jsonpath/cursor.h"
#include "number/print.h"

/* Counts all that is put, and stores what fits. */
typedef struct place_text {
    char *buffer;
    size_t size;
    size_t len;
} place_text;

static void put_in_place(place_text *t, const char *bytes, size_t len)
{
    if (t->len + len < t->size)
        memcpy(t->buffer + t->len, bytes, len);
    t->len += len;
}

static void put_index_in_place(place_text *t, uint64_t index)
{
    uint8_t text[32] = "[";
    const uint8_t *const end = jt_put_literal(jt_put_uint64(text + 1, index), "]");
    put_in_place(t, (const char *)text, (size_t)(end - text));
}

static void put_escape_in_place(place_text *t, uint8_t byte)
{
    static const char letters[] = {['\b'] = 'b', ['\t'] = 't',  ['\n'] = 'n', ['\f'] = 'f',
                                   ['\r'] = 'r', ['\''] = '\'', ['\\'] = '\\'};
    static const char hex[] = "0123456789abcdef";
    if (letters[byte])
        put_in_place(t, (const char[]){'\\', letters[byte]}, 2);
    else
        put_in_place(t, (const char[]){'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 0xF]}, 6);
}

static void put_name_in_place(place_text *t, jt_str name)
{
    put_in_place(t, "['", 2);
    size_t plain_from = 0;
    for (size_t i = 0; i < name.len; i++) {
        const uint8_t byte = (uint8_t)name.ptr[i];
        if (byte >= ' ' && byte != '\'' && byte != '\\')
            continue;
        put_in_place(t, name.ptr + plain_from, i - plain_from);
        put_escape_in_place(t, byte);
        plain_from = i + 1;
    }
    put_in_place(t, name.ptr + plain_from, name.len - plain_from);
    put_in_place(t, "']", 2);
}

static void put_frames_in_place(place_text *t, const jt_nodes *n)
{
    for (size_t i = 0; i < n->depth; i++) {
        const jt_walk_frame *const f = &n->frames[i];
        const jt_value container = {n->root.doc_, f->container};
        if (jt_inline_type_of(container) == JT_ARRAY)
            put_index_in_place(t, (uint64_t)f->index);
        else
            put_name_in_place(t, f->step == 0 ? f->selector->name
                                              : jt_inline_key_at(container, (size_t)f->index));
    }
}

/* A singular query leaves no frames. It is followed again, for the sizes of its arrays. */
static void put_singular_query_in_place(place_text *t, const jt_nodes *n)
{
    jt_value v = n->root;
    for (size_t i = 0; i < n->path->selector_count; i++) {
        const jt_selector *const selector = &n->path->selectors[i];
        if (selector->kind == JT_SELECT_NAME) {
            put_name_in_place(t, selector->name);
            v = jt_getn(v, selector->name.ptr, selector->name.len);
        } else {
            const size_t index = (size_t)jt_index_from_start(selector->index, v);
            put_index_in_place(t, index);
            v = jt_at(v, index);
        }
    }
}

jt_status jt_nodes_place(const jt_nodes *nodes, char *buffer, size_t size, size_t *len)
{
    if (!nodes || nodes->phase != JT_NODES_AT_NODE || (!buffer && size))
        return JT_ERR_ARGUMENT;
    place_text t = {buffer, size, 0};
    put_in_place(&t, "$", 1);
    if (!nodes->path->is_filter && jt_jsonpath_is_singular(nodes->path))
        put_singular_query_in_place(&t, nodes);
    else
        put_frames_in_place(&t, nodes);
    if (len)
        *len = t.len;
    if (size > 0)
        buffer[t.len < size ? t.len : 0] = '\0';
    return t.len < size ? JT_OK : JT_ERR_RANGE;
}
