/* The short engine and its lexer against the oracle. */
#include "setup.h"
#include "support/generate.h"
#include "support/guard.h"
#include "support/round_numbers.h"

TestSuite(engine, .init = insist_on_short);

static bool expect_text(const text *json, uint32_t flags)
{
    return expect_short(json->bytes, json->len, options_with(flags));
}

/* As the root, an element, a member's value after each kind of colon, and a key. */
static void expect_in_each_place(const char *token, size_t len)
{
    static const char *const places[][2] = {{"", ""},
                                            {"[0,", "]"},
                                            {"{\"a\":", "}"},
                                            {"{\"a\": ", ",\"b\":1}"},
                                            {"{\"a\" :\n", " }"},
                                            {"{", ":1}"}};
    text json = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        text_clear(&json);
        text_add(&json, places[i][0]);
        text_append(&json, token, len);
        text_add(&json, places[i][1]);
        expect_text(&json, (len + i) % 3 ? 0 : JT_KEEP_SPANS);
    }
    text_free(&json);
}

Test(engine, takes_random_texts_and_declines_only_faults)
{
    rng r = {25};
    text json = {0};
    size_t valid = 0;
    for (size_t round = 0; round < UNLESS_SANITIZED(4000, 600); round++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, 700), &json);
        for (size_t change = 0; change < 3 && json.len <= JT_SHORT_BYTES / 2; change++) {
            jt_options opt = options_with((uint32_t)rng_next(&r) &
                                          (JT_KEEP_SPANS | JT_COPY_INPUT | JT_REJECT_DUPLICATES));
            opt.max_depth = rng_one_in(&r, 8) ? 1 + (uint32_t)rng_below(&r, 5) : JT_SHORT_DEPTH;
            if (strncmp(json.bytes, "\xEF\xBB\xBF", 3) != 0)
                valid += expect_short(json.bytes, json.len, opt);
            mutate_json(&r, &json);
        }
    }
    cr_assert_gt(valid, UNLESS_SANITIZED(3000, 450));
    text_free(&json);
}

Test(engine, every_short_word_of_the_bytes_of_numbers)
{
    static const char bytes[] = "019-+.eE";
    for (size_t len = 1, words = 8; len <= UNLESS_SANITIZED(5, 4); len++, words *= 8)
        for (size_t n = 0; n < words; n++) {
            char token[5];
            for (size_t i = 0; i < len; i++)
                token[i] = bytes[n >> 3 * i & 7];
            expect_in_each_place(token, len);
        }
}

Test(engine, numbers_of_every_length_and_those_that_mislead)
{
    static const char *const digits[] = {"123456789012345678901234", "999999999999999999999999",
                                         "562949953421312000000001"};
    text token = {0};
    for (size_t n = 0; n < 2 * COUNT_OF(digits); n++)
        for (int whole = 1; whole <= 22; whole++)
            for (int places = 0; places <= 22; places++) {
                text_clear(&token);
                text_printf(&token, "%s%.*s%s%.*s", n % 2 ? "-" : "", whole, digits[n / 2],
                            places ? "." : "", places, digits[n / 2]);
                expect_in_each_place(token.bytes, token.len);
            }
    rng r = {1};
    for (size_t i = 0; i < UNLESS_SANITIZED(3000, 500); i++) {
        text_clear(&token);
        add_nearly_round_number(&r, &token);
        expect_in_each_place(token.bytes, token.len);
    }
    text_free(&token);
}

Test(engine, each_byte_of_each_token_changed_to_every_other)
{
    static const char *const tokens[] = {"null",        "true",    "false", "-1.5", "\"\\n\"",
                                         "\"\\u00e9\"", "\"é€😀\"", "[ ]",   "{ }",  "[1 ,2]"};
    for (size_t t = 0; t < COUNT_OF(tokens); t++) {
        const size_t len = strlen(tokens[t]);
        for (size_t at = 0; at <= len; at++)
            for (unsigned byte = 0; byte < 256; byte += UNLESS_SANITIZED(1, 3)) {
                char token[16];
                memcpy(token, tokens[t], len);
                token[at] = (char)byte;
                expect_in_each_place(token, len + (at == len));
            }
    }
}

/* The maps are read 56 bits at a time, strings copied 32 bytes at a time, and so on. */
Test(engine, each_piece_of_a_string_at_every_place)
{
    static const char *const starts[] = {"\"", "\"\\t", "\"é"};
    static const char *const pieces[] = {
        "",
        "\\\"",
        "\\\\",
        "\\\\\\n",
        "\\x",
        "\x1F",
        "\x7F",
        "€",
        "😀\\/é",
        "\xE2\x82",
        "\x80",
        "\xED\xA0\x80",
        "\\ud83d\\ude00",
        "\\ud83d",
        "\xC3",
        "\xC3\\n",
        "\\u0416\\u0416\\u0416\\u0416\\u0416\\u0416\\u0416\\u0416\\u0416"};
    text token = {0};
    for (size_t s = 0; s < COUNT_OF(starts); s++)
        for (size_t p = 0; p < COUNT_OF(pieces); p++)
            for (size_t before = 0; before < UNLESS_SANITIZED(200, 70); before++) {
                text_clear(&token);
                text_add(&token, starts[s]);
                text_repeat(&token, before % 5 ? "a" : "é", before);
                text_add(&token, pieces[p]);
                text_repeat(&token, "b", before % 3 * 35);
                text_add(&token, "\"");
                expect_in_each_place(token.bytes, token.len);
            }
    text_free(&token);
}

Test(engine, a_value_after_a_key_of_every_length)
{
    static const char *const values[] = {"\"\"", "\"abcdefgh\"", "12345678", "1.2345678", "1.25e3"};
    text json = {0};
    for (size_t v = 0; v < 2 * COUNT_OF(values); v++)
        for (size_t len = 0; len < 130; len++)
            for (int shift = 0; shift < 8; shift++) {
                text_clear(&json);
                text_printf(&json, "{%*s\"", shift, "");
                text_repeat(&json, "1", len);
                text_printf(&json, "\":%s%s}", v % 2 ? " " : "", values[v / 2]);
                cr_assert(expect_text(&json, 0));
            }
    text_free(&json);
}

Test(engine, reads_nothing_outside_a_text_of_any_length)
{
    static const char *const shapes[][3] = {{"[\"", "a", "\"]"},
                                            {"\"\\n", "a", "\""},
                                            {"\"é", "a", "\\"},
                                            {"1", "0", ""},
                                            {"[", " ", "]"}};
    guard g = guard_new(JT_SHORT_BYTES);
    text json = {0};
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        for (size_t n = 0; n <= JT_SHORT_BYTES - 4; n += n == 200 ? JT_SHORT_BYTES - 274 : 1) {
            text_clear(&json);
            text_add(&json, shapes[s][0]);
            text_repeat(&json, shapes[s][1], n);
            text_add(&json, shapes[s][2]);
            for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++)
                expect_short(guard_place(&g, json.bytes, json.len, side), json.len,
                             options_with(n % 2 ? JT_COPY_INPUT : 0));
        }
    text_free(&json);
    guard_free(&g);
}

Test(engine, containers_of_every_size_up_to_a_full_stack)
{
    static const char *const shapes[][3] = {
        {"[", "0,", "0]"}, {"{", "\"\":0,", "\"\":0}"}, {"[", "[],", "\"\\n\"]"}};
    text json = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        const char *const *const shape = shapes[i / 2];
        const size_t depth = JT_SHORT_DEPTH - 2, room = (JT_SHORT_BYTES >> i % 2) - 2 * depth;
        const size_t most = (room - 1 - strlen(shape[2])) / strlen(shape[1]);
        for (size_t n = 0; n <= most; n = n == 70 ? most - 20 : n + 1) {
            text_clear(&json);
            text_repeat(&json, "[", depth);
            text_add(&json, shape[0]);
            text_repeat(&json, shape[1], n);
            const size_t open = json.len;
            text_add(&json, shape[2]);
            text_repeat(&json, "]", depth);
            cr_assert(expect_text(&json, i % 2 ? JT_KEEP_SPANS : 0));
            json.len = open;
            text_repeat(&json, "0,", depth / 2);
            cr_assert(!expect_text(&json, i % 2 ? JT_KEEP_SPANS : 0));
        }
    }
    text_free(&json);
}

static void expect_left_to_others(const text *json, uint32_t flags)
{
    jt_options opt = options_with(flags);
    FOR_EACH_SIMD_KERNEL (opt) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        expect_same(compare_reuse(doc, json->bytes, json->len, &opt), &opt, json->bytes, json->len);
        cr_assert(jt_type_of(jt_root(doc)) != JT_MISSING && !strstr(jt_doc_engines(doc), "short"));
        jt_doc_free(doc);
    }
}

Test(engine, leaves_what_is_long_deep_or_lenient_to_the_others)
{
    static const struct {
        const char *json;
        uint32_t flags;
    } odd[] = {{"\xEF\xBB\xBF[1]", 0},
               {"[\"\\n\",1,]", JT_ALLOW_TRAILING_COMMAS},
               {"[[1],NaN,-Infinity]", JT_ALLOW_NAN_INF},
               {"[\"\\ud800\",\"\xFF\"]", JT_REPLACE_BAD_UNICODE},
               {"[1]", JT_ALLOW_COMMENTS},
               {"truefalse", JT_ONE_VALUE}};
    text json = {0};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        text_clear(&json);
        text_add(&json, odd[i].json);
        expect_left_to_others(&json, odd[i].flags);
    }
    text_clear(&json);
    text_repeat(&json, "[", JT_SHORT_DEPTH + 1);
    text_repeat(&json, "]", JT_SHORT_DEPTH + 1);
    expect_left_to_others(&json, 0);
    for (size_t spans = 0; spans < 2; spans++) {
        text_clear(&json);
        text_printf(&json, "[%*s]", (JT_SHORT_BYTES >> spans) - 1, "1");
        expect_left_to_others(&json, spans ? JT_KEEP_SPANS : 0);
    }
    text_free(&json);
}

Test(engine, one_value_ends_at_its_bracket)
{
    static const char *const texts[] = {"[1] ", " {\"a\":\"b\"}\xFF\"", "[][]", "[1", "{}}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        for (uint32_t flags = 0; flags <= (JT_COPY_INPUT | JT_KEEP_SPANS); flags++)
            expect_short(texts[i], strlen(texts[i]), options_with(JT_ONE_VALUE | flags));
}

/* The two-pass engine takes up to three escapes in 32 bytes without a loop. */
Test(engine, every_few_escapes_in_a_short_string)
{
    static const char *const pieces[] = {"", "\\n", "\\\\", "\\\"", "\\x", "\\u0041", "u", "é"};
    text json = {0};
    for (size_t n = 0; n < 4096; n += UNLESS_SANITIZED(1, 7))
        for (int letters = (int)(n % 3); letters < 60; letters += letters < 20 ? 21 : 3) {
            text_clear(&json);
            text_printf(&json, "[\"%s%.*d%s%s%s\",\"\\t\"%80s]", pieces[n & 7], letters, 0,
                        pieces[n >> 3 & 7], pieces[n >> 6 & 7], pieces[n >> 9], "");
            jt_engine_prefer(JT_ENGINE_SHORT);
            const bool is_valid = expect_text(&json, 0);
            jt_engine_prefer(JT_ENGINE_TWO_PASS);
            if (is_valid)
                expect_valid(json.bytes, json.len, options_with(0));
            else
                cr_assert_null(jt_parse(json.bytes, json.len, NULL, NULL), "%s", json.bytes);
        }
    text_free(&json);
}
