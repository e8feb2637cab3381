#include <criterion/criterion.h>

#include "support/run.h"

Test(migration, the_example_runs)
{
    run_result run = run_shell("\"$JTAPE_BUILD/examples/migrated\"");
    cr_assert_eq(run.status, 0);
    cr_assert_str_eq(run.out.bytes, "Ada 7\nAda 9007199254740993\n");
    run_free(&run);
}
