/* Escaping strings of any length, and checking their UTF-8. */
#include "engine/tokens/utf8.h"
#include "escape/short.h"

/* ---- What JSON demands: copy a block of 64 bytes, then put in all its escapes ---------------- */

JT_ALWAYS_INLINE void store_whole_block(uint8_t *p, block b)
{
    FOR_EACH_VEC (i)
        vec_store(p + i * VEC_BYTES, b.part[i]);
}

/* The last bytes of a text, and then spaces. There are under 64, or with AVX-512 under 256. */
JT_ALWAYS_INLINE block load_last_block(const uint8_t *text, size_t len)
{
    const vec filler = vec_load((const uint8_t *)jt_escape_constants.filler);
    block b;
#if VEC_BYTES == 64
    b.part[0] = _mm512_mask_loadu_epi8(filler, _bzhi_u64(UINT64_MAX, (unsigned)len), text);
#elif VEC_BYTES == 32
    /* Masked loads take the whole dwords, and `odd` is the dword that follows them. */
    uint8_t few[4];
    if (jt_unlikely(len < 4))
        copy_under_four(few, text, len);
    const uint32_t last = len < 4 ? (uint32_t)((uint64_t)jt_load32(few) << (32 - 8 * len))
                                  : jt_load32(text + len - 4);
    const vec odd = vec_splat32((uint32_t)((0x2020202000000000u | last) >> (32 - len % 4 * 8)));
    FOR_EACH_VEC (i) {
        const vec whole = whole_dwords(len, 8 * i), with_odd = whole_dwords(len + 4, 8 * i);
        const vec loaded = _mm256_maskload_epi32((const void *)((uintptr_t)text + 32 * i), whole);
        b.part[i] = _mm256_blendv_epi8(_mm256_blendv_epi8(filler, odd, with_odd), loaded, whole);
    }
#else
    uint8_t copy[2 * SHORT_STRING];
    copy_short(copy, text, len, SHORT_STRING);
    FOR_EACH_VEC (i)
        vec_store(copy + len + i * VEC_BYTES, filler);
    b = block_load(copy);
#endif
    return b;
}

JT_ALWAYS_INLINE uint64_t block_must_escape(block b)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = must_escape(b.part[i]);
    return block_bits(m);
}

/*
 * A block of `text`, which can be read for `left` bytes, has been copied to `p`. Each escape is
 * stored over its byte, and what follows is copied again. Returns `p` plus the bytes that they
 * added. Only with AVX-512 may `left` be under two blocks.
 */
JT_ALWAYS_INLINE uint8_t *put_in_escapes(uint8_t *p, const uint8_t *text, size_t left,
                                         uint64_t found)
{
    do {
        const size_t at = lowest_bit(found);
        const uint64_t escape = jt_load64(jt_escape_constants.escapes[text[at]]);
        memcpy(p + at, &escape, sizeof escape);
        p += (escape >> 56) - 1;
        store_whole_block(p + at + 1, left >= 128 ? block_load(text + at + 1)
                                                  : load_last_block(text + at + 1, left - at - 1));
        found &= found - 1;
    } while (found);
    return p;
}

/* `b` starts at `text`, of which `left` bytes remain. */
JT_ALWAYS_INLINE uint8_t *escape_one_block(uint8_t *p, block b, const uint8_t *text, size_t left)
{
    const uint64_t found = block_must_escape(b);
    store_whole_block(p, b);
    if (!found)
        return p;
    if (VEC_BYTES == 64 && left < 128) /* loads from a fresh copy would wait for its stores */
        return put_in_escapes(p, text, left, found);
    _Alignas(64) uint8_t copy[128];
    if (left < 128) {
        store_whole_block(copy, b);
        store_whole_block(copy + 64, b);
    }
    return put_in_escapes(p, left < 128 ? copy : text, 128, found);
}

enum { ESCAPE_PREFETCH = 640 }; /* bytes ahead; what follows a string is mostly the next one */

/* Returns the end of the text, and tells whether it is all ASCII. */
JT_ALWAYS_INLINE uint8_t *escape_blocks(uint8_t *p, const uint8_t *text, size_t len, bool *ascii)
{
    vec seen = vec_splat(0);
    for (; len >= 64; len -= 64, text += 64) {
        __builtin_prefetch((const void *)((uintptr_t)text + ESCAPE_PREFETCH));
        const block b = block_load(text);
        FOR_EACH_VEC (i)
            seen = vec_or(seen, b.part[i]);
        p = escape_one_block(p, b, text, len) + 64;
    }
    const block last = load_last_block(text, len);
    FOR_EACH_VEC (i)
        seen = vec_or(seen, last.part[i]);
    *ascii = vec_is_ascii(seen);
    return escape_one_block(p, last, text, len) + len;
}

JT_ALWAYS_INLINE vec add_utf8_faults(vec faults, block b, vec before)
{
    FOR_EACH_VEC (i)
        faults = vec_or(faults, utf8_faults(b.part[i], i == 0 ? before : b.part[i - 1]));
    return faults;
}

bool JT_SIMD_NAME(jt_is_utf8)(const uint8_t *text, size_t len)
{
    vec before = vec_splat(0), faults = vec_splat(0);
    for (; len >= 64; len -= 64, text += 64) {
        const block b = block_load(text);
        faults = add_utf8_faults(faults, b, before);
        before = b.part[BLOCK_VECS - 1];
    }
    /* The spaces after the text show up a character that is cut short. */
    faults = add_utf8_faults(faults, load_last_block(text, len), before);
    return !vec_bits(vec_at_most(vec_splat(1), faults));
}

/* ---- What options add: copy a vector, and step back to its first special byte ---------------- */

static JT_NOINLINE uint8_t *escape_for_options(jt_escaping at, const uint8_t *end, uint32_t flags)
{
    if (end - at.text < VEC_BYTES)
        return jt_escape_rest(at, end, flags);

    do {
        const vec v = vec_load(at.text);
        const uint64_t special = special_bits(v, flags);
        vec_store(at.p, v);
        if (jt_likely(!special)) {
            at = (jt_escaping){at.p + VEC_BYTES, at.text + VEC_BYTES};
            continue;
        }
        const uint64_t plain = lowest_bit(special);
        at = jt_escape_special((jt_escaping){at.p + plain, at.text + plain}, end, flags);
        if (!at.p)
            return NULL;
    } while (end - at.text >= VEC_BYTES);

    /* If the last vector is plain, it overlaps the output just as it does the input. */
    const vec last = vec_load(end - VEC_BYTES);
    if (special_bits(last, flags))
        return jt_escape_rest(at, end, flags);
    at.p += end - at.text;
    vec_store(at.p - VEC_BYTES, last);
    return at.p;
}

uint8_t *JT_SIMD_NAME(jt_escape)(uint8_t *p, const uint8_t *text, const uint8_t *end,
                                 uint32_t flags)
{
    if (flags & ~JT_ESCAPE_CHECK_UTF8)
        return escape_for_options((jt_escaping){p, text}, end, flags);
    const size_t len = (size_t)(end - text);
    bool ascii;
    p = escape_blocks(p, text, len, &ascii);
    return !flags || ascii || JT_SIMD_NAME(jt_is_utf8)(text, len) ? p : NULL;
}
