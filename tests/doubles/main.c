/*
 * usage: check-doubles MILLIONS
 *
 * Prints that many random doubles in each rounding mode, and then every float. Each kernel's text,
 * alone and in a row, must be that of the general printer. A float's must read back, too.
 */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "../number/printers.h"
#include "number/binary.h"
#include "number/print.h"
#include "support/rng.h"

enum { ROW = 256, ROW_ROOM = ROW * (JT_DOUBLE_LENGTH + 1) + JT_NUMBER_ROOM };

static const printer *kernels[JT_KERNEL_COUNT];

static void fail(const char *who, const char *what, const uint8_t *expected)
{
    fprintf(stderr, "%s: %s, near %.60s\n", who, what, (const char *)expected);
    exit(1);
}

static void compare(size_t k, const uint8_t *got, const uint8_t *end, const uint8_t *expected,
                    size_t len)
{
    if ((size_t)(end - got) == len && memcmp(got, expected, len) == 0)
        return;
    size_t at = 0;
    while (at < len && got[at] == expected[at])
        at++;
    fail(jt_kernel_name(k), "the text differs", expected + at - jt_min(at, 25));
}

static void check_row(const uint64_t *row, bool read_back, size_t most_kernels)
{
    static uint8_t expected[ROW_ROOM], got[ROW_ROOM];
    uint8_t *p = expected;
    for (size_t i = 0; i < ROW; i++) {
        uint8_t *const end = jt_put_double(p, row[i]);
        *end = ',';
        if (read_back && jt_decimal_text_to_bits(p, (size_t)(end - p)) != row[i])
            fail("the general printer", "the text reads back as another double", p);
        p = end + 1;
    }
    const size_t len = (size_t)(p - expected);
    for (size_t k = 0; kernels[k] && k < most_kernels; k++) {
        compare(k, got, kernels[k]->put_doubles(got, row, ROW), expected, len);
        if (most_kernels == 1)
            break;
        p = got;
        for (size_t i = 0; i < ROW; i++) {
            p = kernels[k]->put_double(p, row[i]);
            *p++ = ',';
        }
        compare(k, got, p, expected, len);
    }
}

/* Few significant bits make ties, and short decimals and their neighbours the ends of intervals. */
static uint64_t draw_double(rng *r)
{
    const uint64_t bits = rng_next(r), choice = rng_next(r);
    const uint64_t sign = choice << 63, field = 1000 + (choice >> 8) % 76;
    const uint64_t any = sign | field << 52 | bits >> 12;
    if (choice & 2)
        return choice & 4 ? any : any & UINT64_MAX << (choice >> 32) % 53;
    const uint64_t digits = 1 + (bits >> (7 + (choice >> 32) % 57));
    const uint64_t near = jt_decimal_to_bits(digits, -(int64_t)((choice >> 8) % 22));
    return sign | (choice & 4 ? near : near + (choice >> 2 & 2) - 1);
}

int main(int argc, char **argv)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    const size_t rows = (argc == 2 ? strtoull(argv[1], NULL, 10) : 0) * 1000000 / ROW;
    if (rows == 0)
        return fputs("usage: check-doubles MILLIONS\n", stderr), 2;
    for (size_t k = 0; jt_kernel_name(k); k++)
        kernels[k] = printer_of(k);

    uint64_t row[ROW];
    rng r = {1};
    for (size_t m = 0; m < JT_COUNT_OF(modes); m++) {
        fesetround(modes[m]);
        for (size_t n = 0; n < rows; n++) {
            for (size_t i = 0; i < ROW; i++)
                row[i] = draw_double(&r);
            check_row(row, false, JT_KERNEL_COUNT);
        }
    }
    printf("%zu doubles agree\n", JT_COUNT_OF(modes) * rows * ROW);
    fflush(stdout);

    /* Outside the range of number/print_simd.h all kernels take one way, so the first will do. */
    size_t floats = 0;
    for (uint64_t first = 0; first <= UINT32_MAX; first += ROW) {
        const uint64_t field = first >> 23 & 0xFF;
        if (field == 0xFF)
            continue;
        for (size_t i = 0; i < ROW; i++) {
            const uint32_t bits = (uint32_t)(first + i);
            float value;
            memcpy(&value, &bits, sizeof value);
            row[i] = jt_bits_of((double)value);
        }
        check_row(row, first >> 31 == 0,
                  field >= 127 - 18 && field <= 127 + 47 ? JT_KERNEL_COUNT : 1);
        floats += ROW;
    }
    printf("%zu floats agree\n", floats);
    return 0;
}
