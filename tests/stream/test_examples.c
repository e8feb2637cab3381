/* The manual's examples. */
#include <criterion/criterion.h>

#include "support/run.h"

Test(example, lines)
{
    const char log[] = "{\"bytes\":40}\n{\"bytes\":\n{}\n{\"bytes\":2}";
    run_result r =
        run_program((const char *[]){built_path("examples/lines"), NULL}, log, strlen(log));
    cr_expect_eq(r.status, 0);
    cr_expect_str_eq(r.out.bytes, "42 bytes\n");
    cr_expect(strncmp(r.err.bytes, "2:10: ", 6) == 0, "%s", r.err.bytes);
    run_free(&r);
}

Test(example, push)
{
    run_result r = run_program((const char *[]){built_path("examples/push"), NULL}, "", 0);
    cr_expect_eq(r.status, 0);
    cr_expect_str_eq(r.out.bytes, "call open\ncall read\nbyte 39: text cut short\n");
    run_free(&r);
}

Test(example, elements)
{
    const char report[] = "{\"suite\":1,\"tests\":[{\"passed\":false},{\"passed\":true},{},\n";
    run_result r = run_program((const char *[]){built_path("examples/elements"), NULL}, report,
                               strlen(report));
    cr_expect_eq(r.status, 1);
    cr_expect_str_eq(r.out.bytes, "2 failed\n");
    cr_expect(strncmp(r.err.bytes, "2:1: unexpected end", 19) == 0, "%s", r.err.bytes);
    run_free(&r);
}

Test(example, workers)
{
    const char log[] = "{\"level\":\"error\",\"msg\":\"a\"}\n{\n{\"level\":\"info\",\"msg\":\"b\"}";
    run_result r =
        run_program((const char *[]){built_path("examples/workers"), NULL}, log, strlen(log));
    cr_expect_eq(r.status, 1);
    cr_expect_str_eq(r.out.bytes, "a\n");
    cr_expect_str_eq(r.err.bytes, "2 good lines, 1 bad\n");
    run_free(&r);
}
