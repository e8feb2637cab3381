/* Strings with escapes, decoded 64 bytes at a time, with no branch for each escape. */
#ifndef JT_ENGINE_WIDE_UNESCAPE_H
#define JT_ENGINE_WIDE_UNESCAPE_H

#include "engine/tokens/unescape.h"
#include "engine/wide/vectors.h"
#include "simd/simd.h"

/* Both tables mark the bytes that they know with the top bit. */
enum { KNOWN = 0x80, UNICODE_ESCAPE_BYTES = 6 };

/* clang-format off */
static const uint8_t short_escapes[128] = {
    ['"'] = KNOWN | '"', ['\\'] = KNOWN | '\\', ['/'] = KNOWN | '/', ['b'] = KNOWN | '\b',
    ['f'] = KNOWN | '\f', ['n'] = KNOWN | '\n', ['r'] = KNOWN | '\r', ['t'] = KNOWN | '\t'};
static const uint8_t hex_digits[128] = {
    ['0'] = 0x80, 0x81, 0x82, 0x83, 0x84, 0x85, 0x86, 0x87, 0x88, 0x89,
    ['A'] = 0x8A, 0x8B, 0x8C, 0x8D, 0x8E, 0x8F,
    ['a'] = 0x8A, 0x8B, 0x8C, 0x8D, 0x8E, 0x8F};
/* clang-format on */

/* Constants behind a pointer that gcc cannot see through. Otherwise it builds them at each use. */
typedef struct escape_constants {
    uint32_t backslashes, letters_u, known;
    uint32_t past_one_byte, past_two_bytes, surrogate_bits, surrogate;
    uint32_t fields, marks_of_two, marks_of_three;
} escape_constants;

static const escape_constants constants_of_escapes = {
    .backslashes = '\\' * 0x01010101u,
    .letters_u = 'u' * 0x01010101u,
    .known = KNOWN * 0x01010101u,
    .past_one_byte = 0x80,
    .past_two_bytes = 0x800,
    .surrogate_bits = 0xF800,
    .surrogate = 0xD800,
    .fields = 0x3F3F0F00,
    .marks_of_two = 0x80C00000,
    .marks_of_three = 0x8080E000,
};

JT_ALWAYS_INLINE const escape_constants *hidden_constants(void)
{
    const escape_constants *k = &constants_of_escapes;
    __asm__("" : "+r"(k));
    return k;
}

#define CONSTANT(name) vec_splat32(hidden_constants()->name)

/* Looks up all the bytes. Those of `wanted` that the table lacks are added to `unknown`. */
JT_ALWAYS_INLINE vec translate(const uint8_t table[128], vec bytes, uint64_t wanted,
                               uint64_t *unknown)
{
    const vec found = _mm512_permutex2var_epi8(load_vec(table), bytes, load_vec(table + 64));
    *unknown |= and_not(wanted, vec_high_bits(found & ~bytes));
    return found ^ CONSTANT(known);
}

/* A string on its way. `in` is never within an escape, except in take_short_escapes. */
typedef struct decoding {
    const uint8_t *in, *quote;
    const uint8_t *readable_end;
    uint8_t *out; /* has room for 64 bytes more than are left */
    uint64_t faults;
} decoding;

/* The bytes after the closing quote are the text's, or zeros. */
JT_ALWAYS_INLINE vec load_chunk(const decoding *d)
{
    const size_t readable = (size_t)(d->readable_end - d->in);
    return jt_likely(readable >= 64)
               ? load_vec(d->in)
               : _mm512_mask_loadu_epi8(no_bits(), first_bits(readable), d->in);
}

/* The backslashes among `own` that start an escape. `carry` is 1 if the first byte is escaped. */
JT_ALWAYS_INLINE uint64_t find_escaping(vec bytes, uint64_t own, uint64_t carry)
{
    uint64_t backslashes = vec_equal(bytes, CONSTANT(backslashes));
    jt_forget(backslashes); /* arithmetic on mask registers would take the vectors' ports */
    backslashes &= own;
    if (jt_likely(!(backslashes & (backslashes * 2 + carry))))
        return backslashes;
    return and_not(backslashes, find_escaped(backslashes, &carry));
}

JT_ALWAYS_INLINE void put_chunk(decoding *d, uint64_t kept, vec bytes)
{
    store_vec(d->out, pack_bytes(kept, bytes));
    d->out += count_bits(kept);
}

/*
 * Goes in steps of 64 bytes, so that no load waits for the chunk before. True at the string's end;
 * false at the first chunk with an escape that is not one of two bytes.
 */
JT_ALWAYS_INLINE bool take_short_escapes(decoding *d)
{
    enum { AHEAD = 1024 };
    for (uint64_t carry = 0;; d->in += 64) {
        const size_t left = (size_t)(d->quote - d->in), begins_in_escape = carry;
        const vec bytes = load_chunk(d);
        __builtin_prefetch(any_address(d->out, AHEAD), 1);
        const uint64_t escaping = find_escaping(bytes, first_bits(left), carry);
        const uint64_t escaped = escaping * 2 + carry;
        carry = escaping >> 63;
        uint64_t others = 0;
        const vec meanings = translate(short_escapes, bytes, escaped, &others);
        if (jt_unlikely(others)) {
            d->in -= begins_in_escape;
            return false;
        }
        put_chunk(d, first_bits(left) ^ escaping, _mm512_mask_blend_epi8(escaped, bytes, meanings));
        if (left <= 64)
            return true;
    }
}

/*
 * A code in each 32-bit element becomes its UTF-8, at the element's end and with zeros before it.
 * The form of three bytes is made first, and an xor turns that into one of two. A pair of
 * surrogates gives two bytes in each of its elements:
 *
 *     high   110110ww wwxxxxyy      wwww + 1 = uuuuu      11110uuu 10uuxxxx
 *     low    110111yy yyzzzzzz                            10yyyyyy 10zzzzzz
 */
JT_ALWAYS_INLINE vec utf8_of_codes(vec codes, __mmask16 highs, __mmask16 lows)
{
    const vec ten_bits = vec_splat32(0x3FF);
    const __mmask16 of_one = _mm512_cmplt_epu32_mask(codes, CONSTANT(past_one_byte));
    const __mmask16 of_two = _mm512_cmplt_epu32_mask(codes, CONSTANT(past_two_bytes));
    vec marks = _mm512_mask_blend_epi32(of_two, CONSTANT(marks_of_three), CONSTANT(marks_of_two));
    if (highs) {
        const vec plane_and_more = _mm512_add_epi32(codes & ten_bits, vec_splat32(0x40));
        const vec before = _mm512_alignr_epi32(codes, codes, 15) & vec_splat32(3);
        codes = _mm512_mask_blend_epi32(lows, codes,
                                        _mm512_slli_epi32(before, 10) | (codes & ten_bits));
        codes = _mm512_mask_blend_epi32(highs, codes, _mm512_srli_epi32(plane_and_more, 2));
        marks = _mm512_mask_blend_epi32(lows, marks, vec_splat32(0x80800000));
        marks = _mm512_mask_blend_epi32(highs, marks, vec_splat32(0x80F00000));
    }
    /* Bytes 1, 2 and 3 of each element take its bits from 12, 6 and 0 up. */
    const vec fields = _mm512_multishift_epi64_epi8(splat64(0x20262C0000060C00), codes);
    return _mm512_mask_blend_epi32(of_one, (fields & CONSTANT(fields)) | marks,
                                   _mm512_slli_epi32(codes, 24));
}

/*
 * Any escapes, as far as they lie wholly within the next 64 bytes. The hex digits are packed
 * together, turned into UTF-8, and spread back to where they were:
 *
 *     text     a\u00e9\n\u20ac
 *     digits   ...1111....1111
 *     kept     1....11.1...111
 */
JT_ALWAYS_INLINE void take_any_escapes(decoding *d)
{
    const vec bytes = load_chunk(d);
    size_t taken = jt_min((size_t)(d->quote - d->in), 64);
    const uint64_t escaping = find_escaping(bytes, first_bits(taken), 0);
    uint64_t unicode = escaping & vec_equal(bytes, CONSTANT(letters_u)) >> 1;
    const uint64_t cut_off =
        (escaping & ~first_bits(63)) | (unicode & ~first_bits(64 - UNICODE_ESCAPE_BYTES + 1));
    taken = jt_min(taken, lowest_bit(cut_off));
    unicode &= first_bits(taken);

    /* Escapes that overlap here have a backslash for a digit, which is a fault. */
    const uint64_t last_digits = unicode << 5;
    const uint64_t digits = last_digits | unicode << 4 | unicode << 3 | unicode << 2;
    const vec nibbles = pack_bytes(digits, translate(hex_digits, bytes, digits, &d->faults));
    const vec codes = _mm512_madd_epi16(_mm512_maddubs_epi16(nibbles, _mm512_set1_epi16(0x0110)),
                                        vec_splat32(0x00010100));

    const uint64_t present = first_bits(count_bits(unicode));
    uint64_t highs = 0, lows = 0;
    if (present & _mm512_cmpeq_epi32_mask(codes & CONSTANT(surrogate_bits), CONSTANT(surrogate))) {
        const vec halves = codes & vec_splat32(0xFC00);
        highs = present & _mm512_cmpeq_epi32_mask(halves, vec_splat32(0xD800));
        lows = present & _mm512_cmpeq_epi32_mask(halves, vec_splat32(0xDC00));
        const uint64_t firsts = _pdep_u64(highs, unicode);
        taken = jt_min(taken, lowest_bit(firsts & ~first_bits(64 - 2 * UNICODE_ESCAPE_BYTES + 1)));
        d->faults |=
            (firsts & first_bits(taken)) << UNICODE_ESCAPE_BYTES ^ _pdep_u64(lows, unicode);
    }

    const uint64_t escaped = (and_not(escaping, unicode) & first_bits(taken)) << 1;
    vec decoded = translate(short_escapes, bytes, escaped, &d->faults);
    decoded = _mm512_mask_expand_epi8(_mm512_mask_blend_epi8(escaped, bytes, decoded), digits,
                                      utf8_of_codes(codes, (__mmask16)highs, (__mmask16)lows));
    /* Nothing else is a zero: the scan has refused control bytes. \u0000 keeps its last. */
    const uint64_t kept = _mm512_test_epi8_mask(decoded, decoded) | last_digits;
    put_chunk(d, and_not(kept, escaping | unicode << 1) & first_bits(taken), decoded);
    d->in += taken;
}

JT_ALWAYS_INLINE void decode_string(decoding *d)
{
    if (!take_short_escapes(d))
        while (d->in < d->quote && !d->faults)
            take_any_escapes(d);
}

/* The word for the string between these two quotes, or JT_NO_WORD. It has a backslash. */
JT_ALWAYS_INLINE uint64_t wide_escaped_word(const jt_pass *pass, size_t opening, size_t quote,
                                            const uint8_t *readable_end)
{
    uint8_t *const bytes = jt_builder_begin_string(pass->builder, quote - opening + 64);
    if (!bytes)
        return JT_NO_WORD;
    decoding d = {pass->text + opening + 1, pass->text + quote, readable_end, bytes, 0};
    decode_string(&d);
    if (jt_likely(!d.faults))
        return jt_builder_end_string(pass->builder, bytes, (size_t)(d.out - bytes));
    /* A flag may allow a surrogate without its other half. */
    (void)jt_builder_end_string(pass->builder, bytes, 0);
    return escaped_string_word(pass, opening, quote);
}

#endif
