/* From a JSON Pointer to a place, for the edits by pointer and for patches. */
#include "edit/change.h"

#include "base/pointer.h"

static jt_status place_in_array(jt_str token, jt_place *place)
{
    if (!jt_pointer_read_index(token, &place->index))
        return JT_ERR_TYPE;
    if (place->index == JT_POINTER_END) {
        place->kind = JT_PLACE_BEFORE;
        place->index = jt_tape_count(*place->slot);
    }
    return JT_OK;
}

JT_ALWAYS_INLINE jt_status place_in_object(jt_change *change, jt_pointer_token token,
                                           jt_place *place)
{
    place->kind = JT_PLACE_KEY;
    place->key = token.text;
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

typedef jt_status path_step(jt_change *change, jt_place place, uint64_t **slot);

JT_ALWAYS_INLINE jt_status follow_pointer(jt_change *change, uint64_t *slot, jt_str pointer,
                                          jt_place_kind in_array, path_step *step, jt_place *place)
{
    *place = jt_place_self(slot);
    while (pointer.len > 0) {
        const jt_pointer_token token = jt_pointer_take_token(&pointer);
        jt_status status = step(change, *place, &slot);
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

jt_status jt_path_resolve(jt_change *change, uint64_t *slot, jt_str pointer, jt_place_kind in_array,
                          jt_place *place)
{
    change->met_repeat = false;
    return jt_pointer_is_well_formed(pointer)
               ? follow_pointer(change, slot, pointer, in_array, jt_change_find, place)
               : JT_ERR_POINTER;
}

jt_status jt_path_drop_hidden_slowly(jt_change *change, uint64_t *slot, jt_str pointer)
{
    jt_place last;
    return follow_pointer(change, slot, pointer, JT_PLACE_INDEX, jt_change_open, &last);
}
