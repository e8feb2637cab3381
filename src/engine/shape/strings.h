/*
 * The shape engine's strings. No stage 1 has seen them, so here each is searched for its end,
 * checked for control characters and bad UTF-8, and decoded if it has escapes, all in one pass.
 */
#ifndef JT_ENGINE_SHAPE_STRINGS_H
#define JT_ENGINE_SHAPE_STRINGS_H

#include "engine/shape/state.h"
#include "engine/tokens/unicode_escapes.h"
#include "engine/tokens/utf8.h"

/* A string may run from the text on into the tail, so it has a view of its own. */
typedef struct string_scan {
    const uint8_t *in; /* on the first byte of a character or an escape */
    text_view view;
} string_scan;

JT_NOINLINE static text_view view_of_string_tail(const shape_state *f)
{
    return view_of_tail(f);
}

/* Makes sure that the scan is below its limit. False if it has left the range. */
JT_ALWAYS_INLINE bool keep_in_view(const shape_state *f, string_scan *s)
{
    if (jt_likely(s->in < s->view.limit))
        return true;
    const size_t offset = offset_in(s->view, s->in);
    if (offset >= f->pass->end)
        return false;
    s->view = view_of_string_tail(f);
    s->in = address_in(s->view, offset);
    return true;
}

JT_ALWAYS_INLINE match quotes_and_backslashes(vec v)
{
    return match_or(vec_equal(v, vec_load(jt_bytes.quote)),
                    vec_equal(v, vec_load(jt_bytes.backslash)));
}

/* Quotes, backslashes, control characters, and bytes from 0x80 up. */
JT_ALWAYS_INLINE match special_bytes(vec v)
{
    return match_or(quotes_and_backslashes(v), vec_below_signed(v, vec_load(jt_bytes.space)));
}

/*
 * From a byte past ASCII, passes whole characters up to a quote, a backslash or a control
 * character, or fewer. NULL if they are not UTF-8. Unless `out` is NULL they are copied there, and
 * some more.
 */
JT_ALWAYS_INLINE const uint8_t *pass_utf8(const uint8_t *in, const uint8_t *limit, uint8_t *out)
{
    const vec zero = vec_splat(0);
    for (vec before = zero;;) {
        const vec v = vec_load(in);
        if (out) {
            vec_store(out, v);
            out += VEC_BYTES;
        }
        const uint64_t stops = vec_bits(
            match_or(quotes_and_backslashes(v), vec_at_most(v, vec_load(jt_bytes.last_control))));
        const uint64_t valid = vec_bits(vec_equal(utf8_faults(v, before), zero));
        /* A character that is cut short shows as a fault in the byte that stops it. */
        const uint64_t up_to_stop = (stops ^ (stops - 1)) & UINT64_MAX >> (64 - VEC_BYTES);
        if (jt_unlikely(and_not(up_to_stop, valid)))
            return NULL;
        if (stops)
            return in + lowest_bit(stops);
        in += VEC_BYTES;
        if (vec_is_ascii(v))
            return in;
        if (jt_unlikely(in >= limit)) {
            do /* the last character may be unfinished */
                in--;
            while (jt_is_continuation(*in));
            return in;
        }
        before = v;
    }
}

/* Decodes the vector at `in`, up to a special byte that is no escape. NULL at a bad escape. */
JT_ALWAYS_INLINE const uint8_t *decode_vector(const uint8_t *in, const uint8_t *limit,
                                              uint8_t **out, uint32_t flags)
{
    const uint8_t *const start = in;
    const vec v = vec_load(start);
    vec_store(*out, v);
    uint64_t specials = vec_bits(special_bytes(v));
    while (specials) {
        const size_t place = lowest_bit(specials);
        *out += start + place - in;
        in = start + place;
        if (*in != '\\')
            return in;
        if (in[1] == 'u') {
            do
                in = decode_unicode_run(in, out, flags);
            while (jt_likely(in) && in < limit && is_unicode_escape(in));
            return in;
        }
        if (jt_unlikely(!(*(*out)++ = jt_bytes.escaped[in[1]])))
            return NULL;
        in += 2;
        specials &= ~(uint64_t)3 << place;
        if (jt_unlikely(place == VEC_BYTES - 1))
            return in;
        vec_store(*out, vec_load(in));
    }
    *out += start + VEC_BYTES - in;
    return start + VEC_BYTES;
}

/* The offset of the quote that closes the string in which `from` lies, or the end of the range. */
static size_t find_closing_quote(const jt_pass *pass, size_t from)
{
    const uint8_t *const text = pass->text, *quote;
    while (from < pass->end && (quote = memchr(text + from, '"', pass->end - from))) {
        const uint8_t *run = quote;
        while (run > text + from && run[-1] == '\\')
            run--;
        if ((quote - run) % 2 == 0)
            return (size_t)(quote - text);
        from = (size_t)(quote - text) + 1;
    }
    return pass->end;
}

/* One round of decode_string may write this far past what it has room for. */
enum { DECODING_SLACK = 3 * VEC_BYTES + ESCAPES_WRITTEN };

/*
 * The string's length is not known yet. So it is decoded into what is left of the arena's chunk,
 * which is claimed afterwards. Only if that runs out is its end searched for.
 */
JT_NOINLINE static token decode_string(shape_state *f, const uint8_t *first,
                                       const uint8_t *backslash, uintptr_t origin,
                                       const uint8_t *view_limit)
{
    jt_builder *const b = f->builder;
    const uint32_t flags = f->pass->flags;
    string_scan s = {backslash, {origin, view_limit}};
    const uint8_t *bytes = f->pass->text + offset_in(f->view, first);
    size_t len = offset_in(s.view, backslash) - offset_in(f->view, first);
    size_t capacity = b->arena.left - jt_min(b->arena.left, sizeof(jt_str) + 8);
    bool must_move = true; /* the `len` bytes so far are in the text, or in too small a room */
    for (;;) {
        if (jt_unlikely(capacity <= len + DECODING_SLACK)) {
            const size_t at = offset_in(s.view, s.in), quote = find_closing_quote(f->pass, at);
            if (quote >= f->pass->end)
                return (token){JT_NO_WORD, NULL};
            capacity = len + (quote - at) + 1 + DECODING_SLACK;
            must_move = true;
        }
        uint8_t *start = (uint8_t *)(uintptr_t)bytes;
        if (must_move) {
            start = jt_builder_begin_string(b, capacity);
            if (jt_unlikely(!start))
                return (token){JT_NO_WORD, NULL};
            if (len <= VEC_BYTES && first < f->view.limit &&
                bytes == f->pass->text + offset_in(f->view, first))
                vec_store(start, vec_load(first));
            else
                memcpy(start, bytes, len);
            bytes = start;
            must_move = false;
        }
        if (!keep_in_view(f, &s))
            return (token){JT_NO_WORD, NULL};

        /* The output never outruns the input, so one limit serves both. */
        uint8_t *out = start + len;
        const uint8_t *in = s.in;
        const uint8_t *const limit =
            in + jt_min((size_t)(s.view.limit - in), capacity - len - DECODING_SLACK);
        do {
            in = decode_vector(in, limit, &out, flags);
            if (jt_unlikely(!in))
                return (token){JT_NO_WORD, NULL};
            if (jt_unlikely(in >= limit))
                break;
            if (*in == '"')
                return (token){jt_builder_end_string(b, start, (size_t)(out - start)),
                               address_in(f->view, offset_in(s.view, in) + 1)};
            if (jt_unlikely((int8_t)*in < ' ')) {
                const uint8_t *const from = in;
                if (*in < ' ' || !(in = pass_utf8(in, limit, out)))
                    return (token){JT_NO_WORD, NULL};
                out += in - from;
            }
        } while (in < limit);
        s.in = in;
        len = (size_t)(out - start);
    }
}

/* The slow path, for the string that starts at `first`. All from there to `in` is plain ASCII. */
JT_NOINLINE static token take_any_string(shape_state *f, const uint8_t *first, const uint8_t *in)
{
    jt_witness("general string");
    string_scan s = {in, f->view};
    f->credit -= PRICE_OF_SLOW_STRING;
    for (;;) {
        if (!keep_in_view(f, &s))
            return (token){JT_NO_WORD, NULL};
        if (*s.in >= 0x80) {
            s.in = pass_utf8(s.in, s.view.limit, NULL);
            if (jt_unlikely(!s.in))
                return (token){JT_NO_WORD, NULL};
            continue;
        }
        if (*s.in == '"')
            break;
        if (*s.in == '\\')
            return decode_string(f, first, s.in, s.view.origin, s.view.limit);
        if (jt_unlikely(*s.in < ' '))
            return (token){JT_NO_WORD, NULL};
        uint64_t specials;
        do {
            const block bytes = block_load(s.in);
            match m[BLOCK_VECS];
            FOR_EACH_VEC (i)
                m[i] = special_bytes(bytes.part[i]);
            specials = block_bits(m);
        } while (!specials && (s.in += JT_BLOCK_BYTES) < s.view.limit);
        if (specials)
            s.in += lowest_bit(specials);
    }
    const size_t offset = offset_in(f->view, first), len = offset_in(s.view, s.in) - offset;
    return (token){jt_likely(len < JT_STRING_LENGTH_LIMIT)
                       ? jt_string_word(offset, len)
                       : jt_builder_string(f->builder, f->pass->text, offset, len),
                   address_in(f->view, offset + len + 1)};
}

JT_ALWAYS_INLINE token plain_string(const shape_state *f, const uint8_t *first, size_t len)
{
    return (token){jt_string_word((uintptr_t)first, len) + f->string_bias, first + len + 1};
}

/* The key that opens at `quote`. Reads one probe after that without a check. */
JT_ALWAYS_INLINE token take_key(shape_state *f, const uint8_t *quote)
{
    const uint8_t *const first = quote + 1;
    const string_look look = look_once(first);
    return jt_likely(look.quote < look.odd)
               ? plain_string(f, first, look.quote)
               : take_any_string(f, first, first + jt_min(look.odd, PROBE_BYTES));
}

/*
 * The value that opens at `quote`, after `gap`. Reads up to 127 bytes after that without a check.
 * One probe is enough for most keys' values. Once a key's value has needed more, two are taken at
 * once, since lengths on both sides of 32 would make a branch that cannot be predicted.
 */
JT_ALWAYS_INLINE bool take_quoted(shape_state *f, jt_gap *gap, const uint8_t *quote, token *string)
{
    enum { SEEN = 63 }; /* the bytes that two probes vouch for, with every instruction set */
    const uint8_t *const first = quote + 1;
    string_look look;
    if (!gap->had_long_string) {
        look = look_once(first);
        if (jt_likely(look.quote < look.odd))
            goto plain;
        gap->had_long_string = true;
    }
    look = look_twice(first);
    if (jt_likely(look.quote < look.odd))
        goto plain;
    if (look.odd >= SEEN) {
        look = look_twice(first + SEEN);
        look = (string_look){SEEN + look.quote, SEEN + look.odd};
        if (jt_likely(look.quote < look.odd))
            goto plain;
    }
    *string = take_any_string(f, first, first + look.odd);
    return string->word != JT_NO_WORD;
plain:
    *string = plain_string(f, first, look.quote);
    return true;
}

#endif
