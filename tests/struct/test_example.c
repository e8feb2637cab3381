/* The manual's examples. */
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
                 "{\"error\":\"/items/0/qty: expected an integer from 0 to 65535, found -3\"}");
    expect_reply("{\"id\":7,", 1, "{\"error\":\"unexpected end");
}

Test(example, webhook)
{
    static const char events[] =
        "{\"id\":\"1\",\"cents\":[5,7],\"labels\":{\"shop\":\"north\"},\"type\":\"charge\"}\n"
        "{\"type\":\"refund\",\"id\":\"2\",\"reason\":\"late\",\"note\":null}\n"
        "{\"id\":\"3\",\"type\":\"charge\",\"cents\":[5,-7]}\n"
        "{\"id\":\"4\" \"type\":\"charge\"}\n";
    const char *const argv[] = {built_path("examples/webhook"), NULL};
    run_result r = run_program(argv, events, strlen(events));
    cr_assert_str_eq(r.out.bytes, "2 amounts, 1 labels\n"
                                  "refund, note cleared\n"
                                  "/cents/1: expected an integer from 0 to 4294967295, found -7\n"
                                  "1:11: expected ',' or '}' after the member\n");
    run_free(&r);
}

Test(example, chat)
{
    static const char requests[] =
        "{\"seed\":1,\"model\":\"m\",\"messages\":[{\"content\":\"Hi\",\"role\":\"user\"}]}\n"
        "{\"model\":\"m\"}\n";
    const char *const argv[] = {built_path("examples/chat"), NULL};
    run_result r = run_program(argv, requests, strlen(requests));
    cr_assert_str_eq(
        r.out.bytes,
        "{\"model\":\"m\",\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}],\"seed\":1}\n"
        "{\"id\":\"chat-1\",\"object\":\"chat.completion\",\"created\":0,\"model\":\"m\","
        "\"choices\":"
        "[{\"index\":0,\"message\":{\"role\":\"assistant\",\"content\":\"Hello.\",\"refusal\":null}"
        ","
        "\"logprobs\":null,\"finish_reason\":\"stop\"}]}\n"
        "\"/messages: missing: expected an array of at least 1 element\"\n");
    run_free(&r);
}
