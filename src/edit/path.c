#include "edit/path.h"

#include "base/pointer.h"

static jt_status place_in_array(jt_str token, jt_place *place)
{
    if (!jt_pointer_read_index(token, &place->index))
        return JT_ERR_TYPE;
    if (place->index == JT_POINTER_END) {
        place->kind = JT_PLACE_GAP;
        place->index = jt_tape_count(*place->slot);
    }
    return JT_OK;
}

static jt_status place_in_object(jt_change *change, jt_pointer_token token, jt_place *place)
{
    *place = jt_place_key(place->slot, token.text);
    if (token.key_len == token.text.len)
        return JT_OK;
    const jt_status status = jt_stack_reserve(&change->key, token.key_len);
    if (status)
        return status;
    char *const key = (char *)change->key.entries;
    for (size_t i = 0; i < token.key_len; i++)
        key[i] = jt_pointer_take_byte(&token.text.ptr);
    place->key = (jt_str){key, token.key_len};
    return JT_OK;
}

jt_status jt_path_resolve(jt_change *change, uint64_t *slot, jt_str pointer, jt_place_kind in_array,
                          jt_place *place)
{
    *place = jt_place_self(slot);
    if (!jt_pointer_is_well_formed(pointer))
        return JT_ERR_POINTER;
    while (pointer.len > 0) {
        const jt_pointer_token token = jt_pointer_take_token(&pointer);
        jt_status status = jt_change_find(change, *place, &slot);
        if (status)
            return status;
        *place = (jt_place){.kind = pointer.len > 0 ? JT_PLACE_INDEX : in_array, .slot = slot};
        status = jt_tape_type(*slot) == JT_ARRAY ? place_in_array(token.text, place)
                                                 : place_in_object(change, token, place);
        if (status)
            return status;
    }
    return JT_OK;
}
