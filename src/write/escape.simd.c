/* Escaping a vector at a time: copy it whole, and step back to its first special byte, if any. */
#include "write/escape.h"
#include "engine/tokens/utf8.h"

JT_ALWAYS_INLINE uint64_t bits_equal(vec v, uint8_t byte)
{
    return vec_bits(vec_equal(v, vec_splat(byte)));
}

/* A bit for each byte that jt_is_special. */
JT_ALWAYS_INLINE uint64_t special_bits(vec v, uint32_t flags)
{
    /* Flipping bit 1 keeps the control characters below 0x20, and puts the quote right at it. */
    uint64_t bits =
        vec_bits(vec_at_most(vec_xor(v, vec_splat(2)), vec_splat('"' ^ 2))) | bits_equal(v, '\\');
    if (flags)
        bits |= vec_bits(vec_at_most(vec_splat(0x80), v));
    if (flags & JT_WRITE_HTML_SAFE) /* the angle brackets differ in bit 1 alone */
        bits |= bits_equal(vec_or(v, vec_splat(2)), '>') | bits_equal(v, '&');
    return bits;
}

JT_ALWAYS_INLINE uint8_t *escape(jt_escaping at, const uint8_t *end, uint32_t flags)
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
        if (flags && !at.p)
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

/* The text is at least a vector long. */
JT_ALWAYS_INLINE bool is_utf8(const uint8_t *text, const uint8_t *end)
{
    vec before = vec_splat(0), faults = vec_splat(0);
    for (; end - text >= VEC_BYTES; text += VEC_BYTES) {
        const vec v = vec_load(text);
        faults = vec_or(faults, utf8_faults(v, before));
        before = v;
    }
    /* The zeros after the text show up a character that is cut short. */
    uint8_t rest[2 * VEC_BYTES];
    vec_store(rest, vec_load(end - VEC_BYTES));
    vec_store(rest + VEC_BYTES, vec_splat(0));
    faults = vec_or(faults, utf8_faults(vec_load(rest + VEC_BYTES - (end - text)), before));
    return !vec_bits(vec_at_most(vec_splat(1), faults));
}

JT_ALWAYS_INLINE bool is_ascii(const uint8_t *text, const uint8_t *end)
{
    vec all = vec_load(end - VEC_BYTES);
    for (; end - text > VEC_BYTES; text += VEC_BYTES)
        all = vec_or(all, vec_load(text));
    return vec_is_ascii(all);
}

uint8_t *JT_SIMD_NAME(jt_escape)(uint8_t *p, const uint8_t *text, const uint8_t *end,
                                 uint32_t flags)
{
    if (flags == JT_ESCAPE_CHECK_UTF8) {
        if (end - text < VEC_BYTES)
            return jt_escape_rest((jt_escaping){p, text}, end, JT_ESCAPE_CHECK_UTF8);
        if (!is_ascii(text, end) && !is_utf8(text, end))
            return NULL;
        flags = 0;
    }
    /* The common case gets a loop of its own, with no test of a flag in it. */
    if (flags == 0)
        return escape((jt_escaping){p, text}, end, 0);
    return escape((jt_escaping){p, text}, end, flags);
}
