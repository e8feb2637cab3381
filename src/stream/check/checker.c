#include "stream/check/checker.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/locate.h"
#include "base/unicode.h"
#include "engine/engine.h"
#include "engine/scalar/scanner.h"
#include "number/not_finite.h"

/* A piece and its tape stay in the second-level cache. */
#ifdef JT_TINY
enum { PIECE_BYTES = 150 };
#else
enum { PIECE_BYTES = 64 << 10 };
#endif

/* Spaces that start every stand-in: see jt_checker_start. */
static const char stand_in_margin[] = "    ";

void jt_checker_init(jt_checker *c, const jt_settings *settings, jt_heap *heap)
{
    memset(c, 0, offsetof(jt_checker, excerpt));
    c->settings = *settings;
    c->settings.flags &= ~(JT_KEEP_SPANS | JT_COPY_INPUT);
    c->heap = heap;
}

void jt_checker_release(jt_checker *c)
{
    jt_doc_free(c->doc);
    jt_buffer_release(&c->text, c->heap);
    jt_buffer_release(&c->open, c->heap);
}

static bool keeps_all_text(const jt_checker *c)
{
    return c->settings.flags & JT_REJECT_DUPLICATES;
}

/* ---- Errors ---------------------------------------------------------------------------------- */

static void fail_for_memory(jt_checker *c, jt_status status)
{
    c->faulty = true;
    c->excerpt_len = 0;
    c->excerpt_offset = c->offset;
    jt_error_set(&c->err, status, NULL);
}

/* Of a byte after the stand-in. */
static jt_location place_in_input(const jt_checker *c, size_t at)
{
    jt_assert(at >= c->stand_in);
    if (c->stand_in == 0)
        return jt_locate(c->text.bytes, c->text.len, at);
    return jt_location_after(c->place, (jt_str){c->text.bytes + c->stand_in, at - c->stand_in});
}

/* Makes the excerpt end just before `at`. */
static void move_excerpt_to(jt_checker *c, size_t at)
{
    const size_t added = jt_min(at - c->stand_in, JT_EXCERPT_BYTES);
    const size_t kept = jt_min(c->excerpt_len, JT_EXCERPT_BYTES - added);
    memmove(c->excerpt, c->excerpt + c->excerpt_len - kept, kept);
    memcpy(c->excerpt + kept, c->text.bytes + at - added, added);
    c->excerpt_len = kept + added;
}

static void settle_fault(jt_checker *c, jt_scalar_result fault)
{
    const jt_location place = place_in_input(c, fault.offset);
    jt_error_set(&c->err, fault.status, fault.message);
    c->err.offset = c->offset + fault.offset - c->stand_in;
    c->err.line = place.line;
    c->err.column = place.column;

    move_excerpt_to(c, fault.offset);
    c->excerpt_offset = c->err.offset - c->excerpt_len;
    const size_t after = jt_min(c->text.len - fault.offset, JT_EXCERPT_BYTES);
    memcpy(c->excerpt + c->excerpt_len, c->text.bytes + fault.offset, after);
    c->excerpt_len += after;
}

typedef enum input_state { MORE_IS_AT_HAND, MORE_MAY_COME, INPUT_HAS_ENDED } input_state;

/* To word a fault, the oracle reads on to the end of a word, or as far at the start of a text.
 */
static bool may_settle(const jt_checker *c, size_t fault, input_state input)
{
    enum { LONGEST_WORD = JT_LONGEST_NOT_FINITE + 1 };
    if (input != MORE_MAY_COME)
        return input == INPUT_HAS_ENDED || c->text.len - fault > JT_EXCERPT_BYTES;
    for (size_t at = fault; at < c->text.len; at++) {
        const char byte = c->text.bytes[at];
        if (at - fault >= LONGEST_WORD || (fault >= 4 && byte && strchr(" \n,:[]{}\"", byte)))
            return true;
    }
    return false;
}

/* ---- The stand-in ---------------------------------------------------------------------------- */

/* What stands in for the token or comment that the end cuts, and where the input goes on. */
typedef struct unfinished_token {
    char start[sizeof "-1.1e+1"];
    size_t rest;
} unfinished_token;

/* The first digit of each run keeps a number's form: "-120.50e" becomes "-1.5e". */
static void shorten_number(jt_str number, char *shortened)
{
    for (size_t i = 0; i < number.len; i++)
        if (i == 0 || !jt_is_digit(number.ptr[i]) || !jt_is_digit(number.ptr[i - 1]))
            *shortened++ = number.ptr[i];
}

static unfinished_token shorten_token(jt_str text, const jt_scalar_stop *stop)
{
    const jt_str token = {text.ptr + stop->place.offset, stop->read - stop->place.offset};
    unfinished_token t = {.rest = stop->read};
    /* A word's fault lies at its start, and a minus sign may begin one. So those stay. */
    if (token.len == 0 || (token.len == 1 && token.ptr[0] == '-')) {
        t.rest = stop->place.offset;
    } else if (token.ptr[0] == '"') {
        t.start[0] = '"';
    } else if (token.ptr[0] == '/') {
        memcpy(t.start, token.ptr, 2);
        t.start[2] = token.len > 2 && token.ptr[token.len - 1] == '*' ? '*' : '\0';
    } else {
        shorten_number(token, t.start);
    }
    return t;
}

/* The length of the NaN or infinity that the text ends with, or 0. */
static size_t not_finite_at_end(jt_str text)
{
    for (size_t len = jt_min(text.len, JT_LONGEST_NOT_FINITE); len > 0; len--) {
        const jt_not_finite found = jt_read_not_finite((jt_str){text.ptr + text.len - len, len});
        if (found.name.ptr && found.len == len)
            return len;
    }
    return 0;
}

/* The oracle takes a number at the very end for whole, but digits may follow, or "inity" "inf". */
static void reopen_last_number(jt_str text, jt_scalar_stop *stop)
{
    size_t at = stop->place.offset;
    if (stop->place.expect != JT_EXPECT_SEPARATOR || at < text.len)
        return;
    if (jt_is_digit(text.ptr[at - 1])) {
        while (at > 0 && (jt_is_digit(text.ptr[at - 1]) || strchr("+-.eE", text.ptr[at - 1])))
            at--;
    } else {
        at -= not_finite_at_end(text);
        if (at == text.len)
            return;
        stop->read = at; /* a word stays as it is */
    }
    stop->place.offset = at;
    stop->place.expect = JT_EXPECT_VALUE;
    stop->may_close = false;
}

/* What follows the innermost bracket. A fault straight after a string has words of its own. */
static const char *stand_in_for_children(const jt_checker *c, bool after_string)
{
    const bool in_object = c->open.len > 0 && c->open.bytes[c->open.len - 1] == '{';
    switch (c->expect) {
    case JT_EXPECT_VALUE:
        return in_object ? "\"\":" : c->open.len == 0 || c->may_close ? "" : "0,";
    case JT_EXPECT_KEY:
        return c->may_close ? "" : "\"\":0,";
    case JT_EXPECT_COLON:
        return "\"\"";
    default:
        return (after_string ? "\"\":\"\"" : "\"\":null") + (in_object ? 0 : strlen("\"\":"));
    }
}

static bool add_to_text(jt_checker *c, jt_str bytes)
{
    if (keeps_all_text(c) && c->settings.max_memory &&
        c->text.len + bytes.len > c->settings.max_memory)
        fail_for_memory(c, JT_ERR_MEMORY_LIMIT);
    else if (!jt_buffer_append(&c->text, c->heap, bytes, SIZE_MAX))
        fail_for_memory(c, c->heap->failure);
    return c->err.status == JT_OK;
}

static bool add_string_to_text(jt_checker *c, const char *string)
{
    return add_to_text(c, (jt_str){string, strlen(string)});
}

/* Replaces all the text with a stand-in, from `open`, `expect` and `may_close`. */
static void write_stand_in(jt_checker *c, bool after_string, const char *token_start)
{
    c->text.len = 0;
    bool fits = add_string_to_text(c, stand_in_margin);
    for (size_t i = 0; fits && i < c->open.len; i++) {
        const bool needs_key = c->open.bytes[i] == '{' && i + 1 < c->open.len;
        fits = add_to_text(c, needs_key ? (jt_str){"{\"\":", 4} : (jt_str){c->open.bytes + i, 1});
    }
    if (fits && add_string_to_text(c, stand_in_for_children(c, after_string)))
        add_string_to_text(c, token_start);
    c->stand_in = c->looked_at = c->text.len;
}

static bool note_open_brackets(jt_checker *c, size_t depth)
{
    if (depth > c->open.capacity && !jt_buffer_grow(&c->open, c->heap, 2 * depth + 64)) {
        fail_for_memory(c, c->heap->failure);
        return false;
    }
    for (size_t i = 0; i < depth; i++)
        c->open.bytes[i] = c->doc->builder.lanes[i + 1].kind == JT_LANE_OBJECT ? '{' : '[';
    c->open.len = depth;
    return true;
}

/* Of a text without a fault, keeps only the character, escape or word that its end cuts. */
static void drop_checked_text(jt_checker *c, jt_scalar_stop stop)
{
    const jt_str text = {c->text.bytes, c->text.len};
    reopen_last_number(text, &stop);
    const unfinished_token token = shorten_token(text, &stop);
    c->expect = stop.place.expect;
    c->may_close = stop.may_close;
    c->in_token = stop.place.offset < text.len;
    if (token.rest < strlen(stand_in_margin) || !note_open_brackets(c, stop.place.depth))
        return;
    const bool after_string = stop.place.offset > 0 && text.ptr[stop.place.offset - 1] == '"';

    enum { LONGEST_ESCAPE = sizeof "\\uD83D\\uDE00" - 1 };
    char rest[LONGEST_ESCAPE];
    const size_t rest_len = text.len - token.rest;
    jt_assert(rest_len < LONGEST_ESCAPE);
    memcpy(rest, text.ptr + token.rest, rest_len);
    c->place = place_in_input(c, token.rest);
    c->offset += token.rest - c->stand_in;
    move_excerpt_to(c, token.rest);
    write_stand_in(c, after_string, token.start);
    add_to_text(c, (jt_str){rest, rest_len});
}

/* ---- Looking --------------------------------------------------------------------------------- */

/* The engines go as far as they can, and the oracle takes the last few bytes, or the fault. */
static jt_scalar_result examine_text(jt_checker *c, jt_scalar_stop *stop)
{
    jt_doc *const doc = c->doc;
    const jt_settings *const settings = &c->settings;
    const uint8_t *const text = (const uint8_t *)c->text.bytes;
    jt_doc_reset(doc);
    doc->text = (jt_str){c->text.bytes, c->text.len};
    doc->builder.scratch.for_many = true;
    jt_doc_start_tape(doc);
    if (keeps_all_text(c))
        return jt_scalar_parse(&doc->builder, doc->text, settings->flags);

    const jt_text_range all = {text, jt_bom_length(text, c->text.len), c->text.len, false, false};
    jt_segment segment = {.stop = {all.begin, 0, JT_EXPECT_VALUE}};
    if (settings->kernel->parse && !(settings->flags & JT_ALLOW_COMMENTS))
        jt_produce(&(jt_producer){.kernel = settings->kernel,
                                  .flags = settings->flags,
                                  .builder = &doc->builder},
                   all, &segment);
    if (doc->builder.out_of_memory)
        return (jt_scalar_result){.status = doc->pool.heap.failure};
    return jt_scalar_resume_part(&doc->builder, doc->text, settings->flags, segment.stop, stop);
}

static void look_at_text(jt_checker *c, input_state input)
{
    if (c->err.status != JT_OK)
        return;
    jt_error no_doc;
    if (!c->doc && !(c->doc = jt_doc_create(&c->settings, PIECE_BYTES, &no_doc))) {
        fail_for_memory(c, no_doc.status);
        return;
    }
    jt_scalar_stop stop = {0};
    const jt_scalar_result result = examine_text(c, &stop);
    const bool cut_short = result.status == JT_ERR_TRUNCATED || result.status == JT_ERR_EMPTY;
    c->faulty = result.status != JT_OK && (!cut_short || input == INPUT_HAS_ENDED);
    if (result.status >= JT_ERR_ARGUMENT)
        fail_for_memory(c, result.status);
    else if (!c->faulty && input != INPUT_HAS_ENDED && !keeps_all_text(c))
        drop_checked_text(c, stop);
    else if (c->faulty && may_settle(c, result.offset, input))
        settle_fault(c, result);
    c->looked_at = c->text.len;
}

void jt_checker_start(jt_checker *c, const char *stand_in, size_t offset, jt_location place)
{
    c->faulty = false;
    jt_error_clear(&c->err);
    c->text.len = 0;
    c->offset = c->excerpt_offset = offset;
    if (jt_buffer_grow(&c->text, c->heap, 256))
        add_string_to_text(c, stand_in);
    else
        fail_for_memory(c, c->heap->failure);
    jt_checker_skip_to(c, offset, place);
}

void jt_checker_skip_to(jt_checker *c, size_t offset, jt_location place)
{
    c->stand_in = c->looked_at = c->text.len;
    c->offset = offset;
    c->place = place;
    c->excerpt_len = 0;
}

void jt_checker_feed(jt_checker *c, jt_str bytes)
{
    /* A byte of text may take ten of tape. */
    const size_t limit = c->settings.max_memory;
    const size_t piece = limit ? jt_min(limit / 32 + 1, PIECE_BYTES) : PIECE_BYTES;
    while (bytes.len > 0 && c->err.status == JT_OK) {
        /* No look is spent more on the stand-in than on the input. */
        const size_t full = c->looked_at + jt_max(piece, c->looked_at);
        const size_t len = jt_min(bytes.len, full - c->text.len);
        if (add_to_text(c, (jt_str){bytes.ptr, len}) && c->text.len == full)
            look_at_text(c, MORE_IS_AT_HAND);
        bytes = (jt_str){bytes.ptr + len, bytes.len - len};
    }
}

bool jt_checker_look(jt_checker *c)
{
    look_at_text(c, MORE_MAY_COME);
    return !c->faulty;
}

void jt_checker_glance(jt_checker *c)
{
    enum { SHORT_TEXT = 256 };
    const size_t len = c->text.len;
    /* A fault is settled within a few bytes. */
    if (c->faulty || (len > c->looked_at && (len <= SHORT_TEXT || len >= 2 * c->looked_at)))
        look_at_text(c, MORE_MAY_COME);
}

void jt_checker_finish(jt_checker *c)
{
    look_at_text(c, INPUT_HAS_ENDED);
}

/* ---- Text that was checked elsewhere --------------------------------------------------------- */

/* Does for one segment what parse/join.c does for all: see there why these checks are enough. */
static bool outline_fits(const jt_checker *c, const jt_outline *outline, size_t *still_open)
{
    size_t depth = c->open.len;
    for (size_t i = 0; i < outline->count && outline->edges[i].kind != JT_EDGE_OPENS; i++) {
        if (depth == 0 || c->open.bytes[depth - 1] != outline->edges[i].bracket ||
            depth + outline->edges[i].nesting > c->settings.max_depth)
            return false;
        depth -= outline->edges[i].kind == JT_EDGE_CLOSES;
    }
    *still_open = depth;
    return depth > 0; /* for the comma at the end */
}

bool jt_checker_leap(jt_checker *c, const jt_outline *outline)
{
    size_t depth;
    if ((c->text.len > c->looked_at && !jt_checker_look(c)) || c->faulty || c->in_token ||
        c->text.len > c->stand_in || !outline_fits(c, outline, &depth) ||
        !jt_buffer_grow(&c->open, c->heap, depth + outline->count))
        return false;
    for (size_t i = 0; i < outline->count; i++)
        if (outline->edges[i].kind == JT_EDGE_OPENS)
            c->open.bytes[depth++] = outline->edges[i].bracket;
    c->open.len = depth;
    c->expect = c->open.bytes[depth - 1] == '{' ? JT_EXPECT_KEY : JT_EXPECT_VALUE;
    c->may_close = false;
    write_stand_in(c, false, "");
    jt_checker_skip_to(c, c->offset + outline->len, jt_location_within(c->place, outline->extent));
    return true;
}

void jt_checker_recall(jt_checker *c, jt_str before)
{
    c->excerpt_len = jt_min(before.len, JT_EXCERPT_BYTES);
    memcpy(c->excerpt, before.ptr + before.len - c->excerpt_len, c->excerpt_len);
}
