#include <criterion/criterion.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"

Test(migration, the_example_runs)
{
    run_result run = run_shell("\"$JTAPE_BUILD/examples/migrated\"");
    cr_assert_eq(run.status, 0);
    cr_assert_str_eq(run.out.bytes, "Ada 7\nAda 9007199254740993\n");
    run_free(&run);
}

Test(migration, the_page_quotes_the_example)
{
    text page = read_file("docs/migration.md");
    text example = read_file("examples/migrated.c");
    cr_assert_not_null(strstr(page.bytes, example.bytes));
    text_free(&page);
    text_free(&example);
}
