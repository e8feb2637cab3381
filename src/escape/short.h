/*
 * Short strings, for a *.simd.c file. Most need no escape, so they are copied first and looked at
 * on the way, with few or no branches on their length. Nothing outside a string is read.
 */
#ifndef JT_ESCAPE_SHORT_H
#define JT_ESCAPE_SHORT_H

#include "escape/escape.h"
#include "simd/simd.h"

enum { SHORT_STRING = 64 };

/* Control characters, the quote and the backslash. */
JT_ALWAYS_INLINE match must_escape(vec v)
{
    const jt_escape_tables *const t = &jt_escape_constants;
    return match_or(vec_below_signed(vec_xor(v, vec_load((const uint8_t *)t->flip)),
                                     vec_load((const uint8_t *)t->bound)),
                    vec_equal(v, vec_load((const uint8_t *)t->backslash)));
}

typedef struct copied_string {
    match special; /* has a match if a byte must be escaped */
    vec seen;      /* is ASCII if the string is. Those of many strings can be joined with vec_or */
} copied_string;

JT_ALWAYS_INLINE copied_string look_at_copy(vec v)
{
    return (copied_string){must_escape(v), v};
}

JT_ALWAYS_INLINE copied_string look_at_more(copied_string before, vec v)
{
    return (copied_string){match_or(before.special, must_escape(v)), vec_or(before.seen, v)};
}

#if VEC_BYTES == 64

JT_ALWAYS_INLINE bool needs_escapes(copied_string copy)
{
    return copy.special;
}

JT_ALWAYS_INLINE bool is_plain_ascii(copied_string copy)
{
    return _kortestz_mask64_u8(copy.special, vec_high_bits(copy.seen));
}

#else

JT_ALWAYS_INLINE bool needs_escapes(copied_string copy)
{
    return vec_high_bits(copy.special);
}

JT_ALWAYS_INLINE bool is_plain_ascii(copied_string copy)
{
    return !vec_high_bits(vec_or(copy.special, copy.seen));
}

JT_ALWAYS_INLINE copied_string copy_under_four(uint8_t *p, const uint8_t *text, size_t len)
{
    const uint32_t bytes =
        len ? text[0] | (uint32_t)text[len / 2] << 8 | text[len - 1] * 0x01010000u : 0x20202020;
    jt_store32(p, bytes);
    return look_at_copy(vec_splat32(bytes));
}

#endif

#if VEC_BYTES == 32

/* The mask for those of eight dwords, from dword `first`, that lie whole within `len` bytes. */
JT_ALWAYS_INLINE vec whole_dwords(size_t len, size_t first)
{
    return vec_load((const uint8_t *)(jt_escape_constants.dword_masks + (16 - len / 4 + first)));
}

#endif

/*
 * Copies a string of up to `most` bytes, and may store anything up to SHORT_STRING bytes from `p`.
 * `most` is a constant: SHORT_STRING, or half of it where nearly all strings are that short.
 */
JT_ALWAYS_INLINE copied_string copy_short(uint8_t *p, const uint8_t *text, size_t len, size_t most)
{
#if VEC_BYTES == 64
    /* On AMD's Zen 5, these masked loads take far longer without it if the text is not cached. */
    __builtin_prefetch(text);
    /* In halves, since a move of 64 bytes at any address nearly always takes two cache lines. */
    const __m256i filler = _mm256_loadu_si256((const void *)jt_escape_constants.filler);
    const uint64_t mask = _bzhi_u64(UINT64_MAX, (unsigned)len);
    __m256i halves[2] = {filler, filler};
#pragma GCC unroll 2
    for (size_t at = 0; at < most; at += 32) {
        const void *const half = (const void *)((uintptr_t)text + at);
        halves[at / 32] = _mm256_mask_loadu_epi8(filler, (uint32_t)(mask >> at), half);
        _mm256_storeu_si256((void *)(p + at), halves[at / 32]);
    }
    return look_at_copy(_mm512_inserti64x4(_mm512_castsi256_si512(halves[0]), halves[1], 1));
#elif VEC_BYTES == 32
    if (jt_unlikely(len < 4))
        return copy_under_four(p, text, len);
    /* Masked loads take the whole dwords. The string's last four bytes stand in for the others. */
    const uint32_t last = jt_load32(text + len - 4);
    copied_string copy;
#pragma GCC unroll 2
    for (size_t at = 0; at < most; at += VEC_BYTES) {
        const vec mask = whole_dwords(len, at / 4);
        const vec loaded = _mm256_maskload_epi32((const void *)((uintptr_t)text + at), mask);
        const vec v = _mm256_blendv_epi8(vec_splat32(last), loaded, mask);
        vec_store(p + at, v);
        copy = at == 0 ? look_at_copy(v) : look_at_more(copy, v);
    }
    jt_store32(p + len - 4, last);
    return copy;
#else
    /* With no masked load, pieces of one size overlap: two from the start and two from the end. */
    if (len > VEC_BYTES) {
        const size_t inner = len > 32 ? VEC_BYTES : 0;
        const size_t places[4] = {0, len - VEC_BYTES, inner, len - VEC_BYTES - inner};
        copied_string copy;
#pragma GCC unroll 4
        for (size_t i = 0; i < most / VEC_BYTES; i++) {
            const vec v = vec_load(text + places[i]);
            vec_store(p + places[i], v);
            copy = i == 0 ? look_at_copy(v) : look_at_more(copy, v);
        }
        return copy;
    }
    if (jt_unlikely(len < 4))
        return copy_under_four(p, text, len);
    const size_t inner = len / 8 * 4, places[4] = {0, len - 4, inner, len - 4 - inner};
    typedef uint32_t dwords __attribute__((vector_size(VEC_BYTES)));
    const dwords pieces = {jt_load32(text), jt_load32(text + places[1]),
                           jt_load32(text + places[2]), jt_load32(text + places[3])};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        jt_store32(p + places[i], pieces[i]);
    return look_at_copy((vec)pieces);
#endif
}

/* ---- What options add ------------------------------------------------------------------------ */

JT_ALWAYS_INLINE uint64_t bits_equal(vec v, uint8_t byte)
{
    return vec_bits(vec_equal(v, vec_splat(byte)));
}

/* A bit for each byte that jt_is_special. */
JT_ALWAYS_INLINE uint64_t special_bits(vec v, uint32_t flags)
{
    uint64_t bits = vec_bits(must_escape(v)) | vec_bits(vec_at_most(vec_splat(0x80), v));
    if (flags & JT_WRITE_HTML_SAFE) /* the angle brackets differ in bit 1 alone */
        bits |= bits_equal(vec_or(v, vec_splat(2)), '>') | bits_equal(v, '&');
    return bits;
}

/*
 * Copies a string of under SHORT_STRING bytes. Unlike the others it may read that many, so the
 * string has to lie in a longer text. False if it has a special byte.
 */
JT_ALWAYS_INLINE bool copy_unless_special(uint8_t *p, const uint8_t *text, size_t len,
                                          uint32_t flags)
{
    uint64_t special = 0;
    size_t at = 0;
    do {
        const vec v = vec_load(text + at);
        vec_store(p + at, v);
        special |= special_bits(v, flags) << at;
    } while ((at += VEC_BYTES) < len);
    return !(special & ~(UINT64_MAX << len));
}

/* ---- escape.simd.c, which also has this kernel's jt_escape_fn, JT_SIMD_NAME(jt_escape) ------- */

bool JT_SIMD_NAME(jt_is_utf8)(const uint8_t *text, size_t len);

#endif
