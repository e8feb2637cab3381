/* Strings with escapes, decoded into the arena. */
#ifndef JT_ENGINE_TOKENS_UNESCAPE_H
#define JT_ENGINE_TOKENS_UNESCAPE_H

#include "engine/pass.h"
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

/* The word for the string between these two quotes, or JT_NO_WORD. */
JT_NOINLINE static uint64_t escaped_string_word(const jt_pass *pass, size_t opening, size_t quote)
{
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

#endif
