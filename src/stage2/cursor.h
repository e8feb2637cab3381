/*
 * Stage 2's steps over single tokens. Each has a short inline path, and one way out of line for
 * all that is rare. A step that fails leaves `at` where it was.
 */
#ifndef JT_STAGE2_CURSOR_H
#define JT_STAGE2_CURSOR_H

#include "stage2/any_number.h"
#include "stage2/numbers.h"
#include "stage2/reader.h"
#include "stage2/unescape.h"

/* What stays in registers. `origin` and `next` are the reader's, and go back to it for calls. */
typedef struct cursor {
    uintptr_t origin;
    const uint16_t *next;
    size_t at;     /* an offset in the text */
    uint64_t *out; /* stands for lane->next */
    jt_lane *lane;
} cursor;

JT_ALWAYS_INLINE const uint8_t *here(const cursor *c)
{
    return (const uint8_t *)(c->origin + c->at);
}

JT_ALWAYS_INLINE void follow_reader(cursor *c, const reader *r)
{
    c->origin = r->origin;
    c->next = r->next;
}

/* Brackets are not indexed, so a run of them could lead out of the window unnoticed. */
JT_ALWAYS_INLINE bool stay_in_window(cursor *c, reader *r)
{
    if (jt_likely(c->at < r->window_end))
        return true;
    if (!next_window(r))
        return false;
    follow_reader(c, r);
    return true;
}

/* From whitespace to the byte after it. Stage 1 refuses any other byte up to 0x20. */
JT_ALWAYS_INLINE bool skip_space(cursor *c, reader *r)
{
    while (jt_unlikely(c->next == r->last)) {
        if (!next_window(r))
            return false;
        follow_reader(c, r);
    }
    c->at = r->base + *c->next++;
    return true;
}

JT_ALWAYS_INLINE bool reach_token(cursor *c, reader *r)
{
    return *here(c) > ' ' || skip_space(c, r);
}

typedef struct scalar {
    uint64_t word; /* JT_NO_WORD if it is none */
    size_t end;
} scalar;

JT_NOINLINE static scalar read_any_string(reader *r, size_t at)
{
    const jt_pass *const pass = r->pass;
    size_t quote;
    if (!next_position(r, &quote))
        return (scalar){JT_NO_WORD, 0};
    if (pass->text[quote] == '"')
        return (scalar){jt_builder_string(pass->builder, pass->text, at + 1, quote - at - 1),
                        quote + 1};
    if (!next_position(r, &quote))
        return (scalar){JT_NO_WORD, 0};
    return (scalar){escaped_string_word(pass, at + 1, quote), quote + 1};
}

JT_NOINLINE static scalar read_any_bare_scalar(reader *r, size_t at)
{
    const jt_pass *const pass = r->pass;
    size_t end;
    if (!next_position(r, &end) || end <= at) /* as it is not, if `at` is no scalar's start */
        return (scalar){JT_NO_WORD, 0};
    const jt_str text = {(const char *)pass->text + at, end - at};
    if (text.ptr[0] < 'a')
        return (scalar){any_number_word(pass, text), end};
    return (scalar){jt_same_bytes(text, (jt_str){"true", 4})    ? JT_TAPE_TRUE
                    : jt_same_bytes(text, (jt_str){"false", 5}) ? JT_TAPE_FALSE
                    : jt_same_bytes(text, (jt_str){"null", 4})  ? JT_TAPE_NULL
                                                                : JT_NO_WORD,
                    end};
}

/* Writes the slot of a key or value that runs from `start` to `end`, and moves past it. */
JT_ALWAYS_INLINE bool put(cursor *c, const reader *r, uint64_t word, size_t start, size_t end,
                          bool spans)
{
    if (spans) {
        const uint64_t span = jt_likely(jt_span_fits(start, end - start))
                                  ? jt_span_word(start, end - start)
                                  : jt_builder_span(r->pass->builder, start, end - start);
        if (jt_unlikely(span == JT_NO_WORD))
            return false;
        c->out[1] = span;
    }
    c->out[0] = word;
    c->out += 1 + spans;
    c->at = end;
    return true;
}

JT_ALWAYS_INLINE bool take_slowly(cursor *c, reader *r, scalar read(reader *, size_t), bool spans)
{
    r->next = c->next;
    const scalar s = read(r, c->at);
    follow_reader(c, r);
    return s.word != JT_NO_WORD && put(c, r, s.word, c->at, s.end, spans);
}

/* The next position is a string's closing quote, unless it is its first backslash. */
JT_ALWAYS_INLINE bool take_string(cursor *c, reader *r, bool spans)
{
    if (jt_likely(c->next != r->last)) {
        const size_t quote = r->base + *c->next;
        const size_t len = quote - (c->at + 1);
        if (jt_likely(*(const uint8_t *)(c->origin + quote) == '"' && len < r->length_limit)) {
            c->next++;
            return put(c, r, jt_string_word(c->at + 1, len), c->at, quote + 1, spans);
        }
    }
    return take_slowly(c, r, read_any_string, spans);
}

JT_ALWAYS_INLINE bool literal_word(const uint8_t *p, size_t len, uint64_t *word)
{
    if (jt_load32(p) == jt_load32("null"))
        *word = JT_TAPE_NULL;
    else if (jt_load32(p) == jt_load32("true"))
        *word = JT_TAPE_TRUE;
    else {
        *word = JT_TAPE_FALSE;
        return jt_load32(p) == jt_load32("fals") && p[4] == 'e' && len == 5;
    }
    return len == 4;
}

/* The next position is the byte after it. */
JT_ALWAYS_INLINE bool take_bare_scalar(cursor *c, reader *r, bool is_number, bool spans)
{
    if (jt_likely(c->next != r->last)) {
        const size_t end = r->base + *c->next;
        uint64_t word;
        if (jt_likely(is_number ? common_number_word(r->pass->builder, here(c), end - c->at, &word)
                                : literal_word(here(c), end - c->at, &word))) {
            c->next++;
            return put(c, r, word, c->at, end, spans);
        }
    }
    return take_slowly(c, r, read_any_bare_scalar, spans);
}

#endif
