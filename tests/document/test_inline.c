/* The inline accessors must pass the tests of the exported ones. */
#define JT_INLINE
#include "test_values.c" // NOLINT(bugprone-suspicious-include)

#include "support/rng.h"

Test(inline_values, are_the_ones_under_test)
{
    cr_assert_eq(&jt_at, &jt_inline_at);
}

static bool is_same_value(jt_value a, jt_value b)
{
    return a.doc_ == b.doc_ && a.slot_ == b.slot_;
}

/* The last member with that key, found with no help from jt_get. */
static jt_value find_plainly(jt_value object, jt_str key)
{
    if (jt_type_of(object) != JT_OBJECT)
        return object.slot_ ? jt_tape_missing(JT_ERR_TYPE) : object;
    for (size_t i = jt_size(object); i-- > 0;) {
        const jt_str other = jt_key_at(object, i);
        if (other.len == key.len && memcmp(other.ptr, key.ptr, key.len) == 0)
            return jt_at(object, i);
    }
    return jt_tape_missing(JT_ERR_NOT_FOUND);
}

#define K16 "kkkkkkkkkkkkkkkk"
#define K256 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16 K16
#define EXPECT_FOUND_ALIKE(object, key)                                                            \
    cr_assert(is_same_value(jt_get(object, key), find_plainly(object, (jt_str)BYTES(key))) &&      \
                  is_same_value((jt_get)(object, key), jt_getn(object, key, sizeof(key) - 1)),     \
              "%s in %s", key, json.bytes)

Test(inline_values, a_literal_key_finds_the_last_member_that_has_it)
{
    static const char *const keys[] = {
        "",      "k",     "\\u006b",     "kk",  "kj",      (K256 "k"),
        "kkkkj", "kkkkk", "kkkk\\u006b", (K16), (K16 "k"), "kkkkkkkkjkkkkkkk"};
    static const size_t sizes[] = {0, 1, 2, 3, 5, 28, 29, 40, 3, 4, 2, 20000};
    rng r = {7};
    text json = {0};
    for (size_t round = 0; round < 300; round++) {
        text_clear(&json);
        text_add(&json, round % 50 == 49 ? "[{" : "{");
        for (size_t i = 0; i < sizes[round % (COUNT_OF(sizes) - (round > 24))]; i++)
            text_printf(&json, "%s\"%s\":0", i ? "," : "", keys[rng_below(&r, COUNT_OF(keys))]);
        text_add(&json, round % 50 == 49 ? "}]" : "}");
        jt_doc *const doc = parse_valid(json.bytes, round % 5 ? 0 : JT_KEEP_SPANS);
        const jt_value root = round % 70 ? jt_root(doc) : jt_at(jt_root(doc), 99999);
        EXPECT_FOUND_ALIKE(root, "");
        EXPECT_FOUND_ALIKE(root, "k");
        EXPECT_FOUND_ALIKE(root, "kk");
        EXPECT_FOUND_ALIKE(root, "kkkkk");
        EXPECT_FOUND_ALIKE(root, K16);
        EXPECT_FOUND_ALIKE(root, K16 "k");
        EXPECT_FOUND_ALIKE(root, K256 "k");
        jt_doc_free(doc);
    }
    text_free(&json);
}

/* jt_get gives the same answer either way, so only this shows that a plain object needs no call. */
Test(inline_values, a_plain_object_is_searched_without_the_library)
{
    jt_doc *const doc = parse_valid("{\"a\":1,\"bc\":2}", 0);
    const uint64_t *slot;
    cr_assert(jt_inline_find(jt_root(doc), "a", 1, &slot) && slot == jt_at(jt_root(doc), 0).slot_);
    cr_assert(jt_inline_find(jt_root(doc), "b", 1, &slot) && !slot);
    jt_doc_free(doc);
}
