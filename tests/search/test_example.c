/* The manual's example. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"

Test(example, runs_and_is_quoted_with_its_output)
{
    run_result r = run_program((const char *[]){built_path("examples/search"), NULL}, "", 0);
    cr_expect_eq(r.status, 0);
    cr_expect_str_eq(r.out.bytes, "value /menu/0/name: Café noir\nkey /menu/1/café: café\n");
    text page = read_file("docs/search.md"), program = read_file("examples/search.c");
    cr_expect(strstr(page.bytes, program.bytes) && strstr(page.bytes, r.out.bytes));
    text_free(&page);
    text_free(&program);
    run_free(&r);
}
