/* jtape patch, and the manual's example. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"

/* Runs `jtape patch ARGUMENTS` in a folder that holds the files p and d. */
static void expect_patch(const char *patch, const char *doc, const char *arguments, int status,
                         const char *out, const char *in_err)
{
    scratch_file("p", patch, strlen(patch));
    scratch_file("d", doc, strlen(doc));
    run_result r =
        run_shell("cd '%s' && \"$JTAPE_BUILD/jtape\" patch %s", scratch_path("."), arguments);
    cr_assert_eq(r.status, status, "%s: %s", arguments, r.err.bytes);
    cr_assert_str_eq(r.out.bytes, out);
    cr_assert(*in_err ? strstr(r.err.bytes, in_err) != NULL : r.err.len == 0, "%s", r.err.bytes);
    run_free(&r);
}

static const char set_a[] = "[\n {\"op\":\"replace\",\"path\":\"/a\",\"value\":2}]";

Test(command, untouched_numbers_stay_as_typed)
{
    const char *const doc = "{\"a\": 1, \"b\": [1.10, 1E+2, -0, 0.12345678901234567890123]}";
    const char *const out = "{\"a\":2,\"b\":[1.10,1E+2,-0,0.12345678901234567890123]}\n";
    expect_patch(set_a, doc, "p d", 0, out, "");
    expect_patch(set_a, doc, "p <d", 0, out, "");
    expect_patch(set_a, doc, "- d <p", 0, out, "");
    expect_patch("{\"a\":2}", doc, "--merge p d", 0, out, "");
    expect_patch(set_a, "{\"a\":1}", "--indent 1 p d", 0, "{\n \"a\": 2\n}\n", "");
}

Test(command, a_failure_prints_no_document_and_shows_the_operation)
{
    expect_patch(set_a, "{}", "p d", 1, "", "d: not patched\np:2:2: \"path\" names a key");
    expect_patch("{\"a\":2}", "{}", "p d", 1, "", "use --merge");
    expect_patch("[", "{}", "p d", 1, "", "p:1:");
    expect_patch(set_a, "{", "p d", 1, "", "d:1:");
    expect_patch(set_a, "{}", "absent d", 2, "", "absent");
    expect_patch(set_a, "{}", "- <p", 2, "", "both come from standard input");
}

Test(command, each_record_is_patched)
{
    expect_patch(set_a, "{\"a\":0,\"b\":1.0}\n{}\n{\"a\":[]}\n", "--lines p d", 1,
                 "{\"a\":2,\"b\":1.0}\n{\"a\":2}\n", "d:2: not patched");
}

Test(command, in_place_replaces_all_or_nothing)
{
    expect_patch(set_a, "{\"a\":1}", "-i p d && cat d", 0, "{\"a\":2}\n", "");
    expect_patch(set_a, "{\"a\":1}\n{}\n", "-i --lines p d || cat d", 0, "{\"a\":1}\n{}\n",
                 "not patched");
}

Test(example, edit)
{
    run_result r = run_program((const char *[]){built_path("examples/edit"), NULL}, "", 0);
    cr_assert_eq(r.status, 0);
    cr_assert_str_eq(r.out.bytes,
                     "{\"user\":{\"name\":\"Ada\",\"roles\":[\"admin\"]},\"visits\":2}");
    run_free(&r);
}
