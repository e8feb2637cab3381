/*
 * The lexer of the short engine and of the struct decoder.
 *
 * One sweep makes a padded copy of a text, and two maps with a bit for each byte. It knows nothing
 * of the grammar, so it carries nothing from block to block:
 *
 *     copy     {"id":12,"a":"é\n"}00       zeros follow the text
 *     stops    .1..1....1.1.111.1.11       a quote, a backslash, a control, or a byte past ASCII
 *     others   111111..1111111111111       no digit
 *
 * A token's end is then a load, a shift and a count of zeros, all in general registers. No token
 * holds a zero, so no loop here needs a test for the end of the text.
 */
#ifndef JT_ENGINE_TOKENS_LEXER_H
#define JT_ENGINE_TOKENS_LEXER_H

#include "engine/tokens/numbers.h"
#include "engine/tokens/probes.h"
#include "engine/tokens/unicode_escapes.h"
#include "engine/tokens/utf8.h"

/* The room that the copy needs before and after it, and the bits that one look at a map gives. */
enum { LEXER_BEFORE = 16, LEXER_AFTER = 64, MAP_REACH = 56 };

#define LEXER_MAP_BYTES(len) ((len) / 64 * 8 + 16)

/*
 * A swept text, as the addresses of place 0 in the copy and in each map. A place is an offset in
 * the text; or, in a swept_text from swept_by_address, an address in the copy. Every function below
 * takes a place from the text's first byte to its end. No string ends at place 0.
 */
typedef struct swept_text {
    uintptr_t copy, stops, others;
} swept_text;

JT_ALWAYS_INLINE swept_text swept_by_offset(const uint8_t *copy, const uint8_t *stops,
                                            const uint8_t *others)
{
    return (swept_text){(uintptr_t)copy, (uintptr_t)stops, (uintptr_t)others};
}

/* `copy` is aligned to 8 bytes. */
JT_ALWAYS_INLINE swept_text swept_by_address(const uint8_t *copy, const uint8_t *stops,
                                             const uint8_t *others)
{
    const uintptr_t skipped = (uintptr_t)copy / 8;
    return (swept_text){0, (uintptr_t)stops - skipped, (uintptr_t)others - skipped};
}

JT_ALWAYS_INLINE const uint8_t *bytes_at(swept_text s, size_t at)
{
    return (const uint8_t *)(s.copy + at);
}

/* ---- The sweep ------------------------------------------------------------------------------- */

/* With bit 1 flipped, a quote is the next byte above the controls, which stay controls. */
JT_ALWAYS_INLINE match stops_of_vec(vec v)
{
    const vec flipped = vec_xor(v, vec_load(jt_bytes.bit_one));
    return match_or(vec_below_signed(flipped, vec_load(jt_bytes.past_flipped_quote)),
                    vec_equal(v, vec_load(jt_bytes.backslash)));
}

typedef struct block_marks {
    uint64_t stops, others;
} block_marks;

JT_ALWAYS_INLINE block_marks mark_block(block b)
{
    match stops[BLOCK_VECS], others[BLOCK_VECS];
    FOR_EACH_VEC (i) {
        stops[i] = stops_of_vec(b.part[i]);
        others[i] = vec_below_signed(vec_load(jt_bytes.lowered_nine),
                                     vec_xor(b.part[i], vec_load(jt_bytes.lowers_digits)));
    }
    return (block_marks){block_bits(stops), block_bits(others)};
}

JT_ALWAYS_INLINE block_marks sweep_block(uint8_t *copy, const uint8_t *text)
{
    const block b = block_load(text);
    const block_marks marks = mark_block(b);
    FOR_EACH_VEC (i)
        vec_store(copy + i * VEC_BYTES, b.part[i]);
    return marks;
}

/* Sweeps the text from `from`, where 1 to 64 bytes are left, and reads no byte outside it. */
JT_ALWAYS_INLINE block_marks sweep_last_block(uint8_t *copy, const uint8_t *text, size_t from,
                                              size_t len)
{
    const size_t missing = (0 - len) % 64;
#if VEC_BYTES == 64
    const block b = {{_mm512_maskz_loadu_epi8(UINT64_MAX >> missing, text + from)}};
    vec_store(copy + from, b.part[0]);
    return mark_block(b);
#else
    if (jt_likely(from > 0)) {
        const block_marks m = sweep_block(copy + len - 64, text + len - 64);
        return (block_marks){m.stops >> missing, m.others >> missing};
    }
    if (jt_unlikely(len < 32)) {
        memset(copy, 0, 64);
        jt_call_memcpy(copy, text, len);
        return mark_block(block_load(copy));
    }
    block b; /* the first 32 bytes, and the last */
    FOR_EACH_VEC (i) {
        const size_t at = i * VEC_BYTES - (i < BLOCK_VECS / 2 ? 0 : missing);
        vec_store(copy + at, b.part[i] = vec_load(text + at));
    }
    const block_marks m = mark_block(b);
    return (block_marks){(uint32_t)m.stops | m.stops >> 32 << (len - 32),
                         (uint32_t)m.others | m.others >> 32 << (len - 32)};
#endif
}

JT_ALWAYS_INLINE void store_marks(uint8_t *map, uint64_t bits)
{
    memcpy(map, &bits, sizeof bits);
}

/* `len` is not 0. The copy has its room on both sides, and each map has LEXER_MAP_BYTES. */
JT_ALWAYS_INLINE void sweep_text(uint8_t *copy, uint8_t *stops, uint8_t *others,
                                 const uint8_t *text, size_t len)
{
    const size_t last = (len - 1) / 64 * 8;
    for (size_t i = 0; i < last; i += 8) {
        const block_marks m = sweep_block(copy + 8 * i, text + 8 * i);
        store_marks(stops + i, m.stops);
        store_marks(others + i, m.others);
        jt_forget(i); /* or gcc keeps a pointer into each of the four arrays */
    }
    const block_marks m = sweep_last_block(copy, text, 8 * last, len);
    const uint64_t past_end = ~(uint64_t)1 << (len - 1) % 64;
    store_marks(stops + last, m.stops | past_end);
    store_marks(stops + last + 8, UINT64_MAX);
    store_marks(others + last, m.others | past_end);
    store_marks(others + last + 8, UINT64_MAX);
    memset(copy - LEXER_BEFORE, 0, LEXER_BEFORE);
    FOR_EACH_VEC (i)
        vec_store(copy + len + i * VEC_BYTES, vec_splat(0));
}

/* ---- Whitespace, literals and numbers -------------------------------------------------------- */

/* A map's bits from a place on: at least MAP_REACH of them, and then zeros. */
JT_ALWAYS_INLINE uint64_t bits_from(uintptr_t map, size_t at)
{
    return jt_load64((const void *)(map + at / 8)) >> at % 8;
}

/* The first place from `at` on that is not whitespace. */
JT_ALWAYS_INLINE size_t past_blanks(swept_text s, size_t at)
{
    for (;; at += VEC_BYTES) {
        const vec v = vec_load(bytes_at(s, at));
        const uint64_t blanks =
            vec_bits(vec_equal(vec_lookup(vec_table(jt_bytes.whitespace), v), v));
        const uint64_t others = blanks ^ UINT64_MAX >> (64 - VEC_BYTES);
        if (jt_likely(others))
            return at + lowest_bit(others);
    }
}

/* The length of the null, true or false at `p`, or 0. No branch depends on which it is. */
JT_ALWAYS_INLINE size_t literal_length(const uint8_t *p, uint64_t *word)
{
    const jt_literal *const literal = &jt_bytes.literals[*p >> 3 & 3];
    *word = literal->word;
    return jt_likely((jt_load64(p) & literal->mask) == literal->spelling) ? (size_t)literal->len
                                                                          : 0;
}

/* The 1 to 16 digits before `end`, in a swept copy. No branch depends on how many they are. */
JT_ALWAYS_INLINE uint64_t integer_before(const uint8_t *end, size_t count)
{
#ifdef JT_ISA_neon
    vec x = vec_minus(vec_load(end - 16), vec_load(jt_digits.ones_then_zeros + count));
    x = vmulq_u8(x, vreinterpretq_u8_s8(vld1q_s8(jt_digits.pairs)));
    const uint32x4_t fours =
        vpaddlq_u16(vmulq_u16(vpaddlq_u8(x), vreinterpretq_u16_s16(vld1q_s16(jt_digits.fours))));
    const uint64x2_t eights =
        vpaddlq_u32(vmull_u16(vmovn_u32(fours), vreinterpret_u16_s16(vld1_s16(jt_digits.eights))));
    return vgetq_lane_u64(eights, 0) * 100000000 + vgetq_lane_u64(eights, 1);
#else
    __m128i x = _mm_subs_epu8(_mm_loadu_si128((const void *)(end - 16)),
                              _mm_loadu_si128((const void *)(jt_digits.ones_then_zeros + count)));
    x = _mm_maddubs_epi16(x, _mm_load_si128((const void *)jt_digits.pairs));
    x = _mm_madd_epi16(x, _mm_load_si128((const void *)jt_digits.fours));
    x = _mm_madd_epi16(_mm_packus_epi32(x, x), _mm_load_si128((const void *)jt_digits.eights));
    const uint64_t eights = low_half(x);
    return (uint32_t)eights * (uint64_t)100000000 + (eights >> 32);
#endif
}

/*
 * The next three are parts of usual_number, and take its `p`. The digits before any point end at
 * offset `point`, and those of the fraction at `end`. A length of 0 refuses the number.
 */

JT_ALWAYS_INLINE size_t usual_integer(const uint8_t *p, size_t point, size_t negative,
                                      uint64_t *word)
{
    const uint64_t magnitude = integer_before(p + point, point);
    *word = negative ? jt_digits.zero_word - magnitude : jt_digits.zero_word + magnitude;
    return jt_likely(!negative || magnitude) ? point : 0; /* -0 is a double */
}

JT_ALWAYS_INLINE bool is_unusual_fraction(const uint8_t *p, size_t point, size_t end)
{
    return jt_unlikely(p[point] != '.' || end > 20 || end == point + 1 ||
                       jt_digits.in_number[p[end]]);
}

JT_ALWAYS_INLINE size_t usual_decimal(const uint8_t *p, size_t point, size_t end, size_t negative,
                                      uint64_t *word)
{
    const uint64_t digits = nineteen_digits(p, point, end - 1);
    return jt_likely(decimal_word(digits, plain_scale(point, end, negative), word)) ? end : 0;
}

/*
 * Reads a number of the usual forms: an integer of up to 14 digits, or a decimal of up to 19 that
 * has no exponent and does not mislead. `p` is past its sign, and `others` has that map's bits from
 * there, of which any number of the last may be zeros instead. Returns its length from `p`, or 0.
 */
JT_ALWAYS_INLINE size_t usual_number(const uint8_t *p, uint64_t others, size_t negative,
                                     uint64_t *word)
{
    const size_t point = lowest_bit(others);
    if (jt_unlikely(point - 1 >= jt_digits.whole_digits[*p]))
        return 0;
    if (!jt_digits.in_number[p[point]])
        return usual_integer(p, point, negative, word);
    const size_t end = lowest_bit(others & (others - 1));
    if (is_unusual_fraction(p, point, end))
        return 0;
    return usual_decimal(p, point, end, negative, word);
}

/* The place after all the bytes from `at` on that could be part of a number. */
JT_ALWAYS_INLINE size_t past_number_bytes(swept_text s, size_t at)
{
    for (;; at++) {
        uint64_t others;
        while (jt_unlikely(!(others = bits_from(s.others, at))))
            at += MAP_REACH;
        at += lowest_bit(others);
        if (!jt_digits.in_number[*bytes_at(s, at)])
            return at;
    }
}

/* ---- Strings --------------------------------------------------------------------------------- */

/* The first stop from `at` on. If that is a quote, all before it is plain ASCII. */
JT_ALWAYS_INLINE size_t next_stop(swept_text s, size_t at)
{
    uint64_t stops = bits_from(s.stops, at);
    if (jt_likely(stops))
        return at + lowest_bit(stops);
    do
        at += MAP_REACH;
    while (!(stops = bits_from(s.stops, at)));
    return at + lowest_bit(stops);
}

/*
 * From the stop `at`, the first quote, backslash or control; or 0 if the way there is not UTF-8.
 * The byte that it stops on is checked too, which shows a character that is cut short.
 */
JT_ALWAYS_INLINE size_t past_utf8(swept_text s, size_t at)
{
    const vec zero = vec_splat(0);
    if (*bytes_at(s, at) < 0x80)
        return at;
    for (vec before = zero;;) {
        const vec v = vec_load(bytes_at(s, at));
        const uint64_t high = vec_bits(vec_below_signed(v, zero));
        const uint64_t stops = and_not(vec_bits(stops_of_vec(v)), high);
        const uint64_t due = (stops ^ (stops - 1)) & UINT64_MAX >> (64 - VEC_BYTES);
        if (jt_unlikely(and_not(due, vec_bits(vec_equal(utf8_faults(v, before), zero)))))
            return 0;
        if (stops)
            return at + lowest_bit(stops);
        before = v;
        at += VEC_BYTES;
        if (!high && *bytes_at(s, at = next_stop(s, at)) < 0x80)
            return at;
    }
}

/* What unescape_swept may write past the length that the string has in the text. */
enum { LEXER_OVERWRITE = 32 };

/* Where the string that goes on at `at` ends, if it is valid. For the room to decode it in. */
static inline size_t end_of_string(swept_text s, size_t at)
{
    for (;;) {
        const uint8_t *const p = bytes_at(s, at = next_stop(s, at));
        if (*p == '"' || *p < ' ')
            return at;
        at += 1 + (size_t)(*p == '\\' && p[1]);
    }
}

/* Decodes \u escapes or copies UTF-8, from a stop that is no other escape. 0 if it is neither. */
JT_ALWAYS_INLINE size_t decode_rare_stop(swept_text s, size_t stop, uint8_t **out)
{
    const uint8_t *in = bytes_at(s, stop);
    if (*in >= 0x80) {
        const size_t end = past_utf8(s, stop);
        if (jt_unlikely(!end))
            return 0;
        for (size_t done = 32; done < end - stop; done += 32) {
            jt_forget(done); /* or gcc makes a call of memcpy of this */
            copy_probe(*out + done, in + done);
        }
        copy_probe(*out, in);
        *out += end - stop;
        return end;
    }
    if (jt_unlikely(!is_unicode_escape(in)))
        return 0;
    do
        in = decode_unicode_run(in, out, 0);
    while (in && is_unicode_escape(in));
    return in ? (uintptr_t)in - s.copy : 0;
}

/*
 * Checks and decodes the string whose bytes start at `at`, and moves `*to` past the result. Returns
 * the place of the closing quote, or 0. One look at the map serves all the escapes in 32 bytes.
 */
JT_ALWAYS_INLINE size_t unescape_swept(swept_text s, size_t at, uint8_t **to)
{
    for (uint8_t *out = *to;;) {
        const size_t base = at;
        uint64_t stops = (uint32_t)bits_from(s.stops, at);
        copy_probe(out, bytes_at(s, at));
        if (!stops) {
            at += 32;
            out += 32;
        }
        while (stops) {
            const size_t bit = lowest_bit(stops), stop = base + bit;
            const uint8_t *const p = bytes_at(s, stop);
            out += stop - at;
            if (*p == '"') {
                *to = out;
                return stop;
            }
            if (jt_unlikely(*p != '\\' || !(*out = jt_bytes.escaped[p[1]]))) {
                if (jt_unlikely(!(at = decode_rare_stop(s, stop, &out))))
                    return 0;
                break;
            }
            at = stop + 2;
            copy_probe(++out, p + 2);
            stops &= ~(uint64_t)3 << bit;
        }
    }
}

#endif
