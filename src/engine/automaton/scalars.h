/*
 * Checking a hole's scalar without converting it. Each pass_ function gives the byte after it, or
 * NULL. What follows a number or a literal is checked by the next stride, which starts with
 * whitespace or a separator.
 */
#ifndef JT_ENGINE_AUTOMATON_SCALARS_H
#define JT_ENGINE_AUTOMATON_SCALARS_H

#include "engine/automaton/table.h"
#include "engine/tokens/probes.h"
#include "engine/tokens/utf8.h"
#include "simd/simd.h"

/* ---- Strings --------------------------------------------------------------------------------- */

JT_ALWAYS_INLINE uint64_t hex_digit_bits(const uint8_t *p)
{
    const block bytes = block_load(p);
    block digits, letters; /* 0 to 9, and 1 to 6 */
    FOR_EACH_VEC (i) {
        digits.part[i] = vec_xor(bytes.part[i], vec_splat('0'));
        letters.part[i] = vec_xor(vec_or(bytes.part[i], vec_splat(0x20)), vec_splat('a' - 1));
    }
    return block_at_most(digits, vec_splat(9)) |
           (block_at_most(letters, vec_splat(6)) & ~block_equal(letters, vec_splat(0)));
}

/* What rare_escapes_are_valid reads from its block's start. */
enum { RARE_ESCAPES_READ = 80 };

/*
 * `letters` are the bytes of the block that are escaped, and none of "\/nrt. `*low_due` is the
 * place of the `u` that must start the second half of a surrogate pair, from the block's start.
 */
JT_NOINLINE static bool rare_escapes_are_valid(const uint8_t *p, uint64_t letters,
                                               ptrdiff_t *low_due)
{
    const block bytes = block_load(p), next = block_load(p + 1);
    const uint64_t u = letters & block_equal(bytes, vec_splat('u'));
    if (letters & ~(u | block_equal(bytes, vec_splat('b')) | block_equal(bytes, vec_splat('f'))))
        return false;
    /* Shifted, the masks of the first and fourth digits also cover the second and third. */
    const uint64_t first = hex_digit_bits(p + 1), fourth = hex_digit_bits(p + 4);
    if (u & ~(first & fourth & (first >> 1 | fourth << 2) & (first >> 2 | fourth << 1)))
        return false;
    for (uint64_t d = u & (block_equal(next, vec_splat('d')) | block_equal(next, vec_splat('D')));
         d; d &= d - 1) {
        const uint8_t *const at = p + lowest_bit(d);
        const int digit = at[2] | 0x20;
        if (digit >= 'c' && at - p != *low_due)
            return false;
        if (digit >= '8' && digit < 'c') {
            if (at[5] != '\\' || at[6] != 'u' || (at[7] | 0x20) != 'd' || (at[8] | 0x20) < 'c')
                return false;
            *low_due = at - p + 6;
        }
    }
    return true;
}

JT_ALWAYS_INLINE uint64_t common_escape_letters(block bytes)
{
    /*
     * A table by low nibble holds each of "\/nt. `r` has the nibble of the quote, so it is apart.
     */
    static const uint8_t letters[16] = {1, 0, '"', 0, 't', [0xC] = '\\', [0xE] = 'n', '/'};
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = match_or(vec_equal(vec_lookup(vec_table(letters), bytes.part[i]), bytes.part[i]),
                        vec_equal(bytes.part[i], vec_splat('r')));
    return block_bits(m);
}

/* The bytes that are no control character, and may follow the ones before them in UTF-8. */
JT_ALWAYS_INLINE uint64_t valid_string_bytes(block bytes, vec before)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i) {
        const vec control = vec_minus(vec_load(jt_bytes.space), bytes.part[i]);
        m[i] = vec_equal(vec_or(control, utf8_faults(bytes.part[i], before)), vec_splat(0));
        before = bytes.part[i];
    }
    return block_bits(m);
}

JT_COLD static const uint8_t *padded_block(const uint8_t *p, const uint8_t *end, uint8_t *padded)
{
    memset(padded, 0, RARE_ESCAPES_READ);
    return memcpy(padded, p, (size_t)(end - p));
}

/* Any string, from the first byte of a character or an escape. No short escape takes a branch. */
JT_NOINLINE static jt_passed_string pass_any_string(const uint8_t *p, const uint8_t *end)
{
    uint8_t padded[RARE_ESCAPES_READ];
    ptrdiff_t low_due = -1;
    uint64_t carry = 0, any_escaped = 0, unfinished = 0;
    for (vec before = vec_splat(0);; p += 64, low_due -= 64) {
        const uint8_t *const in =
            jt_likely(end - p >= RARE_ESCAPES_READ) ? p : padded_block(p, end, padded);
        const block bytes = block_load(in);
        const uint64_t backslashes = block_equal(bytes, vec_load(jt_bytes.backslash));
        const uint64_t odd = block_below_signed(bytes, vec_load(jt_bytes.space));
        uint64_t escaped = backslashes * 2 + carry;
        if (jt_unlikely(escaped & backslashes))
            escaped = find_escaped(backslashes, &carry);
        else
            carry = backslashes >> 63;
        const uint64_t quotes = and_not(block_equal(bytes, vec_load(jt_bytes.quote)), escaped);
        const uint64_t own = quotes ^ (quotes - 1);
        any_escaped |= escaped &= own;
        const uint64_t rare = and_not(escaped, common_escape_letters(bytes));
        if ((odd & own) | unfinished) {
            if (jt_unlikely(and_not(own, valid_string_bytes(bytes, before))))
                return (jt_passed_string){NULL, 0};
            unfinished = odd >> 63;
        }
        if (jt_unlikely(rare) && !rare_escapes_are_valid(in, rare, &low_due))
            return (jt_passed_string){NULL, 0};
        if (quotes)
            return (jt_passed_string){p + lowest_bit(quotes) + 1, any_escaped};
        before = vec_load(in + 64 - VEC_BYTES);
    }
}

/* Backslashes, control characters, and bytes from 0x80 up. */
JT_ALWAYS_INLINE uint64_t odd_bytes_of_block(block bytes)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = match_or(vec_equal(bytes.part[i], vec_load(jt_bytes.backslash)),
                        vec_below_signed(bytes.part[i], vec_load(jt_bytes.space)));
    return block_bits(m);
}

/* The place of the first quote or odd byte in the block at `p`, or 64. */
JT_ALWAYS_INLINE size_t first_string_stop(const uint8_t *p)
{
    const block bytes = block_load(p);
    const uint64_t stops = odd_bytes_of_block(bytes) | block_equal(bytes, vec_load(jt_bytes.quote));
    return VEC_BYTES >= 32 || stops ? lowest_bit(stops) : 64;
}

/* From a string's first byte. It looks at as many bytes at once as this hole has needed before. */
JT_ALWAYS_INLINE jt_passed_string pass_hole_string(const jt_automaton *a, jt_stride *s,
                                                   const uint8_t *p)
{
    if (s->hole_size == JT_SHORT_HOLE) {
        const string_look look = look_once(p);
        if (jt_likely(look.quote < look.odd))
            return (jt_passed_string){p + look.quote + 1, 0};
        s->hole_size = JT_MEDIUM_HOLE;
    }
    if (s->hole_size == JT_MEDIUM_HOLE) {
        const block bytes = block_load(p);
        const uint64_t odd = odd_bytes_of_block(bytes);
        const size_t quote = lowest_bit(block_equal(bytes, vec_load(jt_bytes.quote)));
        if (jt_likely(quote < lowest_bit(odd)))
            return (jt_passed_string){p + quote + 1, 0};
        if (odd)
            return pass_any_string(p, a->readable_end);
        s->hole_size = JT_LONG_HOLE;
    }
    do { /* two blocks at once, since lengths near 64 would make a branch hard to predict */
        const size_t first = first_string_stop(p), second = first_string_stop(p + 64);
        const size_t stop = first + (second & (0 - first / 64));
        p += stop;
        if (jt_likely(stop < 128)) {
            if (jt_likely(*p == '"'))
                return (jt_passed_string){p + 1, 0};
            break;
        }
    } while (a->readable_end - p >= 128);
    return pass_any_string(p, a->readable_end);
}

/* ---- Numbers and literals -------------------------------------------------------------------- */

/* NULL unless there is at least one, and they end before `end`. */
static inline const uint8_t *pass_some_digits(const uint8_t *p, const uint8_t *end)
{
    const uint8_t *const first = p;
    while (p < end && (uint8_t)(*p - '0') <= 9)
        p++;
    return p > first && p < end ? p : NULL;
}

JT_NOINLINE static const uint8_t *pass_any_number(const uint8_t *p, const uint8_t *end)
{
    p += *p == '-';
    p = *p == '0' ? p + 1 : pass_some_digits(p, end);
    if (p && *p == '.')
        p = pass_some_digits(p + 1, end);
    if (p && (*p | 0x20) == 'e')
        p = p + 1 < end ? pass_some_digits(p + 1 + jt_digits.is_sign[p[1]], end) : NULL;
    return p;
}

/* The first byte is left out of `others`, so that the number's end does not wait for its sign. */
JT_ALWAYS_INLINE const uint8_t *pass_hole_number(const jt_automaton *a, jt_stride *s,
                                                 const uint8_t *p)
{
    if (s->hole_size == JT_SHORT_HOLE) {
        if (jt_likely((uint8_t)(*p - '0') <= 9 && !jt_digits.in_number[p[1]]))
            return p + 1;
        s->hole_size = JT_MEDIUM_HOLE;
    }
    const uint64_t others = non_digits(p + 1);
    const size_t whole = lowest_bit(others) + 1, negative = jt_digits.is_minus[*p];
    if (jt_unlikely(whole - negative - 1 >= jt_digits.most_digits[p[negative]]))
        return pass_any_number(p, a->readable_end);
    size_t end = whole;
    if (p[whole] == '.') {
        end = lowest_bit(others & (others - 1)) + 1;
        if (jt_unlikely(end - whole - 2 >= PROBE_BYTES))
            return pass_any_number(p, a->readable_end);
    }
    return jt_likely((p[end] | 0x20) != 'e') ? p + end : pass_any_number(p, a->readable_end);
}

/* Two bits of the first letter choose among the three, without a branch. */
JT_ALWAYS_INLINE const uint8_t *pass_hole_literal(const uint8_t *p)
{
    static const char last_four[4][5] = {"alse", "null", "true", "true"};
    const uint8_t *const from = p + (*p == 'f');
    return jt_likely(jt_load32(from) == jt_load32(last_four[*p >> 3 & 3]) && *p != 'a') ? from + 4
                                                                                        : NULL;
}

JT_ALWAYS_INLINE const uint8_t *pass_hole(const jt_automaton *a, jt_stride *s, const uint8_t *p)
{
    if (*p == '"')
        return pass_hole_string(a, s, p + 1).after;
    return *p > '9' ? pass_hole_literal(p) : pass_hole_number(a, s, p);
}

#endif
