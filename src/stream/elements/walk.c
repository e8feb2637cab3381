/*
 * The walk through a document to its elements: see elements.h. Each step below returns GO_ON, or
 * what jt_elements_next is to return.
 */
#include "base/error.h"
#include "stream/elements/elements.h"

#define GO_ON JT_ERR_EMPTY

static bool is_inside(const jt_elements *e)
{
    return e->depth > e->tokens;
}

static jt_checker *checker_here(jt_elements *e)
{
    return is_inside(e) ? &e->inner : &e->outer;
}

static void check_and_pass(jt_elements *e, jt_splitter *s, size_t len)
{
    jt_checker_feed(checker_here(e), (jt_str){s->rest.ptr, len});
    jt_elements_pass(e, s, len);
}

/* Must be called before the chunk is given back. */
static jt_location exact_place(jt_elements *e, jt_splitter *s)
{
    s->place = jt_location_after(s->place, (jt_str){s->rest.ptr - e->uncounted, e->uncounted});
    e->uncounted = 0;
    return s->place;
}

/* ---- The end --------------------------------------------------------------------------------- */

/* Ends the stream with e->err. */
static jt_status give_fault(jt_elements *e, jt_splitter *s, jt_str around, size_t offset,
                            jt_frame *frame)
{
    *frame = (jt_frame){.text = around,
                        .offset = offset,
                        .place = {e->err.line, 1},
                        .kind = JT_FRAME_FAULT,
                        .fault = &e->err};
    e->state = JT_WALK_FAILING;
    s->ended = true;
    return JT_OK;
}

static jt_status give_checkers_fault(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    const jt_checker *const c = checker_here(e);
    e->err = c->err;
    return give_fault(e, s, (jt_str){c->excerpt, c->excerpt_len}, c->excerpt_offset, frame);
}

static jt_status start_failing(jt_elements *e)
{
    e->state = JT_WALK_FAILING;
    return GO_ON;
}

/* At the key that is being cut, unless a fault comes before its end. */
static jt_status fail_at_key(jt_elements *e, jt_splitter *s, jt_status status, const char *message,
                             jt_frame *frame)
{
    if (!jt_checker_look(checker_here(e)))
        return start_failing(e);
    jt_error_set(&e->err, status, message);
    e->err.offset = e->token_offset;
    e->err.line = e->token_place.line;
    e->err.column = e->token_place.column;
    return give_fault(e, s, (jt_str){"", 0}, e->token_offset, frame);
}

static jt_status end_input(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    jt_checker_finish(checker_here(e));
    if (checker_here(e)->err.status != JT_OK)
        return give_checkers_fault(e, s, frame);
    if (e->outcome == JT_OK)
        return jt_splitter_end(s);
    jt_error_set(&e->err, e->outcome,
                 e->outcome == JT_ERR_TYPE
                     ? "the pointer of elements (--each) leads to no array or object, but to or "
                       "through another type"
                     : "the document has nothing at the pointer of elements (--each)");
    return give_fault(e, s, (jt_str){"", 0}, s->offset, frame);
}

/* A member's key must outlast the chunk. */
static bool carry_key(jt_elements *e, jt_splitter *s)
{
    const jt_str key = e->key;
    e->key.ptr = NULL;
    return !key.ptr || jt_buffer_append(&s->carry, s->heap, key, s->max_record + 1);
}

static jt_status end_chunk(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    if (s->last_chunk)
        return end_input(e, s, frame);
    exact_place(e, s);
    jt_checker_glance(checker_here(e));
    if (checker_here(e)->err.status != JT_OK)
        return give_checkers_fault(e, s, frame);
    if (checker_here(e)->faulty)
        e->state = JT_WALK_FAILING;
    if (!carry_key(e, s))
        return fail_at_key(e, s, JT_ERR_NO_MEMORY, NULL, frame) == JT_OK ? JT_OK : JT_NEED_INPUT;
    return JT_NEED_INPUT;
}

/* ---- Keys ------------------------------------------------------------------------------------ */

static void begin_token(jt_elements *e, jt_splitter *s, jt_walk_state state)
{
    e->state = state;
    e->token_offset = s->offset;
    e->token_place = exact_place(e, s);
}

static void forget_key(jt_elements *e, jt_splitter *s)
{
    e->key = (jt_str){NULL, 0};
    s->carry.len = 0;
}

static jt_status end_key(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    e->state = JT_WALK_IN_GAP;
    if (is_inside(e) && !(e->outer.settings.flags & JT_REJECT_DUPLICATES))
        return GO_ON;
    jt_str key;
    if (!jt_elements_read_key(e, e->key.ptr ? e->key : (jt_str){s->carry.bytes, e->key.len}, &key,
                              NULL))
        return fail_at_key(e, s, e->key_failure, NULL, frame);
    if (is_inside(e)) {
        const jt_status status = jt_elements_add_key(e, key);
        return status == JT_OK
                   ? GO_ON
                   : fail_at_key(e, s, status,
                                 status == JT_ERR_DUPLICATE_KEY ? JT_DUPLICATE_KEY_MESSAGE : NULL,
                                 frame);
    }
    jt_way_step *const step = &e->steps[e->depth - 1];
    e->leads_on = key.len == step->token.key_len && jt_pointer_token_is(key, step->token.text);
    forget_key(e, s);
    if (e->leads_on && step->key_met)
        return fail_at_key(e, s, JT_ERR_DUPLICATE_KEY,
                           "a key on the way to the elements (--each) occurs twice, and only its "
                           "first value was read",
                           frame);
    step->key_met |= e->leads_on;
    return GO_ON;
}

static jt_status cut_key(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    /* No byte of a key takes more than the six of a \u escape. */
    const size_t most = is_inside(e) ? s->max_record : 6 * e->steps[e->depth - 1].token.key_len + 2;
    const size_t room = most - e->key.len, seen = jt_min(s->rest.len, room + 1);
    const size_t end = jt_boundary_find(&s->boundary, s->rest.ptr, seen), len = jt_min(end, seen);
    const jt_str part = {s->rest.ptr, len};
    check_and_pass(e, s, len);
    if (len > room && is_inside(e))
        return fail_at_key(e, s, JT_ERR_TOO_LARGE, JT_TOO_LARGE_MESSAGE, frame);
    if (len > room) { /* it is not the key on the way */
        forget_key(e, s);
        e->state = end == JT_NO_BOUNDARY ? JT_WALK_IN_OTHER_VALUE : JT_WALK_IN_GAP;
        return GO_ON;
    }
    const bool in_chunk = e->key.len == 0 && end != JT_NO_BOUNDARY;
    if (!in_chunk && !jt_buffer_append(&s->carry, s->heap, part, most))
        return fail_at_key(e, s, JT_ERR_NO_MEMORY, NULL, frame);
    e->key = (jt_str){in_chunk ? part.ptr : NULL, e->key.len + len};
    return end == JT_NO_BOUNDARY ? GO_ON : end_key(e, s, frame);
}

/* ---- Elements -------------------------------------------------------------------------------- */

/* The element began in an earlier chunk, or goes on in a later one: it joins its key in the carry.
 */
static jt_status carry_element(jt_elements *e, jt_splitter *s, size_t len, jt_frame *frame)
{
    if (e->state != JT_WALK_IN_ELEMENT)
        begin_token(e, s, JT_WALK_IN_ELEMENT);
    frame->offset = e->token_offset;
    frame->place = e->token_place;
    if (!carry_key(e, s) ||
        !jt_buffer_append(&s->carry, s->heap, (jt_str){s->rest.ptr, len}, s->max_record + 1))
        return jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);
    jt_elements_pass(e, s, len);
    if (frame->kind == JT_FRAME_UNFINISHED) {
        exact_place(e, s);
        return JT_NEED_INPUT;
    }
    frame->key = (jt_str){e->in_object ? s->carry.bytes : NULL, e->key.len};
    frame->text = (jt_str){s->carry.bytes + e->key.len, s->carry.len - e->key.len};
    frame->index = e->count++;
    s->carry_given = true;
    s->looked_at = 0;
    e->state = JT_WALK_AFTER_ELEMENT;
    e->after_string = frame->text.len > 0 && frame->text.ptr[0] == '"';
    e->last_len = frame->text.len;
    return JT_OK;
}

/* The key counts towards max_record. The end of a number shows only in the byte after it. */
static jt_status cut_element(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    const size_t room = s->max_record - s->carry.len - (e->key.ptr ? e->key.len : 0);
    const size_t seen = jt_min(s->rest.len, room + 1);
    const size_t end = jt_boundary_find(&s->boundary, s->rest.ptr, seen), len = jt_min(end, seen);
    *frame = (jt_frame){.key = e->key};
    if (len > room)
        frame->kind = JT_FRAME_TOO_LARGE;
    else if (end == JT_NO_BOUNDARY)
        frame->kind = s->last_chunk ? JT_FRAME_CUT_OFF : JT_FRAME_UNFINISHED;
    else if (jt_boundary_is_bare(&s->boundary))
        frame->kind = JT_FRAME_BARE;
    s->ended = frame->kind == JT_FRAME_TOO_LARGE || frame->kind == JT_FRAME_CUT_OFF;

    if (s->carry.len > 0 || frame->kind == JT_FRAME_UNFINISHED)
        return carry_element(e, s, jt_min(len, room), frame);
    jt_elements_take(e, s, 0, jt_min(len, room), frame);
    return JT_OK;
}

static jt_status leave_element(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    e->key = (jt_str){NULL, 0};
    jt_boundary_restart(&s->boundary);
    const size_t start = jt_elements_peek(e, s, &e->key);
    if (start > 0) {
        jt_elements_pass(e, s, start);
        return cut_element(e, s, frame);
    }
    static const char *const stand_ins[2][2] = {{"[null", " [\"\""}, {"{\"\":null", "{\"\":\"\""}};
    e->key = (jt_str){NULL, 0};
    e->state = JT_WALK_IN_GAP;
    jt_checker_start(&e->inner, stand_ins[e->in_object][e->after_string], s->offset,
                     exact_place(e, s));
    return GO_ON;
}

/* ---- Containers on the way ------------------------------------------------------------------- */

static jt_status descend_on_way(jt_elements *e, jt_splitter *s)
{
    const bool object = s->rest.ptr[0] == '{';
    check_and_pass(e, s, 1);
    if (e->depth == e->tokens && !jt_checker_look(&e->outer))
        return start_failing(e);
    jt_way_step *const step = &e->steps[e->depth++];
    step->in_object = e->wants_key = object;
    step->key_met = false;
    step->commas_left = SIZE_MAX;
    if (is_inside(e)) {
        e->in_object = object;
        e->outcome = JT_OK;
        const char *const stand_in = object ? "   {" : "   [";
        jt_checker_start(&e->inner, stand_in + (s->offset == 1 ? 3 : 0), s->offset,
                         exact_place(e, s));
    } else if (!object && !jt_pointer_read_index(step->token.text, &step->commas_left)) {
        e->outcome = JT_ERR_TYPE;
        step->commas_left = SIZE_MAX;
    }
    e->leads_on = step->commas_left == 0;
    return GO_ON;
}

static jt_status ascend_on_way(jt_elements *e, jt_splitter *s)
{
    e->wants_key = e->leads_on = false;
    if (!is_inside(e)) {
        e->depth -= e->depth > 0;
        check_and_pass(e, s, 1);
        return GO_ON;
    }
    /* Both checkers get this bracket. */
    const jt_str bracket = {s->rest.ptr, 1};
    jt_checker_skip_to(&e->outer, s->offset, exact_place(e, s));
    check_and_pass(e, s, 1);
    if (!jt_checker_look(&e->inner))
        return start_failing(e);
    forget_key(e, s);
    e->depth--;
    jt_checker_feed(&e->outer, bracket);
    return GO_ON;
}

static void take_comma(jt_elements *e, jt_way_step *step)
{
    e->wants_key = step->in_object;
    e->leads_on = step->commas_left == 1;
    step->commas_left = step->commas_left - 1 < SIZE_MAX - 1 ? step->commas_left - 1 : SIZE_MAX;
}

/* At a token that is a child of the innermost container on the way, or stands between those. */
static jt_status take_way_token(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    const char c = s->rest.ptr[0];
    if (c == ']' || c == '}')
        return ascend_on_way(e, s);
    if (c == ',' || c == ':') {
        if (c == ',' && e->depth > 0)
            take_comma(e, &e->steps[e->depth - 1]);
        check_and_pass(e, s, 1);
        return GO_ON;
    }
    if (e->wants_key) {
        e->wants_key = false;
        forget_key(e, s);
        begin_token(e, s, c == '"' ? JT_WALK_IN_KEY : JT_WALK_FAILING);
        return GO_ON;
    }
    if (is_inside(e))
        return jt_checker_look(&e->inner) && e->inner.expect == JT_EXPECT_VALUE &&
                       jt_may_start_element(c)
                   ? cut_element(e, s, frame)
                   : start_failing(e);
    const bool leads_on = e->leads_on;
    e->leads_on = false;
    if (leads_on && (c == '[' || c == '{'))
        return descend_on_way(e, s);
    if (leads_on)
        e->outcome = JT_ERR_TYPE;
    e->state = JT_WALK_IN_OTHER_VALUE;
    return GO_ON;
}

static jt_status cross_gap(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    /* A byte order mark takes no column. If this is none, the checker will find a fault here. */
    if (s->offset < 3 && s->place.column + e->uncounted == 1 && s->place.line == 1 &&
        s->rest.ptr[0] == "\xEF\xBB\xBF"[s->offset]) {
        jt_checker_feed(&e->outer, (jt_str){s->rest.ptr, 1});
        jt_splitter_advance(s, 1);
        return GO_ON;
    }
    const size_t gap = jt_boundary_pass_gap(&s->boundary, s->rest.ptr, s->rest.len);
    check_and_pass(e, s, jt_min(gap, s->rest.len));
    return gap == JT_NO_BOUNDARY ? GO_ON : take_way_token(e, s, frame);
}

/* A slice at a time, so that a fault ends the walk soon, and the checker reads from the cache. */
static jt_status pass_other_value(jt_elements *e, jt_splitter *s)
{
    const size_t seen = jt_min(s->rest.len, 1 << 16);
    const size_t end = e->state == JT_WALK_FAILING
                           ? JT_NO_BOUNDARY
                           : jt_boundary_find(&s->boundary, s->rest.ptr, seen);
    check_and_pass(e, s, jt_min(end, seen));
    if (end != JT_NO_BOUNDARY)
        e->state = JT_WALK_IN_GAP;
    return GO_ON;
}

static jt_status take_walk_step(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    if (jt_likely(e->state == JT_WALK_AFTER_ELEMENT))
        return leave_element(e, s, frame);
    if (e->state == JT_WALK_IN_ELEMENT)
        return cut_element(e, s, frame);
    if (checker_here(e)->err.status != JT_OK)
        return give_checkers_fault(e, s, frame);
    if (s->rest.len == 0)
        return end_chunk(e, s, frame);
    if (e->state == JT_WALK_IN_GAP)
        return cross_gap(e, s, frame);
    return e->state == JT_WALK_IN_KEY ? cut_key(e, s, frame) : pass_other_value(e, s);
}

jt_status jt_elements_next(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    jt_status status;
    while ((status = take_walk_step(e, s, frame)) == GO_ON)
        continue;
    return status;
}
