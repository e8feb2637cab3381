/* The examples of the README and of the page on reading. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"

static void expect_config(const char *json, int status, const char *out, const char *err)
{
    const char *const argv[] = {built_path("examples/config"), "/dev/stdin", NULL};
    run_result r = run_program(argv, json, strlen(json));
    cr_expect_eq(r.status, status, "%s", json);
    cr_expect_str_eq(r.out.bytes, out);
    cr_expect_str_eq(r.err.bytes, err);
    run_free(&r);
}

Test(examples, first)
{
    run_result r = run_program((const char *[]){built_path("examples/first"), NULL}, "", 0);
    cr_expect_eq(r.status, 0);
    cr_expect_str_eq(r.out.bytes, "port 5433: ok\n");
    run_free(&r);
}

Test(examples, config)
{
    expect_config("{}", 0, "port 8080\n", "");
    expect_config("{\"server\": {\"port\": 81}, // two\n\"limits\": {\"a\": 1, \"b\": 2.5}}", 0,
                  "port 81\na 1\nb 2.5\n", "");
    expect_config("{\"server\": \"db1\"}", 1, "", "server.port: wrong type\n");
    expect_config("{\n\"a\" 1}", 1, "", "/dev/stdin:2:5: expected ':' after the key\n");
}
