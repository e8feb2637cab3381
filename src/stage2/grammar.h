/*
 * Stage 2's state machine. Included once for each variant, with these defined:
 *
 *   GRAMMAR  the function's name
 *   SPANS    whether slots have spans
 *
 * Arrays and objects have a copy each of the steps for a value, so that the branch predictor learns
 * them apart. Every way out names what was expected at c.at, for the scalar kernel to go on from.
 */
JT_NOINLINE static bool GRAMMAR(jt_pass *pass)
{
    jt_builder *const b = pass->builder;
    reader r;
    cursor c = {.at = pass->place.offset, .lane = b->lanes, .out = b->root};
    size_t bracket;
    bool accepted = false;

    if (pass->indexed.next) {
        reader_open_indexed(&r, pass);
    } else {
        reader_open(&r, pass);
        if (!next_window(&r))
            goto stop;
    }
    follow_reader(&c, &r);
    if (pass->place.expect == JT_EXPECT_SEPARATOR)
        goto after_root;
    if (!reach_token(&c, &r))
        goto no_value;
    if (*here(&c) == '{')
        goto open_object;
    if (*here(&c) == '[')
        goto open_array;
    if (!take_slowly(&c, &r, *here(&c) == '"' ? read_any_string : read_any_bare_scalar, SPANS))
        goto no_value;
    goto after_root;

open_object:
    bracket = c.at;
    if (!may_descend(&c, &r, b))
        goto no_value;
    c.at++;
    if (!reach_token(&c, &r))
        goto no_container;
    if (*here(&c) == '}') {
        if (!put(&c, &r, JT_TAPE_OBJECT, bracket, c.at + 1, SPANS))
            goto no_container;
        goto after_container;
    }
    descend(&c, JT_LANE_OBJECT, bracket, SPANS);
    if (jt_unlikely(*here(&c) != '"'))
        goto no_key;

key:
    if (!make_room(&c, &r) || !take_string(&c, &r, SPANS))
        goto no_key;
    if (jt_unlikely(*here(&c) != ':') && (!reach_token(&c, &r) || *here(&c) != ':'))
        goto no_colon;
    c.at++;
    if (!reach_token(&c, &r))
        goto no_value;
    if (*here(&c) == '"') {
        if (!take_string(&c, &r, SPANS))
            goto no_value;
    } else if (*here(&c) <= '9') {
        if (!take_bare_scalar(&c, &r, true, SPANS))
            goto no_value;
    } else if (*here(&c) == '{') {
        goto open_object;
    } else if (*here(&c) == '[') {
        goto open_array;
    } else if (!take_bare_scalar(&c, &r, false, SPANS)) {
        goto no_value;
    }

after_member:
    if (*here(&c) == ',') {
        c.at++;
        if (*here(&c) == '"')
            goto key;
        if (!reach_token(&c, &r))
            goto no_key;
        if (jt_likely(*here(&c) == '"'))
            goto key;
        if (*here(&c) != '}' || !(pass->flags & JT_ALLOW_TRAILING_COMMAS))
            goto no_key;
    } else if (*here(&c) != '}') {
        if (*here(&c) > ' ' || !skip_space(&c, &r))
            goto no_separator;
        if (jt_unlikely(*here(&c) != '}'))
            goto after_member;
    }
    if (!ascend(&c, &r, JT_TAPE_OBJECT, SPANS))
        goto no_separator;
    if (c.lane->kind == JT_LANE_OBJECT)
        goto after_member;
    if (jt_likely(c.lane->kind == JT_LANE_ARRAY))
        goto after_element;
    goto after_root;

open_array:
    bracket = c.at;
    if (!may_descend(&c, &r, b))
        goto no_value;
    c.at++;
    if (!reach_token(&c, &r))
        goto no_container;
    if (*here(&c) == ']') {
        if (!put(&c, &r, JT_TAPE_ARRAY, bracket, c.at + 1, SPANS))
            goto no_container;
        goto after_container;
    }
    descend(&c, JT_LANE_ARRAY, bracket, SPANS);

element:
    if (!make_room(&c, &r))
        goto no_value;
    if (*here(&c) == '"') {
        if (!take_string(&c, &r, SPANS))
            goto no_value;
    } else if (*here(&c) <= '9') {
        if (!take_bare_scalar(&c, &r, true, SPANS))
            goto no_value;
    } else if (*here(&c) == '{') {
        goto open_object;
    } else if (*here(&c) == '[') {
        goto open_array;
    } else if (jt_unlikely(*here(&c) == ']') && (pass->flags & JT_ALLOW_TRAILING_COMMAS)) {
        goto after_element;
    } else if (!take_bare_scalar(&c, &r, false, SPANS)) {
        goto no_value;
    }

after_element:
    if (*here(&c) == ',') {
        c.at++;
        if (!reach_token(&c, &r))
            goto no_value;
        goto element;
    }
    if (*here(&c) != ']') {
        if (*here(&c) > ' ' || !skip_space(&c, &r))
            goto no_separator;
        if (jt_unlikely(*here(&c) != ']'))
            goto after_element;
    }
    if (!ascend(&c, &r, JT_TAPE_ARRAY, SPANS))
        goto no_separator;

after_container:
    if (c.lane->kind == JT_LANE_OBJECT)
        goto after_member;
    if (jt_likely(c.lane->kind == JT_LANE_ARRAY))
        goto after_element;

after_root:
    if (pass->flags & JT_ONE_VALUE) {
        accepted = true;
        pass->indexed.next = c.next;
    } else if (stay_in_window(&c, &r) && reach_token(&c, &r)) {
        pass->place = (jt_checkpoint){c.at, 0, JT_EXPECT_SEPARATOR};
        if (jt_unlikely(pass->at_edge) && pass->at_edge(pass)) {
            c.at = pass->place.offset;
            c.lane = b->lanes + pass->place.depth;
            c.out = c.lane->next;
            goto after_container;
        }
        accepted = c.at == pass->end;
    }

no_separator:
    pass->place.expect = JT_EXPECT_SEPARATOR;
    goto stop;
no_colon:
    pass->place.expect = JT_EXPECT_COLON;
    goto stop;
no_key:
    pass->place.expect = JT_EXPECT_KEY;
    goto stop;
no_container:
    c.at = bracket;
no_value:
    pass->place.expect = JT_EXPECT_VALUE;
stop:
    pass->place.offset = c.at;
    pass->place.depth = (size_t)(c.lane - b->lanes);
    if (pass->place.depth)
        c.lane->next = c.out;
    reader_close(&r);
    return accepted;
}

#undef GRAMMAR
#undef SPANS
