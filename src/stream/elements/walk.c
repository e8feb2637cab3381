/* The walk through a document to its elements: see elements.h. */
#include "base/error.h"
#include "source/source.h"
#include "stream/elements/elements.h"

/* The checker lags by about this much at most, so it reads from the cache and sees faults soon. */
enum { WALK_SLICE = JT_STRETCH_BYTES / 2 };

/* Whether the walk is in the container whose elements it gives. */
static bool is_inside(const jt_elements *e)
{
    return e->depth > e->tokens;
}

/* Feeds the checker all that the walk has passed. False if there is a fault. */
static bool check_so_far(jt_elements *e, const jt_splitter *s)
{
    jt_checker *const c = &e->checker;
    const size_t len = c->err.status == JT_OK ? s->offset - jt_checker_end(c) : 0;
    jt_checker_feed(c, (jt_str){s->rest.ptr - len, len});
    if (c->faulty)
        e->state = JT_WALK_FAILING;
    return !c->faulty;
}

static void refuse_at(jt_elements *e, size_t offset, jt_location place, jt_status status,
                      const char *message)
{
    jt_checker *const c = &e->checker;
    jt_checker_refuse(c, status, message);
    c->err.offset = c->excerpt_offset = offset;
    c->err.line = place.line;
    c->err.column = place.column;
}

/* Fails at the key that is being cut, unless the text has a fault before that key's end. */
static void fail_at_key(jt_elements *e, const jt_splitter *s, jt_status status, const char *message)
{
    if (check_so_far(e, s))
        refuse_at(e, e->token_offset, e->token_place, status, message);
}

/* ---- Documents ------------------------------------------------------------------------------- */

static const char wrong_type_message[] =
    "the pointer of elements (--each) leads to no array or object, but to or through another type";

static void find_document(jt_elements *e, jt_splitter *s)
{
    e->is_sequence |= s->offset == 0 && s->rest.ptr[0] == JT_RECORD_SEPARATOR;
    const size_t gap =
        e->is_sequence && s->rest.ptr[0] == JT_RECORD_SEPARATOR ? 1 : jt_pass_space(s->rest, 0);
    jt_elements_pass(e, s, gap);
    if (gap > 0)
        return;
    e->state = JT_WALK_IN_GAP;
    e->on_path = true;
    e->count = e->mark_len = 0;
    e->document_offset = s->offset;
    e->document_place = jt_elements_exact_place(e, s);
    jt_checker_start(&e->checker, s->offset, s->place, false);
}

/* After a value that is not an element. With concatenated documents, the root ends one. */
static void end_outer_value(jt_elements *e, const jt_splitter *s)
{
    e->state = JT_WALK_IN_GAP;
    e->wants_key = e->on_path = false;
    if (e->depth > 0 || !e->concatenated || !check_so_far(e, s))
        return;
    e->state = JT_WALK_BETWEEN_DOCUMENTS;
    e->had_document = true;
    if (e->wrong_type)
        refuse_at(e, e->document_offset, e->document_place, JT_ERR_TYPE, wrong_type_message);
}

static void end_input(jt_elements *e, const jt_splitter *s)
{
    jt_checker *const c = &e->checker;
    if (e->state != JT_WALK_BETWEEN_DOCUMENTS) {
        jt_checker_finish(c);
        if (c->err.status == JT_OK)
            end_outer_value(e, s);
        else if (c->err.status == JT_ERR_EMPTY && e->concatenated) /* only comments were left */
            jt_error_clear(&c->err);
    }
    if (c->err.status != JT_OK || e->found || (e->concatenated && !e->had_document))
        return;
    if (e->wrong_type)
        jt_checker_refuse(c, JT_ERR_TYPE, wrong_type_message);
    else
        jt_checker_refuse(c, JT_ERR_NOT_FOUND,
                          e->concatenated
                              ? "no document has anything at the pointer of elements (--each)"
                              : "the document has nothing at the pointer of elements (--each)");
}

/* A member's key must outlast the chunk. */
static bool carry_key(jt_elements *e, jt_splitter *s)
{
    const jt_str key = e->key;
    e->key.ptr = NULL;
    return !key.ptr || jt_buffer_append(&s->carry, s->heap, key, s->max_record + 1);
}

static void end_chunk(jt_elements *e, jt_splitter *s)
{
    jt_elements_exact_place(e, s);
    if (e->state != JT_WALK_BETWEEN_DOCUMENTS)
        check_so_far(e, s);
    if (s->last_chunk)
        end_input(e, s);
    else if (!carry_key(e, s))
        fail_at_key(e, s, JT_ERR_NO_MEMORY, NULL);
}

/* ---- Keys ------------------------------------------------------------------------------------ */

static void begin_token(jt_elements *e, jt_splitter *s, jt_walk_state state)
{
    e->state = state;
    e->token_offset = s->offset;
    e->token_place = jt_elements_exact_place(e, s);
}

static void forget_key(jt_elements *e, jt_splitter *s)
{
    e->key = (jt_str){NULL, 0};
    s->carry.len = 0;
}

static void compare_key_with_pointer(jt_elements *e, jt_splitter *s)
{
    jt_str key;
    const jt_status status =
        jt_elements_read_key(e, e->key.ptr ? e->key : (jt_str){s->carry.bytes, e->key.len}, &key);
    jt_pointer_step *const step = &e->steps[e->depth - 1];
    e->on_path = status == JT_OK && key.len == step->token.key_len &&
                 jt_pointer_token_is(key, step->token.text);
    forget_key(e, s);
    if (status != JT_OK)
        fail_at_key(e, s, status, NULL);
    else if (e->on_path && step->key_met)
        fail_at_key(e, s, JT_ERR_DUPLICATE_KEY,
                    "a key on the way to the elements (--each) occurs twice, and only its first "
                    "value was read");
    step->key_met |= e->on_path;
}

static void cut_key(jt_elements *e, jt_splitter *s)
{
    /* No byte of a key takes more than the six of a \u escape. */
    const size_t most = is_inside(e) ? s->max_record : 6 * e->steps[e->depth - 1].token.key_len + 2;
    const size_t room = most - e->key.len, seen = jt_min(s->rest.len, room + 1);
    const size_t end = jt_boundary_find(&s->boundary, s->rest.ptr, seen), len = jt_min(end, seen);
    const jt_str part = {s->rest.ptr, len};
    const bool whole = end != JT_NO_BOUNDARY, in_chunk = whole && e->key.len == 0;
    jt_elements_pass(e, s, len);
    e->state = whole ? JT_WALK_IN_GAP : JT_WALK_IN_KEY;
    if (len > room && is_inside(e)) {
        fail_at_key(e, s, JT_ERR_TOO_LARGE, JT_TOO_LARGE_MESSAGE);
    } else if (len > room) { /* it is too long to be the pointer's key */
        forget_key(e, s);
        e->state = whole ? JT_WALK_IN_GAP : JT_WALK_IN_OTHER_VALUE;
    } else if (!in_chunk && !jt_buffer_append(&s->carry, s->heap, part, most)) {
        fail_at_key(e, s, JT_ERR_NO_MEMORY, NULL);
    } else {
        e->key = (jt_str){in_chunk ? part.ptr : NULL, e->key.len + len};
        if (whole && !is_inside(e))
            compare_key_with_pointer(e, s);
    }
}

/* ---- Elements -------------------------------------------------------------------------------- */

/* The element began in an earlier chunk, or `goes_on` in a later: it joins its key in the carry. */
static jt_status carry_element(jt_elements *e, jt_splitter *s, size_t len, bool goes_on,
                               jt_frame *frame)
{
    if (e->state != JT_WALK_IN_ELEMENT)
        begin_token(e, s, JT_WALK_IN_ELEMENT);
    frame->offset = e->token_offset;
    frame->place = e->token_place;
    if (!carry_key(e, s) ||
        !jt_buffer_append(&s->carry, s->heap, (jt_str){s->rest.ptr, len}, s->max_record + 1))
        return jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);
    jt_elements_pass(e, s, len);
    if (goes_on) {
        jt_elements_skip_checker(e, s);
        return JT_NEED_INPUT;
    }
    frame->key = (jt_str){e->in_object ? s->carry.bytes : NULL, e->key.len};
    frame->text = jt_elements_unfinished(e, s);
    frame->index = e->count++;
    s->carry_given = true;
    s->checked = 0;
    e->state = JT_WALK_AFTER_ELEMENT;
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
    else if (end == JT_NO_BOUNDARY && !s->last_chunk)
        return carry_element(e, s, len, true, frame);
    else if (end == JT_NO_BOUNDARY)
        frame->kind = JT_FRAME_CUT_OFF;
    else if (jt_boundary_is_bare(&s->boundary))
        frame->kind = JT_FRAME_BARE;
    s->ended = frame->kind == JT_FRAME_TOO_LARGE || frame->kind == JT_FRAME_CUT_OFF;

    if (s->carry.len > 0)
        return carry_element(e, s, jt_min(len, room), false, frame);
    jt_elements_take(e, s, 0, jt_min(len, room), frame);
    return JT_OK;
}

static void leave_element(jt_elements *e, jt_splitter *s)
{
    e->key = (jt_str){NULL, 0};
    jt_boundary_restart(&s->boundary);
    const size_t start = jt_elements_peek(e, s, &e->key);
    if (jt_likely(start > 0)) {
        jt_elements_pass(e, s, start);
        e->state = JT_WALK_AT_ELEMENT;
        return;
    }
    e->key = (jt_str){NULL, 0};
    e->state = JT_WALK_IN_GAP;
    jt_elements_skip_checker(e, s);
}

/* ---- Containers on the path ------------------------------------------------------------------ */

static void enter_path_container(jt_elements *e, bool object)
{
    jt_pointer_step *const step = &e->steps[e->depth++];
    step->in_object = e->wants_key = object;
    step->key_met = false;
    step->commas_left = SIZE_MAX;
    if (is_inside(e)) {
        e->in_object = object;
        e->found = true;
    } else if (!object && !jt_pointer_read_index(step->token.text, &step->commas_left)) {
        e->wrong_type = true;
        step->commas_left = SIZE_MAX;
    }
    e->on_path = step->commas_left == 0;
}

static void take_comma(jt_elements *e, jt_pointer_step *step)
{
    e->wants_key = step->in_object;
    e->on_path = step->commas_left == 1;
    if (step->commas_left != SIZE_MAX)
        step->commas_left--; /* from 0 it wraps to SIZE_MAX: the element has passed */
}

/* At a token that is a child of the innermost container on the path, or stands between those. */
static void take_outer_token(jt_elements *e, jt_splitter *s)
{
    const char c = s->rest.ptr[0];
    if (c == ']' || c == '}') {
        jt_elements_pass(e, s, 1);
        forget_key(e, s);
        e->depth -= e->depth > 0;
        end_outer_value(e, s);
    } else if (c == ',' || c == ':') {
        jt_elements_pass(e, s, 1);
        if (c == ',' && e->depth > 0)
            take_comma(e, &e->steps[e->depth - 1]);
    } else if (e->wants_key) {
        e->wants_key = false;
        forget_key(e, s);
        begin_token(e, s, c == '"' ? JT_WALK_IN_KEY : JT_WALK_FAILING);
    } else if (is_inside(e)) {
        const bool is_due = check_so_far(e, s) && e->checker.state.place.expect == JT_EXPECT_VALUE;
        e->state = is_due && jt_may_start_element(c) ? JT_WALK_AT_ELEMENT : JT_WALK_FAILING;
    } else if (e->on_path && (c == '[' || c == '{')) {
        jt_elements_pass(e, s, 1);
        enter_path_container(e, c == '{');
    } else {
        e->state = JT_WALK_IN_OTHER_VALUE;
    }
}

static void cross_gap(jt_elements *e, jt_splitter *s)
{
    /* A byte order mark takes no column. If this is none, the checker will find a fault here. */
    if (s->offset - e->document_offset == e->mark_len && e->mark_len < 3 &&
        s->rest.ptr[0] == "\xEF\xBB\xBF"[e->mark_len]) {
        e->mark_len++;
        jt_splitter_advance(s, 1);
        return;
    }
    const size_t gap = jt_boundary_pass_gap(&s->boundary, s->rest.ptr, s->rest.len);
    jt_elements_pass(e, s, jt_min(gap, s->rest.len));
    if (gap != JT_NO_BOUNDARY)
        take_outer_token(e, s);
}

static void pass_other_value(jt_elements *e, jt_splitter *s)
{
    const size_t seen = jt_min(s->rest.len, WALK_SLICE);
    const size_t end = jt_boundary_find(&s->boundary, s->rest.ptr, seen), len = jt_min(end, seen);
    /* One of many documents may have null for "no elements". No other valid value ends in an l. */
    if (e->on_path && len > 0)
        e->wrong_type = !e->concatenated || e->depth == 0 || s->rest.ptr[len - 1] != 'l';
    jt_elements_pass(e, s, len);
    if (end != JT_NO_BOUNDARY)
        end_outer_value(e, s);
}

/* Takes one step outside the elements. The chunk must not be used up. */
static void take_walk_step(jt_elements *e, jt_splitter *s)
{
    if (e->state == JT_WALK_BETWEEN_DOCUMENTS)
        find_document(e, s);
    else if (s->offset - jt_checker_end(&e->checker) >= WALK_SLICE)
        check_so_far(e, s);
    else if (e->state == JT_WALK_IN_GAP)
        cross_gap(e, s);
    else if (e->state == JT_WALK_IN_KEY)
        cut_key(e, s);
    else if (e->state == JT_WALK_IN_OTHER_VALUE)
        pass_other_value(e, s);
    else
        jt_elements_pass(e, s, jt_min(s->rest.len, WALK_SLICE));
}

static bool is_at_element(const jt_elements *e)
{
    return e->state == JT_WALK_AT_ELEMENT || e->state == JT_WALK_IN_ELEMENT;
}

jt_status jt_elements_next(jt_elements *e, jt_splitter *s, jt_frame *frame)
{
    const jt_checker *const c = &e->checker;
    if (jt_likely(e->state == JT_WALK_AFTER_ELEMENT))
        leave_element(e, s);
    while (!is_at_element(e) && c->err.status == JT_OK && s->rest.len > 0)
        take_walk_step(e, s);
    if (jt_likely(is_at_element(e)))
        return cut_element(e, s, frame);
    if (c->err.status == JT_OK)
        end_chunk(e, s);
    if (c->err.status == JT_OK)
        return s->last_chunk ? jt_splitter_end(s) : JT_NEED_INPUT;
    e->fault = c->err;
    *frame = (jt_frame){.text = c->excerpt,
                        .offset = c->excerpt_offset,
                        .place = {c->err.line, 1},
                        .kind = JT_FRAME_FAULT,
                        .fault = &e->fault};
    s->ended = true;
    return JT_OK;
}
