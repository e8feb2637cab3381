/* The manual's examples. */
#include <criterion/criterion.h>

#include "support/files.h"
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

Test(example, both_are_quoted_as_they_are)
{
    text page = read_file("docs/streams.md");
    const char *const paths[] = {"examples/lines.c", "examples/push.c"};
    for (size_t i = 0; i < 2; i++) {
        text program = read_file(paths[i]);
        cr_expect(strstr(page.bytes, program.bytes), "%s", paths[i]);
        text_free(&program);
    }
    text_free(&page);
}
