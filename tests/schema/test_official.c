/* The JSON Schema Test Suite. What it calls http://localhost:1234/ is read from its own folder. */
#include "schema/helpers.h"
#include "support/files.h"

typedef struct suite_run {
    jt_schema_options opt;
    const char *const *left_out; /* ends of the paths of files, and descriptions of groups */
    size_t tests;
    text failures;
    jt_doc *loaded[32];
    size_t loaded_count;
} suite_run;

static jt_status load_from_the_suite(void *context, const char *uri, jt_value *root)
{
    static const char *const folders[][3] = {
        {"http://localhost:1234/", "remotes/", ""},
        {"https://json-schema.org/draft/2020-12/", "meta/2020-12/", ".json"},
        {"http://json-schema.org/draft-07/", "meta/draft-07/", ".json"}};
    suite_run *const run = context;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (strncmp(uri, folders[i][0], strlen(folders[i][0])) != 0)
            continue;
        char path[4096];
        snprintf(path, sizeof path, "%s/%s%s%s", data_path("json-schema"), folders[i][1],
                 uri + strlen(folders[i][0]), folders[i][2]);
        jt_error err;
        cr_assert_lt(run->loaded_count, COUNT_OF(run->loaded));
        *root = jt_root(run->loaded[run->loaded_count++] = jt_parse_file(path, NULL, &err));
        return err.status;
    }
    return JT_ERR_NOT_FOUND;
}

static bool is_left_out(const suite_run *run, const char *name)
{
    for (const char *const *end = run->left_out; end && *end; end++)
        if (strlen(name) >= strlen(*end) && !strcmp(name + strlen(name) - strlen(*end), *end))
            return true;
    return false;
}

static void run_group(suite_run *run, const char *path, jt_value group)
{
    const char *const description = jt_cstring_or(jt_get(group, "description"), "");
    if (is_left_out(run, description))
        return;
    jt_schema_error err;
    jt_schema *const schema = jt_schema_new(jt_get(group, "schema"), &run->opt, &err);
    while (run->loaded_count > 0)
        jt_doc_free(run->loaded[--run->loaded_count]);
    if (!schema)
        text_printf(&run->failures, "%s: %s: %s: %s\n", path, description, err.pointer,
                    err.message);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    for (jt_iter it = jt_iterate(jt_get(group, "tests")); schema && jt_next(&it); run->tests++) {
        const jt_violation *violations;
        size_t count;
        const jt_status status =
            jt_validate_explain(validator, jt_get(it.value, "data"), 10, &violations, &count, NULL);
        if (status != (jt_bool_or(jt_get(it.value, "valid"), false) ? JT_OK : JT_ERR_INVALID))
            text_printf(&run->failures, "%s: %s: %s: %s\n", path, description,
                        jt_cstring_or(jt_get(it.value, "description"), ""), jt_status_name(status));
    }
    jt_validator_free(validator);
    jt_schema_free(schema);
}

static void run_file(const char *path, const text *content, void *context)
{
    if (is_left_out(context, path))
        return;
    for (uint32_t flags = 0; flags <= JT_KEEP_SPANS; flags += JT_KEEP_SPANS) {
        jt_doc *const doc = parse_valid(content->bytes, flags | JT_REPLACE_BAD_UNICODE);
        for (jt_iter it = jt_iterate(jt_root(doc)); jt_next(&it);)
            run_group(context, strrchr(path, '/') + 1, it.value);
        jt_doc_free(doc);
    }
}

static void run_folder(const char *folder, bool check_formats, const char *const *left_out,
                       size_t least_tests)
{
    for (jt_dialect dialect = JT_DRAFT_2020_12; dialect <= JT_DRAFT_7; dialect++) {
        suite_run run = {
            {dialect, check_formats, .load = load_from_the_suite, .load_context = &run},
            .left_out = left_out};
        char path[4096];
        snprintf(path, sizeof path, "%s/tests/%s/%s", data_path("json-schema"),
                 dialect == JT_DRAFT_7 ? "draft7" : "draft2020-12", folder);
        each_file(path, "*.json", run_file, &run);
        cr_expect_eq(run.failures.len, 0, "%s\n%s", path, run.failures.bytes);
        cr_expect_geq(run.tests / 2, least_tests);
        text_free(&run.failures);
    }
}

Test(official, every_required_test_of_both_drafts)
{
    NEED_DATA("json-schema");
    run_folder(".", false, NULL, 900);
}

/* docs/schema.md names what these two leave out. */
Test(official, the_optional_tests)
{
    static const char *const left_out[] = {"/cross-draft.json", "/content.json", NULL};
    NEED_DATA("json-schema");
    run_folder("optional", false, left_out, 100);
}

Test(official, the_formats_that_are_checked)
{
    static const char *const left_out[] = {"/duration.json",
                                           "/idn-email.json",
                                           "/idn-hostname.json",
                                           "/iri.json",
                                           "regex.json",
                                           "/uri-template.json",
                                           "json-pointer.json",
                                           "-reference.json",
                                           "validation of A-label (punycode) host names",
                                           NULL};
    NEED_DATA("json-schema");
    run_folder("optional/format", true, left_out, 300);
}
