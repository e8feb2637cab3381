/* Values of every size that the tape stores in a different way, each checked against the text. */
#include <inttypes.h>
#include <stdio.h>

#include "support/expect.h"
#include "support/rng.h"

static void expect_valid_and_free(text *json)
{
    expect_valid(json->bytes, json->len, options_with(0));
    expect_valid(json->bytes, json->len, options_with(JT_KEEP_SPANS | JT_COPY_INPUT));
    text_free(json);
}

/* No two children are alike, so that one in the wrong place shows. */
static void add_container(text *json, bool object, size_t count, const char *before,
                          const char *after)
{
    text_add(json, object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        text_add(json, i > 0 ? "," : "");
        if (object)
            text_printf(json, "\"k%zu\":", i);
        text_printf(json, "%s%zu%s", before, json->len, after);
    }
    text_add(json, object ? "}" : "]");
}

Test(containers, of_every_small_size)
{
    for (size_t count = 0; count <= UNLESS_SANITIZED(300, 70); count++)
        for (int object = 0; object < 2; object++) {
            text json = {0};
            add_container(&json, object, count, "", "");
            expect_valid_and_free(&json);
        }
}

Test(containers, around_each_power_of_two)
{
    for (size_t power = 128; power <= UNLESS_SANITIZED(1 << 16, 1 << 12); power *= 2)
        for (size_t count = power - 1; count <= power + 1; count++) {
            text json = {0};
            add_container(&json, count == power, count, "", "");
            expect_valid_and_free(&json);
        }
}

Test(containers, long_ones_of_containers_and_of_strings)
{
    static const char *const children[][2] = {{"[", "]"}, {"{\"a\":[", ",{}]}"}, {"\"\\t", "\""}};
    for (size_t i = 0; i < 2 * COUNT_OF(children); i++) {
        text json = {0};
        add_container(&json, i % 2, UNLESS_SANITIZED(40000, 3000), children[i / 2][0],
                      children[i / 2][1]);
        expect_valid_and_free(&json);
    }
}

Test(containers, siblings_of_mixed_sizes_start_anywhere_in_a_block)
{
    rng r = {5};
    text json = {0};
    text_add(&json, "[");
    while (json.len < UNLESS_SANITIZED(2000000, 200000)) {
        const size_t scale = (size_t)1 << rng_below(&r, UNLESS_SANITIZED(15, 11));
        add_container(&json, rng_one_in(&r, 2), rng_below(&r, scale), "", "");
        text_add(&json, ",");
    }
    text_add(&json, "[]]");
    expect_valid_and_free(&json);
}

Test(containers, long_ones_open_at_every_depth_at_once)
{
    text json = {0};
    for (size_t depth = 0; depth < 40; depth++) {
        add_container(&json, false, 30 * depth + 1, "", "");
        json.bytes[json.len - 1] = ',';
    }
    text_add(&json, "null");
    for (size_t depth = 0; depth < 40; depth++) {
        const size_t start = json.len;
        add_container(&json, false, 30 * depth + 1, "", "");
        json.bytes[start] = ',';
    }
    expect_valid_and_free(&json);
}

Test(containers, lookups_reach_both_ends_of_a_long_one)
{
    enum { COUNT = 100000 };
    text json = {0};
    add_container(&json, true, COUNT, "", "");
    text_splice(&json, 1, 0, "\"k7\":null,", 10);
    jt_doc *const doc = parse_valid(json.bytes, 0);
    const jt_value root = jt_root(doc);
    for (size_t i = 0; i < COUNT; i += i < 10 || i > COUNT - 1000 ? 1 : 997) {
        char key[24];
        sprintf(key, "k%zu", i);
        cr_assert_null(compare_values(jt_get(root, key), jt_at(root, i + 1), 0), "%s", key);
    }
    cr_assert_eq(jt_status_of(jt_get(root, "k")), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_status_of(jt_at(root, COUNT + 1)), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
    text_free(&json);
}

Test(strings, of_lengths_around_each_power_of_two)
{
    static const char *const ends[][2] = {{"", ""}, {"\\n", ""}, {"", "\\\\"}};
    for (size_t e = 0; e < COUNT_OF(ends); e++) {
        text json = {0};
        text_add(&json, "{");
        for (size_t power = 4; power <= UNLESS_SANITIZED(1 << 18, 1 << 14); power *= 2)
            for (size_t len = power - 4; len <= power + 1; len++) {
                text_printf(&json, "\"%s", ends[e][0]);
                text_repeat(&json, (char[]){(char)('a' + len % 26), 0}, len);
                text_printf(&json, "%s\"%c", ends[e][1], len % 2 ? ',' : ':');
            }
        json.bytes[json.len - 1] = '}';
        expect_valid_and_free(&json);
    }
}

Test(integers, around_each_power_of_two_and_of_ten)
{
    text json = {0};
    text_add(&json, "[");
    uint64_t power_of_ten = 1;
    for (unsigned bit = 0; bit < 64; bit++, power_of_ten *= bit < 20 ? 10 : 1)
        for (uint64_t step = 0; step < 5; step++) {
            const uint64_t a = ((uint64_t)1 << bit) + step - 2, b = power_of_ten + step - 2;
            text_printf(&json, "%" PRIu64 ",-%" PRIu64 ",%" PRIu64 ",-%" PRIu64 ",", a, a, b, b);
        }
    text_add(&json, "18446744073709551616,-18446744073709551616,28446744073709551615]");
    expect_valid_and_free(&json);
}

Test(doubles, of_every_exponent_and_sign)
{
    text json = {0};
    text_add(&json, "[");
    for (uint64_t exponent = 0; exponent < 0x7FF; exponent++) {
        const uint64_t bits[] = {exponent << 52, ((exponent + 1) << 52) - 1};
        double values[2];
        memcpy(values, bits, sizeof values);
        text_printf(&json, "%.16e,%.16e,%.16e,%.16e,", values[0], -values[0], values[1],
                    -values[1]);
    }
    text_add(&json, "1e309,-1e309]");
    expect_valid_and_free(&json);
}
