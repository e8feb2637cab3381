/*
 * The shape engine's loop. It runs from pass->place to the end of the stretch, or to whatever it
 * does not take, and leaves pass->place there. Included once for each variant, with these defined:
 *
 *   SHAPE_LOOP  the function's name
 *   SPANS       whether slots have spans
 *
 * The end of the stretch is checked before each gap and each element, and nothing else checks for
 * the end of the text. From one check to the next the loop reads at most 65 bytes of a gap, or of a
 * comma and an indent; and then 128 of a string, or 66 of a number. So it stays within
 * JT_SHAPE_MARGIN of the stretch's end. Whatever is longer than that checks for itself, and is
 * followed by a check here.
 *
 * Arrays and objects each have a copy of the steps for a value, so that the branch predictor learns
 * them apart. True if it finished the stretch. Once memory has run out, the place means nothing.
 */
JT_NOINLINE static bool SHAPE_LOOP(shape_state *f, jt_checkpoint *place)
{
    jt_lane *const lane = f->builder->lanes + place->depth;
    shape_cursor t = {address_in(f->view, place->offset), lane->next, lane, f->gap};
    jt_gap *guess;
    parsed_gap missed;
    bool finished = false;

    if (place->expect == JT_EXPECT_SEPARATOR)
        goto after_container;
    jt_assert(place->expect == JT_EXPECT_VALUE);
    if (t.lane->kind == JT_LANE_OBJECT)
        goto member_value;
    if (t.lane->kind == JT_LANE_ARRAY)
        goto element;
    if (jt_unlikely(*t.at <= ' ')) {
        t.at = pass_whitespace(t.at, f->stretch_end);
        if (t.at >= f->stretch_end)
            goto value_at_end;
    }
    if (*t.at == '[')
        goto open_array;
    if (*t.at != '{')
        goto no_value;

open_object:
    if (!has_deeper_lane(&t, f))
        goto no_value;
    if (t.at[1] == '}') {
        put_token(&t, f, (token){JT_TAPE_OBJECT, t.at + 2}, SPANS);
        goto after_container;
    }
    if (jt_unlikely(t.at >= f->stretch_end))
        goto value_at_end;
    enter_shape_lane(&t, f, JT_LANE_OBJECT, SPANS);
    guess = t.gap->inner[0];
    if (jt_likely(gap_matches(guess, t.at)))
        goto predicted;
    f->credit -= PRICE_OF_SECOND_GUESS;
    guess = t.gap->inner[1];
    if (gap_matches(guess, t.at))
        goto predicted;
    guess = take_missed_gap(f, t.at, t.gap, true, &missed);
    if (guess)
        goto mispredicted;
    place->expect = JT_EXPECT_KEY;
    goto stop;

after_member:
    if (jt_unlikely(t.at >= f->stretch_end))
        goto separator_at_end;
    guess = t.gap->next[0];
    if (jt_unlikely(!gap_matches(guess, t.at))) {
        f->credit -= PRICE_OF_SECOND_GUESS;
        guess = t.gap->next[1];
        if (!gap_matches(guess, t.at)) {
            guess = take_missed_gap(f, t.at, t.gap, false, &missed);
            if (guess)
                goto mispredicted;
            goto no_separator;
        }
    }
predicted:
    t.gap = guess;
    if (t.gap->key == JT_NO_WORD) {
        t.at += t.gap->len;
        goto close_object;
    }
    if (!find_room(&t, f))
        goto no_separator;
    put_known_key(&t, f, SPANS);
    __builtin_prefetch(t.at + 2048);

member_value:
    if (*t.at == '"') {
        if (put_shape_string(&t, f, SPANS))
            goto after_member;
    } else if (*t.at <= '9') {
        if (put_member_number(&t, f, SPANS))
            goto after_member;
    } else if (*t.at == '{') {
        goto open_object;
    } else if (*t.at == '[') {
        goto open_array;
    } else if (put_shape_literal(&t, f, SPANS)) {
        goto after_member;
    }
    if (!jt_is_json_space((char)*t.at))
        goto no_value;
    t.at = pass_whitespace(t.at, f->stretch_end);
    goto member_value_unless_at_end;

mispredicted:
    t.gap = guess;
    if (missed.key.word == JT_NO_WORD) {
        t.at = missed.end;
        goto close_object;
    }
    if (!find_room(&t, f))
        goto no_separator;
    t.at = missed.quote;
    put_token(&t, f, missed.key, SPANS);
    t.at = missed.end;
member_value_unless_at_end:
    if (jt_likely(t.at < f->stretch_end))
        goto member_value;
    goto value_at_end;

close_object:
    leave_shape_lane(&t, f, JT_TAPE_OBJECT, SPANS);
    if (t.lane->kind == JT_LANE_OBJECT)
        goto after_member;
    if (jt_likely(t.lane->kind == JT_LANE_ARRAY))
        goto after_element;
    goto no_separator;

open_array:
    if (!has_deeper_lane(&t, f))
        goto no_value;
    if (t.at[1] == ']') {
        put_token(&t, f, (token){JT_TAPE_ARRAY, t.at + 2}, SPANS);
        goto after_container;
    }
    if (jt_unlikely(t.at >= f->stretch_end))
        goto value_at_end;
    enter_shape_lane(&t, f, JT_LANE_ARRAY, SPANS);
    pass_indent(&t, &t.lane->indent);

element:
    if (!find_room(&t, f))
        goto no_value;
    if (*t.at == '"') {
        f->credit -= PRICE_OF_STRING_ELEMENT;
        if (put_shape_string(&t, f, SPANS))
            goto after_element;
    } else if (*t.at <= '9') {
        if (put_shape_number(&t, f, SPANS)) {
            f->credit -= PRICE_OF_BARE_ELEMENT;
            put_more_numbers(&t, f, SPANS);
            goto after_element;
        }
    } else if (*t.at == '{') {
        goto open_object;
    } else if (*t.at == '[') {
        goto open_array;
    } else if (put_shape_literal(&t, f, SPANS)) {
        f->credit -= PRICE_OF_BARE_ELEMENT;
        goto after_element;
    } else if (*t.at == ']' && t.out == t.lane->first && !f->pass->edges) {
        goto close_array; /* but not in a cut range, whose first lane is empty after a comma too */
    }
    if (!jt_is_json_space((char)*t.at))
        goto no_value;
    t.at = pass_whitespace(t.at, f->stretch_end);
    if (t.at < f->stretch_end)
        goto element;
    goto value_at_end;

after_element:
    if (jt_unlikely(t.at >= f->stretch_end))
        goto separator_at_end;
    if (jt_likely(*t.at == ',')) {
        t.at++;
        pass_indent(&t, &t.lane->indent);
        goto element;
    }
    pass_indent(&t, &t.lane->closing_indent);
    if (jt_unlikely(*t.at != ']')) {
        if (*t.at == ',' || jt_is_json_space((char)*t.at))
            goto after_element;
        goto no_separator;
    }
close_array:
    t.at++;
    leave_shape_lane(&t, f, JT_TAPE_ARRAY, SPANS);

after_container:
    if (t.lane->kind == JT_LANE_OBJECT)
        goto after_member;
    if (jt_likely(t.lane->kind == JT_LANE_ARRAY))
        goto after_element;
    goto no_separator;

separator_at_end:
    finished = true;
no_separator:
    place->expect = JT_EXPECT_SEPARATOR;
    goto stop;
value_at_end:
    finished = true;
no_value:
    place->expect = JT_EXPECT_VALUE;
stop:
    place->offset = offset_in(f->view, t.at);
    place->depth = (size_t)(t.lane - f->builder->lanes);
    t.lane->next = t.out;
    f->gap = t.gap;
    return finished;
}

#undef SHAPE_LOOP
#undef SPANS
