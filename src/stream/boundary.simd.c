/* Following brackets and strings 64 bytes at a time. */
#include "stream/boundary.h"
#include "engine/stage1/escapes.h"

/* The hardware's own prefetching stops at the end of each page. A prefetch never faults. */
enum { BOUNDARY_PREFETCH = 2048 };

/* The brackets of both kinds differ from the braces in this bit alone. */
JT_ALWAYS_INLINE block fold_brackets(block bytes)
{
    FOR_EACH_VEC (i)
        bytes.part[i] = vec_or(bytes.part[i], vec_splat(0x20));
    return bytes;
}

size_t JT_SIMD_NAME(jt_follow_brackets)(jt_nesting *state, const uint8_t *text, size_t len)
{
    jt_nesting s = *state;
    for (size_t at = 0; at < len; at += 64) {
        __builtin_prefetch(text + at + BOUNDARY_PREFETCH);
        const block bytes = block_load(text + at), folded = fold_brackets(bytes);
        const uint64_t escaped = find_escaped(block_equal(bytes, vec_splat('\\')), &s.escaped);
        const uint64_t quotes = and_not(block_equal(bytes, vec_splat('"')), escaped);
        const uint64_t in_string = prefix_xor(quotes) ^ (0 - s.in_string);
        s.in_string = in_string >> 63;
        const uint64_t opening = and_not(block_equal(folded, vec_splat('{')), in_string);
        const uint64_t closing = and_not(block_equal(folded, vec_splat('}')), in_string);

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
