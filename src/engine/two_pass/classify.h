/* Whitespace and punctuation, by one table lookup on each byte's low nibble. */
#ifndef JT_ENGINE_TWO_PASS_CLASSIFY_H
#define JT_ENGINE_TWO_PASS_CLASSIFY_H

#include "simd/simd.h"

typedef struct classifier {
    vec spaces, punctuation, space, quote, backslash;
} classifier;

/* No two bytes of a class share a low nibble, so a byte is in it if it finds itself in the table.
 */
JT_ALWAYS_INLINE classifier classifier_new(void)
{
    static const uint8_t spaces[16] = {[0] = ' ', [0x9] = '\t', [0xA] = '\n', [0xD] = '\r'};
    static const uint8_t punctuation[16] = {[0xA] = ':', [0xB] = '{', [0xC] = ',', [0xD] = '}'};
    classifier c = {vec_table(spaces), vec_table(punctuation), vec_splat(' '), vec_splat('"'),
                    vec_splat('\\')};
    vec_keep(c.spaces);
    vec_keep(c.punctuation);
    vec_keep(c.space);
    vec_keep(c.quote);
    vec_keep(c.backslash);
    return c;
}

JT_ALWAYS_INLINE uint64_t find_spaces(const classifier *c, block b)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_equal(vec_lookup(c->spaces, b.part[i]), b.part[i]);
    return block_bits(m);
}

/*
 * Setting 0x20 folds square brackets onto curly ones. It also folds 0x0C and 0x1A onto the comma
 * and the colon, which does no harm: stage 1 refuses those two wherever they stand.
 */
JT_ALWAYS_INLINE uint64_t find_punctuation(const classifier *c, block b)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_equal(vec_lookup(c->punctuation, b.part[i]), vec_or(b.part[i], c->space));
    return block_bits(m);
}

#endif
