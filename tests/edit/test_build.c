/* Building from nothing: keys and strings of every length, by each of the paths that add. */
#include <math.h>

#include "edit/helpers.h"
#include "jtape/tape.h"
#include "support/must.h"

static void expect_written_faithfully(jt_value v)
{
    char *const json = json_of(v);
    jt_doc *const again = jt_parse(json, strlen(json), NULL, NULL);
    MUST(again && equal(v, jt_root(again)));
    jt_doc_free(again);
    free(json);
}

static bool has_bytes(jt_str string, const char *bytes, size_t len)
{
    return string.len == len && memcmp(string.ptr, bytes, len) == 0 && string.ptr[len] == 0;
}

/* `bytes` has a block of its own, so that a sanitizer sees any read outside it. */
static void add_everywhere(uint32_t flags, const char *bytes, size_t len, bool plain, bool valid)
{
    jt_doc *const doc = jt_doc_new(&(jt_options){.flags = flags}, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    const jt_value object = jt_append(doc, array, jt_make_object());
    const jt_item item = jt_make_stringn(bytes, len);
    const jt_value made[] = {jt_append(doc, array, item), jt_set(doc, object, "k", item),
                             jt_setn(doc, object, bytes, len, item),
                             jt_insert_at(doc, array, 0, item)};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) {
        jt_str string;
        MUST(jt_as_string(made[i], &string) == (valid ? JT_OK : JT_ERR_ENCODING));
        MUST(!valid || has_bytes(string, bytes, len));
        MUST(!valid || jt_tape_is_plain_record(*made[i].slot_) == plain);
    }
    const jt_value again = jt_setn(doc, object, bytes, len, jt_make_null());
    MUST(again.slot_ == made[2].slot_ && jt_size(object) == (valid ? 2 : 0));
    MUST(!valid || has_bytes(jt_key_at(object, 1), bytes, len));
    expect_written_faithfully(array);
    jt_doc_free(doc);
}

Test(build, an_odd_byte_is_found_at_every_place)
{
    static const char odd[] = {' ', '\x7F', '"', '\\', '\x1F', 0, '\x80', '\xFF'};
    for (size_t len = 1; len < 280; len += len < 50 || len > 200 ? 1 : 15) {
        for (size_t at = 0; at < len; at += len < 50 || at + 18 > len ? 1 : 31) {
            char *const bytes = memset(malloc(len), 'a', len);
            for (size_t k = 0; k < sizeof odd; k++) {
                bytes[at] = odd[k];
                add_everywhere((len + at) % 4 ? 0 : JT_KEEP_SPANS, bytes, len, k < 2, k < 6);
            }
            free(bytes);
        }
    }
    add_everywhere(0, "", 0, true, true);
}

Test(build, a_literal_key_is_the_same_key)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value o = jt_set_root(doc, jt_make_object());
#define SET_THRICE(key)                                                                            \
    (jt_set(doc, o, key, jt_make_null()), (jt_set)(doc, o, key, jt_make_array()),                  \
     jt_set(doc, o, key, jt_make_int64(1)))
    SET_THRICE(""), SET_THRICE("a"), SET_THRICE("1234567"), SET_THRICE("12345678");
    SET_THRICE("123456789"), SET_THRICE("123456789012345"), SET_THRICE("1234567890123456");
    SET_THRICE("\""), SET_THRICE("\xC3\xA9"), SET_THRICE("a\0b");
    EXPECT_REASON(jt_set(doc, o, "\xFF", jt_make_null()), JT_ERR_ENCODING);
    expect_json(o, "{\"\":1,\"a\":1,\"1234567\":1,\"12345678\":1,\"123456789\":1,"
                   "\"123456789012345\":1,\"1234567890123456\":1,\"\\\"\":1,\"\xC3\xA9\":1}");
    size_t before;
    cr_assert(jt_edit_status(doc, &before) == JT_ERR_ENCODING && before == 31);
    jt_doc_free(doc);
}

/* Some keys pass the filter by chance, and later ones are found through a table. */
Test(build, every_key_is_found_again_as_an_object_grows)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value object = jt_set_root(doc, jt_make_object());
    for (size_t count = 1; count <= 200; count++) {
        for (size_t i = count; i-- > 0;) {
            char key[32];
            snprintf(key, sizeof key, i % 3 ? "%zu" : "same ends %zu same ends", i);
            MUST(jt_set(doc, object, key, jt_make_uint64(count)).slot_ != NULL);
        }
        MUST(jt_size(object) == count && jt_uint64_or(jt_at(object, count / 2), 0) == count);
    }
    jt_doc_free(doc);
}

/* An insertion at the front moves the children, and so leaves less room at the back. */
Test(build, appends_follow_an_insertion_at_any_size)
{
    for (int64_t before = 1; before < 40; before++) {
        jt_doc *const doc = jt_doc_new(NULL, NULL);
        const jt_value array = jt_set_root(doc, jt_make_array());
        for (int64_t i = 1; i < 80; i++) {
            jt_append(doc, array, jt_make_int64(i));
            if (i == before)
                jt_insert_at(doc, array, 0, jt_make_int64(0));
        }
        for (int64_t i = 0; i < 80; i++)
            MUST(jt_int64_or(jt_at(array, (size_t)i), -1) == i);
        jt_doc_free(doc);
    }
}

Test(build, the_fast_path_refuses_and_mends_as_any_edit)
{
    jt_doc *const doc = jt_doc_new(&(jt_options){.flags = JT_REPLACE_BAD_UNICODE}, NULL);
    jt_doc *const other = jt_doc_new(NULL, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    const jt_value object = jt_append(doc, array, jt_make_object());
    EXPECT_REASON(jt_set(other, object, "k", jt_make_null()), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(NULL, array, jt_make_null()), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set(doc, array, "k", jt_make_null()), JT_ERR_TYPE);
    EXPECT_REASON(jt_append(doc, object, jt_make_null()), JT_ERR_TYPE);
    EXPECT_REASON(jt_set(doc, jt_get(object, "none"), "k", jt_make_null()), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_set(doc, object, NULL, jt_make_null()), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_setn(doc, object, "k", SIZE_MAX, jt_make_null()), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set(doc, object, "k", jt_make_string(NULL)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(doc, array, jt_make_stringn("", SIZE_MAX)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(doc, array, jt_make_double(HUGE_VAL)), JT_ERR_RANGE);
    EXPECT_MADE(jt_set(doc, object, "\xFF", jt_make_null()));
    EXPECT_MADE(jt_set(doc, object, "\xFE", jt_make_string("\xC3")));
    EXPECT_MADE(jt_append(doc, array, jt_make_string("a\x80")));
    expect_json(array, "[{\"\xEF\xBF\xBD\":\"\xEF\xBF\xBD\"},\"a\xEF\xBF\xBD\"]");
    jt_doc_free(other);
    jt_doc_free(doc);
}

/* No limit helps here: additions must take the pieces that removals have freed. */
Test(build, a_queue_of_records_takes_bounded_memory)
{
    char letters[400];
    memset(letters, 'a', sizeof letters);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value queue = jt_set_root(doc, jt_make_array());
    size_t early = 0;
    for (size_t i = 0; i < 100000; i++) {
        const jt_value o = i % 3 ? jt_append(doc, queue, jt_make_object())
                                 : jt_new_detached(doc, jt_make_object());
        jt_set(doc, o, "s", jt_make_stringn(letters, i * 7919 % sizeof letters));
        jt_append(doc, jt_set(doc, o, "list", jt_make_array()), jt_make_uint64(i));
        if (i % 6 == 0)
            jt_append(doc, queue, jt_make_move(o));
        else if (i % 3 == 0)
            jt_discard(doc, o);
        if (jt_size(queue) > 100)
            jt_remove_at(doc, queue, 0);
        early = i == 5000 ? jt_doc_memory(doc).reserved : early;
    }
    cr_assert_eq(jt_edit_status(doc, NULL), JT_OK);
    cr_assert_leq(jt_doc_memory(doc).reserved, early + early / 8);
    jt_doc_free(doc);
}
