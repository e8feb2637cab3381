/* Finding values by key and by JSON Pointer. */
#include "base/pointer.h"
#include "document/doc.h"
#include "document/members.h"
#include "jtape/inline.h"

/* `key_len` is the length of the key that `wanted` stands for. */
JT_ALWAYS_INLINE jt_value find_member(jt_value object, jt_str wanted, size_t key_len,
                                      jt_key_test *test)
{
    if (!object.slot_)
        return object;
    if (!jt_tape_is_object(*object.slot_))
        return jt_tape_missing(JT_ERR_TYPE);
    const uint64_t *const slot = jt_find_member(object.doc_, *object.slot_, wanted, key_len, test);
    return slot ? jt_value_at(object.doc_, slot) : jt_tape_missing(JT_ERR_NOT_FOUND);
}

JT_NOINLINE static jt_value get_from_any_object(jt_value object, const char *key, size_t len)
{
    if ((!key && len) || jt_is_negative_size(len))
        return object.slot_ ? jt_tape_missing(JT_ERR_ARGUMENT) : object;
    return find_member(object, (jt_str){key, len}, len, jt_same_key);
}

jt_value jt_getn(jt_value object, const char *key, size_t len)
{
    /* A longer key needs a call of memcmp, and so a frame, which the usual key does not pay for. */
    const uint64_t *slot;
    if (jt_unlikely(!key || len > 16 || !jt_inline_find(object, key, len, &slot)))
        return get_from_any_object(object, key, len);
    return slot ? jt_value_at(object.doc_, slot) : jt_tape_missing(JT_ERR_NOT_FOUND);
}

jt_value jt_get(jt_value object, const char *key)
{
    return jt_getn(object, key, key ? strlen(key) : SIZE_MAX);
}

static jt_value element_at_token(jt_value array, jt_str token)
{
    size_t index;
    return jt_pointer_read_index(token, &index) ? jt_inline_at(array, index)
                                                : jt_tape_missing(JT_ERR_TYPE);
}

jt_value jt_pointern(jt_value v, const char *pointer, size_t len)
{
    jt_str rest = {pointer, len};
    /* All of it is checked first, so that a typo shows whatever the document holds. */
    if (v.slot_ && !jt_pointer_is_well_formed(rest))
        return jt_tape_missing(JT_ERR_POINTER);
    while (rest.len > 0 && v.slot_) {
        const jt_pointer_token token = jt_pointer_take_token(&rest);
        if (jt_tape_type(*v.slot_) == JT_ARRAY)
            v = element_at_token(v, token.text);
        else if (token.key_len < token.text.len)
            v = find_member(v, token.text, token.key_len, jt_pointer_token_is);
        else
            v = jt_getn(v, token.text.ptr, token.text.len);
    }
    return v;
}

jt_value jt_pointer(jt_value v, const char *pointer)
{
    return jt_pointern(v, pointer, pointer ? strlen(pointer) : SIZE_MAX);
}
