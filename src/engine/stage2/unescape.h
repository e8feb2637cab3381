/* Strings with escapes, decoded into the arena. */
#ifndef JT_ENGINE_STAGE2_UNESCAPE_H
#define JT_ENGINE_STAGE2_UNESCAPE_H

#include "base/unicode.h"
#include "engine/pass.h"
#include "simd/simd.h"

/* Past 0xFFFF unless all four are hex digits. Each adds its own bit up there, and all must. */
JT_ALWAYS_INLINE uint32_t read_hex4(const uint8_t *p)
{
    enum { HEX = 0x10000 };
    /* clang-format off */
    static const uint32_t digit[256] = {
        ['0'] = HEX, HEX + 1, HEX + 2, HEX + 3, HEX + 4, HEX + 5, HEX + 6, HEX + 7, HEX + 8, HEX + 9,
        ['A'] = HEX + 10, HEX + 11, HEX + 12, HEX + 13, HEX + 14, HEX + 15,
        ['a'] = HEX + 10, HEX + 11, HEX + 12, HEX + 13, HEX + 14, HEX + 15};
    /* clang-format on */
    return (digit[p[0]] << 12 | digit[p[1]] << 8 | digit[p[2]] << 4 | digit[p[3]]) ^ 0x1111 * HEX;
}

/* One \u escape or pair of them. Returns the byte after it, or NULL. */
JT_ALWAYS_INLINE const uint8_t *decode_unicode(const uint8_t *in, uint8_t **out, uint32_t flags)
{
    uint32_t code = read_hex4(in + 2);
    in += 6;
    if (jt_unlikely(code >= 0xD800)) {
        if (code > 0xFFFF)
            return NULL;
        if (jt_is_high_surrogate(code) && in[0] == '\\' && in[1] == 'u' &&
            jt_is_low_surrogate(read_hex4(in + 2))) {
            code = jt_join_surrogates(code, read_hex4(in + 2));
            in += 6;
        } else if (jt_is_surrogate(code)) {
            if (!(flags & JT_REPLACE_BAD_UNICODE))
                return NULL;
            code = JT_REPLACEMENT_CHARACTER;
        }
    }
    *out += jt_put_utf8(*out, code);
    return in;
}

/* Returns the end of the output, or NULL. Reads and writes up to VEC_BYTES too far. */
JT_ALWAYS_INLINE uint8_t *unescape(const uint8_t *in, const uint8_t *quote, uint8_t *out,
                                   uint32_t flags)
{
    static const uint8_t meaning[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                         ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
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
            if (jt_unlikely(!(*out++ = meaning[escape[1]])))
                return NULL;
            in += 2;
            backslashes &= ~(uint64_t)3 << lowest_bit(backslashes);
            if (!backslashes)
                break;
            vec_store(out, vec_load(in));
        }
        while (in < quote && jt_load16(in) == ('\\' | 'u' << 8)) {
            in = decode_unicode(in, &out, flags);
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
    uint8_t *const bytes = jt_builder_begin_string(pass->builder, len + 2 * VEC_BYTES);
    if (!bytes)
        return JT_NO_WORD;
    const uint8_t *in = pass->text + first;
    if (jt_unlikely(pass->end - quote <= VEC_BYTES)) {
        /* Too near the end to read on: decode a copy, laid out just ahead of the output. */
        in = memcpy(bytes + VEC_BYTES, in, len);
        vec_store(bytes + VEC_BYTES + len, vec_splat('"'));
    }
    const uint8_t *const end = unescape(in, in + len, bytes, pass->flags);
    return end ? jt_builder_end_string(pass->builder, bytes, (size_t)(end - bytes)) : JT_NO_WORD;
}

#endif
