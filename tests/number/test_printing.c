/* Numbers to text, through the streaming writer, against std::to_chars and printf. */
#include <criterion/criterion.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "jtape/write.h"
#include "number/print.h"
#include "oracle.h"
#include "printers.h"
#include "support/rng.h"
#include "surroundings.h"

#define INFINITE (0x7FFull << 52)

static jt_writer *writer;
static const printer *kernels[JT_KERNEL_COUNT];

static void open_writer(void)
{
    cr_assert(writer = jt_writer_new(NULL, NULL));
    for (size_t k = 0; jt_kernel_name(k); k++)
        kernels[k] = printer_of(k);
}

static void close_writer(void)
{
    jt_writer_free(writer);
}

TestSuite(printing, .init = open_writer, .fini = close_writer);

static void expect_written(const char *expected)
{
    jt_writer_finish(writer, NULL);
    if (!jt_str_equals(jt_writer_text(writer), expected))
        cr_assert_fail("wrote " JT_STR_FMT " for %s", JT_STR_ARG(jt_writer_text(writer)), expected);
    jt_writer_reset(writer);
}

static void expect_printed(const uint8_t *start, const uint8_t *end, const char *expected, size_t k)
{
    const jt_str printed = {(const char *)start, (size_t)(end - start)};
    if (!jt_str_equals(printed, expected))
        cr_assert_fail("%s wrote " JT_STR_FMT " for %s", jt_kernel_name(k), JT_STR_ARG(printed),
                       expected);
}

static void expect_formatted(const char *formatted, size_t len, const char *expected)
{
    if (len != strlen(expected) || strcmp(formatted, expected) != 0)
        cr_assert_fail("formatted %s for %s", formatted, expected);
}

enum { MOST_IN_A_ROW = 150 };

/* Gathers doubles, and checks them in rows of every length. */
static void expect_in_a_row(double value, const char *expected)
{
    static double values[MOST_IN_A_ROW];
    static char row[MOST_IN_A_ROW * (JT_DOUBLE_LENGTH + 1) + 1], *end = row;
    static size_t count, rows;
    values[count++] = value;
    end = stpcpy(stpcpy(end, expected), ",");
    if (count <= (rows + 11) % MOST_IN_A_ROW)
        return;
    uint8_t printed[sizeof row + JT_NUMBER_ROOM];
    for (size_t k = 0; kernels[k]; k++)
        expect_printed(printed, kernels[k]->put_doubles(printed, values, count), row, k);
    rows++;
    count = 0;
    end = row;
}

static void expect_double(double value, const char *expected)
{
    uint8_t printed[JT_NUMBER_ROOM];
    const uint64_t bits = jt_load64(&value);
    size_t k = 0;
    for (; kernels[k]; k++)
        expect_printed(printed, kernels[k]->put_double(printed, bits), expected, k);
    expect_printed(printed, jt_put_double(printed, bits), expected, k);
    expect_in_a_row(value, expected);
    char formatted[JT_NUMBER_SIZE];
    expect_formatted(formatted, jt_format_double(formatted, value), expected);
    jt_write_double(writer, value);
    expect_written(expected);
}

/* The oracle's digits, laid out as docs/writing.md says. */
static void spell(uint64_t bits, char out[64])
{
    char scientific[32], digits[32];
    oracle_write(bits, scientific);
    char *const mark = strchr(scientific, 'e');
    const int exponent = (int)strtol(mark + 1, NULL, 10);
    *mark = '\0';
    if (exponent < -6 || exponent > 15) {
        snprintf(out, 64, "%se%d", scientific, exponent);
        return;
    }
    int count = 0;
    for (const char *p = scientific; *p; p++)
        if (*p >= '0')
            digits[count++] = *p;
    if (bits >> 63)
        *out++ = '-';
    const int last = exponent - count + 1 < -1 ? exponent - count + 1 : -1;
    for (int place = exponent > 0 ? exponent : 0; place >= last; place--) {
        const int i = exponent - place;
        *out++ = (char)(i >= 0 && i < count ? digits[i] : '0');
        if (place == 0)
            *out++ = '.';
    }
    *out = '\0';
}

static void check_bits(uint64_t bits)
{
    if ((bits & INFINITE) == INFINITE)
        return;
    char expected[64];
    spell(bits, expected);
    double value;
    memcpy(&value, &bits, sizeof value);
    expect_double(value, expected);
}

Test(printing, the_layout_ignores_locale_and_rounding_mode)
{
    for (size_t mode = 0; mode < ROUNDING_MODES; mode++) {
        disturb(mode);
        expect_double(0.0, "0.0");
        expect_double(-0.0, "-0.0");
        expect_double(1.0, "1.0");
        expect_double(-1.5, "-1.5");
        expect_double(0.1, "0.1");
        expect_double(0.30000000000000004, "0.30000000000000004");
        expect_double(1200.0, "1200.0");
        expect_double(12345678.9, "12345678.9");
        expect_double(0.000001, "0.000001");
        expect_double(9.9e-7, "9.9e-7");
        expect_double(9999999999999998.0, "9999999999999998.0");
        expect_double(1e16, "1e16");
        expect_double(1e23, "1e23");
        expect_double(5e-324, "5e-324");
        expect_double(2.2250738585072014e-308, "2.2250738585072014e-308");
        expect_double(-1.7976931348623157e308, "-1.7976931348623157e308");
    }
    calm();
}

Test(printing, around_every_power_of_two_and_ten)
{
    for (uint64_t near = 0; near < 20; near++) {
        for (uint64_t field = 0; field <= 2047; field++)
            check_bits((field << 52) + near - 10);
        for (int exponent = -323; exponent <= 308; exponent++) {
            char number[16];
            const int len = snprintf(number, sizeof number, "1e%d", exponent);
            check_bits(oracle_read(number, (size_t)len) + near - 10);
        }
    }
    for (uint64_t subnormal = 0; subnormal < 5000; subnormal++)
        check_bits(subnormal);
}

/* Few significant bits make ties between two decimals; whole doubles, exact ends of the interval.
 */
Test(printing, random_doubles_agree_with_to_chars)
{
    rng r = {3};
    for (size_t i = 0; i < 150000; i++) {
        const uint64_t fraction = rng_next(&r) >> 12, coarse = ~0ull << rng_below(&r, 52);
        check_bits(rng_next(&r));
        check_bits((UINT64_C(990) + rng_below(&r, 130)) << 52 | fraction);
        check_bits((UINT64_C(990) + rng_below(&r, 130)) << 52 | (fraction & coarse));
        check_bits(fraction >> rng_below(&r, 40));

        char number[48];
        const int exponent = i % 2 ? (int)rng_below(&r, 640) - 335 : (int)rng_below(&r, 50) - 25;
        const int len = snprintf(number, sizeof number, "%" PRIu64 "e%d",
                                 rng_next(&r) >> (8 + rng_below(&r, 56)), exponent);
        const uint64_t bits = oracle_read(number, (size_t)len);
        check_bits(bits);
        check_bits(bits + i % 3 - 1);
    }
}

Test(printing, a_row_of_doubles_ignores_and_keeps_the_floating_point_state)
{
    double values[64];
    rng r = {6};
    for (size_t i = 0; i < JT_COUNT_OF(values); i++)
        values[i] = (double)(rng_next(&r) >> 20) / (double)(1 + rng_below(&r, 1u << i % 32));
    uint8_t expected[JT_COUNT_OF(values) * 32], printed[sizeof expected];
    for (size_t k = 0; kernels[k]; k++) {
        *kernels[k]->put_doubles(expected, values, JT_COUNT_OF(values)) = 0;
        for (size_t mode = 0; mode < ROUNDING_MODES; mode++) {
            disturb(mode);
            const int rounding = fegetround();
            feclearexcept(FE_ALL_EXCEPT);
            const uint8_t *const end =
                kernels[k]->put_doubles(printed, values, JT_COUNT_OF(values));
            cr_expect(!fetestexcept(FE_ALL_EXCEPT) && fegetround() == rounding);
            expect_printed(printed, end, (char *)expected, k);
        }
        calm();
        for (size_t count = 1; count < 20; count++) {
            const double kept = values[count - 1];
            values[count - 1] = count % 2 ? NAN : -INFINITY;
            cr_expect_null(kernels[k]->put_doubles(printed, values, count));
            values[count - 1] = kept;
        }
    }
}

static void check_fixed(double value, unsigned places)
{
    char expected[JT_NUMBER_SIZE], formatted[JT_NUMBER_SIZE];
    if (fabs(value) < 1e16)
        snprintf(expected, sizeof expected, "%.*f", (int)places, value);
    else
        jt_format_double(expected, value);
    expect_formatted(formatted, jt_format_fixed(formatted, value, places), expected);
}

/* Few significant bits make exact ties, and a five after the last place makes near ones. */
Test(printing, fixed_places_agree_with_printf)
{
    static const double edges[] = {0.0,
                                   -0.0,
                                   5e-324,
                                   0.5,
                                   1.5,
                                   2.675,
                                   -0.001,
                                   1e16,
                                   -1e300,
                                   9.995,
                                   0x1p52,
                                   0x1p53,
                                   9999999999999998.0};
    rng r = {7};
    for (unsigned places = 0; places <= JT_WRITE_MAX_PLACES; places++) {
        const double unit = pow(10, -(double)places);
        for (size_t i = 0; i < JT_COUNT_OF(edges); i++)
            check_fixed(edges[i], places);
        for (int i = 0; i < 4000; i++) {
            const double whole = (double)((int64_t)rng_next(&r) >> rng_below(&r, 64));
            check_fixed(ldexp(whole, -(int)rng_below(&r, 140)), places);
            check_fixed(ldexp(whole, -1 - (int)places), places);
            check_fixed((whole + 0.5) * unit, places);
            check_fixed(whole + 1 - unit / 2, places);
        }
    }
}

Test(printing, fixed_places_ignore_locale_and_rounding_mode_and_some_have_no_text)
{
    char formatted[JT_NUMBER_SIZE];
    for (size_t mode = 0; mode < ROUNDING_MODES; mode++) {
        disturb(mode);
        expect_formatted(formatted, jt_format_fixed(formatted, 0.125, 2), "0.12");
        expect_formatted(formatted, jt_format_fixed(formatted, -0.375, 2), "-0.38");
    }
    calm();
    expect_formatted(formatted, jt_format_fixed(formatted, 1, JT_WRITE_MAX_PLACES + 1), "");
    expect_formatted(formatted, jt_format_fixed(formatted, NAN, 2), "");
    expect_formatted(formatted, jt_format_double(formatted, INFINITY), "");
}

static void check_integer(uint64_t value)
{
    char expected[24];
    snprintf(expected, sizeof expected, "%" PRIu64, value);
    uint8_t printed[JT_NUMBER_ROOM];
    for (size_t k = 0; kernels[k]; k++)
        expect_printed(printed, kernels[k]->put_uint64(printed, value), expected, k);
    char formatted[JT_NUMBER_SIZE];
    expect_formatted(formatted, jt_format_uint64(formatted, value), expected);
    jt_write_uint64(writer, value);
    expect_written(expected);
    snprintf(expected, sizeof expected, "%" PRId64, (int64_t)(0 - value));
    for (size_t k = 0; kernels[k]; k++)
        expect_printed(printed, kernels[k]->put_int64(printed, (int64_t)(0 - value)), expected, k);
    expect_formatted(formatted, jt_format_int64(formatted, (int64_t)(0 - value)), expected);
    jt_write_int64(writer, (int64_t)(0 - value));
    expect_written(expected);
}

Test(printing, integers_agree_with_printf)
{
    for (uint64_t near = 0; near < 5; near++) {
        for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10)
            check_integer(power + near - 2);
        for (int bit = 0; bit < 64; bit++)
            check_integer((1ull << bit) + near - 2);
    }
    for (uint64_t four = 0; four < 10000; four++)
        check_integer(four * 10000 + 9999 - four);
    rng r = {4};
    for (size_t i = 0; i < 50000; i++)
        check_integer(rng_next(&r) >> rng_below(&r, 64));
}
