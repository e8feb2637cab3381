/* JSON Merge Patch and JSON Patch. Quotes are written as ' here. */
#include "edit/helpers.h"
#include "support/compare.h"
#include "support/files.h"

static char *with_quotes(const char *json)
{
    char *const copy = strdup(json);
    for (char *p = copy; (p = strchr(p, '\''));)
        *p = '"';
    return copy;
}

static jt_doc *load(const char *json)
{
    char *const real = with_quotes(json);
    jt_doc *const doc = parse_with(real, JT_COPY_INPUT | JT_KEEP_SPANS);
    free(real);
    return doc;
}

static void expect(jt_value v, const char *json)
{
    char *const real = with_quotes(json);
    expect_json(v, real);
    free(real);
}

Test(merge, each_rule)
{
    static const char *const cases[][3] = {
        {"{'x':1.0,'y':2}", "{'y':3,'z':4}", "{'x':1.0,'y':3,'z':4}"},
        {"{'x':1,'y':2}", "{'x':null,'w':null}", "{'y':2}"},
        {"{'x':{'y':1,'z':2}}", "{'x':{'y':null,'w':3}}", "{'x':{'z':2,'w':3}}"},
        {"{'x':[1,2]}", "{'x':[null,{'y':null}]}", "{'x':[null,{'y':null}]}"},
        {"{'x':5}", "{'x':{'y':{'z':null}}}", "{'x':{'y':{}}}"},
        {"{'x':null}", "{}", "{'x':null}"},
        {"[1]", "{'x':1,'y':null}", "{'x':1}"},
        {"{'x':1}", "null", "null"},
        {"{'x':1}", "[2]", "[2]"},
        {"{'x':1,'x':{'y':2}}", "{'x':{'z':3}}", "{'x':{'y':2,'z':3}}"},
        {"{'x':1,'x':2}", "{'x':null}", "{}"},
        {"{'x':{'w':0}}", "{'x':null,'x':{'y':1},'x':{'z':2}}", "{'x':{'w':0,'z':2}}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        jt_doc *const doc = load(cases[i][0]);
        jt_doc *const patch = load(cases[i][1]);
        cr_assert_eq(jt_merge_patch(doc, jt_root(doc), jt_root(patch)), JT_OK);
        jt_doc_free(patch);
        expect(jt_root(doc), cases[i][2]);
        jt_doc_free(doc);
    }
}

Test(merge, a_patch_inside_its_target)
{
    jt_doc *const doc = load("{'p':{'p':null,'q':{'r':1}},'n':null}");
    const jt_value root = jt_root(doc);
    cr_assert_eq(jt_merge_patch(doc, root, jt_get(root, "p")), JT_OK);
    expect(root, "{'n':null,'q':{'r':1}}");
    cr_assert_eq(jt_merge_patch(doc, root, root), JT_OK);
    expect(root, "{'q':{'r':1}}");
    cr_assert_eq(jt_merge_patch(doc, root, jt_get(root, "gone")), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
}

Test(patch, moves_and_copies_keep_digits)
{
    jt_doc *const doc = load("{'a':{'b':[1.10,2e0]},'ab':0,'c':1E2}");
    jt_doc *const patch = load("[{'op':'move','from':'/a','path':'/a'},"
                               "{'op':'move','from':'/a/b/0','path':'/a/b/1'},"
                               "{'op':'copy','from':'','path':'/a/all'},"
                               "{'op':'move','from':'/c','path':'/a/c'},"
                               "{'op':'test','path':'/a/c','value':100},"
                               "{'op':'move','from':'/a','path':'/ab'},"
                               "{'op':'move','from':'/ab','path':''}]");
    size_t operation = 0;
    jt_error err;
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(patch), &operation, &err), JT_OK);
    cr_assert(operation == SIZE_MAX && err.status == JT_OK);
    expect(jt_root(doc), "{'b':[2e0,1.10],'all':{'a':{'b':[2e0,1.10]},'ab':0,'c':1E2},'c':1E2}");
    jt_doc_free(patch);
    jt_doc_free(doc);
}

Test(patch, a_patch_inside_its_target)
{
    jt_doc *const doc = load("[{'p':[{'op':'remove','path':'/p'},"
                             "{'op':'add','path':'/q','value':[1]}]}]");
    const jt_value target = jt_at(jt_root(doc), 0);
    cr_assert_eq(jt_patch(doc, target, jt_get(target, "p"), NULL, NULL), JT_OK);
    expect(jt_root(doc), "[{'q':[1]}]");
    cr_assert_eq(jt_patch(doc, target, target, NULL, NULL), JT_ERR_PATCH);
    jt_doc_free(doc);
}

Test(patch, a_failure_is_named_and_undoes_all_before_it)
{
    static const struct {
        const char *operation;
        jt_status status;
        const char *in_message;
    } cases[] = {
        {"1", JT_ERR_PATCH, "must be an object"},
        {"{'op':'ADD','path':'','value':1}", JT_ERR_PATCH, "\"op\" must be"},
        {"{'op':'add','value':1}", JT_ERR_PATCH, "\"path\""},
        {"{'op':'add','path':''}", JT_ERR_PATCH, "\"value\""},
        {"{'op':'copy','path':'','from':1}", JT_ERR_PATCH, "\"from\""},
        {"{'op':'test','op':'remove','path':'/m'}", JT_ERR_PATCH, "twice"},
        {"{'op':'remove','path':''}", JT_ERR_PATCH, "whole document"},
        {"{'op':'move','from':'/m','path':'/m/0'}", JT_ERR_PATCH, "into itself"},
        {"{'op':'move','from':'','path':'m'}", JT_ERR_POINTER, "\"path\" is not"},
        {"{'op':'move','from':'m','path':''}", JT_ERR_POINTER, "\"from\" is not"},
        {"{'op':'move','from':'/m','path':'/x/y'}", JT_ERR_NOT_FOUND, "\"path\" names"},
        {"{'op':'move','from':'/x','path':'/x'}", JT_ERR_NOT_FOUND, "\"from\" names"},
        {"{'op':'replace','path':'/m/-','value':1}", JT_ERR_NOT_FOUND, "\"path\" names"},
        {"{'op':'add','path':'/m/x','value':1}", JT_ERR_TYPE, "\"path\" leads"},
        {"{'op':'test','path':'/m','value':[1]}", JT_ERR_PATCH_TEST, "does not hold"},
    };
    const char *const json = "{'d':0,'a':[1.0,[2]],'d':{'e':3},'f':4}";
    jt_doc *const doc = load(json);
    jt_doc *const before = load(json);
    const jt_value held = jt_pointer(jt_root(doc), "/a/1");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        text t = {0};
        text_printf(&t,
                    "[{'op':'move','from':'/a','path':'/m'},{'op':'remove','path':'/d'},"
                    "{'op':'add','path':'/m/1/0','value':{}},"
                    "{'op':'replace','path':'/f','value':'g'},%s]",
                    cases[i].operation);
        jt_doc *const patch = load(t.bytes);
        size_t operation = 0;
        jt_error err;
        cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(patch), &operation, &err), cases[i].status,
                     "%s", cases[i].operation);
        cr_assert(operation == 4 && strstr(err.message, cases[i].in_message), "%s", err.message);
        cr_assert_null(compare_values(jt_root(doc), jt_root(before), COMPARE_SPANS));
        jt_doc_free(patch);
        text_free(&t);
    }
    EXPECT_MADE(jt_append(doc, held, jt_make_null()));
    expect(jt_get(jt_root(doc), "a"), "[1.0,[2,null]]");
    jt_doc_free(before);
    jt_doc_free(doc);
}

/* The cases that the suite marks as disabled are run too. */
static void run_public_cases(const char *path, const text *content, void *context)
{
    jt_doc *const suite = parse(content->bytes);
    for (size_t i = 0; i < jt_size(jt_root(suite)); i++, ++*(size_t *)context) {
        const jt_value c = jt_at(jt_root(suite), i);
        char *const json = json_of(jt_get(c, "doc"));
        jt_doc *const doc = parse(json);
        const jt_status status = jt_patch(doc, jt_root(doc), jt_get(c, "patch"), NULL, NULL);
        const bool should_fail = jt_status_of(jt_get(c, "error")) == JT_OK;
        cr_assert_eq(status != JT_OK, should_fail, "%s, case %zu", path, i);
        if (jt_status_of(jt_get(c, "expected")) == JT_OK)
            cr_assert(equal(jt_root(doc), jt_get(c, "expected")), "%s, case %zu", path, i);
        else
            expect_json(jt_root(doc), json);
        jt_doc_free(doc);
        free(json);
    }
    jt_doc_free(suite);
}

Test(patch, the_public_suite)
{
    NEED_DATA("json-patch");
    size_t cases = 0;
    cr_assert_eq(each_file(data_path("json-patch"), "*.json", run_public_cases, &cases), 2);
    cr_assert_gt(cases, 100);
}
