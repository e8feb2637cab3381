/* Strings with escapes, decoded into the arena. */
#ifndef JT_ENGINE_TOKENS_UNESCAPE_H
#define JT_ENGINE_TOKENS_UNESCAPE_H

#include "base/assert.h"
#include "engine/pass.h"
#include "engine/tokens/probes.h"
#include "engine/tokens/unicode_escapes.h"

/* How far unescape reads past the closing quote, and writes past the end of its output. */
enum { UNESCAPE_SLACK = 64 };
_Static_assert(UNESCAPE_SLACK >= VEC_BYTES && (int)UNESCAPE_SLACK >= ESCAPES_READ, "see unescape");

/* Returns the end of the output, or NULL. */
JT_ALWAYS_INLINE uint8_t *unescape(const uint8_t *in, const uint8_t *quote, uint8_t *out,
                                   uint32_t flags)
{
    const vec backslash = vec_splat('\\');
    while (in < quote) {
        const uint8_t *const chunk = in;
        const vec v = vec_load(chunk);
        vec_store(out, v);
        uint64_t backslashes = vec_bits(vec_equal(v, backslash));
        if (!backslashes) {
            in += VEC_BYTES;
            out += VEC_BYTES;
            continue;
        }
        /* All of a chunk's escapes are found by its one mask. */
        for (;;) {
            const uint8_t *const escape = chunk + lowest_bit(backslashes);
            if (escape >= quote)
                return out + (quote - in);
            out += escape - in;
            in = escape;
            if (escape[1] == 'u')
                break;
            if (jt_unlikely(!(*out++ = jt_bytes.escaped[escape[1]])))
                return NULL;
            in += 2;
            backslashes &= ~(uint64_t)3 << lowest_bit(backslashes);
            if (!backslashes)
                break;
            vec_store(out, vec_load(in));
        }
        while (in < quote && is_unicode_escape(in)) {
            in = decode_unicode_run(in, &out, flags);
            if (jt_unlikely(!in))
                return NULL;
        }
    }
    return out - (in - quote);
}

/* A device's index may be wrong, and must not lead outside the text even then. */
static inline bool is_closing_quote(const jt_pass *pass, size_t opening, size_t quote)
{
    return jt_likely(quote > opening && quote < pass->end && pass->text[quote] == '"');
}

JT_NOINLINE static uint64_t any_escaped_word(const jt_pass *pass, size_t opening, size_t quote)
{
    jt_witness("general escapes");
    if (!is_closing_quote(pass, opening, quote))
        return JT_NO_WORD;
    const size_t first = opening + 1, len = quote - first;
    uint8_t *const bytes = jt_builder_begin_string(pass->builder, len + 2 * UNESCAPE_SLACK);
    if (!bytes)
        return JT_NO_WORD;
    const uint8_t *in = pass->text + first;
    if (jt_unlikely(pass->end - quote <= UNESCAPE_SLACK)) {
        /* Too near the end to read on: decode a copy, laid out just ahead of the output. */
        in = memcpy(bytes + UNESCAPE_SLACK, in, len);
        memset(bytes + UNESCAPE_SLACK + len, '"', UNESCAPE_SLACK);
    }
    const uint8_t *const end = unescape(in, in + len, bytes, pass->flags);
    return end ? jt_builder_end_string(pass->builder, bytes, (size_t)(end - bytes)) : JT_NO_WORD;
}

/* For a string that has UNESCAPE_SLACK after it, in the text and in the arena's free bytes. */
JT_NOINLINE static uint64_t roomy_escaped_word(const jt_pass *pass, const uint8_t *in, size_t len)
{
    jt_witness("general escapes");
    jt_builder *const b = pass->builder;
    uint8_t *const bytes = b->arena.next + sizeof(jt_str);
    const uint8_t *const end = unescape(in, in + len, bytes, pass->flags);
    return end ? jt_builder_end_string(b, bytes, (size_t)(end - bytes)) : JT_NO_WORD;
}

enum { FEW_ESCAPES = 3, FEW_ESCAPES_REACH = 2 * PROBE_BYTES + 2 * FEW_ESCAPES };

/*
 * The same for one of up to PROBE_BYTES that has these `backslashes`, and no \u. It is fastest with
 * up to FEW_ESCAPES. Reads and writes up to FEW_ESCAPES_REACH bytes.
 *
 * A loop would end at a count that cannot be predicted. So there are always as many rounds, and
 * those that are not needed take stand-ins that lie past the string.
 */
JT_NOINLINE static uint64_t few_escapes_word(const jt_pass *pass, const uint8_t *in, size_t len,
                                             uint64_t backslashes)
{
    const uint64_t stand_ins = (uint64_t)0x15 << PROBE_BYTES;
    uint8_t *const out = pass->builder->arena.next + sizeof(jt_str);
    uint64_t left = backslashes | stand_ins;
    uint64_t faults = 0;
    copy_probe(out, in);
#pragma GCC unroll 3
    for (size_t done = 0; done < FEW_ESCAPES; done++) {
        const size_t at = lowest_bit(left), byte = jt_bytes.escaped[in[at + 1]];
        faults |= ((uint64_t)byte - 1) & ((uint64_t)at - PROBE_BYTES); /* in its top bit */
        out[at - done] = (uint8_t)byte;
        copy_probe(out + at - done + 1, in + at + 2);
        left &= ~(uint64_t)3 << at;
    }
    if (faults >> 63 | (uint32_t)left)
        return roomy_escaped_word(pass, in, len);
    /* As many stand-ins are left as there were escapes. */
    return jt_builder_end_string(pass->builder, out, len - (size_t)__builtin_popcountll(left));
}

/* The word for the string between these two quotes, or JT_NO_WORD. */
JT_NOINLINE static uint64_t escaped_string_word(const jt_pass *pass, size_t opening, size_t quote)
{
    enum { REACH = 1 + PROBE_BYTES + UNESCAPE_SLACK };
    _Static_assert((int)REACH >= FEW_ESCAPES_REACH, "one test of the room serves both ways");
    const size_t len = quote - opening - 1;
    if (len > PROBE_BYTES || jt_unlikely(opening + REACH >= pass->end) ||
        jt_unlikely(pass->builder->arena.left < sizeof(jt_str) + REACH || pass->text[quote] != '"'))
        return any_escaped_word(pass, opening, quote);
    const uint8_t *const in = pass->text + opening + 1;
    const uint64_t backslashes = probe_equal(in, jt_bytes.backslash) & (((uint64_t)1 << len) - 1);
    return backslashes << 1 & probe_equal(in, jt_bytes.letter_u)
               ? roomy_escaped_word(pass, in, len)
               : few_escapes_word(pass, in, len, backslashes);
}

#endif
