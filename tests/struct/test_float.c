/* Float members, against the C library's conversions. */
#include <criterion/criterion.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "jtape/struct.h"
#include "support/files.h"
#include "support/must.h"
#include "support/round_numbers.h"

typedef struct reading {
    float value;
} reading;

static const jt_field fields[] = {JT_FIELD(NULL, JT_AS_FLOAT(reading, value), JT_REQUIRED),
                                  JT_IGNORE_OTHER_KEYS};

static jt_struct_error err;

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* NaN if it is refused. */
static float decoded(const char *json)
{
    reading r = {NAN};
    jt_doc *const doc = jt_parse(json, strlen(json), NULL, NULL);
    MUST(doc);
    jt_decode(jt_root(doc), fields, &r, &err);
    jt_doc_free(doc);
    return r.value;
}

/* Empty if it is refused. Lasts until the next call. */
static const char *encoded(float value)
{
    static char json[32];
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_encode(w, fields, &(reading){value}, &err);
    snprintf(json, sizeof json, "%s", jt_writer_finish(w, NULL) ? "" : jt_writer_text(w).ptr);
    jt_writer_free(w);
    return json;
}

Test(floats, keep_their_text_in_every_rounding_mode)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    static const struct {
        float value;
        const char *json;
    } cases[] = {{0.1f, "0.1"},
                 {-19.9f, "-19.9"},
                 {0.7f, "0.7"},
                 {-0.0f, "-0.0"},
                 {1e10f, "10000000000.0"},
                 {16777216.0f, "16777216.0"},
                 {FLT_MAX, "3.4028235e38"},
                 {FLT_MIN, "1.1754944e-38"},
                 {FLT_TRUE_MIN, "1e-45"}};
    for (size_t m = 0; m < 4; m++) {
        cr_assert_eq(fesetround(modes[m]), 0);
        for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
            cr_assert_str_eq(encoded(cases[i].value), cases[i].json);
            cr_assert_eq(bits_of(decoded(cases[i].json)), bits_of(cases[i].value));
        }
    }
}

Test(floats, round_to_even_and_refuse_overflow)
{
    cr_assert(decoded("16777217") == 16777216.0f && decoded("16777219") == 16777220.0f);
    cr_assert(decoded("7e-46") == 0 && decoded("7.1e-46") == FLT_TRUE_MIN);
    cr_assert(decoded("1e-320") == 0 && decoded("3.4028235677973362e38") == FLT_MAX);
    static const char *const too_large[] = {"3.4028235677973367e38", "-1e39", "1e308", "1e999"};
    for (size_t i = 0; i < 4; i++) {
        cr_assert(isnan(decoded(too_large[i])) && err.status == JT_ERR_RANGE);
        cr_assert(strstr(err.message, "expected a number in the range of a float, found "));
    }
    cr_assert(isnan(decoded("\"1\"")) && err.status == JT_ERR_TYPE);
    cr_assert(!*encoded(NAN) && !*encoded(-INFINITY) && err.status == JT_ERR_RANGE);
}

/* The nearest decimal of these many digits, if no other float is as near to it; or else 0. */
static double if_enough(float value, int digits)
{
    char json[32];
    snprintf(json, sizeof json, "%.*e", digits - 1, (double)value);
    const double near = strtod(json, NULL);
    return (float)nextafter(near, 0) == value && (float)nextafter(near, INFINITY) == value ? near
                                                                                           : 0;
}

static void check(uint32_t bits)
{
    const float value = float_of(bits);
    const char *const json = encoded(value);
    MUST(strtof(json, NULL) == value && decoded(json) == value);
    int digits = 1;
    while (if_enough(value, digits) == 0)
        digits++;
    /* The text needs no more digits than that. */
    char again[32];
    snprintf(again, sizeof again, "%.*e", digits - 1, strtod(json, NULL));
    MUST(strtod(again, NULL) == strtod(json, NULL));
}

Test(floats, read_back_from_the_fewest_digits)
{
    for (uint32_t field = 1; field < 255; field++)
        for (uint32_t bits = (field << 23) - 1; bits <= (field << 23) + 1; bits++)
            check(bits);
    for (uint32_t bits = 1; bits < bits_of(INFINITY); bits += 1 + bits / 4096 % 99991)
        check(bits);
    /* Read through a double, this text gives the other of the two. */
    check(bits_of(7.038531e-26f));
    check(bits_of((float)7.038531e-26));
}

/* By the text and by a value, which must agree. Infinity if it is out of range. */
static uint32_t rounded_once(const char *json, size_t len)
{
    static const jt_field keyed[] = {JT_FIELD("v", JT_AS_FLOAT(reading, value), JT_REQUIRED),
                                     JT_IGNORE_OTHER_KEYS};
    static jt_decoder *decoder;
    static text object;
    decoder = decoder ? decoder : jt_decoder_new(keyed, NULL, NULL);
    text_clear(&object);
    text_printf(&object, "{\"v\":%.*s}", (int)len, json);
    jt_doc *const doc = jt_parse(json, len, NULL, NULL);
    reading a = {doc ? INFINITY : NAN}, b = a;
    jt_decode_text(decoder, object.bytes, object.len, &a, NULL);
    jt_decode(jt_root(doc), fields, &b, NULL);
    jt_doc_free(doc);
    MUST(bits_of(a.value) == bits_of(b.value));
    return bits_of(a.value);
}

Test(floats, are_rounded_once)
{
    cr_assert_eq(rounded_once("7.038531e-26", 12), 0x15ae43fd);
    cr_assert_eq(rounded_once("-3.4028235677973366e38", 22), bits_of(-FLT_MAX));
    /* As a double, this integer is a tie. */
    cr_assert(decoded("1152921573326323713") == 0x1.000002p60f);
    cr_assert(decoded("-1152921573326323713") == -0x1.000002p60f);

    /* Each tie exactly, a hair above it, and cut short, which is a hair below. */
    for (uint32_t bits = 0; bits < bits_of(FLT_MAX); bits += 1 + bits / 16 % 2999999) {
        char json[160];
        const double tie = ((double)float_of(bits) + float_of(bits + 1)) / 2;
        const size_t len = (size_t)snprintf(json, sizeof json, "%.120e", tie);
        MUST(rounded_once(json, len) == bits + bits % 2);
        json[121] = '1';
        MUST(rounded_once(json, len) == bits + 1);
        memmove(json + 20, json + 122, len - 121);
        MUST(rounded_once(json, strlen(json)) == bits_of(strtof(json, NULL)));
    }
}

Test(floats, equal_strtof_around_ties_and_whole_numbers)
{
    rng r = {3};
    text number = {0};
    for (size_t i = 0; i < 100000; i++) {
        text_clear(&number);
        add_nearly_round_number(&r, &number);
        const float expected = strtof(number.bytes, NULL);
        if (isfinite(expected) && rounded_once(number.bytes, number.len) != bits_of(expected))
            cr_assert_fail("%s is not %a", number.bytes, expected);
    }
    text_free(&number);
}

/* Each line has a number's bits as a half, a float and a double, and its text. */
static void check_listed(const char *path, const text *content, void *checked)
{
    for (char *line = content->bytes, *end; (end = strchr(line, '\n')); line = end + 1) {
        const uint32_t bits = rounded_once(line + 31, (size_t)(end - line - 31));
        if (isnan(float_of(bits))) /* not JSON */
            continue;
        if (bits != strtoul(line + 5, NULL, 16))
            cr_assert_fail("%s: %.60s gave %08x", path, line, bits);
        ++*(size_t *)checked;
    }
}

Test(floats, match_the_public_lists)
{
    NEED_DATA("numbers");
    size_t checked = 0;
    each_file(data_path("numbers"), "*.txt", check_listed, &checked);
    cr_assert_gt(checked, 10000);
}
