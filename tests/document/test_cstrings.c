/* C strings from documents whose strings lie in the text. */
#include <criterion/criterion.h>
#include <errno.h>
#include <string.h>

#include "jtape/edit.h"
#include "jtape/stream.h"
#include "jtape/struct.h"
#include "support/allocator.h"
#include "support/files.h"
#include "support/must.h"
#include "support/text.h"

/* Strings of every length up to `longest`, so that they start and end at every place in a page. */
static text strings_up_to(size_t longest)
{
    text json = {0};
    for (size_t len = 0; len <= longest; len++) {
        text_add(&json, len ? "\",\"" : "[\"");
        text_repeat(&json, (const char[]){(char)('a' + len % 26), 0}, len);
    }
    text_add(&json, "\"]");
    return json;
}

static void expect_cstring(jt_value v)
{
    jt_str string;
    const char *c = NULL;
    MUST(!jt_as_string(v, &string) && !jt_as_cstring(v, &c));
    MUST(jt_str_equals(string, c) && jt_cstring_or(v, "fallback") == c);
}

static void expect_cstrings(jt_value container)
{
    cr_assert_gt(jt_size(container), 0);
    for (size_t i = jt_size(container); i-- > 0;)
        expect_cstring(jt_at(container, i));
}

Test(cstrings, come_from_any_text_and_take_memory_in_proportion)
{
    static const uint32_t flags[] = {JT_ZERO_COPY, JT_MAP_FILE, JT_ZERO_COPY | JT_KEEP_SPANS,
                                     JT_ZERO_COPY | JT_ONE_VALUE};
    text json = strings_up_to(4200);
    const char *const path = scratch_file("strings.json", json.bytes, json.len);
    for (uint32_t i = 0; i < 8; i++) {
        counter memory;
        counter_init(&memory);
        jt_options opt = counter_options(&memory);
        opt.flags = flags[i / 2];
        opt.threads = 1 + i % 3;
        jt_doc *const doc =
            i % 2 ? jt_parse_file(path, &opt, NULL) : jt_parse(json.bytes, json.len, &opt, NULL);
        const jt_memory parsed = jt_doc_memory(doc);
        const char *const first = jt_cstring_or(jt_at(jt_root(doc), 3), NULL);
        cr_assert_lt(memory.bytes, parsed.reserved + 16384);

        expect_cstrings(jt_root(doc));
        jt_doc_trim(doc);
        cr_assert_str_eq(first, "ddd");
        cr_assert_eq(jt_doc_memory(doc).reserved, memory.bytes);
        cr_assert_gt(jt_doc_memory(doc).used, parsed.used + json.len / 2);
#ifndef JT_TINY
        cr_assert_lt(jt_doc_memory(doc).used, parsed.used + 2 * json.len);
#endif
        jt_doc_free(doc);
        cr_assert_eq(memory.blocks, 0);
    }
    text_free(&json);
}

Test(cstrings, follow_each_text_of_a_reused_document_without_allocating)
{
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    char json[] = "[\"a\"]";
    size_t calls = 0;
    for (int letter = 'a'; letter <= 'z'; letter++) {
        json[2] = (char)letter;
        cr_assert_eq(jt_parse_into(doc, json, strlen(json), NULL), JT_OK);
        expect_cstrings(jt_root(doc));
        calls = letter == 'm' ? memory.calls : calls;
    }
    cr_assert_eq(memory.calls, calls);
    cr_assert_eq(jt_parse_into(doc, "0", 1, NULL), JT_OK);
    jt_doc_trim(doc);
    cr_assert_eq(memory.blocks, 1);
    jt_doc_free(doc);
}

Test(cstrings, outlast_edits_and_follow_a_string_that_is_copied)
{
    const char *const json = "{\"a\":\"short\",\"b\":\"kept\"}";
    jt_doc *const doc = jt_parse(json, strlen(json), NULL, NULL);
    const jt_value root = jt_root(doc);
    const char *const kept = jt_cstring_or(jt_get(root, "b"), NULL);
    const jt_value copy = jt_set(doc, root, "c", jt_make_copy(jt_get(root, "a")));
    cr_assert_eq(jt_remove(doc, root, "a"), JT_OK);
    cr_assert_eq(jt_remove(doc, root, "a"), JT_ERR_NOT_FOUND);
    cr_assert_str_eq(jt_cstring_or(copy, ""), "short");
    cr_assert_str_eq(kept, "kept");
    jt_doc_free(doc);
}

Test(cstrings, of_a_stream_take_the_memory_of_one_record)
{
    enum { RECORDS = 50000 };
    text json = {0};
    for (int i = 0; i < RECORDS; i++)
        text_printf(&json, "{\"host\":\"db%d\",\"user\":\"u%d\"}\n", i, i % 7);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        counter memory[2];
        for (int asks = 0; asks < 2; asks++) {
            counter_init(&memory[asks]);
            jt_options opt = counter_options(&memory[asks]);
            opt.threads = threads;
            jt_stream *const stream = jt_stream_new_memory(
                json.bytes, json.len, &(jt_stream_options){.parse = &opt}, NULL);
            size_t count = 0;
            for (jt_record r; jt_stream_next(stream, &r, NULL) == JT_OK; count++)
                for (size_t i = 0; asks && i < 2; i++)
                    expect_cstring(jt_at(r.root, i));
            jt_stream_free(stream);
            cr_assert(count == RECORDS && memory[asks].blocks == 0);
        }
        cr_assert_lt(memory[1].calls, memory[0].calls + RECORDS / 10);
        cr_assert(threads > 1 || memory[1].peak < memory[0].peak + 4096);
    }
    text_free(&json);
}

Test(cstrings, come_from_the_values_of_a_decoder)
{
    typedef struct message {
        jt_value extra;
    } message;
    static const jt_field fields[] = {JT_FIELD("extra", JT_AS_VALUE(message, extra), JT_REQUIRED),
                                      JT_IGNORE_OTHER_KEYS};
    jt_decoder *const decoder = jt_decoder_new(fields, NULL, NULL);
    for (int i = 0; i < 100; i++) {
        text json = {0};
        text_repeat(&json, " ", 100 * (size_t)i);
        text_printf(&json, "{\"extra\":[\"db%d\",\"\"]}", i);
        message m;
        cr_assert_eq(jt_decode_text(decoder, json.bytes, json.len, &m, NULL), JT_OK);
        expect_cstrings(m.extra);
        text_free(&json);
    }
    jt_decoder_free(decoder);
}

Test(cstrings, a_refusing_allocator_never_gives_the_fallback)
{
    text json = strings_up_to(600);
    for (size_t granted = 0, refused = true; refused; granted++) {
        counter memory;
        counter_init(&memory);
        const jt_options opt = counter_options(&memory);
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
        const jt_value v = jt_at(jt_root(doc), 500);
        memory.fail_at = memory.calls + granted + 1;
        memory.keep_failing = true;
        const char *c = NULL;
        const jt_status status = jt_as_cstring(v, &c);
        refused = status != JT_OK;
        cr_assert(refused || granted > 1);
        if (refused) {
            errno = 0;
            cr_assert(status == JT_ERR_NO_MEMORY && !c);
            cr_assert(!jt_cstring_or(v, "fallback") && errno == ENOMEM);
            cr_assert_str_eq(jt_cstring_or(jt_root(doc), "fallback"), "fallback");
        }
        memory.fail_at = 0;
        expect_cstring(v);
        jt_doc_free(doc);
        cr_assert_eq(memory.blocks, 0);
    }
    text_free(&json);
}

Test(cstrings, max_memory_refuses_only_the_call_that_can_say_so)
{
    enum { LIMIT = 200000, LEN = 60000, STRINGS = 4 };
    text json = {0};
    for (int i = 0; i < STRINGS; i++) {
        text_add(&json, i ? "\",\"" : "[\"");
        text_repeat(&json, "x", LEN);
    }
    text_add(&json, "\"]");
    const jt_item long_string = jt_make_stringn(json.bytes + 2, LEN);
    jt_doc *const doc = jt_doc_new(&(jt_options){.max_memory = LIMIT}, NULL);
    for (int round = 0; round < 2; round++) {
        cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
        const jt_value root = jt_root(doc);
        const char *c;
        size_t fit = 0;
        while (jt_as_cstring(jt_at(root, fit), &c) == JT_OK)
            fit++;
        cr_assert_gt(fit, 0);
        cr_assert_eq(jt_as_cstring(jt_at(root, fit), &c), JT_ERR_MEMORY_LIMIT);
        cr_assert_eq(jt_status_of(jt_append(doc, root, long_string)), JT_ERR_MEMORY_LIMIT);
        cr_assert_leq(jt_doc_memory(doc).reserved, LIMIT);

        cr_assert_eq(strlen(jt_cstring_or(jt_at(root, fit), "fallback")), LEN);
        cr_assert_lt(jt_doc_memory(doc).reserved, LIMIT + LEN);
        cr_assert_eq(jt_status_of(jt_append(doc, root, long_string)), JT_ERR_MEMORY_LIMIT);
    }
    cr_assert_eq(jt_parse_into(doc, "[]", 2, NULL), JT_OK);
    cr_assert_eq(jt_status_of(jt_append(doc, jt_root(doc), long_string)), JT_OK);
    jt_doc_free(doc);
    text_free(&json);
}
