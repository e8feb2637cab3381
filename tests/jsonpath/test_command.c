/* jtape query, and --where. */
#include "cli/expect.h"

static void write_samples(void)
{
    given("f",
          "{\"items\": [{\"id\": 1, \"name\": \"a\\tb\", \"price\": 1.50, \"tags\": [\"x\\\\\"]},\n"
          "           {\"id\": 2, \"name\": \"drill\", \"price\": 89, \"tags\": []}]}");
    given("log.jsonl", "{\"ts\":1,\"level\":\"info\",\"msg\":\"up\"}\n"
                       "{\"ts\":2,\"level\":\"error\",\"msg\":\"a\\tb\\r\\n\\\\\"}\n"
                       "{\"level\":\"error\",\"ts\":3.0,\"user\":null}\n");
}

TestSuite(command, .init = write_samples);

Test(command, prints_each_node_as_a_line)
{
    expect("jtape query '$.items[*].price' f", 0, "1.50\n89\n", "");
    expect("jtape query '$..name' < f", 0, "\"a\\tb\"\n\"drill\"\n", "");
    expect("jtape query -r '$..name' f", 0, "a\tb\ndrill\n", "");
    expect("jtape query '$.items[?@.price > 2]' f", 0,
           "{\"id\":2,\"name\":\"drill\",\"price\":89,\"tags\":[]}\n", "");
    expect("jtape query --indent 1 '$.items[0].tags' f", 0, "[\n \"x\\\\\"\n]\n", "");
    expect("jtape query '$.ts' log.jsonl f", 0, "1\n2\n3.0\n", "");
}

Test(command, paths_and_counts)
{
    expect("jtape query --paths '$..tags[-1]' f", 0, "$['items'][0]['tags'][0]\n", "");
    expect("jtape query --paths '$.items[-1]' f", 0, "$['items'][1]\n", "");
    expect("jtape query --count '$..id' f f", 0, "4\n", "");
    expect("jtape query -c '$.msg' log.jsonl", 0, "2\n", "");
    expect("jtape query -c '$.none' f", 1, "0\n", "");
    expect("jtape query -c '$' absent", 2, "", "jtape: absent: *");
}

Test(command, no_match_is_1_and_a_malformed_query_is_2)
{
    expect("jtape query '$.none' f", 1, "", "");
    expect("jtape query '$.items[?@.id = 1]' absent", 2, "",
           "<query>:1:15: write == to compare, or use match or search\n"
           "  $.items[?@.id = 1]\n"
           "                ^\n");
    expect("jtape query -e '$.a' -e b f", 2, "", "<query>:1:1: a query starts with $*");
    expect("jtape query \"\\$[?match(@, 'a{99999}')]\" f", 2, "",
           "<query>:1:13: the pattern is too*");
    expect("jtape query", 2, "", "jtape: give a query*");
    expect("jtape query -c --paths '$' f", 2, "", "jtape: --paths does not go with --count\n");
    expect("jtape query -c -e '$' f", 2, "", "jtape: -e prints rows*");
    expect("echo '[1,' | jtape query '$[0]'", 2, "", "<stdin>:*");
}

Test(command, columns_never_shift)
{
    expect("jtape query -e '$.ts' -e '$.msg' -e '$.user' log.jsonl", 0,
           "[1,\"up\",null]\n[2,\"a\\tb\\r\\n\\\\\",null]\n[3.0,null,null]\n", "");
    expect("jtape query -r -e '$.msg' -e '$.ts' -e '$.user' log.jsonl", 0,
           "up\t1\t\na\\tb\\r\\n\\\\\t2\t\n\t3.0\t\n", "");
    expect("jtape query -e '$..id' -e '$..none' -e '$.items[1:].name' -e '$.items[0].tags' f", 0,
           "[[1,2],null,[\"drill\"],[\"x\\\\\"]]\n", "*$..none matched nothing\n");
    expect("jtape query -r -e '$..name' -e '$..none' -e '$.items[1].tags' f", 0,
           "[\"a\\\\tb\",\"drill\"]\t\t[]\n", "*$..none matched nothing\n");
    expect("jtape query -e '$.none' f", 1, "[null]\n",
           "jtape: the column $.none matched nothing\n");
}

Test(command, what_cannot_be_printed_tears_no_line)
{
    given("nan.jsonl", "{\"a\":1,\"b\":NaN}\n{\"a\":2,\"b\":3}\n");
    expect("jtape query --allow-nan-inf -e '$.a' -e '$.b' nan.jsonl", 0, "[1,NaN]\n[2,3]\n", "");
    expect("jtape query --nan-inf refuse -e '$.a' -e '$.b' nan.jsonl", 2, "[2,3]\n",
           "jtape: nan.jsonl: line 1: *");
    expect("jtape query --nan-inf refuse '$[\"b\",\"a\"]' nan.jsonl", 2, "1\n3\n2\n",
           "jtape: nan.jsonl: line 1: *");
}

Test(command, too_much_work_is_refused_before_much_is_printed)
{
    text deep = {0};
    text_repeat(&deep, "[", 2000);
    text_repeat(&deep, "]", 2000);
    given("deep", deep.bytes);
    text_free(&deep);
    expect("jtape query '$..*..*..*' deep >out; s=$?; wc -l <out; exit $s", 2, "63\n",
           "jtape: deep: $..*..*..*: *: --max-work sets a higher one\n");
    expect("jtape query --max-work 1M -e '$..*..*' deep", 2, "", "jtape: deep: *--max-work*");
    expect("jtape query --max-work 100 -c '$..*' deep", 2, "", "jtape: deep: *--max-work*");
    expect("jtape query '$..*' deep | wc -l", 0, "1999\n", "");
    expect("jtape min --max-work 1 --where '@.ts > 1' log.jsonl", 2, "",
           "jtape: log.jsonl: line 1: @.ts > 1: *");
}

Test(command, where_works_in_every_command_that_reads_records)
{
    expect("jtape query --lines --where '@.level==\"error\"' -e '$.ts' -e '$.user' <log.jsonl", 0,
           "[2,null]\n[3.0,null]\n", "");
    expect("jtape get /ts --where '@.ts < 3' --where \"@.level != 'info'\" log.jsonl", 0, "2\n",
           "");
    expect("jtape min --where '!@.msg' log.jsonl", 0,
           "{\"level\":\"error\",\"ts\":3.0,\"user\":null}\n", "");
    expect("jtape fmt --where '@.ts == 1' log.jsonl | wc -l", 0, "5\n", "");
    expect("jtape find error --where '@.ts == 2' log.jsonl", 0, "2:/level\t\"error\"\n", "");
    expect("echo '{\"msg\":null}' >p; jtape patch --merge p --where '@.ts == 1' log.jsonl", 0,
           "{\"ts\":1,\"level\":\"info\"}\n", "");
    expect("printf '1\\n{\\n' | jtape check --lines --where '@.a'", 1, "", "<stdin>:2:*");
}

Test(command, where_takes_a_whole_document_as_one_record)
{
    expect("jtape get /items/0/id --where '@.items[?@.price > 50]' f", 0, "1\n", "");
    expect("jtape get /items/0/id --where '@.items[?@.price > 90]' f", 1, "",
           "jtape: nothing at '/items/0/id': --where keeps nothing\n");
    expect("jtape query '$' --where '@.none' f", 1, "", "");
}

Test(command, where_warns_of_an_array_that_is_asked_for_a_member)
{
    given("a", "[{\"id\":1}]");
    const char *const warning = "jtape: a: warning: --where tests this array as a whole; *\n";
    expect("jtape min --where '@.id == 1' a", 0, "", warning);
    expect("jtape min --where '!@[\"id\"]' a", 0, "[{\"id\":1}]\n", warning);
    expect("jtape min --where '@[?@.id]' --where '@..id' --where 'length(@) == 1' a", 0,
           "[{\"id\":1}]\n", "");
    expect("jtape min --each '' --where '@.id == 1' a", 0, "{\"id\":1}\n", "");
}

Test(command, a_query_and_a_file_are_not_taken_for_each_other)
{
    expect("jtape query --where '@.ts' log.jsonl", 2, "", "jtape: log.jsonl is a file: *");
    expect("jtape query f '$.a'", 2, "", "jtape: f is a file: *");
    expect("jtape query '$.ts' '$.msg' log.jsonl", 2, "", "jtape: $.msg is no file: *-e*");
    expect("jtape query '$.ts' -e '$.msg' log.jsonl", 2, "", "jtape: $.ts is no file: *-e*");
    expect("echo 1 >'$'; jtape query '$' '$'", 0, "1\n", "");
}

Test(command, where_is_checked_first_and_loses_no_file)
{
    expect("jtape min --where 'level == 1' absent", 2, "", "<filter>:1:1: expected a query such*");
    expect("jtape min -i --where '@.ts == 1' log.jsonl; wc -l <log.jsonl", 0, "3\n",
           "jtape: --in-place would lose the records that --where leaves out\n");
}

Test(command, each_element_is_a_root)
{
    expect("jtape query --each /items '$.tags[*]' f", 0, "\"x\\\\\"\n", "");
    expect("jtape query --each /items --where '@.price > 2' -r -e '$.id' -e '$.name' f", 0,
           "2\tdrill\n", "");
    expect("jtape min --each /items/0 --where '@ == 1.5' f", 0, "1.50\n", "");
    expect("jtape query --each /none '$' f", 2, "", "*f*");
}

/* Enough for threads, which give records on tapes of their own. */
Test(command, threads_change_no_row)
{
    text lines = {0};
    for (int i = 0; i < 40000; i++)
        text_printf(&lines, "{\"n\":%d,\"s\":\"\\t%d\",\"odd\":%s}\n", i, i, i % 2 ? "true" : "0");
    given("many.jsonl", lines.bytes);
    text_free(&lines);
    expect("for n in 1 3; do jtape query --threads $n --where '@.odd == true' -e '$.n' -e '$.s' "
           "many.jsonl >$n; done; cmp 1 3 && wc -l <3 && tail -1 3",
           0, "20000\n[39999,\"\\t39999\"]\n", "");
}
