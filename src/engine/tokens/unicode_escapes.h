/* \u escapes, one at a time and eight at a time. */
#ifndef JT_ENGINE_TOKENS_UNICODE_ESCAPES_H
#define JT_ENGINE_TOKENS_UNICODE_ESCAPES_H

#include "base/assert.h"
#include "base/unicode.h"
#include "engine/tokens/digits.h"
#include "engine/tokens/tables.h"
#include "jtape.h"

/* What decode_unicode_run may read from its first backslash, and write. */
enum { ESCAPES_READ = 52, ESCAPES_WRITTEN = 28 };

JT_ALWAYS_INLINE bool is_unicode_escape(const uint8_t *p)
{
    return jt_load16(p) == ('\\' | 'u' << 8);
}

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
    jt_witness("single escape");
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

#if VEC_BYTES >= 32

/* From each half of the vector, two escapes: their digits in one word, and their starts in the
 * next. */
JT_ALWAYS_INLINE __m256i pick_escapes(const uint8_t *low, const uint8_t *high)
{
    const __m256i text =
        _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const void *)low)),
                                _mm_loadu_si128((const void *)high), 1);
    return _mm256_shuffle_epi8(text, load32(jt_bytes.pick_two));
}

/* The code units of eight escapes, in 32 bits each. Where there is no such escape, 0. */
JT_ALWAYS_INLINE __m256i eight_code_units(const uint8_t *in)
{
    const __m256i even = pick_escapes(in, in + 24), odd = pick_escapes(in + 12, in + 36);
    const __m256i hex = _mm256_unpacklo_epi64(even, odd), starts = _mm256_unpackhi_epi64(even, odd);

    /* Read each byte both ways. The wrong one wraps or saturates, and gives the larger value. */
    const __m256i digit = _mm256_sub_epi8(hex, load32(jt_bytes.zero));
    const __m256i letter = _mm256_sub_epi8(_mm256_or_si256(hex, load32(jt_bytes.lower_case)),
                                           load32(jt_bytes.letter_a));
    const __m256i nibbles = _mm256_min_epu8(digit, _mm256_adds_epu8(letter, load32(jt_bytes.ten)));
    const __m256i neither = _mm256_min_epu8(_mm256_subs_epu8(digit, load32(jt_bytes.nine)),
                                            _mm256_subs_epu8(letter, load32(jt_bytes.five)));
    const __m256i faults =
        _mm256_or_si256(neither, _mm256_xor_si256(starts, load32(jt_bytes.escape_start)));

    const __m256i units = _mm256_madd_epi16(
        _mm256_maddubs_epi16(nibbles, load32(jt_bytes.join_nibbles)), load32(jt_bytes.join_bytes));
    return _mm256_and_si256(units, _mm256_cmpeq_epi32(faults, _mm256_setzero_si256()));
}

/* A bit for each 32-bit word that is all ones. */
JT_ALWAYS_INLINE uint64_t word_bits(__m256i matches)
{
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(matches));
}

/* Writes the first `width` bytes of each word, one after another. */
JT_ALWAYS_INLINE void pack_characters(uint8_t *out, __m256i words, const uint8_t *pack,
                                      size_t width)
{
    const __m256i packed = _mm256_shuffle_epi8(words, load32(pack));
    _mm_storeu_si128((void *)out, _mm256_castsi256_si128(packed));
    _mm_storeu_si128((void *)(out + 4 * width), _mm256_extracti128_si256(packed, 1));
}

/* Six bits of each unit, moved up by `shift` to where `place` has ones. */
#define SIX_BITS(units, shift, place)                                                              \
    _mm256_and_si256(_mm256_slli_epi32(units, shift), load32(place))

/*
 * Takes up to eight escapes in a row, if all give two bytes of UTF-8 or all give three: the letters
 * of one script do. Returns how many.
 */
JT_ALWAYS_INLINE size_t decode_eight(const uint8_t *in, uint8_t **out)
{
    const __m256i units = eight_code_units(in);
    const __m256i past_two = _mm256_cmpgt_epi32(units, load32(jt_bytes.last_of_two));
    if (word_bits(past_two) & 1) {
        const __m256i surrogate =
            _mm256_cmpeq_epi32(_mm256_srli_epi32(units, 11), load32(jt_bytes.surrogates));
        const size_t count = lowest_bit(~word_bits(_mm256_andnot_si256(surrogate, past_two)));
        const __m256i lead =
            _mm256_or_si256(_mm256_srli_epi32(units, 12), load32(jt_bytes.marks_of_three));
        const __m256i rest = _mm256_or_si256(SIX_BITS(units, 2, jt_bytes.second_six),
                                             SIX_BITS(units, 16, jt_bytes.third_six));
        pack_characters(*out, _mm256_or_si256(lead, rest), jt_bytes.pack_threes, 3);
        *out += 3 * count;
        return count;
    }
    const __m256i past_one = _mm256_cmpgt_epi32(units, load32(jt_bytes.last_of_one));
    const size_t count = lowest_bit(~word_bits(_mm256_andnot_si256(past_two, past_one)));
    const __m256i lead =
        _mm256_or_si256(_mm256_srli_epi32(units, 6), load32(jt_bytes.marks_of_two));
    pack_characters(*out, _mm256_or_si256(lead, SIX_BITS(units, 8, jt_bytes.second_six)),
                    jt_bytes.pack_twos, 2);
    *out += 2 * count;
    return count;
}

#elif defined(HAS_NEON64)

/* The code units of eight escapes. Where there is no such escape, 0. */
JT_ALWAYS_INLINE uint16x8_t eight_code_units(const uint8_t *in)
{
    /* The load parts each six bytes into three pairs: the \u, two digits, and two more. */
    const uint16x8x3_t pairs = vld3q_u16((const void *)in);
    const uint8x16x4_t table = vld1q_u8_x4(jt_bytes.hex_digits);
    const vec high =
        vqtbl4q_u8(table, vsubq_u8(vreinterpretq_u8_u16(pairs.val[1]), vec_splat('0')));
    const vec low = vqtbl4q_u8(table, vsubq_u8(vreinterpretq_u8_u16(pairs.val[2]), vec_splat('0')));
    const vec units = vsliq_n_u8(vtrn2q_u8(low, high), vtrn1q_u8(low, high), 4);

    /* The top bits of all four digits must be set, and the first pair must be \u. */
    const vec not_hex = vbicq_u8(vec_splat(0x80), vec_and(high, low));
    const uint16x8_t faults = vorrq_u16(vreinterpretq_u16_u8(not_hex),
                                        veorq_u16(pairs.val[0], vdupq_n_u16('\\' | 'u' << 8)));
    return vandq_u16(vreinterpretq_u16_u8(units), vceqzq_u16(faults));
}

/* How many lanes come before the first that is all ones. */
JT_ALWAYS_INLINE size_t lanes_before(uint16x8_t stops)
{
    return lowest_bit(vget_lane_u64(vreinterpret_u64_u8(vmovn_u16(stops)), 0)) / 8;
}

/* As above. The first escape's digits tell its length sooner than the vector can. */
JT_ALWAYS_INLINE size_t decode_eight(const uint8_t *in, uint8_t **out)
{
    const uint16x8_t units = eight_code_units(in);
    const uint16x8_t top_five = vshrq_n_u16(units, 11);
    const uint8x8_t continuation = vdup_n_u8(0x80 >> 6);
    const uint8x8_t last = vsli_n_u8(vmovn_u16(units), continuation, 6);
    const uint8x8_t middle = vshrn_n_u16(units, 6);
    if (in[2] != '0' || in[3] >= '8') {
        const size_t count = lanes_before(
            vorrq_u16(vceqzq_u16(top_five), vceqq_u16(top_five, vdupq_n_u16(0xD800 >> 11))));
        const uint8x8_t lead = vsri_n_u8(vdup_n_u8(0xE0), vshrn_n_u16(units, 8), 4);
        vst3_u8(*out, ((uint8x8x3_t){{lead, vsli_n_u8(middle, continuation, 6), last}}));
        *out += 3 * count;
        return count;
    }
    const size_t count =
        lanes_before(vcgeq_u16(vsubq_u16(units, vdupq_n_u16(0x80)), vdupq_n_u16(0x800 - 0x80)));
    vst2_u8(*out, ((uint8x8x2_t){{vorr_u8(middle, vdup_n_u8(0xC0)), last}}));
    *out += 2 * count;
    return count;
}

#endif

/* Like decode_unicode, but may take more of the escapes that follow without a break. */
JT_ALWAYS_INLINE const uint8_t *decode_unicode_run(const uint8_t *in, uint8_t **out, uint32_t flags)
{
#if VEC_BYTES >= 32 || defined(HAS_NEON64)
    if (is_unicode_escape(in + 6)) {
        const size_t count = decode_eight(in, out);
        if (jt_likely(count == 8)) /* so that the next eight need not wait for the count */
            return in + 48;
        if (count)
            return in + 6 * count;
    }
#endif
    return decode_unicode(in, out, flags);
}

#endif
