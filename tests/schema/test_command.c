/* jtape validate, and the example. */
#include "cli/expect.h"

Test(example, prints_what_the_manual_shows)
{
    expect("\"$JTAPE_BUILD/examples/validate\"", 1,
           "not valid under the schema\n"
           "request: expected the key \"sku\", found none\n"
           "request/price: expected a multiple of 0.01, found 19.995\n",
           "");
}

Test(command, gives_each_fault_with_its_place)
{
    given("s.json", "{\"required\": [\"id\"], \"additionalProperties\": {\"minimum\": 1}}");
    given("a.json", "{\"é\": 0,\n \"b\": 1, \"c\": -1}");
    expect("echo '{\"id\": 1}' | jtape validate s.json", 0, "", "");
    expect("jtape validate s.json a.json", 1, "",
           "a.json:1:1: (root): expected the key \"id\", found none\n"
           "a.json:1:7: /é: expected at least 1, found 0\n"
           "a.json:2:15: /c: expected at least 1, found -1\n");
    expect("jtape validate s.json a.json --max-errors 1", 1, "",
           "a.json:1:1: *none\njtape: a.json: there are more: --max-errors shows them\n");
    expect("echo '{' | jtape validate s.json", 1, "", "*:1:*");
}

Test(command, takes_records_in_order_on_any_number_of_threads)
{
    given("s.json", "{\"items\": {\"maximum\": 99998}}");
    given("e.json", "[[1],\n [\"é\"], [99999], [1,\n 99999]]");
    expect("seq 100000 | sed 's/.*/ [0,&]/' >r.jsonl; jtape validate s.json r.jsonl --threads 4", 1,
           "",
           "r.jsonl:99999:5: /1: expected at most 99998, found 99999\n"
           "r.jsonl:100000:5: /1: expected at most 99998, found 100000\n");
    expect("jtape validate s.json e.json --each ''", 1, "",
           "e.json:2:10: /0: *\ne.json:3:2: /1: *\n");
    expect("echo '[1] [99999]' | jtape validate s.json --concatenated", 1, "", "*:1:6: /0: *");
}

Test(command, follows_references_to_files_beside_the_schema)
{
    given("zero.json", "0");
    given("one up.json", "{\"minimum\": 1}");
    given("far.json", "{\"$id\": \"urn:far\", \"minimum\": 2}");
    given("by-id.json", "{\"$ref\": \"urn:far\"}");
    expect("mkdir d; cd d; echo '{\"$ref\": \"b.json\"}' >a.json;"
           "echo '{\"$id\": \"x://host/d/c.json\", \"$ref\": \"b.json\"}' >c.json;"
           "echo '{\"$id\": \"x://host/d/e.json\", \"$ref\": \"x://other/d/b.json\"}' >e.json;"
           "echo '{\"$ref\": \"../one%20up.json\"}' >b.json",
           0, "", "");
    expect("jtape validate d/a.json zero.json", 1, "", "zero.json:1:1: *at least 1*");
    expect("jtape validate d/c.json zero.json", 1, "", "zero.json:1:1: *at least 1*");
    expect("jtape validate d/e.json zero.json", 2, "",
           "*no file beside*d/e.json:1:38: /$ref: cannot load *");
    expect("jtape validate by-id.json zero.json", 2, "", "*--ref*");
    expect("jtape validate by-id.json zero.json --ref far.json", 1, "", "*at least 2*");
}

Test(command, a_bad_schema_or_a_passed_limit_is_trouble)
{
    given("zero.json", "0");
    given("s.json", "{\"$ref\": \"t.json\"}");
    given("t.json", "{\n \"type\": \"strng\"}");
    given("any.json", "{\"items\": {\"minimum\": 0}}");
    expect("jtape validate s.json zero.json", 2, "",
           "t.json:2:10: /type: expected *, found \"strng\"\n");
    expect("echo '{' | jtape validate - zero.json", 2, "", "*");
    expect("jtape validate absent.json zero.json", 2, "", "jtape: absent.json: *");
    expect("jtape validate any.json zero.json --dialect 4", 2, "", "*--dialect takes*");
    expect("echo \"[$(seq -s, 50000)]\" | jtape validate any.json --max-work 20000", 2, "",
           "*validating would take too many steps: --max-work allows more\n");
}

Test(command, takes_a_part_of_an_openapi_file_and_formats)
{
    given("api.json", "{\"a\": {\"type\": \"string\", \"nullable\": true, \"format\": \"date\"}}");
    expect("printf 'null\\n\"x\"\\n' | jtape validate api.json --schema-at /a --dialect "
           "openapi-3.0 --formats --lines",
           1, "", "*:2:1: (root): expected the format date, found \"x\"\n");
}
