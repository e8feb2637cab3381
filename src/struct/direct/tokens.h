/*
 * The tokens of a text, for the direct route, which reads the lexer's copy of it by address. A
 * function here takes the first byte of its token, and returns the byte after it, or NULL to
 * decline.
 */
#ifndef JT_STRUCT_DIRECT_TOKENS_H
#define JT_STRUCT_DIRECT_TOKENS_H

/* The lexer's headers also have functions that write tape, which are not needed here. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include "engine/tokens/lexer.h"
#pragma GCC diagnostic pop

#include "struct/plan.h"

#if VEC_BYTES == 32
#include "simd/float_state.h"
#endif

/* Inlining is off under the sanitizers, whose checks in each copy would make the build slow. */
#ifdef JT_ASSERTIONS
#define DIRECT_INLINE __attribute__((noinline))
#else
#define DIRECT_INLINE inline __attribute__((always_inline))
#endif

typedef struct lexer {
    uintptr_t stops, others; /* as in a swept_text */
    uint8_t *copy;
    size_t len;
    jt_arena *arena;
    uint8_t *decoded; /* where the next string with escapes goes; NULL until the first */
    bool is_not_utf8; /* then `stops` no longer shows the fault, so no string may be read again */
    bool may_divide;  /* whether divided_word may run */
} lexer;

/*
 * Whether divided_word may run on a text of `len` bytes. With AVX2 that depends on the
 * floating-point state, and to read that costs more than a short text's few decimals would save.
 */
JT_ALWAYS_INLINE bool may_divide(size_t len)
{
#if VEC_BYTES == 32
    enum { SHORTEST = 256 };
    return len >= SHORTEST && float_state_will_do(read_float_state());
#else
    (void)len;
    return VEC_BYTES == 64;
#endif
}

/* `text` is not empty. False if the arena refuses. */
static DIRECT_INLINE bool start_lexer(lexer *lex, jt_arena *arena, jt_str text)
{
    const size_t map_size = LEXER_MAP_BYTES(text.len);
    uint8_t *const maps = jt_arena_allocate(arena, 2 * map_size + LEXER_BEFORE + VEC_BYTES +
                                                       text.len + LEXER_AFTER + 8);
    if (jt_unlikely(!maps))
        return false;
    uint8_t *copy = maps + 2 * map_size + LEXER_BEFORE;
    copy += (0 - (uintptr_t)copy) % VEC_BYTES;
    sweep_text(copy, maps, maps + map_size, (const uint8_t *)text.ptr, text.len);
    const swept_text s = swept_by_address(copy, maps, maps + map_size);
    *lex = (lexer){s.stops, s.others, copy, text.len, arena, NULL, false, may_divide(text.len)};
    return true;
}

JT_ALWAYS_INLINE swept_text swept_by(const lexer *lex)
{
    return (swept_text){0, lex->stops, lex->others};
}

/* The first byte from `p` on that is not whitespace. */
static DIRECT_INLINE uint8_t *past_space(uint8_t *p)
{
    if (jt_likely(*p > ' '))
        return p;
    if (*p == ' ' && p[1] > ' ')
        return p + 1;
    return (uint8_t *)past_blanks((swept_text){0, 0, 0}, (uintptr_t)p);
}

/* From the byte after a key to the first of its value. */
static DIRECT_INLINE uint8_t *past_colon(uint8_t *p)
{
    p = past_space(p);
    return jt_likely(*p == ':') ? past_space(p + 1) : NULL;
}

static DIRECT_INLINE bool starts_with_label(const uint8_t *p, const jt_label *label)
{
#if VEC_BYTES == 64
    const uint64_t equal =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load32(p), load32(label->bytes)));
#else
    uint64_t equal = 0;
    for (size_t at = 0; at < JT_LABEL_BYTES; at += VEC_BYTES)
        equal |= vec_bits(vec_equal(vec_load(p + at), vec_load(label->bytes + at))) << at;
#endif
    return !and_not(label->needed, equal);
}

/* ---- Strings --------------------------------------------------------------------------------- */

/* The first stop after the opening quote at `p`. */
static DIRECT_INLINE uint8_t *first_stop(const lexer *lex, const uint8_t *p)
{
    return (uint8_t *)next_stop(swept_by(lex), (uintptr_t)p + 1);
}

/*
 * A text with one character past ASCII mostly has many, in strings that no branch can foresee. So
 * the first has all of the text checked, and after that such bytes are no longer stops.
 */
JT_NOINLINE static bool check_all_utf8(const lexer *lex)
{
    const vec zero = vec_splat(0);
    vec faults = zero, before = zero;
    /* The last block has a zero after the text, at which a character that was cut short shows. */
    for (const uint8_t *p = lex->copy; p <= lex->copy + lex->len; p += 64) {
        const block b = block_load(p);
        if (!block_is_ascii(b) || !vec_is_ascii(before)) {
            match high[BLOCK_VECS];
            FOR_EACH_VEC (i) {
                faults = vec_or(faults, utf8_faults(b.part[i], i ? b.part[i - 1] : before));
                high[i] = vec_below_signed(b.part[i], zero);
            }
            uint8_t *const stops = (uint8_t *)(lex->stops + (uintptr_t)p / 8);
            store_marks(stops, and_not(jt_load64(stops), block_bits(high)));
        }
        before = b.part[BLOCK_VECS - 1];
    }
    return vec_bits(vec_equal(faults, zero)) == UINT64_MAX >> (64 - VEC_BYTES);
}

/*
 * For a string whose first stop is no quote. One with escapes is decoded, with a NUL after it. If
 * it is not `lasting`, the next such string overwrites it. No string grows when it is decoded, so
 * room for the whole text holds them all.
 */
JT_NOINLINE static uint8_t *read_rare_string(lexer *lex, const uint8_t *p, uint8_t *stop,
                                             bool lasting, jt_str *out)
{
    if (*stop >= 0x80) {
        if ((lex->is_not_utf8 = !check_all_utf8(lex)))
            return NULL;
        stop = first_stop(lex, p);
    }
    if (*stop == '"') {
        *out = (jt_str){(const char *)p + 1, (size_t)(stop - p - 1)};
        return stop + 1;
    }
    if (!lex->decoded &&
        !(lex->decoded = jt_arena_allocate(lex->arena, lex->len + 2 * LEXER_OVERWRITE)))
        return NULL;
    uint8_t *end = lex->decoded;
    const size_t quote = unescape_swept(swept_by(lex), (uintptr_t)p + 1, &end);
    if (jt_unlikely(!quote))
        return NULL;
    *end = 0;
    *out = (jt_str){(const char *)lex->decoded, (size_t)(end - lex->decoded)};
    lex->decoded = lasting ? end + 1 : lex->decoded;
    return (uint8_t *)quote + 1;
}

static DIRECT_INLINE uint8_t *read_string(lexer *lex, uint8_t *p, bool lasting, jt_str *out)
{
    *out = (jt_str){"", 0};
    if (jt_unlikely(*p != '"'))
        return NULL;
    uint8_t *const stop = first_stop(lex, p);
    if (jt_unlikely(*stop != '"')) {
        jt_str rare = *out; /* apart, so that *out can live in registers */
        p = read_rare_string(lex, p, stop, lasting, &rare);
        *out = rare;
        return p;
    }
    *out = (jt_str){(const char *)p + 1, (size_t)(stop - p - 1)};
    return stop + 1;
}

/* Whether the string that read_string gave from `p` had no escapes. */
JT_ALWAYS_INLINE bool lies_in_text(jt_str string, const uint8_t *p)
{
    return string.ptr == (const char *)p + 1;
}

/* ---- Numbers and literals -------------------------------------------------------------------- */

/* The bits of the bytes that are no digits, from the one after a minus if there is one. */
JT_ALWAYS_INLINE uint64_t others_from(const lexer *lex, const uint8_t *p, size_t negative)
{
    return bits_from(lex->others, (uintptr_t)p) >> negative;
}

/* NULL if there is no digit at `p`. */
static DIRECT_INLINE uint8_t *past_digits(const lexer *lex, uint8_t *p)
{
    uint8_t *const first = p;
    while (jt_unlikely(!others_from(lex, p, 0)))
        p += MAP_REACH;
    p += lowest_bit(others_from(lex, p, 0));
    return p > first ? p : NULL;
}

JT_NOINLINE static uint8_t *past_any_number(const lexer *lex, uint8_t *p)
{
    p += *p == '-';
    p = *p == '0' ? p + 1 : past_digits(lex, p);
    if (p && *p == '.')
        p = past_digits(lex, p + 1);
    if (p && (*p | 0x20) == 'e')
        p = past_digits(lex, p + 1 + jt_digits.is_sign[p[1]]);
    return p;
}

/*
 * `others` has the map's bits from `start` on, as far as they reach. The end does not depend on
 * whether the first byte is a sign, so the next token need not wait for a look at that.
 */
static DIRECT_INLINE uint8_t *past_number(const lexer *lex, uint8_t *start, uint64_t others)
{
    const size_t negative = jt_digits.is_minus[*start];
    others &= ~(uint64_t)1;
    const size_t point = lowest_bit(others);
    if (jt_unlikely(point - negative - 1 >= jt_digits.most_digits[start[negative]]))
        return past_any_number(lex, start);
    if (!jt_digits.in_number[start[point]])
        return start + point;
    const size_t end = lowest_bit(others & (others - 1));
    if (jt_unlikely(start[point] != '.' || end > 32 || end == point + 1 ||
                    jt_digits.in_number[start[end]]))
        return past_any_number(lex, start);
    return start + end;
}

#if VEC_BYTES >= 32

/* A decimal this long has too few places to mislead (number/misleading.h). */
enum { LONGEST_DIVIDED = JT_FEWEST_MISLEADING_PLACES + 1 };

/*
 * The word for a decimal of up to LONGEST_DIVIDED bytes, from its first digit at `p`. The whole
 * part moves up over the point, and zeros follow. That integer and the power of ten are both exact
 * as doubles, so one division rounds correctly:
 *
 *     text      12.375
 *     digits    01237500 00000000       divided by 10^13
 *
 * With AVX-512 the division names its own rounding. Without, the floating-point state must do.
 */
JT_ALWAYS_INLINE uint64_t divided_word(const uint8_t *p, size_t point, size_t end, size_t negative)
{
    jt_witness("one division");
    const uint8_t *const masks = jt_digits.zeros_then_ones + 32;
    __m128i x = _mm_blendv_epi8(load16(p - 1), load16(p), load16(masks - 1 - point));
    x = _mm_maddubs_epi16(_mm_subs_epu8(x, load16(masks - end)), load16(jt_digits.queued_pairs));
    x = _mm_madd_epi16(x, load16(jt_digits.fours));
    const __m128d eights =
        _mm_cvtepi32_pd(_mm_madd_epi16(_mm_packus_epi32(x, x), load16(jt_digits.eights)));
    const __m128d digits = _mm_fmadd_sd(eights, _mm_set_sd(1e8), _mm_unpackhi_pd(eights, eights));
    const __m128d divisor = _mm_load_sd(&jt_digits.divisor[0][point]);
#if VEC_BYTES == 64
    const __m128d value =
        _mm_div_round_sd(digits, divisor, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
    __m128d value; /* volatile, since the compiler must not divide before the state is known */
    __asm__ volatile("vdivsd %2, %1, %0" : "=x"(value) : "x"(digits), "x"(divisor));
#endif
    return jt_double_word((uint64_t)_mm_cvtsi128_si64(_mm_castpd_si128(value)), negative);
}

#endif

/*
 * As the lexer's usual_number, but a short decimal goes to divided_word if that may run. It has
 * fewer instructions and a longer latency.
 */
JT_ALWAYS_INLINE size_t usual_number_by_division(const lexer *lex, const uint8_t *p,
                                                 uint64_t others, size_t negative, uint64_t *word)
{
    const size_t point = lowest_bit(others);
    if (jt_unlikely(point - 1 >= jt_digits.whole_digits[*p]))
        return 0;
    if (!jt_digits.in_number[p[point]])
        return usual_integer(p, point, negative, word);
    const size_t end = lowest_bit(others & (others - 1));
    if (is_unusual_fraction(p, point, end))
        return 0;
#if VEC_BYTES >= 32
    if (lex->may_divide && end <= LONGEST_DIVIDED) {
        *word = divided_word(p, point, end, negative);
        return end;
    }
#else
    (void)lex;
#endif
    return usual_decimal(p, point, end, negative, word);
}

/* A number of the usual forms, from its sign on, as a tape word. */
static DIRECT_INLINE uint8_t *read_usual_number(const lexer *lex, uint8_t *p, uint64_t *word)
{
    const size_t negative = jt_digits.is_minus[*p];
    const size_t len =
        usual_number_by_division(lex, p + negative, others_from(lex, p, negative), negative, word);
    return jt_likely(len) ? p + negative + len : NULL;
}

/* A small integer converts exactly, so the rounding mode has no say. */
JT_ALWAYS_INLINE double double_of_word(uint64_t word)
{
    return jt_likely(word >= JT_TAPE_DOUBLE) ? jt_tape_double(word)
                                             : (double)(int64_t)(word - JT_TAPE_ZERO);
}

JT_ALWAYS_INLINE bool spells_null(const uint8_t *p)
{
    return jt_load32(p) == jt_load32("null");
}

#endif
