/*
 * A double stands for all the reals that round to it: an interval one ulp wide. Scale it by the
 * power of ten that makes it from 1 to 10 wide. It then holds at most one multiple of ten, which is
 * the shortest decimal; and failing that at least one integer, of which the nearest is taken. This
 * is the idea of Giulietti's Schubfach.
 *
 * One product with the table decides nearly every double. The others take Schubfach's three.
 */

#include "number/print.h"
#include "base/uint128.h"
#include "number/binary.h"
#include "simd/baseline.h"

/* clang-format off */
#define UNITS(f, a, b) f(a, b, 0), f(a, b, 1), f(a, b, 2), f(a, b, 3), f(a, b, 4), \
                       f(a, b, 5), f(a, b, 6), f(a, b, 7), f(a, b, 8), f(a, b, 9)
#define TENS(f, a) UNITS(f, a, 0), UNITS(f, a, 1), UNITS(f, a, 2), UNITS(f, a, 3), UNITS(f, a, 4), \
                   UNITS(f, a, 5), UNITS(f, a, 6), UNITS(f, a, 7), UNITS(f, a, 8), UNITS(f, a, 9)
#define HUNDREDS(f) TENS(f, 0), TENS(f, 1), TENS(f, 2), TENS(f, 3), TENS(f, 4), \
                    TENS(f, 5), TENS(f, 6), TENS(f, 7), TENS(f, 8), TENS(f, 9)
#define PADDED(a, b, c) (0x303030 | (a) | (b) << 8 | (c) << 16)
#define SHORTEST(a, b, c) ((a) ? PADDED(a, b, c) | 3 << 24 : (b) ? PADDED(b, c, 0) | 2 << 24 \
                                                                 : PADDED(c, 0, 0) | 1 << 24)
/* clang-format on */

const jt_digit_triples jt_three_digits = {{HUNDREDS(SHORTEST)}, {HUNDREDS(PADDED)}};

/* Plain notation is for 0.000001 up to 9999999999999998.0. */
enum { LOWEST_PLAIN_POINT = -5, HIGHEST_PLAIN_POINT = 16 };

/* 0.d * 10^point, where d is the 16 digits of `head` and then `last`. */
typedef struct decimal {
    uint64_t head;
    uint64_t last;
    int64_t point;
} decimal;

/* floor(log10(2^exponent)), or that of three quarters of it. The constants are over 2^22. */
static inline int64_t decimal_exponent(int64_t exponent, bool three_quarters)
{
    return (exponent * 1262611 - (three_quarters ? 524031 : 0)) >> 22;
}

static inline jt_uint128 multiply(jt_power power, uint64_t factor)
{
    return jt_multiply_add(power.high, factor, jt_multiply(power.low, factor).high);
}

/*
 * The whole part of the product, made odd if there is a fraction: so it compares as the exact one.
 */
static inline uint64_t multiply_to_odd(jt_power power, uint64_t factor)
{
    const jt_uint128 product = multiply(power, factor);
    return product.high | (product.low > 1);
}

/* For any double but zero. The scaled values count in quarters. */
static JT_NOINLINE decimal shortest_exactly(uint64_t bits)
{
    const jt_binary v = jt_binary_of(bits);
    const bool lopsided = v.significand == JT_HIDDEN_BIT && bits != JT_HIDDEN_BIT;
    const int64_t scale = decimal_exponent(v.exponent, lopsided);
    const int64_t shift = v.exponent + jt_power_exponent(-scale) + 1;

    /* Rounded up, a product that should be whole errs only in what multiply_to_odd ignores. */
    jt_power power = jt_powers_of_ten[-scale - JT_POWER_MIN];
    power.low++;

    /* The ends of the interval belong to it only if the significand is even. */
    const uint64_t quarters = 4 * v.significand, odd = v.significand & 1;
    const uint64_t lowest = multiply_to_odd(power, (quarters - 2 + lopsided) << shift) + odd;
    const uint64_t middle = multiply_to_odd(power, quarters << shift);
    const uint64_t highest = multiply_to_odd(power, (quarters + 2) << shift) - odd;

    uint64_t digits = highest / 40 * 10;
    if (4 * digits < lowest) {
        digits = middle / 4;
        const bool nearer_above = middle % 4 + digits % 2 > 2;
        digits += 4 * digits < lowest || (nearer_above && 4 * digits + 4 <= highest);
    }

    int64_t point = scale + 17;
    for (; digits < jt_small_powers_of_ten[16]; point--)
        digits *= 10;
    return (decimal){digits / 10, digits % 10, point};
}

/* Whether two fractions of 2^64 are so close that the error of the product could swap them. */
static inline bool too_close(uint64_t a, uint64_t b)
{
    return a - b + 64 < 128;
}

/* Scales by a further tenth, so that the multiples of ten are the integers. */
static inline decimal shortest_decimal(uint64_t bits)
{
    if (jt_unlikely(bits < JT_HIDDEN_BIT || bits % JT_HIDDEN_BIT == 0))
        return shortest_exactly(bits);

    const jt_binary v = jt_binary_of(bits);
    const int64_t scale = decimal_exponent(v.exponent, false) + 1;
    const jt_power power = jt_powers_of_ten[-scale - JT_POWER_MIN];
    const int64_t shift = -(v.exponent + jt_power_exponent(-scale)); /* from 1 to 4 */

    const jt_uint128 scaled = jt_shift_right(multiply(power, v.significand << (4 - shift)), 3);
    const uint64_t fraction = scaled.low, half_ulp = power.high >> shift;
    const jt_uint128 tenths = jt_multiply_add(fraction, 10, (uint64_t)1 << 63);
    if (jt_unlikely(too_close(fraction, half_ulp) || too_close(0 - fraction, half_ulp) ||
                    too_close(tenths.low, 0)))
        return shortest_exactly(bits);

    /* Masks in place of branches, since all these go either way at random. */
    const uint64_t reaches_up = fraction + half_ulp < fraction, reaches_down = fraction < half_ulp;
    const uint64_t head = scaled.high + reaches_up;
    const uint64_t last = tenths.high & (reaches_up + reaches_down - 1);
    const uint64_t fifteen = 0 - (uint64_t)(head < 1000000000000000);
    return (decimal){head + ((head * 9 + last) & fifteen), last & ~fifteen,
                     scale + 16 + (int64_t)fifteen};
}

/* A decimal's digits as bytes from 0 to 9, and how many there are before the trailing zeros. */
typedef struct digit_bytes {
    uint64_t first, second, last;
    size_t count;
} digit_bytes;

#ifdef __x86_64__

/* jt_digits_split for two numbers at once. */
static inline __m128i split_both(uint64_t first, uint64_t second)
{
    const __m128i eights = _mm_set_epi64x((int64_t)second, (int64_t)first);
    const __m128i by_10000 = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(109951163)), 40);
    const __m128i rest = _mm_sub_epi64(eights, _mm_mul_epu32(by_10000, _mm_set1_epi64x(10000)));
    const __m128i fours = _mm_or_si128(by_10000, _mm_slli_epi64(rest, 32));
    const __m128i by_100 = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi16(5243)), 3);
    const __m128i ones = _mm_sub_epi16(fours, _mm_mullo_epi16(by_100, _mm_set1_epi16(100)));
    const __m128i twos = _mm_or_si128(by_100, _mm_slli_epi32(ones, 16));
    const __m128i by_10 = _mm_mulhi_epu16(twos, _mm_set1_epi16(6554));
    return _mm_sub_epi16(_mm_slli_epi16(twos, 8),
                         _mm_mullo_epi16(by_10, _mm_set1_epi16((10 << 8) - 1)));
}

static inline digit_bytes split(decimal d)
{
    const __m128i bytes = split_both(d.head / 100000000, d.head % 100000000);
    const uint32_t nonzero =
        (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_setzero_si128())) |
        (uint32_t)(d.last != 0) << 16;
    return (digit_bytes){(uint64_t)_mm_cvtsi128_si64(bytes),
                         (uint64_t)_mm_cvtsi128_si64(_mm_unpackhi_epi64(bytes, bytes)), d.last,
                         (size_t)(32 - __builtin_clz(nonzero))};
}

#else

static inline digit_bytes split(decimal d)
{
    const uint64_t first = jt_digits_split(d.head / 100000000);
    const uint64_t second = jt_digits_split(d.head % 100000000);
    /* The trailing zeros are the highest bytes. The first digit of all is never 0. */
    const size_t in_head =
        second ? 16 - (size_t)__builtin_clzll(second) / 8 : 8 - (size_t)__builtin_clzll(first) / 8;
    return (digit_bytes){first, second, d.last, d.last ? 17 : in_head};
}

#endif

static inline void store_all(uint8_t *p, digit_bytes digits)
{
    jt_store_digits(p, digits.first);
    jt_store_digits(p + 8, digits.second);
    p[16] = (uint8_t)('0' + digits.last);
}

/* The point comes after 1 to 16 digits. Those past it are stored a second time, one place on. */
static inline void store_with_point(uint8_t *p, digit_bytes digits, size_t point)
{
    jt_store_digits(p, digits.first);
    if (jt_likely(point < 8)) {
        jt_store_digits(p + point + 1, digits.first >> 8 * point);
        jt_store_digits(p + 9, digits.second);
    } else {
        jt_store_digits(p + 8, digits.second);
        jt_store_digits(p + point + 1, digits.second >> 8 * point % 64);
    }
    p[point] = '.';
    p[17] = (uint8_t)('0' + digits.last);
}

uint8_t *jt_put_double(uint8_t *p, uint64_t bits)
{
    *p = '-';
    p += bits >> 63;
    bits &= UINT64_MAX >> 1;
    if (bits == 0)
        return jt_put_literal(p, "0.0");

    /* A whole number below 2^53 has no shorter spelling than its own digits. */
    const uint64_t whole_bits = (bits >> JT_FRACTION_BITS) - JT_EXPONENT_BIAS;
    if (jt_unlikely(bits << 12 << whole_bits % 64 == 0) && whole_bits <= JT_FRACTION_BITS) {
        const uint64_t whole = jt_binary_of(bits).significand >> (JT_FRACTION_BITS - whole_bits);
        return jt_put_literal(jt_put_uint64(p, whole), ".0");
    }

    const decimal d = shortest_decimal(bits);
    const digit_bytes digits = split(d);
    if (d.point > 0 && d.point <= HIGHEST_PLAIN_POINT) {
        store_with_point(p, digits, (size_t)d.point);
        return p + jt_max(digits.count, (size_t)d.point + 1) + 1;
    }
    if (d.point <= 0 && d.point >= LOWEST_PLAIN_POINT) {
        jt_put_literal(p, "0.000000");
        p += 2 - d.point;
        store_all(p, digits);
        return p + digits.count;
    }
    store_with_point(p, digits, 1);
    p += digits.count + (digits.count > 1);
    *p = 'e';
    p[1] = '-';
    const int64_t exponent = d.point - 1;
    return jt_put_short_integer(p + 1 + (exponent < 0),
                                (uint64_t)(exponent < 0 ? -exponent : exponent));
}

/* A fraction has at most 53 bits and 10^places at most 60, so their exact product decides. */
uint8_t *jt_put_fixed(uint8_t *p, uint64_t bits, unsigned places)
{
    const uint64_t magnitude = bits & INT64_MAX, bits_of_1e16 = 0x4341C37937E08000;
    if (magnitude >= bits_of_1e16)
        return jt_put_double(p, bits);

    /* A double with over 127 bits after the point rounds to zero, as it does with 127. */
    const jt_binary v = jt_binary_of(magnitude);
    const unsigned point = v.exponent >= 0 ? 1 : (unsigned)jt_min((size_t)-v.exponent, 127);
    const uint64_t scaled = v.exponent >= 0 ? v.significand << (v.exponent + 1) : v.significand;
    uint64_t whole = point < 64 ? scaled >> point : 0;
    const uint64_t fraction = point < 64 ? scaled - (whole << point) : scaled;

    const uint64_t one = jt_small_powers_of_ten[places];
    const jt_uint128 product = jt_multiply(fraction, one);
    /* The last bit of `halves` is the first that is rounded away. The twos of a product add up. */
    const uint64_t halves = point > 1 ? jt_shift_right(product, point - 1).low : product.low;
    const bool is_tie = fraction && (unsigned)__builtin_ctzll(fraction) + places == point - 1;
    const uint64_t odd = (places > 0 ? halves / 2 : whole) & 1;
    uint64_t digits = halves / 2 + (is_tie ? odd : halves & 1);
    if (digits == one) {
        whole++;
        digits = 0;
    }

    *p = '-';
    p = jt_put_uint64(p + (bits >> 63), whole);
    if (places == 0)
        return p;
    /* A leading 1 keeps the zeros after the point, and the point takes its place. */
    uint8_t *const end = jt_put_uint64(p, one + digits);
    *p = '.';
    return end;
}
