/* Options, errors, names and jt_str. */
#include <stdio.h>

#include "support/expect.h"

static jt_status status_under(const void *opt)
{
    jt_error made, parsed;
    jt_doc *const doc = jt_doc_new(opt, &made);
    jt_doc *const other = jt_parse("[1]", 3, opt, &parsed);
    cr_assert_eq(made.status, parsed.status);
    cr_assert_eq(doc != NULL, made.status == JT_OK);
    cr_assert_eq(other != NULL, made.status == JT_OK);
    cr_assert_eq(made.line, 0);
    cr_assert_not_null(made.message);
    jt_doc_free(doc);
    jt_doc_free(other);
    return made.status;
}

Test(options, zero_is_the_default)
{
    const jt_options by_macro = JT_OPTIONS_INIT;
    cr_assert_eq(status_under(&by_macro), JT_OK);
    cr_assert_eq(status_under(NULL), JT_OK);
}

Test(options, every_unknown_flag_is_refused)
{
    for (unsigned bit = 0; bit < 32; bit++) {
        const jt_options opt = options_with(1u << bit);
        cr_assert_eq(status_under(&opt), opt.flags <= JT_ALLOW_JSON5 ? JT_OK : JT_ERR_ARGUMENT);
    }
}

Test(options, bad_fields_are_refused)
{
    const jt_allocator without_functions = {0};
    const jt_options bad[] = {{.gpu = JT_GPU_ON + 1}, {.allocator = &without_functions}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_eq(status_under(&bad[i]), JT_ERR_ARGUMENT, "options %zu", i);
}

Test(options, the_document_keeps_a_copy)
{
    char kernel[] = "scalar";
    jt_options opt = options_with(JT_ALLOW_TRAILING_COMMAS);
    opt.kernel = kernel;
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    memset(&opt, 0xFF, sizeof opt);
    kernel[0] = 'x';
    cr_assert_eq(jt_parse_into(doc, "[1,]", 4, NULL), JT_OK);
    cr_assert_str_eq(jt_doc_kernel(doc), "scalar");
    jt_doc_free(doc);
}

Test(errors, success_fills_the_error_too)
{
    jt_error err;
    memset(&err, 0xFF, sizeof err);
    jt_doc *const doc = jt_parse("1", 1, NULL, &err);
    cr_assert(err.status == JT_OK && err.os_errno == 0 && err.line == 0 && err.message[0]);
    memset(&err, 0xFF, sizeof err);
    cr_assert_eq(jt_parse_into(doc, "2", 1, &err), JT_OK);
    cr_assert(err.status == JT_OK && err.os_errno == 0 && err.line == 0 && err.message[0]);
    jt_doc_free(doc);
}

Test(errors, null_arguments_are_errors_and_not_crashes)
{
    jt_error err;
    cr_assert_null(jt_parse("[", 1, NULL, NULL));
    cr_assert_null(jt_parse(NULL, 0, NULL, &err));
    cr_assert_eq(err.status, JT_ERR_EMPTY);
    cr_assert_null(jt_parse(NULL, 1, NULL, &err));
    cr_assert_eq(err.status, JT_ERR_ARGUMENT);
    cr_assert_null(jt_parse_file(NULL, NULL, &err));
    cr_assert_eq(err.status, JT_ERR_ARGUMENT);
    cr_assert_eq(jt_parse_into(NULL, "1", 1, &err), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_parse_fd_into(NULL, 0, &err), JT_ERR_ARGUMENT);
    jt_doc_free(NULL);
    jt_doc_trim(NULL);
    jt_index_free(NULL);
    cr_assert_eq(jt_doc_consumed(NULL), 0);
    cr_assert_eq(jt_doc_memory(NULL).reserved, 0);
    cr_assert_null(jt_doc_text(NULL).ptr);
}

Test(errors, statuses_keep_their_numbers_and_each_has_its_own_name)
{
    static const jt_status pinned[62] = {JT_OK,
                                         JT_ERR_SYNTAX,
                                         JT_ERR_TRUNCATED,
                                         JT_ERR_EMPTY,
                                         JT_ERR_TRAILING,
                                         JT_ERR_NUMBER,
                                         JT_ERR_STRING,
                                         JT_ERR_ENCODING,
                                         JT_ERR_SURROGATE,
                                         JT_ERR_DEPTH,
                                         JT_ERR_DUPLICATE_KEY,
                                         JT_ERR_TOO_LARGE,
                                         [20] = JT_ERR_NOT_FOUND,
                                         JT_ERR_TYPE,
                                         JT_ERR_RANGE,
                                         JT_ERR_POINTER,
                                         JT_ERR_NO_SPANS,
                                         JT_ERR_UNKNOWN_KEY,
                                         JT_ERR_PATCH,
                                         JT_ERR_PATCH_TEST,
                                         JT_ERR_NO_NUL,
                                         [29] = JT_ERR_JSONPATH,
                                         [30] = JT_ERR_SCHEMA,
                                         [31] = JT_ERR_INVALID,
                                         [40] = JT_ERR_ARGUMENT,
                                         JT_ERR_NO_MEMORY,
                                         JT_ERR_MEMORY_LIMIT,
                                         JT_ERR_IO,
                                         JT_ERR_KERNEL,
                                         JT_ERR_GPU,
                                         JT_ERR_INTERNAL,
                                         JT_ERR_WORK_LIMIT,
                                         [60] = JT_NEED_INPUT,
                                         JT_END};
    const char *const unknown = jt_status_name((jt_status)-1);
    for (unsigned i = 0; i < COUNT_OF(pinned); i++) {
        const char *const name = jt_status_name((jt_status)i);
        if (i > 0 && pinned[i] == JT_OK) {
            cr_assert_str_eq(name, unknown);
            continue;
        }
        cr_assert_eq(pinned[i], i);
        cr_assert_str_neq(name, unknown);
        for (unsigned j = 0; j < i; j++)
            cr_assert_str_neq(name, jt_status_name((jt_status)j));
    }
    cr_assert_str_eq(jt_status_name(JT_ERR_NOT_FOUND), "not found");
}

Test(names, of_types_and_the_version)
{
    static const char *const names[] = {"missing", "null",   "boolean", "integer",
                                        "double",  "string", "array",   "object"};
    for (unsigned type = 0; type < COUNT_OF(names); type++)
        cr_assert_str_eq(jt_type_name((jt_type)type), names[type]);
    cr_assert_not_null(jt_type_name((jt_type)99));
    cr_assert_str_eq(jt_version(), JT_VERSION);
}

Test(locate, counts_lines_and_characters_from_one)
{
    static const struct {
        const char *before;
        size_t line, column;
    } places[] = {{"", 1, 1},
                  {"ab", 1, 3},
                  {"ab\n", 2, 1},
                  {"a\r\n\r\n\tb", 3, 3},
                  {"\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80", 1, 4},
                  {"\xEF\xBB\xBF[", 1, 2},
                  {"\xEF\xBB\xBF\n[", 2, 2}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        text t = {0};
        text_printf(&t, "%sx\ny", places[i].before);
        const jt_location place = jt_locate(t.bytes, t.len, strlen(places[i].before));
        cr_expect(place.line == places[i].line && place.column == places[i].column, "%zu:%zu in %s",
                  place.line, place.column, quoted(t.bytes, t.len));
        text_free(&t);
    }
    cr_assert_eq(jt_locate("ab", 2, SIZE_MAX).column, 3);
    cr_assert_eq(jt_locate(NULL, 0, 0).line, 1);
}

Test(locate, agrees_with_a_plain_count_at_every_offset)
{
    text t = {0};
    for (size_t line = 0; line < 60; line++) {
        text_repeat(&t, line % 2 ? "a\xE2\x82\xAC" : "b", line * line % 97);
        text_repeat(&t, "\n", line == 30 ? 5000 : 1);
    }
    jt_location expected = {1, 1};
    for (size_t at = 0; at <= t.len; at++) {
        if (((unsigned char)t.bytes[at] & 0xC0) == 0x80)
            continue;
        const jt_location place = jt_locate(t.bytes, t.len, at);
        if (place.line != expected.line || place.column != expected.column)
            cr_assert_fail("%zu:%zu at offset %zu", place.line, place.column, at);
        expected.line += t.bytes[at] == '\n';
        expected.column = t.bytes[at] == '\n' ? 1 : expected.column + 1;
    }
    text_free(&t);
}

Test(str, equals_only_the_same_bytes)
{
    const jt_str ab = {"abc", 2}, with_nul = {"a\0b", 3}, failed = {NULL, 0};
    cr_assert(jt_str_equals(ab, "ab"));
    cr_assert(!jt_str_equals(ab, "a") && !jt_str_equals(ab, "abc") && !jt_str_equals(ab, "aB"));
    cr_assert(!jt_str_equals(ab, NULL));
    cr_assert(!jt_str_equals(with_nul, "a"));
    cr_assert(!jt_str_equals(failed, ""));
    cr_assert(jt_str_equals((jt_str){"x", 0}, ""));
}

Test(str, a_copy_is_whole_or_not_at_all)
{
    char buffer[] = "....";
    cr_assert_eq(jt_str_copy((jt_str){"abc", 3}, buffer, 3), JT_ERR_RANGE);
    cr_assert_eq(jt_str_copy((jt_str){"a\0b", 3}, buffer, 5), JT_ERR_RANGE);
    cr_assert_eq(jt_str_copy((jt_str){"", 0}, buffer, 0), JT_ERR_RANGE);
    cr_assert_str_eq(buffer, "....");
    cr_assert_eq(jt_str_copy((jt_str){"abc", 2}, buffer, 3), JT_OK);
    cr_assert_arr_eq(buffer, "ab\0.", 4);
}

Test(str, prints_without_a_terminator)
{
    const jt_str ab = {"abc", 2}, failed = {NULL, 0};
    char buffer[16];
    snprintf(buffer, sizeof buffer, "<" JT_STR_FMT "|" JT_STR_FMT ">", JT_STR_ARG(ab),
             JT_STR_ARG(failed));
    cr_assert_str_eq(buffer, "<ab|>");
}
