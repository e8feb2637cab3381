/* jtape patch, and the manual's example. */
#include "cli/expect.h"

static void given_files(const char *doc)
{
    given("p", "[\n {\"op\":\"replace\",\"path\":\"/a\",\"value\":2}]");
    given("m", "{\"a\":2}");
    given("d", doc);
}

Test(command, untouched_numbers_stay_as_typed)
{
    given_files("{\"a\": 1, \"b\": [1.10, 1E+2, -0, 0.12345678901234567890123]}");
    const char *const out = "{\"a\":2,\"b\":[1.10,1E+2,-0,0.12345678901234567890123]}\n";
    expect("jtape patch p d", 0, out, "");
    expect("jtape patch p <d", 0, out, "");
    expect("jtape patch - d <p", 0, out, "");
    expect("jtape patch --merge m d", 0, out, "");
    expect("jtape patch --indent 1 p m", 0, "{\n \"a\": 2\n}\n", "");
}

Test(command, the_numbers_of_the_patch_stay_as_typed)
{
    given("p", "[{\"op\":\"add\",\"path\":\"/a\",\"value\":[19.90,-0,0.12345678901234567890123]},"
               "{\"op\":\"test\",\"path\":\"/a/0\",\"value\":1.99e1},"
               "{\"op\":\"copy\",\"from\":\"/a/0\",\"path\":\"/b\"}]");
    given("m", "{\"a\":{\"b\":20.00},\"c\":1E-999}");
    given("d", "{}");
    expect("jtape patch p d", 0, "{\"a\":[19.90,-0,0.12345678901234567890123],\"b\":19.90}\n", "");
    expect("jtape patch --merge m d", 0, "{\"a\":{\"b\":20.00},\"c\":1E-999}\n", "");
}

Test(command, a_test_compares_digits)
{
    given("p", "[{\"op\":\"test\",\"path\":\"\",\"value\":9007199254740993.0}]");
    expect("echo 9007199254740993 | jtape patch p", 0, "9007199254740993\n", "");
    expect("echo 9007199254740992 | jtape patch p", 1, "", "*the test does not hold*");
}

Test(command, a_failure_prints_no_document_and_shows_the_operation)
{
    given_files("{}");
    given("cut", "[");
    expect("jtape patch p d", 1, "", "jtape: d: not patched\np:2:2: \"path\" names a key*");
    expect("jtape patch m d", 1, "", "*use --merge*");
    expect("jtape patch cut d", 1, "", "cut:1:*");
    expect("jtape patch p cut", 1, "", "cut:1:*");
    expect("jtape patch absent d", 2, "", "jtape: absent: *");
    expect("jtape patch - <p", 2, "", "*both come from standard input\n");
}

Test(command, each_record_is_patched)
{
    given_files("{\"a\":0,\"b\":1.0}\n{}\n{\"a\":[]}\n");
    expect("jtape patch --lines p d", 1, "{\"a\":2,\"b\":1.0}\n{\"a\":2}\n", "*d:2: not patched*");
}

Test(command, in_place_replaces_all_or_nothing)
{
    given_files("{\"a\":1}");
    expect("jtape patch -i p d && cat d", 0, "{\"a\":2}\n", "");
    given("d", "{\"a\":1}\n{}\n");
    expect("jtape patch -i --lines p d || cat d", 0, "{\"a\":1}\n{}\n", "*not patched*");
}

Test(example, edit)
{
    run_result r = run_program((const char *[]){built_path("examples/edit"), NULL}, "", 0);
    cr_assert_eq(r.status, 0);
    cr_assert_str_eq(r.out.bytes,
                     "{\"user\":{\"name\":\"Ada\",\"roles\":[\"admin\"]},\"visits\":2}");
    run_free(&r);
}
