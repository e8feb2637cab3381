#include "tree.h"

#include "table.h"

typedef struct builder {
    jt_str text;
    jt_json_c_maker maker;
} builder;

/* `depth` is the levels that are left, this value's included. A failure leaves nothing to free. */
static bool build(builder *b, jt_value value, int depth, json_object **out);

/*
 * Before 0.19, json-c joins a pair of surrogate escapes, and then tests the low 16 bits of the
 * result for a surrogate again. In UTF-8 those code points are 11110xxx 10xx1101 101xxxxx 10xxxxxx.
 */
static bool may_be_misread(jt_str text, jt_str s)
{
    if (jt_shim_is_verbatim(text, s))
        return false;
    const unsigned char *const bytes = (const unsigned char *)s.ptr;
    for (size_t i = 0; i + 3 < s.len; i++) {
        if (bytes[i] >= 0xF0 && (bytes[i + 1] & 0x0F) == 0x0D && bytes[i + 2] >= 0xA0)
            return true;
    }
    return false;
}

static json_object *new_string(const builder *b, jt_value value)
{
    jt_str s = {"", 0};
    jt_as_string(value, &s);
    return may_be_misread(b->text, s) ? NULL
                                      : jt_json_c.json_object_new_string_len(s.ptr, (int)s.len);
}

/* What json-c does past 64 bits depends on its version and flags. */
static json_object *new_integer(jt_value value)
{
    int64_t integer;
    if (jt_as_int64(value, &integer) == JT_OK)
        return jt_json_c.json_object_new_int64(integer);
    uint64_t large;
    return jt_as_uint64(value, &large) == JT_OK ? jt_json_c.json_object_new_uint64(large) : NULL;
}

/* json-c keeps a double's text, to print it as it was typed. Out of line for its buffer's sake. */
__attribute__((noinline)) static json_object *new_double(jt_value value)
{
    char typed[128];
    double number;
    jt_str text;
    if (jt_as_double(value, &number) != JT_OK || jt_as_number_text(value, &text) != JT_OK ||
        text.len >= sizeof typed)
        return NULL;
    if (text.len == 2) /* only -0 is that short */
        return jt_json_c.json_object_new_int64(0);
    jt_shim_copy(typed, text);
    return jt_json_c.json_object_new_double_s(number, typed);
}

static json_object *new_array(builder *b, jt_value value, int depth)
{
    const size_t size = jt_size(value);
    /* The capacity that json-c shrinks a parsed array to. */
    json_object *const array = jt_json_c.json_object_new_array_ext(size ? (int)size : 1);
    if (!array)
        return NULL;
    struct array_list *const list = jt_json_c.json_object_get_array(array);
    for (size_t i = 0; i < size; i++) {
        json_object *element;
        if (!build(b, jt_at(value, i), depth - 1, &element)) {
            jt_json_c.json_object_put(array);
            return NULL;
        }
        list->array[list->length++] = element;
    }
    return array;
}

static bool add_members(builder *b, json_object *object, jt_value value, int depth)
{
    const size_t size = jt_size(value);
    for (size_t i = 0; i < size; i++) {
        const jt_str key = jt_key_at(value, i);
        json_object *member;
        if (jt_shim_holds_nul(b->text, key) || may_be_misread(b->text, key) ||
            !build(b, jt_at(value, i), depth - 1, &member))
            return false;
        if (!jt_json_c_set(&b->maker, object, key, member, size - i)) {
            jt_json_c.json_object_put(member);
            return false;
        }
    }
    return jt_json_c_finish(object);
}

static json_object *new_object(builder *b, jt_value value, int depth)
{
    json_object *const object = jt_json_c_new_object(&b->maker, jt_size(value));
    if (!object || add_members(b, object, value, depth))
        return object;
    jt_json_c.json_object_put(object);
    return NULL;
}

static bool build(builder *b, jt_value value, int depth, json_object **out)
{
    if (depth < 1)
        return false;
    bool truth = false;
    switch (jt_type_of(value)) {
    case JT_STRING:
        *out = new_string(b, value);
        break;
    case JT_INTEGER:
        *out = new_integer(value);
        break;
    case JT_DOUBLE:
        *out = new_double(value);
        break;
    case JT_BOOL:
        jt_as_bool(value, &truth);
        *out = jt_json_c.json_object_new_boolean(truth);
        break;
    case JT_ARRAY:
        *out = new_array(b, value, depth);
        break;
    case JT_OBJECT:
        *out = new_object(b, value, depth);
        break;
    default:
        *out = NULL;
        return true;
    }
    return *out != NULL;
}

bool jt_json_c_tree(const jt_shim_attempt *attempt, int depth, json_object **tree)
{
    builder b;
    b.text = (jt_str){attempt->text.ptr, attempt->value_end};
    jt_json_c_maker_init(&b.maker, b.text.len);
    return build(&b, attempt->root, depth, tree);
}
