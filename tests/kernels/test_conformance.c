/* JSONTestSuite, the manual's list of choices, and small cases that other parsers got wrong. */
#include <stdio.h>
#include <stdlib.h>

#include "kernels/checks.h"
#include "support/expect.h"
#include "support/files.h"

#define SUITE "JSONTestSuite/test_parsing"

Test(conformance, accepts_every_y_file_and_refuses_every_n_file)
{
    NEED_DATA(SUITE);
    for (size_t k = 0; jt_kernel_name(k); k++) {
        const tally t = check_json_test_suite(jt_kernel_name(k), data_path(SUITE));
        cr_assert_gt(t.checked, 600);
        cr_assert_eq(t.failed, 0);
    }
}

/* A row of the manual's table, and the files that it or an earlier row has matched. */
typedef struct choice {
    char files[64], statuses[64];
    text seen;
    size_t seen_count;
} choice;

static void expect_choice(const char *path, const text *json, void *context)
{
    choice *const row = context;
    if (strstr(row->seen.bytes, path))
        return;
    text_printf(&row->seen, "%s\n", path);
    row->seen_count++;
    const jt_options lenient = options_with(JT_REPLACE_BAD_UNICODE);
    jt_error strict, replacing;
    jt_doc_free(jt_parse(json->bytes, json->len, NULL, &strict));
    jt_doc_free(jt_parse(json->bytes, json->len, &lenient, &replacing));
    char found[64];
    snprintf(found, sizeof found, "%s | %s |", jt_status_name(strict.status),
             jt_status_name(replacing.status));
    cr_expect_str_eq(found, row->statuses, "%s gives %s", path, found);
}

Test(conformance, the_manual_lists_the_choice_for_every_i_file)
{
    NEED_DATA(SUITE);
    text page = read_file("docs/conformance.md");
    choice row = {0};
    text_printf(&row.seen, "\n");
    for (const char *line = page.bytes; (line = strstr(line, "\n| `i_")); line++) {
        cr_assert_eq(sscanf(line, "\n| `%63[^`]` | %63[^\n]", row.files, row.statuses), 2);
        each_file(data_path(SUITE), row.files, expect_choice, &row);
    }
    cr_assert_eq(row.seen_count, 35);
    text_free(&row.seen);
    text_free(&page);
}

static const struct refusal {
    const char *id;
    jt_status status;
    size_t offset;
} refusals[] = {
    {"leading-zero", JT_ERR_NUMBER, 6},           {"nan-literal", JT_ERR_SYNTAX, 3},
    {"root-literal-suffix", JT_ERR_TRAILING, 5},  {"control-as-space", JT_ERR_SYNTAX, 5},
    {"closer-in-padding", JT_ERR_TRUNCATED, 6},   {"cut-after-point", JT_ERR_TRUNCATED, 6},
    {"bad-hex-escape", JT_ERR_STRING, 3},         {"lone-low-surrogate", JT_ERR_SURROGATE, 3},
    {"raw-tab-in-string", JT_ERR_STRING, 4},      {"latin1-byte", JT_ERR_ENCODING, 4},
    {"backslash-after-string", JT_ERR_SYNTAX, 4}, {"backslash-after-key", JT_ERR_SYNTAX, 4},
};

static void expect_case_refused(const char *id, const text *json)
{
    size_t i = 0;
    while (i < COUNT_OF(refusals) && strcmp(refusals[i].id, id) != 0)
        i++;
    cr_assert_lt(i, COUNT_OF(refusals), "no error is listed for %s", id);
    expect_refused(json->bytes, json->len, options_with(0), refusals[i].status, refusals[i].offset);
}

/* A result that gives bits in hex gives them for the array's elements, in order. */
static void expect_stated_bits(const char *result, const text *json)
{
    jt_doc *const doc = parse_valid(json->bytes, 0);
    for (size_t i = 0; (result = strstr(result, "0x")); i++, result++) {
        if (strspn(result + 2, "0123456789abcdef") != 16)
            continue;
        double value = -1;
        uint64_t bits;
        cr_assert_eq(jt_as_double(jt_at(jt_root(doc), i), &value), JT_OK);
        memcpy(&bits, &value, sizeof bits);
        cr_assert_eq(bits, strtoull(result, NULL, 16), "%s", json->bytes);
    }
    jt_doc_free(doc);
}

static const char *field(jt_value record, const char *key)
{
    jt_str s = {0};
    cr_assert_eq(jt_as_string(jt_get(record, key), &s), JT_OK);
    return s.ptr;
}

static void check_case(jt_value record)
{
    text json = {0};
    for (const char *hex = field(record, "input_hex"); *hex; hex += 2)
        text_add_byte(&json, (unsigned)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16));
    bool valid = false;
    cr_assert_eq(jt_as_bool(jt_get(record, "valid"), &valid), JT_OK);
    if (valid) {
        expect_valid(json.bytes, json.len, options_with(0));
        expect_valid(json.bytes, json.len, options_with(JT_KEEP_SPANS));
        expect_stated_bits(field(record, "result"), &json);
    } else {
        expect_case_refused(field(record, "id"), &json);
    }
    text_free(&json);
}

Test(conformance, the_single_document_cases_give_the_stated_results)
{
    text cases = read_file("tests/kernels/cases.jsonl");
    size_t checked = 0;
    for (char *rest = cases.bytes, *line; (line = strtok_r(rest, "\n", &rest));) {
        jt_doc *const doc = parse_valid(line, JT_COPY_INPUT);
        if (string_is(jt_get(jt_root(doc), "mode"), "json")) {
            check_case(jt_root(doc));
            checked++;
        }
        jt_doc_free(doc);
    }
    cr_assert_eq(checked, 30);
    text_free(&cases);
}
