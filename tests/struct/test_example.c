/* The manual's example. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/run.h"

static void expect_reply(const char *order, int status, const char *reply)
{
    const char *const argv[] = {built_path("examples/order"), NULL};
    run_result r = run_program(argv, order, strlen(order));
    cr_assert_eq(r.status, status);
    cr_assert(strncmp(r.out.bytes, reply, strlen(reply)) == 0, "%s", r.out.bytes);
    run_free(&r);
}

Test(example, order)
{
    expect_reply("{\"id\":7,\"items\":[{\"sku\":\"tea\",\"qty\":3,\"cents\":450}]}", 0,
                 "{\"accepted\":{\"id\":7,\"shipping\":\"standard\","
                 "\"items\":[{\"sku\":\"tea\",\"qty\":3,\"cents\":450}],\"total\":1350}}");
    expect_reply("{\"id\":7,\"items\":[{\"sku\":\"tea\",\"qty\":-3,\"cents\":450}]}", 1,
                 "{\"error\":\"/items/0/qty: expected an integer from 0 to 65535\"}");
    expect_reply("{\"id\":7,", 1, "{\"error\":\"unexpected end");
}
