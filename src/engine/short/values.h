/* The short engine's working memory, and how it takes one scalar or closes one container. */
#ifndef JT_ENGINE_SHORT_VALUES_H
#define JT_ENGINE_SHORT_VALUES_H

#include "engine/kernel.h"
#include "engine/tokens/lexer.h"

/* Small containers move to the arena word by word, and others in rounds of this many bytes. */
enum { FEW_CHILD_WORDS = 8, MOVE_ROUND = VEC_BYTES == 16 ? 64 : 128 };

/*
 * Room for the children of all open containers. A slot needs two bytes of text, counting its
 * separator; only an opening bracket or the last slot needs one. A move reads a round past them.
 */
enum { WAITING_WORDS = JT_SHORT_BYTES / 2 + 2 * (JT_SHORT_DEPTH + 1) + MOVE_ROUND / 8 };

/*
 * The swept text, on the stack. The state that the loop seldom needs is here too, and is volatile
 * so that the compiler spends no register on it.
 */
typedef struct short_text {
    uint8_t stops[LEXER_MAP_BYTES(JT_SHORT_BYTES)], others[LEXER_MAP_BYTES(JT_SHORT_BYTES)];
    jt_builder *volatile builder;
    volatile size_t len, depth_left;
    volatile uintptr_t open;          /* the link to the innermost open container */
    uint8_t before[4 * LEXER_BEFORE]; /* up to the next cache line */
    _Alignas(VEC_BYTES)
        uint8_t copy[JT_SHORT_BYTES + 2 * LEXER_AFTER]; /* escaped_token reads past the padding */
} short_text;

/* The place in the text, and the next free slot among those that wait. */
typedef struct short_cursor {
    size_t at;
    uint64_t *top;
    size_t origin;        /* of the line, from which the offsets in words count; or 0 */
    bool spans, in_lines; /* constants */
} short_cursor;

typedef struct short_token {
    uint64_t word;
    size_t end; /* 0 if it is declined */
} short_token;

JT_ALWAYS_INLINE swept_text swept(const short_text *t)
{
    return swept_by_offset(t->copy, t->stops, t->others);
}

/* Takes the key or scalar that lies between the cursor and `end`. */
JT_ALWAYS_INLINE void push_slot(short_cursor *c, uint64_t word, size_t end)
{
    *c->top++ = word;
    if (c->spans)
        *c->top++ = jt_span_word(c->at - c->origin, end - c->at);
    c->at = end;
}

JT_ALWAYS_INLINE uint64_t string_at(const short_cursor *c, size_t first, size_t len)
{
    return jt_string_word(first - c->origin, len);
}

JT_ALWAYS_INLINE bool push_token(short_cursor *c, short_token token)
{
    push_slot(c, token.word, token.end);
    return jt_likely(token.end);
}

/* Makes sure that `size` bytes of the arena are left, without taking them. */
JT_COLD static bool reserve_arena(jt_arena *arena, size_t size)
{
    size = jt_round_up(size, 8);
    if (size <= arena->left)
        return true;
    if (!jt_arena_allocate_slowly(arena, size))
        return false;
    arena->next -= size;
    arena->left += size;
    return true;
}

/* ---- Scalars --------------------------------------------------------------------------------- */

/* What a decoded string needs beyond its length in the text: its record, the slack, and a NUL. */
enum { DECODED_EXTRA = sizeof(jt_str) + LEXER_OVERWRITE + 8 };

JT_NOINLINE static bool reserve_for_string(const short_text *t, size_t first)
{
    const size_t size = end_of_string(swept(t), first) - first + DECODED_EXTRA;
    return size <= t->builder->arena.left || reserve_arena(&t->builder->arena, size);
}

/* A string whose bytes start at `first`, decoded into the arena. */
JT_NOINLINE static short_token any_escaped_token(const short_text *t, size_t first)
{
    jt_witness("general escapes");
    jt_builder *const b = t->builder;
    if (jt_unlikely(b->arena.left < t->len - first + DECODED_EXTRA) &&
        !reserve_for_string(t, first))
        return (short_token){0, 0};
    uint8_t *const bytes = b->arena.next + sizeof(jt_str), *out = bytes;
    const size_t quote = unescape_swept(swept(t), first, &out);
    if (jt_unlikely(!quote))
        return (short_token){0, 0};
    return (short_token){jt_builder_end_string(b, bytes, (size_t)(out - bytes)), quote + 1};
}

JT_ALWAYS_INLINE void copy_64(uint8_t *to, const uint8_t *from)
{
    copy_probe(to, from);
    copy_probe(to + PROBE_BYTES, from + PROBE_BYTES);
}

/*
 * The fast path for a string that has only ASCII and short escapes, and ends within one load from
 * the map. It makes no call that returns here, and so needs no stack frame.
 */
JT_NOINLINE static short_token escaped_token(const short_text *t, size_t first)
{
    const uint8_t *const in = t->copy + first;
    uint64_t stops = bits_from(swept(t).stops, first);
    if (jt_unlikely(t->builder->arena.left < 2 * 64 + DECODED_EXTRA) || !stops)
        return any_escaped_token(t, first);
    /* in[at] is decoded to out[at], so `out` moves back a byte for each escape. */
    uint8_t *out = t->builder->arena.next + sizeof(jt_str);
    copy_64(out, in);
    size_t at = lowest_bit(stops);
    do {
        stops &= ~(uint64_t)3 << at;
        if (!stops || jt_unlikely(!(out[at] = jt_bytes.escaped[in[at + 1]])))
            return any_escaped_token(t, (size_t)(in - t->copy));
        copy_64(out-- + at + 1, in + at + 2);
        at = lowest_bit(stops);
    } while (in[at] == '\\');
    if (jt_unlikely(in[at] != '"'))
        return any_escaped_token(t, (size_t)(in - t->copy));
    jt_builder *const b = t->builder;
    uint8_t *const bytes = b->arena.next + sizeof(jt_str);
    return (short_token){jt_builder_end_string(b, bytes, (size_t)(out + at - bytes)),
                         (size_t)(in - t->copy) + at + 1};
}

/* A string whose first stop is no quote or backslash. Without escapes, it stays in the text. */
JT_NOINLINE static short_token utf8_token(const short_text *t, size_t origin, size_t first,
                                          size_t stop)
{
    stop = past_utf8(swept(t), stop);
    if (jt_unlikely(!stop))
        return (short_token){0, 0};
    return t->copy[stop] == '"'
               ? (short_token){jt_string_word(first - origin, stop - first), stop + 1}
               : any_escaped_token(t, first);
}

JT_ALWAYS_INLINE bool push_string(const short_text *t, short_cursor *c)
{
    _Static_assert(JT_SHORT_BYTES <= JT_STRING_LENGTH_LIMIT, "every length fits a word");
    const size_t first = c->at + 1, stop = next_stop(swept(t), first);
    if (jt_likely(t->copy[stop] == '"')) {
        push_slot(c, string_at(c, first, stop - first), stop + 1);
        return true;
    }
    return push_token(c, t->copy[stop] == '\\' ? escaped_token(t, first)
                                               : utf8_token(t, c->origin, first, stop));
}

/* A number of any form, read as the two-pass engine does. */
JT_NOINLINE static short_token unusual_number_token(const short_text *t, size_t at)
{
    jt_witness("unusual number");
    jt_pass pass; /* these two fields are all that the readers of numbers use */
    pass.builder = t->builder;
    pass.flags = 0;
    const size_t len = past_number_bytes(swept(t), at) - at;
    uint64_t word = JT_NO_WORD;
    if (len - 1 >= 31 || !common_number_word(&pass, t->copy + at, len, &word))
        word = rarer_number_word(&pass, t->copy + at, len);
    return (short_token){word, word == JT_NO_WORD ? 0 : at + len};
}

/* `others` has that map's bits from the first digit on. False leaves the cursor alone. */
JT_ALWAYS_INLINE bool push_usual_number(const short_text *t, short_cursor *c, uint64_t others,
                                        size_t negative)
{
    uint64_t word;
    const size_t len = usual_number(t->copy + c->at + negative, others, negative, &word);
    if (jt_likely(len))
        push_slot(c, word, c->at + negative + len);
    return len;
}

JT_ALWAYS_INLINE bool push_number(const short_text *t, short_cursor *c, size_t negative)
{
    const uint64_t others = bits_from(swept(t).others, c->at + negative);
    return jt_likely(push_usual_number(t, c, others, negative)) ||
           push_token(c, unusual_number_token(t, c->at));
}

/* ---- Containers ------------------------------------------------------------------------------ */

/* Word by word, since a wider load would have to wait until the stores of these words are done. */
JT_ALWAYS_INLINE void move_few_words(volatile uint64_t *to, const uint64_t *from)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < FEW_CHILD_WORDS; i++)
        to[i] = from[i];
}

/* Moves the children from `first` to `end` to the arena. Their container's word, or JT_NO_WORD. */
JT_ALWAYS_INLINE uint64_t move_children(jt_builder *b, const uint64_t *first, const uint64_t *end,
                                        uint64_t tag, bool spans, bool is_root)
{
    const size_t size = (size_t)((const char *)end - (const char *)first);
    const size_t count = size / (8 * jt_child_words(tag, spans ? 2 : 1));
    const size_t room = size + MOVE_ROUND;
    if (jt_unlikely(b->arena.left < room) && !reserve_arena(&b->arena, room))
        return JT_NO_WORD;
    uint64_t *const to = jt_arena_take(&b->arena, size);
    b->record_bytes += size;
    if (is_root && size <= 2 * FEW_CHILD_WORDS * 8) {
        move_few_words(to, first);
        if (size > FEW_CHILD_WORDS * 8)
            move_few_words(to + FEW_CHILD_WORDS, first + FEW_CHILD_WORDS);
        return jt_container_word(tag, to, count);
    }
    for (size_t done = 0; done < size; done += MOVE_ROUND) {
        jt_forget(done); /* or gcc makes a call of memcpy of this */
#pragma GCC unroll 4
        for (size_t i = 0; i < MOVE_ROUND; i += VEC_BYTES)
            vec_store((uint8_t *)to + done + i, vec_load((const uint8_t *)first + done + i));
    }
    if (jt_likely(count < JT_TAPE_RUN))
        return jt_container_word(tag, to, count);
    jt_tape_run *const run = jt_arena_take(&b->arena, sizeof *run);
    b->record_bytes += sizeof *run;
    *run = (jt_tape_run){count, to};
    return jt_container_word(tag, run, JT_TAPE_RUN);
}

#endif
