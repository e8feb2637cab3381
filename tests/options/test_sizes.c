/* Options from callers that were built against earlier and later headers. */
#include <jtape/gpu.h>
#include <jtape/search.h>
#include <jtape/stream.h>
#include <jtape/write.h>

#include "base/sized.h"
#include "support/expect.h"
#include "support/guard.h"

enum { ROOM = 256 };

/*
 * Each of these hands the options to the library, and checks that the field that they set arrived.
 * It returns false if they were refused.
 */

static bool refused(const jt_error *err)
{
    cr_assert_eq(err->status, JT_ERR_ARGUMENT, "%s", err->message);
    cr_assert(strstr(err->message, "the options"), "%s", err->message);
    return false;
}

static bool parse_with(const void *opt)
{
    jt_error err;
    cr_assert_null(jt_parse("[[1]]", 5, opt, &err));
    return err.status == JT_ERR_DEPTH || refused(&err);
}

static bool stream_with(const void *opt)
{
    jt_error err;
    jt_stream *const stream = jt_stream_new_memory("1\n2\n", 4, opt, &err);
    if (!stream)
        return refused(&err);
    jt_record record;
    cr_assert_eq(jt_stream_next(stream, &record, &err), JT_OK);
    cr_assert_eq(jt_stream_next(stream, &record, &err), JT_END);
    jt_stream_free(stream);
    return true;
}

static bool write_with(const void *opt)
{
    jt_error err;
    jt_doc *const doc = parse_valid("[1]", 0);
    char *const json = jt_to_json(jt_root(doc), NULL, opt, &err);
    jt_doc_free(doc);
    if (!json)
        return refused(&err);
    cr_assert_str_eq(json, "[\n   1\n]");
    free(json);
    return true;
}

static bool find_with(const void *opt)
{
    jt_error err;
    jt_doc *const doc = parse_valid("[\"a\",\"a\",\"a\"]", JT_KEEP_SPANS);
    jt_search *const search = jt_search_new(doc, NULL, &err);
    jt_matches *const matches = jt_search_find(search, "a", 1, opt, &err);
    const bool taken = matches || refused(&err);
    cr_assert_eq(jt_matches_count(matches), taken ? 2 : 0);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
    return taken;
}

/* The sample is not JSON, so the call ends before it looks for a device. */
static bool calibrate_with(const void *opt)
{
    jt_error err;
    return (jt_gpu_calibrate(opt, &err) == JT_ERR_SYNTAX && err.offset == 3) || refused(&err);
}

static const struct kind {
    const char *name;
    bool (*takes)(const void *opt);
    const void *fields;
    size_t first_size, own_size;
} kinds[] = {
    {"jt_options", parse_with, &(const jt_options){.max_depth = 1}, JT_FIRST_OPTIONS_SIZE,
     sizeof(jt_options)},
    {"jt_stream_options", stream_with, &(const jt_stream_options){.range_end = 2},
     JT_FIRST_STREAM_OPTIONS_SIZE, sizeof(jt_stream_options)},
    {"jt_write_options", write_with, &(const jt_write_options){.indent = 3},
     JT_FIRST_WRITE_OPTIONS_SIZE, sizeof(jt_write_options)},
    {"jt_find_options", find_with, &(const jt_find_options){.max_matches = 2},
     JT_FIRST_FIND_OPTIONS_SIZE, sizeof(jt_find_options)},
    {"jt_calibrate_options", calibrate_with, &(const jt_calibrate_options){.sample = BYTES("[1,]")},
     JT_FIRST_CALIBRATE_OPTIONS_SIZE, sizeof(jt_calibrate_options)},
};

/* Whether a struct of `len` bytes is taken, with a guard page behind it. It ends in `last_byte`. */
static bool is_taken(const struct kind *k, size_t stated, size_t len, uint8_t last_byte)
{
    uint8_t bytes[ROOM] = {0};
    const uint32_t size = (uint32_t)stated;
    memcpy(bytes, k->fields, k->own_size);
    memcpy(bytes, &size, sizeof size);
    bytes[len - 1] |= last_byte;
    guard g = guard_new(len);
    const bool taken = k->takes(guard_place(&g, bytes, len, GUARD_AFTER));
    guard_free(&g);
    return taken;
}

Test(sizes, zero_and_the_first_size_read_no_further)
{
    for (const struct kind *k = kinds; k < kinds + COUNT_OF(kinds); k++) {
        cr_expect(is_taken(k, 0, k->first_size, 0), "%s", k->name);
        cr_expect(is_taken(k, k->first_size, k->first_size, 0), "%s", k->name);
    }
}

Test(sizes, a_smaller_or_absurd_size_is_refused_unread)
{
    for (const struct kind *k = kinds; k < kinds + COUNT_OF(kinds); k++) {
        for (size_t size = 1; size < k->first_size; size++)
            cr_expect_not(is_taken(k, size, 8, 0), "%s of %zu bytes", k->name, size);
        cr_expect_not(is_taken(k, UINT32_MAX, 8, 0), "%s", k->name);
    }
}

Test(sizes, a_larger_struct_is_taken_unless_it_sets_something_new)
{
    for (const struct kind *k = kinds; k < kinds + COUNT_OF(kinds); k++) {
        for (size_t size = k->own_size; size <= ROOM; size += 8) {
            cr_expect(is_taken(k, size, size, 0), "%s of %zu bytes", k->name, size);
            if (size > k->own_size)
                cr_expect_not(is_taken(k, size, size, 1), "%s of %zu bytes", k->name, size);
        }
    }
}

/* As a later library sees it, whose struct has grown twice. */
Test(sizes, missing_fields_read_as_zero)
{
    typedef struct grown {
        uint32_t size, first;
        uint64_t second, third;
    } grown;
    const struct {
        uint32_t stated;
        size_t len;
        uint64_t second, third;
    } callers[] = {{0, 8, 0, 0}, {8, 8, 0, 0}, {16, 16, 2, 0}, {24, 24, 2, 3}};
    guard g = guard_new(sizeof(grown));
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        const grown given = {callers[i].stated, 1, 2, 3};
        grown own = {9, 9, 9, 9};
        cr_assert_null(jt_read_sized(&own, sizeof own,
                                     guard_place(&g, &given, callers[i].len, GUARD_AFTER), 8));
        cr_expect(own.first == 1 && own.second == callers[i].second &&
                      own.third == callers[i].third,
                  "stated size %u", callers[i].stated);
    }
    guard_free(&g);
}
