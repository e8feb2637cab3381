/*
 * The fast loop: stage 2's state machine for the common cases. It runs from pass->place until it
 * meets anything else, and leaves pass->place there. Included once for each variant, with these
 * defined:
 *
 *   FAST_LOOP  the function's name
 *   SPANS      whether slots have spans
 *
 * Before each member or element, may_add_child checks two bounds: that MEMBER_POSITIONS are left in
 * the window, and that the lane has room for a key and a value. So the steps within one child check
 * neither. Every position lies in the window, and JT_READ_AHEAD bytes after it may be read, so no
 * step checks for the end of the text. Only brackets move `at` without taking a position, and
 * may_descend and ascend check it against the window's end themselves.
 *
 * Whatever fails a check, or is rare, or is wrong, ends the fast loop on the token that it could
 * not take, with all before it on the tape. step.h then takes that one token, or refuses it.
 *
 * Arrays and objects each have a copy of the steps for a value, so that the branch predictor learns
 * them apart.
 */
JT_NOINLINE static void FAST_LOOP(reader *r, jt_checkpoint *place)
{
    cursor c = {r->bytes + (place->offset - r->base), r->bytes, r->next, r->lane->next, r->lane};
    jt_expect expect;

    if (place->expect == JT_EXPECT_SEPARATOR)
        goto after_container;
    if (!has_positions(&c, r))
        return;
    if (place->expect == JT_EXPECT_COLON)
        goto colon;
    if (place->expect == JT_EXPECT_KEY)
        goto before_key;
    if (c.lane->kind == JT_LANE_OBJECT)
        goto member_value;
    if (c.lane->kind == JT_LANE_ARRAY)
        goto element;
    if (*c.at == '[')
        goto open_array;
    if (*c.at != '{')
        goto no_value;

open_object:
    if (!may_descend(&c, r))
        goto no_value;
    if (jt_unlikely(c.at[1] == '}')) {
        put(&c, r, JT_TAPE_OBJECT, c.at + 2, SPANS);
        goto after_container;
    }
    descend(&c, r, JT_LANE_OBJECT, SPANS);

before_key:
    if (!may_add_child(&c, r))
        goto no_key;
    reach_token(&c);
    if (jt_unlikely(*c.at != '"')) {
        if (*c.at == '}' && is_empty(&c, r))
            goto after_member;
        goto no_key;
    }
    if (!take_string(&c, r, SPANS))
        goto no_key;
colon:
    if (jt_unlikely(*c.at != ':')) {
        reach_token(&c);
        if (*c.at != ':')
            goto no_colon;
    }
    c.at++;
member_value:
    reach_token(&c);
    if (*c.at == '"') {
        if (!take_string(&c, r, SPANS))
            goto no_value;
    } else if (*c.at <= '9') {
        if (!take_number(&c, r, SPANS))
            goto no_value;
    } else if (*c.at == '{') {
        goto open_object;
    } else if (*c.at == '[') {
        goto open_array;
    } else if (!take_literal(&c, r, SPANS)) {
        goto no_value;
    }

after_member:
    if (jt_likely(*c.at == ',')) {
        c.at++;
        goto before_key;
    }
    if (*c.at != '}') {
        if (jt_unlikely(*c.at > ' ') || !has_positions(&c, r))
            goto no_separator;
        reach_token(&c);
        if (jt_unlikely(*c.at != '}'))
            goto after_member;
    }
    if (!ascend(&c, r, JT_TAPE_OBJECT, SPANS))
        goto no_separator;
    if (c.lane->kind == JT_LANE_OBJECT)
        goto after_member;
    if (jt_likely(c.lane->kind == JT_LANE_ARRAY))
        goto after_element;
    goto no_separator;

open_array:
    if (!may_descend(&c, r))
        goto no_value;
    if (jt_unlikely(c.at[1] == ']')) {
        put(&c, r, JT_TAPE_ARRAY, c.at + 2, SPANS);
        goto after_container;
    }
    descend(&c, r, JT_LANE_ARRAY, SPANS);

element:
    if (!may_add_child(&c, r))
        goto no_value;
    reach_token(&c);
    if (*c.at == '"') {
        if (!take_string(&c, r, SPANS))
            goto no_value;
    } else if (*c.at <= '9') {
        if (!take_number(&c, r, SPANS))
            goto no_value;
    } else if (*c.at == '{') {
        goto open_object;
    } else if (*c.at == '[') {
        goto open_array;
    } else if (!take_literal(&c, r, SPANS)) {
        if (*c.at != ']' || !is_empty(&c, r))
            goto no_value;
    }

after_element:
    if (jt_likely(*c.at == ',')) {
        c.at++;
        goto element;
    }
    if (*c.at != ']') {
        if (jt_unlikely(*c.at > ' ') || !has_positions(&c, r))
            goto no_separator;
        reach_token(&c);
        if (jt_unlikely(*c.at != ']'))
            goto after_element;
    }
    if (!ascend(&c, r, JT_TAPE_ARRAY, SPANS))
        goto no_separator;

after_container:
    if (c.lane->kind == JT_LANE_OBJECT)
        goto after_member;
    if (jt_likely(c.lane->kind == JT_LANE_ARRAY))
        goto after_element;

no_separator:
    expect = JT_EXPECT_SEPARATOR;
    goto stop;
no_colon:
    expect = JT_EXPECT_COLON;
    goto stop;
no_key:
    expect = JT_EXPECT_KEY;
    goto stop;
no_value:
    expect = JT_EXPECT_VALUE;
stop:
    place->offset = offset_of(&c, r, c.at);
    place->expect = expect;
    r->next = c.next;
    r->lane = c.lane;
    c.lane->next = c.out;
}

#undef FAST_LOOP
#undef SPANS
