#include "tree.h"

#include <math.h>
#include <stdlib.h>

typedef struct builder {
    jt_str text;
    size_t flags;
    bool zeros_checked; /* every negative zero is known to be a real */
} builder;

/* Nothing else refers to what this makes, so json_delete does for json_decref. */
static json_t *build(builder *b, jt_value value);

/* May also take a piece of a string for one. */
static bool has_integer_minus_zero(jt_str text)
{
    const char *const end = text.ptr + text.len;
    for (const char *p = text.ptr; (p = memchr(p, '-', (size_t)(end - p))); p++) {
        if (end - p < 2 || p[1] != '0' || !jt_shim_may_begin_value(text, (size_t)(p - text.ptr)))
            continue;
        if (end - p == 2 || p[2] == ',' || p[2] == ']' || p[2] == '}' || jt_shim_is_space(p[2]))
            return true;
    }
    return false;
}

/* The tape has the same word for -0, which is Jansson's integer 0, and for -0.0. */
static bool zeros_are_certain(builder *b)
{
    b->zeros_checked = b->zeros_checked || (b->flags & JSON_DECODE_INT_AS_REAL) ||
                       !has_integer_minus_zero(b->text);
    return b->zeros_checked;
}

static json_t *build_real(builder *b, jt_value value)
{
    double real;
    if (jt_as_double(value, &real) != JT_OK ||
        (real == 0 && signbit(real) && !zeros_are_certain(b)))
        return NULL;
    return jt_jansson.json_real(real);
}

static json_t *build_array(builder *b, jt_value value)
{
    json_t *const array = jt_jansson.json_array();
    const size_t size = jt_size(value);
    for (size_t i = 0; array && i < size; i++) {
        if (jt_jansson.json_array_append_new(array, build(b, jt_at(value, i))) != 0) {
            jt_jansson.json_delete(array);
            return NULL;
        }
    }
    return array;
}

static json_t *build_object(builder *b, jt_value value)
{
    json_t *const object = jt_jansson.json_object();
    const size_t size = jt_size(value);
    for (size_t i = 0; object && i < size; i++) {
        const jt_str key = jt_key_at(value, i);
        if (jt_shim_holds_nul(b->text, key) ||
            jt_jansson.json_object_setn_new_nocheck(object, key.ptr, key.len,
                                                    build(b, jt_at(value, i))) ||
            ((b->flags & JSON_REJECT_DUPLICATES) && jt_jansson.json_object_size(object) != i + 1)) {
            jt_jansson.json_delete(object);
            return NULL;
        }
    }
    return object;
}

static json_t *build(builder *b, jt_value value)
{
    switch (jt_type_of(value)) {
    case JT_STRING: {
        jt_str s = {"", 0};
        jt_as_string(value, &s);
        if (!(b->flags & JSON_ALLOW_NUL) && jt_shim_holds_nul(b->text, s))
            return NULL;
        return jt_jansson.json_stringn_nocheck(s.ptr, s.len);
    }
    case JT_INTEGER: {
        if (b->flags & JSON_DECODE_INT_AS_REAL)
            return build_real(b, value);
        int64_t integer;
        return jt_as_int64(value, &integer) == JT_OK ? jt_jansson.json_integer(integer) : NULL;
    }
    case JT_DOUBLE:
        return build_real(b, value);
    case JT_BOOL: {
        bool truth = false;
        jt_as_bool(value, &truth);
        return truth ? jt_jansson.json_true() : jt_jansson.json_false();
    }
    case JT_ARRAY:
        return build_array(b, value);
    case JT_OBJECT:
        return build_object(b, value);
    default:
        return jt_jansson.json_null();
    }
}

bool jt_jansson_has_hooks(void)
{
    json_free_t free_hook;
    jt_jansson.json_get_alloc_funcs(NULL, &free_hook);
    return free_hook != free;
}

json_t *jt_jansson_tree(const jt_shim_attempt *attempt, size_t flags)
{
    builder b = {.text = {attempt->text.ptr, attempt->value_end}, .flags = flags};
    /* A tree that is given up halfway could use up an arena that has room for the host's. */
    if (jt_jansson_has_hooks() && !zeros_are_certain(&b))
        return NULL;
    return build(&b, attempt->root);
}
