/* Numbers whose nearest double is whole, or halfway between two floats, although they are not. */
#include "engine/dispatch.h"
#include "jtape/edit.h"
#include "jtape/struct.h"
#include "jtape/write.h"
#include "support/expect.h"
#include "support/round_numbers.h"

static const char *const misleading[] = {"1700000000000000.1",
                                         "0.99999999999999999",
                                         "1e-400",
                                         "-1e-400",
                                         "4503599627370497.5",
                                         "1.7000000000000001e15",
                                         "9.5000000000000001e14",
                                         "1.67772150000000001e7",
                                         "3.3554433000000001e7",
                                         "0.00033554433000000001e11",
                                         "4.5035996273704975e15",
                                         "9.0071992547409911e15",
                                         "99999999999999.999",
                                         "1.00000000000000000000000000000001",
                                         "1.0000000596046448",
                                         "8.00000524520874",
                                         "7.038531e-26",
                                         "7.006492321624085e-46",
                                         "3.4028235677973366e38"};

static const char *const plain[] = {"1.0",
                                    "1e3",
                                    "0.5",
                                    "100.000",
                                    "-0.0",
                                    "0e-400",
                                    "0.1",
                                    "16777217.0",
                                    "1234567.0625",
                                    "0.10000000149011612",
                                    "1700000000000001.0",
                                    "9007199254740993.5",
                                    "1.000000000000000000e+00",
                                    "3.000000000000000000000000000000000",
                                    "1.6777217e7"};

/* Each is there often enough to reach the shape engine's queue, and every place in it. */
static void expect_text_kept(const char *number, bool kept)
{
    text json = {0};
    text_add(&json, "[");
    while (json.len < 20000)
        text_printf(&json, "%s,0.25,1.5,", number);
    text_printf(&json, "%s]", number);
    for (jt_engine engine = JT_ENGINE_TWO_PASS; engine <= JT_ENGINE_ANY; engine++) {
        jt_engine_prefer(engine);
        expect_valid(json.bytes, json.len, options_with(0));
    }
    jt_doc *const doc = parse_valid(number, 0);
    jt_str typed;
    cr_assert_eq(jt_as_number_text(jt_root(doc), &typed) == JT_OK, kept, "%s", number);
    jt_doc_free(doc);
    text_free(&json);
}

Test(misleading, only_those_keep_their_text)
{
    for (size_t i = 0; i < COUNT_OF(misleading); i++)
        expect_text_kept(misleading[i], true);
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        expect_text_kept(plain[i], false);
}

Test(misleading, it_does_not_matter_where_an_exponent_puts_the_point)
{
    static const struct {
        const char *digits;
        int whole; /* of them, before the point */
    } cases[] = {{"800000524520874", 1},    {"99999999999999999", 0},  {"167772150000000001", 8},
                 {"33554433000000001", 8},  {"17000000000000001", 16}, {"7038531", -25},
                 {"95000000000000001", 15}, {"90071992547409911", 16}, {"7006492321624085", -45}};
    text json = {0};
    text_add(&json, "[");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const digits = cases[i].digits;
        for (int point = 1; digits[point]; point++)
            text_printf(&json, "%.*s.%se%d,", point, digits, digits + point,
                        cases[i].whole - point);
        for (int zeros = 0; zeros < 12; zeros++)
            text_printf(&json, "-0.%.*s%se%+d,", zeros, "000000000000", digits,
                        cases[i].whole + zeros);
    }
    text_printf(&json, "0%100s]", "");
    for (jt_engine engine = JT_ENGINE_TWO_PASS; engine <= JT_ENGINE_ANY; engine++) {
        jt_engine_prefer(engine);
        expect_valid(json.bytes, json.len, options_with(0));
    }
    text_free(&json);
}

Test(misleading, every_engine_agrees_with_the_c_librarys_exact_digits)
{
    rng r = {4};
    text json = {0};
    for (size_t round = 0; round < UNLESS_SANITIZED(24, 8); round++) {
        text_clear(&json);
        for (size_t i = 0; i < 4000; i++) {
            text_add(&json, i ? "," : "[");
            add_nearly_round_number(&r, &json);
        }
        text_add(&json, "]");
        jt_engine_prefer((jt_engine)(round % 4));
        expect_valid(json.bytes, json.len, options_with(round / 4 % 2 ? JT_KEEP_SPANS : 0));
    }
    text_free(&json);
}

typedef struct counter {
    int64_t n;
} counter;

/* By the getter, and into a field from the document and from the text, which must all agree. */
static jt_status read_as_integer(const char *number, int64_t *value)
{
    static const jt_field fields[] = {JT_FIELD("n", JT_AS_INTEGER(counter, n), JT_REQUIRED),
                                      JT_REFUSE_OTHER_KEYS};
    char json[80];
    snprintf(json, sizeof json, "{\"n\":%s}", number);
    jt_doc *const doc = parse_valid(json, 0);
    jt_decoder *const decoder = jt_decoder_new(fields, NULL, NULL);
    counter from_doc = {*value}, from_text = {*value};
    const jt_status status = jt_as_int64(jt_get(jt_root(doc), "n"), value);
    cr_assert_eq(jt_decode(jt_root(doc), fields, &from_doc, NULL), status, "%s", number);
    cr_assert_eq(jt_decode_text(decoder, json, strlen(json), &from_text, NULL), status, "%s",
                 number);
    cr_assert(from_doc.n == *value && from_text.n == *value, "%s", number);
    jt_decoder_free(decoder);
    jt_doc_free(doc);
    return status;
}

Test(misleading, none_is_an_integer)
{
    int64_t value = 7;
    for (size_t i = 0; i < COUNT_OF(misleading); i++)
        cr_assert(read_as_integer(misleading[i], &value) == JT_ERR_RANGE && value == 7);
    cr_assert(read_as_integer("100.000", &value) == JT_OK && value == 100);
    cr_assert(read_as_integer("1.6777217e7", &value) == JT_OK && value == 16777217);
    cr_assert(read_as_integer("1700000000000001.0", &value) == JT_OK && value == 1700000000000001);
    cr_assert(read_as_integer("-3.000000000000000000000000", &value) == JT_OK && value == -3);
}

static bool are_equal(const char *pair, uint32_t flags)
{
    jt_doc *const doc = parse_valid(pair, flags);
    bool equal = false;
    cr_assert_eq(jt_equal(jt_at(jt_root(doc), 0), jt_at(jt_root(doc), 1), &equal), JT_OK);
    jt_doc_free(doc);
    return equal;
}

Test(misleading, without_spans_they_compare_as_their_doubles)
{
    cr_assert(are_equal("[1.00000005960464478,1.0000000596046448]", 0));
    cr_assert_not(are_equal("[1.00000005960464478,1.0000000596046448]", JT_KEEP_SPANS));
    cr_assert(are_equal("[0.99999999999999999,1.0]", 0));
    cr_assert(are_equal("[0.99999999999999999,1]", 0));
    cr_assert_not(are_equal("[0.99999999999999999,1]", JT_KEEP_SPANS));
}

Test(misleading, they_print_as_doubles_and_a_copy_remembers)
{
    jt_doc *const doc = parse_valid("[1.00000005960464478,-1e-400]", 0), *const other =
                                                                             parse_valid("[]", 0);
    const jt_value copy = jt_append(other, jt_root(other), jt_make_copy(jt_root(doc)));
    cr_assert_null(compare_values(copy, jt_root(doc), COMPARE_ROUNDING));
    char *const json = jt_to_json(copy, NULL, NULL, NULL);
    cr_assert_str_eq(json, "[1.0000000596046448,-0.0]");
    free(json);
    jt_doc_free(other);
    jt_doc_free(doc);
}
