/* Comparing by value. */
#include <fenv.h>

#include "document/numbers.h"
#include "edit/helpers.h"
#include "support/text.h"

/* Each inner array holds values that are equal to one another, and to none in the other arrays. */
static void expect_classes(const char *json, uint32_t right_flags)
{
    jt_doc *const left = parse_with(json, JT_ALLOW_NAN_INF);
    jt_doc *const right = parse_with(json, JT_ALLOW_NAN_INF | right_flags);
    const jt_value a = jt_root(left);
    const jt_value b = jt_root(right);
    for (size_t i = 0; i < jt_size(a); i++)
        for (size_t j = 0; j < jt_size(b); j++)
            for (size_t m = 0; m < jt_size(jt_at(a, i)); m++)
                for (size_t n = 0; n < jt_size(jt_at(b, j)); n++)
                    cr_assert_eq(equal(jt_at(jt_at(a, i), m), jt_at(jt_at(b, j), n)), i == j,
                                 "/%zu/%zu and /%zu/%zu", i, m, j, n);
    jt_doc_free(left);
    jt_doc_free(right);
}

Test(equal, numbers_of_every_form_in_every_rounding_mode)
{
    text json = {0};
    text_add(&json, "[[0,-0,0.0,1e-999],[5e-324],[1,1.0,10e-1],[-1,-1e0],[1.5],[0.5],"
                    "[562949953421312,562949953421312.0],"
                    "[9007199254740992,9007199254740992.0],[9007199254740993],"
                    "[9223372036854775807],[9223372036854775808,9223372036854775808.0],"
                    "[-9223372036854775808,-9223372036854775808.0],[-9223372036854775809],"
                    "[18446744073709551615],[18446744073709551616,18446744073709551616.0],"
                    "[18446744073709551617],[-18446744073709551616,-18446744073709551616.0],"
                    "[100000000000000000000,1e20],[100000000000000000000000],"
                    "[1e23,99999999999999991611392],"
                    "[1e999,10e998,0.001E+1002,1.000e0999],[-1e999],[1e998],[2e999],"
                    "[1.25e999,12.5e998,125e997],[1.2e999],[1.205e999],"
                    "[1e99999999999999999999,0.1e100000000000000000000],[1e99999999999999999998],"
                    "[1e18446744073709552615],[NaN],[Infinity],[-Infinity],[1e400,1");
    text_repeat(&json, "0", 400);
    text_add(&json, ",1");
    text_repeat(&json, "0", 410);
    text_printf(&json, "e-10],[1.7976931348623157e308,%.0f]]", 1.7976931348623157e308);
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t i = 0; i < 4; i++) {
        fesetround(modes[i]);
        expect_classes(json.bytes, 0);
    }
    text_free(&json);
}

/* The inner arrays are in rising order, and each holds equal numbers. */
static void expect_rising(jt_value a, jt_value b)
{
    for (size_t i = 0; i < jt_size(a); i++)
        for (size_t j = 0; j < jt_size(b); j++)
            for (jt_iter x = jt_iterate(jt_at(a, i)); jt_next(&x);)
                for (jt_iter y = jt_iterate(jt_at(b, j)); jt_next(&y);) {
                    cr_assert_eq(jt_compare_numbers(x.value, y.value, NULL), (i > j) - (i < j),
                                 "/%zu and /%zu", i, j);
                    cr_assert_eq(equal(x.value, y.value), i == j, "/%zu and /%zu", i, j);
                }
}

Test(equal, digits_count_wherever_they_were_kept)
{
    jt_doc *const doc = parse_with(
        "[[-Infinity],[-2e999],[-1e999],[-9223372036854775809,-9223372036854775809.0],"
        "[-9223372036854775808],[-1.00000000000000000001],[-1,-1.0],[-1e-999],"
        "[0,-0,0.000,0e99999999999999999999],[1e-99999999999999999999],[1e-999,0.1e-998],"
        "[0.1,1e-1,1e-000001],[0.10000000000000001],[0.99999999999999999999],[1,1.000,10e-1],"
        "[9007199254740992,9007199254740992.0],[9007199254740992.5],"
        "[9007199254740993,9007199254740993.0,9.007199254740993e15],"
        "[1234567890123456768],[1234567890123456789,1234567890123456789.0],"
        "[18446744073709551615,1.8446744073709551615e19],[99999999999999991611392],"
        "[1e23,100000000000000000000000],[1e999],[1e99999999999999999999],[Infinity]]",
        JT_KEEP_SPANS | JT_ALLOW_NAN_INF);
    jt_doc *const copy = parse_with("0", JT_ALLOW_NAN_INF);
    expect_rising(jt_root(doc), jt_root(doc));
    expect_rising(jt_set_root(copy, jt_make_copy(jt_root(doc))), jt_root(doc));
    jt_doc_free(copy);
    jt_doc_free(doc);
}

Test(equal, a_double_without_digits_is_exact_beside_an_integer_only)
{
    jt_doc *const bare = parse("[[-9223372036854775809],[-9223372036854775808.0],[0,0.0],[0.1],"
                               "[1,1.0],[9007199254740993.0],[9007199254740993],[1e23],"
                               "[99999999999999991611393]]");
    expect_rising(jt_root(bare), jt_root(bare));
    jt_doc *const kept =
        parse_with("[0.1,0.10000000000000001,NaN]", JT_KEEP_SPANS | JT_ALLOW_NAN_INF);
    const jt_value tenth = jt_pointer(jt_root(bare), "/3/0");
    cr_assert(equal(tenth, jt_at(jt_root(kept), 0)) && equal(jt_at(jt_root(kept), 1), tenth));
    cr_assert_eq(jt_compare_numbers(tenth, jt_at(jt_root(kept), 2), NULL), JT_UNORDERED);
    jt_doc_free(kept);
    jt_doc_free(bare);
}

Test(equal, types_order_and_hidden_members)
{
    expect_classes("[[null],[false],[true],[0],[\"\"],[\"0\"],[\"a\",\"\\u0061\"],[\"a\\u0000\"],"
                   "[[]],[{}],[[[]]],[[null]],[[1,2],[1.0,2]],[[2,1]],[[1,2,3]],"
                   "[{\"a\":1},{\"a\":2,\"a\":1}],[{\"a\":2},{\"a\":1,\"a\":2}],[{\"b\":1}],"
                   "[{\"a\":1,\"b\":1},{\"b\":1,\"a\":1},{\"b\":0,\"a\":1,\"b\":1}],"
                   "[{\"a\":null}],[{\"a\":{\"b\":[]}}],[{\"a\":{\"b\":{}}}]]",
                   JT_KEEP_SPANS);
}

Test(equal, large_objects)
{
    static const struct {
        const char *before, *after;
        int step;
    } forms[] = {{"[[{", "\"z\":1}", 1},
                 {",{\"z\":0,\"7\":0,", "\"z\":1}]", 37},
                 {",[{", "\"z\":1,\"7\":0}]", 1},
                 {",[{", "\"y\":1}]", 1},
                 {",[{", "\"z\":1,\"y\":1}]]", 1}};
    text json = {0};
    for (size_t f = 0; f < 5; f++) {
        text_add(&json, forms[f].before);
        for (int i = 0; i < 100; i++)
            text_printf(&json, "\"%d\":%d,", i * forms[f].step % 100, i * forms[f].step % 100);
        text_add(&json, forms[f].after);
    }
    expect_classes(json.bytes, JT_KEEP_SPANS);
    text_free(&json);
}

Test(equal, a_missing_value_gives_its_reason)
{
    jt_doc *const doc = parse("[]");
    bool same = true;
    cr_assert_eq(jt_equal(jt_root(doc), jt_get(jt_root(doc), "a"), &same), JT_ERR_TYPE);
    cr_assert_eq(jt_equal(jt_root(NULL), jt_root(NULL), &same), JT_ERR_NOT_FOUND);
    cr_assert(same);
    jt_doc_free(doc);
}
