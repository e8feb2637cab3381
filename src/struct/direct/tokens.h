/*
 * The tokens of a text, for the direct route.
 *
 * It reads a copy of the text that is known to be UTF-8 and is followed by TEXT_PADDING zeros. No
 * token may hold a zero, so each loop below stops at the end without a check of its own, and may
 * load a whole block from any byte of the text. A function here takes the first byte of its token,
 * and returns the byte after it, or NULL to decline.
 */
#ifndef JT_STRUCT_DIRECT_TOKENS_H
#define JT_STRUCT_DIRECT_TOKENS_H

#include "base/quotes.h"
#include "engine/tokens/utf8.h"

/* Their functions that write tape are not needed here. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include "engine/tokens/numbers.h"
#include "engine/tokens/unescape.h"
#pragma GCC diagnostic pop

/* With the sanitizers' checks in every inlined copy, this route takes many times as long to build.
 */
#ifdef JT_ASSERTIONS
#define DIRECT_INLINE __attribute__((noinline))
#else
#define DIRECT_INLINE inline __attribute__((always_inline))
#endif

enum { TEXT_PADDING = 128 };

/* Vector constants. In memory they are operands; gcc would build each anew for every string. */
typedef struct string_stops {
    uint8_t flip[VEC_BYTES], highest[VEC_BYTES], backslash[VEC_BYTES];
} string_stops;

typedef struct lexer {
    string_stops stops;
    jt_arena *arena; /* for strings with escapes */
} lexer;

static DIRECT_INLINE void start_lexer(lexer *lex, jt_arena *arena)
{
    /* With bit 1 flipped, a quote is the next byte above the controls, which stay controls. */
    vec_store(lex->stops.flip, vec_splat(2));
    vec_store(lex->stops.highest, vec_splat('"' ^ 2));
    vec_store(lex->stops.backslash, vec_splat('\\'));
    lex->arena = arena;
}

static DIRECT_INLINE void check_block_utf8(block b, vec *before, vec *faults)
{
    if (!block_is_ascii(b) || !vec_is_ascii(*before)) {
        FOR_EACH_VEC (i)
            *faults = vec_or(*faults, utf8_faults(b.part[i], i ? b.part[i - 1] : *before));
    }
    *before = b.part[BLOCK_VECS - 1];
}

/* Makes the padded copy. False unless it is UTF-8. */
static DIRECT_INLINE bool copy_utf8_text(uint8_t *copy, const uint8_t *text, size_t len)
{
    const vec zero = vec_splat(0);
    vec faults = zero, before = zero;
    const size_t whole_blocks = len / 64 * 64;
    if (whole_blocks) { /* the last 64 bytes first, so that the stores are done when they are read
                         */
        FOR_EACH_VEC (i)
            vec_store(copy + len - 64 + i * VEC_BYTES, vec_load(text + len - 64 + i * VEC_BYTES));
    } else {
        memcpy(copy, text, len);
    }
    vec padding = zero;
    vec_keep(padding); /* or gcc makes these stores a slow `rep stos` */
    for (size_t at = 0; at < TEXT_PADDING; at += VEC_BYTES)
        vec_store(copy + len + at, padding);
    for (size_t at = 0; at < whole_blocks; at += 64) {
        const block b = block_load(text + at);
        FOR_EACH_VEC (i)
            vec_store(copy + at + i * VEC_BYTES, b.part[i]);
        check_block_utf8(b, &before, &faults);
    }
    /* This block has at least one zero, at which a character that was cut short shows. */
    check_block_utf8(block_load(copy + whole_blocks), &before, &faults);
    return vec_bits(vec_equal(faults, zero)) == UINT64_MAX >> (64 - VEC_BYTES);
}

/* The first byte from `p` on that is not whitespace. */
static DIRECT_INLINE uint8_t *past_space(uint8_t *p)
{
    static const uint8_t spaces[16] = {' ', ['\t'] = '\t', ['\n'] = '\n', ['\r'] = '\r'};
    if (jt_likely(*p > ' '))
        return p;
    if (*p == ' ' && p[1] > ' ')
        return p + 1;
    for (;; p += VEC_BYTES) {
        const vec v = vec_load(p);
        const size_t run = lowest_bit(~vec_bits(vec_equal(vec_lookup(vec_table(spaces), v), v)));
        if (run < VEC_BYTES)
            return p + run;
    }
}

/* ---- Strings --------------------------------------------------------------------------------- */

/* The first quote, backslash or control from `p` on. */
static DIRECT_INLINE uint8_t *end_of_plain_bytes(const lexer *lex, uint8_t *p)
{
    for (;; p += VEC_BYTES) {
        const vec v = vec_load(p);
        const vec flipped = vec_xor(v, vec_load(lex->stops.flip));
        const uint64_t stops = vec_bits(match_or(vec_at_most(flipped, vec_load(lex->stops.highest)),
                                                 vec_equal(v, vec_load(lex->stops.backslash))));
        if (jt_likely(stops))
            return p + lowest_bit(stops);
    }
}

/*
 * For a string whose bytes start at `first` and are plain up to `stop`. Decodes it into the arena,
 * with a NUL after it. Unless it is `kept`, it lasts only until the arena is next used.
 */
JT_NOINLINE static uint8_t *read_escaped_string(jt_arena *arena, const uint8_t *first,
                                                uint8_t *stop, bool kept, jt_str *out)
{
    uint8_t *quote = stop;
    for (uint64_t carry = 0;; quote += 64) {
        const block b = block_load(quote);
        const uint64_t escaped = jt_find_escaped(block_equal(b, vec_splat('\\')) & ~carry, &carry);
        const uint64_t stops =
            (block_equal(b, vec_splat('"')) & ~escaped) | block_at_most(b, vec_splat(0x1F));
        if (stops) {
            quote += lowest_bit(stops);
            break;
        }
    }
    const size_t room = (size_t)(quote - first) + TEXT_PADDING;
    uint8_t *const bytes = *quote == '"' ? jt_arena_allocate(arena, room) : NULL;
    uint8_t *const end = bytes ? unescape(first, quote, bytes, 0) : NULL;
    if (!end)
        return NULL;
    *end = 0;
    *out = (jt_str){(const char *)bytes, (size_t)(end - bytes)};
    uint8_t *const unused = bytes + (kept ? jt_round_up(out->len + 1, 8) : 0);
    arena->left += (size_t)(arena->next - unused);
    arena->next = unused;
    return quote + 1;
}

/* A string that is only looked at. At least eight bytes can be read from its start. */
static DIRECT_INLINE uint8_t *read_passing_string(const lexer *lex, uint8_t *p, jt_str *out)
{
    if (jt_unlikely(*p++ != '"'))
        return NULL;
    uint8_t *const stop = end_of_plain_bytes(lex, p);
    if (jt_unlikely(*stop != '"')) {
        jt_str decoded = {NULL, 0}; /* apart, so that *out can live in registers */
        p = read_escaped_string(lex->arena, p, stop, false, &decoded);
        *out = decoded;
        return p;
    }
    *out = (jt_str){(const char *)p, (size_t)(stop - p)};
    return stop + 1;
}

/* From the byte after a key to the first of its value. */
static DIRECT_INLINE uint8_t *past_colon(uint8_t *p)
{
    p = past_space(p);
    return jt_likely(*p == ':') ? past_space(p + 1) : NULL;
}

/* ---- Numbers and literals -------------------------------------------------------------------- */

/* Whether a number goes on at this byte, after its first digits. */
static DIRECT_INLINE bool continues_number(uint8_t byte)
{
    return byte == '.' || (byte | 0x20) == 'e';
}

/* At least one. */
static DIRECT_INLINE uint8_t *past_digits(uint8_t *p)
{
    uint8_t *const first = p;
    while (!non_digits(p))
        p += 32;
    p += lowest_bit(non_digits(p));
    return p > first ? p : NULL;
}

static inline uint8_t *past_number(uint8_t *p)
{
    p += *p == '-';
    p = *p == '0' ? p + 1 : past_digits(p);
    if (p && *p == '.')
        p = past_digits(p + 1);
    if (p && (*p | 0x20) == 'e')
        p = past_digits(p + 1 + jt_digits.is_sign[p[1]]);
    return p;
}

/*
 * Declines a number that overflows, and one that its double would pass off as an integer. A float
 * tie is no reason to: a float member is rounded from the text.
 */
JT_NOINLINE static uint8_t *read_any_double(uint8_t *p, uint64_t *word)
{
    uint8_t *const end = past_number(p);
    if (!end)
        return NULL;
    const bool negative = *p == '-';
    const size_t len = (size_t)(end - p - negative);
    const uint64_t bits = jt_decimal_text_to_bits(p + negative, len);
    *word = jt_double_word(bits, negative);
    const bool false_integer =
        jt_is_whole(jt_tape_double(*word)) && jt_decimal_text_misleads(bits, p + negative, len);
    return bits == JT_INFINITY_BITS || false_integer ? NULL : end;
}

/* Any number, as the tape word of the nearest double. */
static DIRECT_INLINE uint8_t *read_double_word(uint8_t *start, uint64_t *word)
{
    uint8_t *const p = start + jt_digits.is_minus[*start];
    const uint64_t others = non_digits(p);
    const size_t point = lowest_bit(others);
    if (jt_likely(point - 1 < jt_digits.most_digits[*p])) {
        /* A fraction ends at the second non-digit. It needs a digit, and all may be nineteen. */
        const size_t has_point = p[point] == '.';
        const size_t end = lowest_bit(others & (others - has_point));
        if (jt_likely(end <= 20 && end != point + 1 && (p[end] | 0x20) != 'e' &&
                      decimal_word(nineteen_digits(p, point, end - has_point),
                                   plain_scale(point, end, (size_t)(p - start)), word)))
            return p + end;
    }
    uint64_t rare = 0; /* apart, so that *word can live in a register */
    uint8_t *const after = read_any_double(start, &rare);
    *word = rare;
    return after;
}

static DIRECT_INLINE bool spells_null(const uint8_t *p)
{
    return jt_load32(p) == jt_load32("null");
}

/* Without a branch on which of the two it is. */
static DIRECT_INLINE uint8_t *read_truth(uint8_t *p, bool *truth)
{
    const uint64_t bytes = jt_load64(p), five_bytes = ((uint64_t)1 << 40) - 1;
    *truth = (uint32_t)bytes == jt_load32("true");
    const size_t is_false = (bytes & five_bytes) == jt_load64("false\0\0");
    return jt_likely(*truth + is_false) ? p + 4 + is_false : NULL;
}

#endif
