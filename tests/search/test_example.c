/* The manual's example. */
#include <criterion/criterion.h>

#include "support/files.h"
#include "support/run.h"

Test(example, runs)
{
    run_result r = run_program((const char *[]){built_path("examples/search"), NULL}, "", 0);
    cr_expect_eq(r.status, 0);
    cr_expect_str_eq(r.out.bytes, "value /menu/0/name: Café noir\nkey /menu/1/café: café\n");
    run_free(&r);
}
