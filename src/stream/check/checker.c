/* The checker: its window on the input, the oracle's reading of that, and leaps. See check.h. */
#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "engine/segment.h"
#include "stream/check/check.h"

/* The oracle is as fast as the engines on a text that is shorter. */
enum { SHORTEST_LEAP = JT_EXCERPT_BYTES / 4 };

void jt_checker_init(jt_checker *c, const jt_settings *settings, jt_heap *heap)
{
    *c = (jt_checker){.settings = *settings, .heap = heap};
    c->settings.flags &= ~(JT_KEEP_SPANS | JT_COPY_INPUT);
    c->settings.select = NULL;
}

void jt_checker_release(jt_checker *c)
{
    jt_doc_free(c->finder.doc);
    jt_doc_free(c->stack_doc);
    jt_buffer_release(&c->window, c->heap);
}

void jt_checker_refuse(jt_checker *c, jt_status status, const char *message)
{
    c->faulty = true;
    c->excerpt = (jt_str){"", 0};
    c->excerpt_offset = jt_checker_end(c);
    jt_error_set(&c->err, status, message);
}

void jt_checker_start(jt_checker *c, size_t offset, jt_location place, bool lacks_start)
{
    c->state = (jt_scalar_state){.lacks_start = lacks_start};
    c->window.len = c->counted = 0;
    c->window_offset = c->excerpt_offset = offset;
    c->excerpt = (jt_str){"", 0};
    c->place = place;
    c->faulty = c->finder.counts_quotes = false;
    jt_error_clear(&c->err);
    if (!c->stack_doc && !(c->stack_doc = jt_doc_create(&c->settings, 0, &c->err)))
        jt_checker_refuse(c, c->err.status, NULL);
    else if (!jt_buffer_grow(&c->window, c->heap, 4 * (size_t)JT_EXCERPT_BYTES))
        jt_checker_refuse(c, c->heap->failure, NULL);
    else
        c->brackets = jt_doc_start_producer(c->stack_doc, (jt_str){"", 0}).builder;
}

void jt_checker_enter(jt_checker *c, jt_lane_kind kind, size_t depth)
{
    while (!c->faulty && c->state.place.depth < depth)
        if (!jt_checkpoint_enter(&c->state.place, c->brackets, kind))
            jt_checker_refuse(c, JT_ERR_NO_MEMORY, NULL);
}

/* ---- The window ------------------------------------------------------------------------------ */

static jt_str window_text(const jt_checker *c)
{
    return (jt_str){c->window.bytes, c->window.len};
}

static jt_location place_in_window(const jt_checker *c, size_t at)
{
    return jt_location_after(c->place, (jt_str){c->window.bytes + c->counted, at - c->counted});
}

static bool add_to_window(jt_checker *c, jt_str bytes)
{
    if (c->settings.max_memory && c->state.key_len > c->settings.max_memory)
        jt_checker_refuse(c, JT_ERR_MEMORY_LIMIT, NULL);
    else if (!jt_buffer_append(&c->window, c->heap, bytes, SIZE_MAX))
        jt_checker_refuse(c, c->heap->failure, NULL);
    return c->err.status == JT_OK;
}

/* Keeps what the oracle will read again, and an excerpt's worth before it. */
static void slide_window(jt_checker *c)
{
    const size_t needed = c->state.place.offset - c->state.key_len;
    if (needed < 2 * (size_t)JT_EXCERPT_BYTES)
        return;
    const size_t dropped = needed - JT_EXCERPT_BYTES;
    c->place = place_in_window(c, needed);
    c->counted = JT_EXCERPT_BYTES;
    c->window.len -= dropped;
    memmove(c->window.bytes, c->window.bytes + dropped, c->window.len);
    c->window_offset += dropped;
    c->state.place.offset -= dropped;
}

/* ---- The oracle ------------------------------------------------------------------------------ */

static jt_scalar_result run_oracle(jt_checker *c, bool goes_on)
{
    size_t *const at = &c->state.place.offset;
    if (*at == 0) /* a byte order mark takes no column */
        *at = c->counted = jt_bom_length((const uint8_t *)c->window.bytes, c->window.len);
    return jt_scalar_continue(c->brackets, window_text(c), c->settings.flags, goes_on, &c->state);
}

/* The oracle stops just before a fault, so this finds one again, and words it by what follows. */
void jt_checker_finish(jt_checker *c)
{
    if (c->err.status != JT_OK)
        return;
    const jt_scalar_result result = run_oracle(c, false);
    if (result.status != JT_OK)
        jt_checker_refuse(c, result.status, result.message);
    if (result.status == JT_OK || result.status >= JT_ERR_ARGUMENT)
        return;
    const jt_location place = place_in_window(c, result.offset);
    c->err.offset = c->window_offset + result.offset;
    c->err.line = place.line;
    c->err.column = place.column;
    const size_t start = result.offset - jt_min(result.offset, JT_EXCERPT_BYTES);
    const size_t end = jt_min(result.offset + JT_EXCERPT_BYTES, c->window.len);
    c->excerpt = (jt_str){c->window.bytes + start, end - start};
    c->excerpt_offset = c->window_offset + start;
}

bool jt_checker_pause(jt_checker *c)
{
    if (c->faulty && c->err.status == JT_OK &&
        jt_fault_is_settled(window_text(c), c->fault, &c->state))
        jt_checker_finish(c);
    return c->err.status != JT_OK;
}

static void feed_oracle(jt_checker *c, jt_str bytes)
{
    if (c->err.status != JT_OK || !add_to_window(c, bytes))
        return;
    if (!c->faulty) {
        const jt_scalar_result result = run_oracle(c, true);
        c->faulty = result.status != JT_OK && result.status != JT_ERR_TRUNCATED &&
                    result.status != JT_ERR_EMPTY;
        c->fault = result.offset;
        if (result.status >= JT_ERR_ARGUMENT)
            jt_checker_refuse(c, result.status, NULL);
    }
    if (!c->faulty)
        slide_window(c);
    else if (c->window.len - c->fault >= JT_EXCERPT_BYTES)
        jt_checker_finish(c);
}

/* ---- Leaps ----------------------------------------------------------------------------------- */

void jt_checker_skip(jt_checker *c, size_t offset, jt_location place, jt_str tail)
{
    if (tail.len >= JT_EXCERPT_BYTES) {
        tail = (jt_str){tail.ptr + tail.len - JT_EXCERPT_BYTES, JT_EXCERPT_BYTES};
        c->window.len = 0;
    }
    if (c->faulty || !add_to_window(c, tail))
        return;
    c->window_offset = offset - c->window.len;
    c->state.place.offset = c->counted = c->window.len;
    c->state.place.expect = JT_EXPECT_SEPARATOR;
    c->place = place;
    slide_window(c);
}

static bool is_between_tokens(const jt_checker *c)
{
    return !c->faulty && !c->state.inside && c->state.place.offset == c->window.len;
}

bool jt_checker_leap(jt_checker *c, const jt_leap *leap)
{
    if (!is_between_tokens(c) || !jt_edges_match(c->brackets, &c->state.place, leap->edges, false))
        return false;
    const jt_location after = jt_location_within(place_in_window(c, c->window.len), leap->extent);
    jt_checker_skip(c, jt_checker_end(c) + leap->len, after, leap->tail);
    c->leapt += leap->len;
    return true;
}

/* Takes the checker into the stretch, at best up to its last comma. Returns how far. */
static size_t check_stretch(jt_checker *c, jt_str stretch)
{
    size_t done = 0;
    if (stretch.len >= SHORTEST_LEAP && jt_settings_allow_leaps(&c->settings)) {
        const bool in_string = c->state.inside == JT_INSIDE_STRING;
        /* If the last stretch ended in an escape, this comma may be in a string after all. */
        done = jt_find_cut((const uint8_t *)stretch.ptr, 0, stretch.len - 1, in_string) + 1;
        feed_oracle(c, (jt_str){stretch.ptr, done});
        const jt_str rest = {stretch.ptr + done - 1, stretch.len - done + 1};
        jt_leap leap;
        if (!is_between_tokens(c))
            return done;
        if (rest.len >= SHORTEST_LEAP && jt_find_leap(&c->finder, &c->settings, rest, &leap) &&
            jt_checker_leap(c, &leap))
            return done + leap.len;
    }
    feed_oracle(c, (jt_str){stretch.ptr + done, stretch.len - done});
    return stretch.len;
}

void jt_checker_feed(jt_checker *c, jt_str bytes)
{
    /* A byte of text may take ten of tape. */
    const size_t limit = c->settings.max_memory;
    const size_t most = limit ? jt_min(limit / 32 + 1, JT_STRETCH_BYTES) : JT_STRETCH_BYTES;
    for (size_t at = 0; at < bytes.len && c->err.status == JT_OK;)
        at += check_stretch(c, (jt_str){bytes.ptr + at, jt_min(bytes.len - at, most)});
}
