/* Text to double, through the public API, on every kernel and under every rounding mode. */
#include <criterion/criterion.h>
#include <inttypes.h>
#include <regex.h>
#include <string.h>

#include "jtape.h"
#include "oracle.h"
#include "shapes.h"
#include "support/files.h"
#include "support/guard.h"
#include "surroundings.h"

#define SIGN (1ull << 63)
#define INFINITE (0x7FFull << 52)

enum { BATCH = 10000 };

/* Numbers gathered into one array, so that they lie at every alignment. */
typedef struct batch {
    text json;
    size_t count;
    size_t starts[BATCH];
    uint64_t expected[BATCH];
} batch;

static bool has_bits(jt_value v, uint64_t expected)
{
    double value;
    const jt_status status = jt_as_double(v, &value);
    if ((expected & ~SIGN) == INFINITE)
        return status == JT_ERR_RANGE;
    uint64_t bits = ~expected;
    if (status == JT_OK)
        memcpy(&bits, &value, sizeof bits);
    return bits == expected;
}

static jt_doc *parse_on(const char *kernel, const char *json, size_t len)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.kernel = kernel;
    return jt_parse(json, len, &opt, NULL);
}

static void check_batch(batch *b)
{
    text_add(&b->json, b->count ? "]" : "[]");
    for (size_t mode = 0; mode < ROUNDING_MODES; mode++) {
        disturb(mode);
        for (size_t k = 0; jt_kernel_name(k); k++) {
            jt_doc *const doc = parse_on(jt_kernel_name(k), b->json.bytes, b->json.len);
            for (size_t i = 0; i < b->count; i++) {
                const char *const number = b->json.bytes + b->starts[i];
                if (!has_bits(jt_at(jt_root(doc), i), b->expected[i]))
                    cr_assert_fail("%s, mode %zu: %.*s is not %016" PRIX64, jt_kernel_name(k), mode,
                                   (int)strcspn(number, ",]"), number, b->expected[i]);
            }
            jt_doc_free(doc);
        }
    }
    calm();
    text_free(&b->json);
    b->json = (text){0};
    b->count = 0;
}

static void add_to_batch(batch *b, const char *number, size_t len, uint64_t expected)
{
    text_add(&b->json, b->count ? "," : "[");
    b->starts[b->count] = b->json.len;
    text_append(&b->json, number, len);
    b->expected[b->count++] = expected;
    if (b->count == BATCH)
        check_batch(b);
}

/* As the whole text, with an unreadable page on either side in turn. */
static void check_alone(const char *number, uint64_t expected)
{
    const size_t len = strlen(number);
    guard g = guard_new(len);
    for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++) {
        const char *const placed = guard_place(&g, number, len, side);
        for (size_t k = 0; jt_kernel_name(k); k++) {
            jt_doc *const doc = parse_on(jt_kernel_name(k), placed, len);
            if (!has_bits(jt_root(doc), expected))
                cr_assert_fail("%s: %s is not %016" PRIX64, jt_kernel_name(k), quoted(number, len),
                               expected);
            jt_doc_free(doc);
        }
    }
    guard_free(&g);
}

Test(reading, a_million_numbers_agree_with_fast_float)
{
    static batch b;
    rng r = {2};
    text number = {0};
    for (size_t i = 0; i < 1000000; i++) {
        text_clear(&number);
        add_hard_number(&r, &number);
        add_to_batch(&b, number.bytes, number.len, oracle_read(number.bytes, number.len));
        if (i % 500 == 0)
            check_alone(number.bytes, oracle_read(number.bytes, number.len));
    }
    check_batch(&b);
    text_free(&number);
}

typedef struct listing {
    regex_t json_number;
    size_t numbers;
    batch batch;
} listing;

/* A line holds the bits as a half, a float and a double, and then the number. */
static void check_listed(const char *path, const text *content, void *context)
{
    enum { BITS_AT = 14, NUMBER_AT = 31 };
    (void)path;
    listing *const l = context;
    char *rest = content->bytes;
    for (const char *line; (line = strtok_r(rest, "\r\n", &rest));) {
        if (strlen(line) <= NUMBER_AT || regexec(&l->json_number, line + NUMBER_AT, 0, NULL, 0))
            continue;
        add_to_batch(&l->batch, line + NUMBER_AT, strlen(line + NUMBER_AT),
                     strtoull(line + BITS_AT, NULL, 16));
        l->numbers++;
    }
}

Test(reading, the_public_lists_give_their_bits)
{
    NEED_DATA("numbers");
    static listing l;
    cr_assert_eq(regcomp(&l.json_number, "^-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?$",
                         REG_EXTENDED | REG_NOSUB),
                 0);
    each_file(data_path("numbers"), "*.txt", check_listed, &l);
    check_batch(&l.batch);
    regfree(&l.json_number);
    cr_assert_gt(l.numbers, 10000);
}

Test(reading, the_edges_of_the_range)
{
    check_alone("-0", SIGN);
    check_alone("0e999999999999999999999999", 0);
    check_alone("-0.000000000000000000000000000000", SIGN);
    check_alone("-1e-999999999999999999999999", SIGN);
    check_alone("1e18446744073709551616", INFINITE);
    check_alone("1e000000000000000000000000000001", 0x4024000000000000);
    check_alone("2.4703282292062327e-324", 0);
    check_alone("2.4703282292062328e-324", 1);
    check_alone("9999999999999999999e-343", 0);
    check_alone("2470328229206232721e-342", 1);
    check_alone("2.2250738585072011e-308", 0x000FFFFFFFFFFFFF);
    check_alone("2.2250738585072012e-308", 0x0010000000000000);
    check_alone("1.7976931348623158e308", INFINITE - 1);
    check_alone("1.7976931348623159e308", INFINITE);
    check_alone("9007199254740993.0", 0x4340000000000000);
    check_alone("9007199254740995.0", 0x4340000000000002);
    check_alone("1e23", 0x44B52D02C7E14AF6);
}

/* Makes a number that ends in zeros a hair smaller. */
static void borrow(char *end)
{
    while (*--end == '0' || *end == '.')
        *end = *end == '.' ? '.' : '9';
    --*end;
}

Test(reading, a_tie_goes_to_even_and_the_last_of_any_digits_breaks_it)
{
    static const uint64_t doubles[] = {0,
                                       1,
                                       2,
                                       0x000FFFFFFFFFFFFF,
                                       0x001FFFFFFFFFFFFE,
                                       0x3FF0000000000000,
                                       0x3FEFFFFFFFFFFFFF,
                                       0x4340000000000001,
                                       INFINITE - 2,
                                       INFINITE - 1};
    static const int lengths[] = {769, 778, 779, 780, 781, 3000};
    text number = {0};
    for (size_t i = 0; i < sizeof doubles / sizeof *doubles; i++) {
        for (size_t j = 0; j < sizeof lengths / sizeof *lengths; j++) {
            text_clear(&number);
            add_midpoint(&number, doubles[i], lengths[j]);
            char *const end = strchr(number.bytes, 'e');
            check_alone(number.bytes, doubles[i] + doubles[i] % 2);
            end[-1] = '1';
            check_alone(number.bytes, doubles[i] + 1);
            end[-1] = '0';
            borrow(end);
            check_alone(number.bytes, doubles[i]);
        }
    }
    text_free(&number);
}

static void check_padded(const char *head, const char *tail, uint64_t expected)
{
    text number = {0};
    text_add(&number, head);
    text_repeat(&number, "0000000000", 100000);
    text_add(&number, tail);
    check_alone(number.bytes, expected);
    text_free(&number);
}

Test(reading, a_million_digits)
{
    check_padded("1", "e-1000000", 0x3FF0000000000000);
    check_padded("0.", "1e1000001", 0x3FF0000000000000);
    check_padded("9007199254740993.", "", 0x4340000000000000);
    check_padded("9007199254740993.", "1", 0x4340000000000001);
    check_padded("9007199254740993", "1e-1000001", 0x4340000000000001);
    check_padded("0.", "1", 0);
    check_padded("1", "", INFINITE);
}
