/* Slips of callers and of typists. */
#include "support/expect.h"
#include "support/files.h"

Test(mistakes, a_negative_length_is_refused_unread)
{
    const size_t failed_read = (size_t)-1;
    jt_error err;
    cr_assert_null(jt_parse("[1]", failed_read, NULL, &err));
    cr_assert_eq(err.status, JT_ERR_ARGUMENT);

    jt_doc *const doc = parse_valid("{\"a\":1}", 0);
    jt_index *const index = jt_index_new(jt_root(doc), NULL);
    cr_assert_eq(jt_status_of(jt_getn(jt_root(doc), "a", failed_read)), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_status_of(jt_index_getn(index, "a", failed_read)), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_status_of(jt_pointern(jt_root(doc), "/a", failed_read)), JT_ERR_POINTER);
    jt_index_free(index);
    cr_assert_eq(jt_parse_into(doc, "[1]", failed_read, NULL), JT_ERR_ARGUMENT);
    jt_doc_free(doc);
}

Test(mistakes, the_message_names_the_remedy)
{
    static const struct {
        const char *json;
        jt_status status;
        size_t offset;
        const char *words;
    } cases[] = {
        {"```json\n{}\n```", JT_ERR_SYNTAX, 0, "Markdown"},
        {"{}\n```", JT_ERR_TRAILING, 3, "Markdown"},
        {"{\"a\":1},{\"b\":2}", JT_ERR_TRAILING, 7, "inside [ and ]"},
        {"\"a\":1", JT_ERR_TRAILING, 3, "inside { and }"},
        {"[\"say \"hi\"\"]", JT_ERR_SYNTAX, 7, "write a quote as \\\""},
        {"[2024-01-02]", JT_ERR_SYNTAX, 5, "needs double quotes"},
        {"{\"v\":1.2.3}", JT_ERR_SYNTAX, 8, "needs double quotes"},
        {"[0x1F]", JT_ERR_SYNTAX, 2, "needs double quotes"},
        {"[1 -2]", JT_ERR_SYNTAX, 3, "expected ','"},
        {"[\"it\\'s\"]", JT_ERR_STRING, 4, "without the backslash"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const jt_error err = expect_refused(cases[i].json, strlen(cases[i].json), options_with(0),
                                            cases[i].status, cases[i].offset);
        cr_expect_not_null(strstr(err.message, cases[i].words), "%s: %s", cases[i].json,
                           err.message);
    }
}

Test(mistakes, damaged_utf16_is_not_called_latin_1)
{
    static const jt_str files[] = {BYTES("\xFF\xFE\"\0a"), BYTES("\xFE\xFF\0\"\xD8\0\0\"")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        jt_error err;
        cr_assert_null(
            jt_parse_file(scratch_file("wide.json", files[i].ptr, files[i].len), NULL, &err));
        cr_assert_eq(err.status, JT_ERR_ENCODING);
        cr_assert_not_null(strstr(err.message, "UTF-16"), "%s", err.message);
    }
}
