#include "edit/path.h"

/* jt_pointer is the judge of what is well formed. From a null, all else is a wrong type. */
static bool is_well_formed_path(const jt_doc *doc, jt_str pointer)
{
    const uint64_t null = JT_TAPE_NULL;
    const jt_value reached = jt_pointern(jt_value_at(doc, &null), pointer.ptr, pointer.len);
    return jt_status_of(reached) != JT_ERR_POINTER;
}

/* A token follows its slash. */
static jt_status place_in_array(const jt_doc *doc, jt_str token, jt_place *place)
{
    const jt_value array = jt_value_at(doc, place->slot);
    if (jt_status_of(jt_pointern(array, token.ptr - 1, token.len + 1)) == JT_ERR_TYPE)
        return JT_ERR_TYPE;
    if (token.ptr[0] == '-') {
        place->kind = JT_PLACE_GAP;
        place->index = jt_size(array);
        return JT_OK;
    }
    for (size_t i = 0; i < token.len && place->index <= jt_size(array); i++)
        place->index = place->index * 10 + (size_t)(token.ptr[i] - '0');
    return JT_OK;
}

static jt_status place_in_object(jt_change *change, jt_str token, jt_place *place)
{
    *place = jt_place_key(place->slot, token);
    if (!memchr(token.ptr, '~', token.len))
        return JT_OK;
    const jt_status status = jt_stack_reserve(&change->key, token.len);
    if (status)
        return status;
    uint8_t *const key = change->key.entries;
    size_t len = 0;
    for (size_t i = 0; i < token.len; i++)
        key[len++] = token.ptr[i] != '~'     ? (uint8_t)token.ptr[i]
                     : token.ptr[++i] == '0' ? '~'
                                             : '/';
    place->key = (jt_str){(const char *)key, len};
    return JT_OK;
}

jt_status jt_path_resolve(jt_change *change, uint64_t *slot, jt_str pointer, jt_place_kind in_array,
                          jt_place *place)
{
    *place = jt_place_self(slot);
    if (!is_well_formed_path(change->doc, pointer))
        return JT_ERR_POINTER;
    for (size_t at = 0; at < pointer.len;) {
        jt_str token = {pointer.ptr + ++at, 0};
        for (; at < pointer.len && pointer.ptr[at] != '/'; at++)
            token.len++;
        jt_status status = jt_change_find(change, *place, &slot);
        if (status)
            return status;
        *place = (jt_place){.kind = at < pointer.len ? JT_PLACE_INDEX : in_array, .slot = slot};
        status = jt_tape_type(*slot) == JT_ARRAY ? place_in_array(change->doc, token, place)
                                                 : place_in_object(change, token, place);
        if (status)
            return status;
    }
    return JT_OK;
}
