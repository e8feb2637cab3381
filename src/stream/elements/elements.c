/* Making a walk, and its lines and columns, runs, keys and errors. Its steps are in walk.c. */
#include "stream/elements/elements.h"

#include "engine/segment.h"

jt_elements *jt_elements_new(jt_str pointer, bool concatenated, const jt_settings *settings,
                             jt_heap *heap)
{
    size_t tokens = 0;
    for (size_t i = 0; i < pointer.len; i++)
        tokens += pointer.ptr[i] == '/';
    const size_t size = sizeof(jt_elements) + (tokens + 1) * sizeof(jt_pointer_step) + pointer.len;
    jt_elements *const e = jt_heap_allocate(heap, size);
    if (!e)
        return NULL;
    *e = (jt_elements){.heap = heap, .size = size, .tokens = tokens, .concatenated = concatenated};
    pointer.ptr = memcpy(e->steps + tokens + 1, pointer.ptr, pointer.len);
    for (size_t i = 0; i < tokens; i++)
        e->steps[i] = (jt_pointer_step){.token = jt_pointer_take_token(&pointer)};
    jt_checker_init(&e->checker, settings, heap);
    return e;
}

jt_elements *jt_elements_new_like(const jt_elements *e, jt_heap *heap)
{
    const char *const pointer = (const char *)(e->steps + e->tokens + 1);
    return jt_elements_new((jt_str){pointer, (size_t)((const char *)e + e->size - pointer)},
                           e->concatenated, &e->checker.settings, heap);
}

void jt_elements_free(jt_elements *e)
{
    if (!e)
        return;
    jt_checker_release(&e->checker);
    jt_doc_free(e->key_doc);
    jt_heap_release(e->heap, e, e->size);
}

void jt_elements_start(jt_elements *e, jt_splitter *s)
{
    s->framing = JT_FRAMING_ELEMENTS;
    memset(e, 0, offsetof(jt_elements, heap));
    e->state = e->concatenated ? JT_WALK_BETWEEN_DOCUMENTS : JT_WALK_IN_GAP;
    e->on_path = true;
    jt_checker_start(&e->checker, 0, s->place, false);
}

uint32_t jt_elements_depth_left(const jt_elements *e)
{
    const uint32_t most = e->checker.settings.max_depth;
    return e->tokens < most ? most - (uint32_t)e->tokens - 1 : 0;
}

/* ---- The place ------------------------------------------------------------------------------- */

void jt_elements_count_lines(jt_elements *e, jt_splitter *s, size_t len)
{
    /* How far ahead a newline is sought, and how far the column may lag: both stay in the cache. */
    enum { REACH = 8192 };
    const char *const rest = s->rest.ptr, *const end = rest + len;
    const char *const limit = rest + jt_min(s->rest.len, len + REACH);
    const char *const known = rest + (jt_max(e->same_line_until, s->offset) - s->offset);
    const char *next = memchr(known, '\n', (size_t)(limit - known));
    const char *const first = next && next < end ? next : NULL;
    if (first)
        next = memchr(first + 1, '\n', (size_t)(limit - first - 1));

    if (first && (!next || next >= end) && end - first <= REACH) { /* an element on each line */
        s->place = (jt_location){s->place.line + 1, 1};
        e->uncounted = (size_t)(end - first - 1);
    } else {
        const char *const from = first ? first : rest - e->uncounted;
        s->place = jt_location_after(s->place, (jt_str){from, (size_t)(end - from)});
        e->uncounted = 0;
    }
    e->same_line_until = s->offset + (size_t)((!next ? limit : next < end ? end : next) - rest);
}

jt_location jt_elements_exact_place(jt_elements *e, jt_splitter *s)
{
    s->place = jt_location_after(s->place, (jt_str){s->rest.ptr - e->uncounted, e->uncounted});
    e->uncounted = 0;
    return s->place;
}

void jt_elements_skip_checker(jt_elements *e, jt_splitter *s)
{
    const jt_location place = jt_elements_exact_place(e, s);
    const size_t len = s->offset - jt_checker_end(&e->checker);
    if (!e->checker.faulty)
        jt_checker_skip(&e->checker, s->offset, place, (jt_str){s->rest.ptr - len, len});
}

/* Starts the checker afresh, at a value in the container. */
static void put_checker_inside(jt_elements *e, bool in_object, size_t offset, jt_location place)
{
    jt_checker_start(&e->checker, offset, place, true);
    jt_checker_enter(&e->checker, in_object ? JT_LANE_OBJECT : JT_LANE_ARRAY, e->tokens + 1);
}

/* ---- Runs ------------------------------------------------------------------------------------ */

/*
 * If the first of the outermost commas does part two elements, then the scan was outside a string
 * there, and no later bracket closed the container. So all the others part elements too.
 */
jt_record_run jt_elements_scan(const jt_splitter *s, jt_str text)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    if (!s->boundary.find_outer_commas || text.len <= JT_EXCERPT_BYTES)
        return (jt_record_run){0};
    text.len -= JT_EXCERPT_BYTES; /* so that the excerpt for a fault in the run lies in the block */
    const size_t from = jt_find_cut(bytes, 0, text.len, jt_guess_in_string(bytes, 0, text.len));
    const jt_outer_commas commas = s->boundary.find_outer_commas(
        bytes + from, (text.len - from) & ~(size_t)(JT_BLOCK_BYTES - 1));
    if (commas.count < 2)
        return (jt_record_run){0};
    return (jt_record_run){from + commas.first, from + commas.last, .count = commas.count - 1};
}

bool jt_elements_is_at_run(const jt_elements *e, const jt_splitter *s, size_t distance)
{
    const bool keeps_keys = e->in_object && e->checker.settings.flags & JT_REJECT_DUPLICATES;
    return e->state == JT_WALK_AFTER_ELEMENT && !keeps_keys &&
           jt_pass_space(s->rest, 0) == distance;
}

void jt_elements_pass_run(jt_elements *e, jt_splitter *s, const jt_record_run *run,
                          jt_elements *other)
{
    memcpy(other, e, offsetof(jt_elements, heap));
    other->steps[e->tokens] = e->steps[e->tokens];
    jt_elements_skip_checker(e, s);
    put_checker_inside(other, e->in_object, s->offset, s->place);
    jt_checker_skip(&other->checker, s->offset, s->place,
                    (jt_str){e->checker.window.bytes, e->checker.window.len});

    const size_t space = jt_pass_space(s->rest, 0);
    s->place = jt_location_after(s->place, (jt_str){s->rest.ptr, space});
    s->place = jt_location_within(s->place, run->extent);
    jt_splitter_advance(s, space + run->end - run->begin);
    e->count += run->count;
}

/* ---- Keys ------------------------------------------------------------------------------------ */

static inline bool stands_for_itself(char c)
{
    return (uint8_t)c >= ' ' && (uint8_t)c < 0x80 && c != '\\' && c != '"';
}

static jt_status decode_key(jt_elements *e, jt_str written, jt_str *key)
{
    jt_error err;
    if (!e->key_doc && (e->key_doc = jt_doc_create(&e->checker.settings, written.len, &err))) {
        e->key_doc->settings.threads = 1;
        e->key_doc->settings.gpu = JT_GPU_OFF;
    }
    if (!e->key_doc || jt_parse_into(e->key_doc, written.ptr, written.len, &err) != JT_OK)
        return err.status;
    return jt_as_string(jt_root(e->key_doc), key);
}

jt_status jt_elements_read_key(jt_elements *e, jt_str written, jt_str *key)
{
    for (size_t at = 1; at + 1 < written.len; at++)
        if (!stands_for_itself(written.ptr[at]))
            return decode_key(e, written, key);
    *key = (jt_str){written.ptr + 1, written.len - 2};
    return JT_OK;
}

size_t jt_elements_peek_key(jt_elements *e, const jt_splitter *s, size_t at, jt_str *key)
{
    const jt_str rest = s->rest;
    if (at == rest.len || rest.ptr[at] != '"' || e->checker.settings.flags & JT_REJECT_DUPLICATES)
        return 0;
    const size_t limit = jt_min(rest.len, at + s->max_record);
    size_t end = at + 1;
    while (end < limit && stands_for_itself(rest.ptr[end]))
        end++;
    const size_t plain_end = end;
    while (end < limit && rest.ptr[end] != '"')
        end += rest.ptr[end] == '\\' ? 2 : 1;
    if (end >= limit)
        return 0;
    *key = (jt_str){rest.ptr + at, end + 1 - at};
    jt_str decoded;
    if (end != plain_end && decode_key(e, *key, &decoded) != JT_OK)
        return 0;
    at = jt_pass_space(rest, end + 1);
    return at < rest.len && rest.ptr[at] == ':' ? jt_pass_space(rest, at + 1) : 0;
}

/* ---- Errors ---------------------------------------------------------------------------------- */

void jt_elements_explain(jt_elements *e, const jt_frame *frame, jt_error *err)
{
    /* These do not depend on what is around the element. */
    if (frame->kind == JT_FRAME_FAULT || err->status >= JT_ERR_DUPLICATE_KEY)
        return;
    jt_checker *const c = &e->checker;
    put_checker_inside(e, frame->key.ptr, frame->offset, jt_frame_place(frame));
    jt_checker_feed(c, frame->text);
    if (frame->kind == JT_FRAME_BARE) /* any byte that ends it gives the same error */
        jt_checker_feed(c, (jt_str){" ", 1});
    jt_checker_finish(c);
    *err = c->err;
}
