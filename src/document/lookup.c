/* Finding values by key and by JSON Pointer. */
#include "base/str.h"
#include "document/doc.h"
#include "jtape/inline.h"

typedef bool key_test(jt_str key, jt_str wanted);

/* Searches from the end, because the last of equal keys counts. `key_len` is the key's length. */
JT_ALWAYS_INLINE jt_value find_member(jt_value object, jt_str wanted, size_t key_len,
                                      key_test *test)
{
    if (!object.slot_)
        return object;
    const uint64_t word = *object.slot_;
    if (!jt_tape_is_object(word))
        return jt_tape_missing(JT_ERR_TYPE);
    const size_t slot_words = object.doc_->head.slot_words;
    for (size_t i = jt_tape_count(word); i-- > 0;) {
        const uint64_t *const slot = jt_tape_child(word, i, 2 * slot_words);
        const jt_str key = jt_tape_string(object.doc_, *slot);
        if (key.len == key_len && test(key, wanted))
            return jt_value_at(object.doc_, slot + slot_words);
    }
    return jt_tape_missing(JT_ERR_NOT_FOUND);
}

jt_value jt_getn(jt_value object, const char *key, size_t len)
{
    if ((!key && len) || jt_is_negative_size(len))
        return object.slot_ ? jt_tape_missing(JT_ERR_ARGUMENT) : object;
    return find_member(object, (jt_str){key, len}, len, jt_same_bytes);
}

jt_value jt_get(jt_value object, const char *key)
{
    return jt_getn(object, key, key ? strlen(key) : SIZE_MAX);
}

/* `token` is well formed, and as long as `key` once its escapes are read. */
static bool equals_token(jt_str key, jt_str token)
{
    const char *t = token.ptr;
    for (size_t i = 0; i < key.len; i++, t++) {
        const int byte = *t != '~' ? *t : *++t == '0' ? '~' : '/';
        if (byte != key.ptr[i])
            return false;
    }
    return true;
}

static jt_value element_at_token(jt_value array, jt_str token)
{
    /* "-" is the place after the last element, which never holds a value. */
    if (token.len == 1 && token.ptr[0] == '-')
        return jt_tape_missing(JT_ERR_NOT_FOUND);
    if (token.len == 0 || (token.len > 1 && token.ptr[0] == '0'))
        return jt_tape_missing(JT_ERR_TYPE);
    size_t index = 0;
    for (size_t i = 0; i < token.len; i++) {
        if (token.ptr[i] < '0' || token.ptr[i] > '9')
            return jt_tape_missing(JT_ERR_TYPE);
        index = jt_min(index, SIZE_MAX / 16) * 10 + (size_t)(token.ptr[i] - '0');
    }
    return jt_inline_at(array, index);
}

static bool is_well_formed(const char *pointer, size_t len)
{
    if (len && (!pointer || jt_is_negative_size(len) || pointer[0] != '/'))
        return false;
    for (size_t i = 0; i < len; i++)
        if (pointer[i] == '~' && (i + 1 == len || (pointer[i + 1] != '0' && pointer[i + 1] != '1')))
            return false;
    return true;
}

jt_value jt_pointern(jt_value v, const char *pointer, size_t len)
{
    /* All of it is checked first, so that a typo shows whatever the document holds. */
    if (v.slot_ && !is_well_formed(pointer, len))
        return jt_tape_missing(JT_ERR_POINTER);
    for (size_t at = 0; at < len && v.slot_;) {
        jt_str token = {pointer + ++at, 0};
        size_t escapes = 0;
        for (; at < len && pointer[at] != '/'; at++, token.len++)
            escapes += pointer[at] == '~';
        if (jt_tape_type(*v.slot_) == JT_ARRAY)
            v = element_at_token(v, token);
        else if (escapes)
            v = find_member(v, token, token.len - escapes, equals_token);
        else
            v = jt_getn(v, token.ptr, token.len);
    }
    return v;
}

jt_value jt_pointer(jt_value v, const char *pointer)
{
    return jt_pointern(v, pointer, pointer ? strlen(pointer) : SIZE_MAX);
}
