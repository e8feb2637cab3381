/* Following brackets and strings 64 bytes at a time. */
#include "engine/boundary.h"
#include "simd/simd.h"

/* The hardware's own prefetching stops at the end of each page. A prefetch never faults. */
enum { BOUNDARY_PREFETCH = 2048 };

/* The brackets of both kinds differ from the braces in this bit alone. */
JT_ALWAYS_INLINE block fold_brackets(block bytes)
{
    FOR_EACH_VEC (i)
        bytes.part[i] = vec_or(bytes.part[i], vec_splat(0x20));
    return bytes;
}

/* Of one block's bytes, those outside strings. */
typedef struct bracket_masks {
    uint64_t opening, closing, commas;
} bracket_masks;

JT_ALWAYS_INLINE bracket_masks find_brackets(jt_nesting *s, const uint8_t *text)
{
    __builtin_prefetch(text + BOUNDARY_PREFETCH);
    const block bytes = block_load(text), folded = fold_brackets(bytes);
    const uint64_t escaped = find_escaped(block_equal(bytes, vec_splat('\\')), &s->escaped);
    const uint64_t quotes = and_not(block_equal(bytes, vec_splat('"')), escaped);
    const uint64_t in_string = prefix_xor(quotes) ^ (0 - s->in_string);
    s->in_string = in_string >> 63;
    return (bracket_masks){and_not(block_equal(folded, vec_splat('{')), in_string),
                           and_not(block_equal(folded, vec_splat('}')), in_string),
                           and_not(block_equal(bytes, vec_splat(',')), in_string)};
}

jt_outer_commas JT_SIMD_NAME(jt_find_outer_commas)(const uint8_t *text, size_t len)
{
    jt_outer_commas found = {0};
    jt_nesting s = {0}; /* its depth counts from the least so far */
    for (size_t at = 0; at < len; at += 64) {
        const bracket_masks p = find_brackets(&s, text + at);
        const size_t closed = (size_t)__builtin_popcountll(p.closing);
        if (closed < s.depth) {
            s.depth += (size_t)__builtin_popcountll(p.opening) - closed;
            continue;
        }
        /* After each bracket, the bits above it say whether the depth is then 0. */
        uint64_t outermost = s.depth == 0 ? UINT64_MAX : 0;
        for (uint64_t left = p.opening | p.closing; left; left &= left - 1) {
            const uint64_t bracket = left & (0 - left), above = 0 - bracket;
            if (jt_unlikely(s.depth == 0 && bracket & p.closing)) { /* a new least depth */
                found.count = 0;
                outermost = above;
                continue;
            }
            s.depth += bracket & p.opening ? 1 : SIZE_MAX;
            outermost = and_not(outermost, above) | (s.depth == 0 ? above : 0);
        }
        const uint64_t commas = p.commas & outermost;
        if (commas) {
            found.first = found.count ? found.first : at + (size_t)__builtin_ctzll(commas);
            found.last = at + 63 - (size_t)__builtin_clzll(commas);
            found.count += (size_t)__builtin_popcountll(commas);
        }
    }
    return found;
}

size_t JT_SIMD_NAME(jt_follow_brackets)(jt_nesting *state, const uint8_t *text, size_t len)
{
    jt_nesting s = *state;
    for (size_t at = 0; at < len; at += 64) {
        const bracket_masks p = find_brackets(&s, text + at);
        const uint64_t opening = p.opening, closing = p.closing;

        /* Only a block that closes as many as are open needs its brackets in their order. */
        const size_t closed = (size_t)__builtin_popcountll(closing);
        if (jt_unlikely(closed >= s.depth)) {
            size_t depth = s.depth;
            for (uint64_t left = closing; left; left &= left - 1) {
                const uint64_t before = (left & (0 - left)) - 1;
                if (--depth + (size_t)__builtin_popcountll(opening & before) == 0)
                    return at + (size_t)__builtin_ctzll(left) + 1;
            }
        }
        s.depth += (size_t)__builtin_popcountll(opening) - closed;
    }
    *state = s;
    return JT_NO_BOUNDARY;
}
