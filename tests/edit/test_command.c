/* jtape patch, and the manual's example. */
#include "cli/expect.h"

static void given_files(const char *doc)
{
    given("p", "[\n {\"op\":\"replace\",\"path\":\"/a\",\"value\":2}]");
    given("m", "{\"a\":2}");
    given("d", doc);
}

Test(command, untouched_numbers_stay_as_typed)
{
    given_files("{\"a\": 1, \"b\": [1.10, 1E+2, -0, 0.12345678901234567890123]}");
    const char *const out = "{\"a\":2,\"b\":[1.10,1E+2,-0,0.12345678901234567890123]}\n";
    expect("jtape patch p d", 0, out, "");
    expect("jtape patch p <d", 0, out, "");
    expect("jtape patch - d <p", 0, out, "");
    expect("jtape patch --merge m d", 0, out, "");
    expect("jtape patch --indent 1 p m", 0, "{\n \"a\": 2\n}\n", "");
}

Test(command, the_numbers_of_the_patch_stay_as_typed)
{
    given("p", "[{\"op\":\"add\",\"path\":\"/a\",\"value\":[19.90,-0,0.12345678901234567890123]},"
               "{\"op\":\"test\",\"path\":\"/a/0\",\"value\":1.99e1},"
               "{\"op\":\"copy\",\"from\":\"/a/0\",\"path\":\"/b\"}]");
    given("m", "{\"a\":{\"b\":20.00},\"c\":1E-999}");
    given("d", "{}");
    expect("jtape patch p d", 0, "{\"a\":[19.90,-0,0.12345678901234567890123],\"b\":19.90}\n", "");
    expect("jtape patch --merge m d", 0, "{\"a\":{\"b\":20.00},\"c\":1E-999}\n", "");
}

Test(command, a_test_compares_digits)
{
    given("p", "[{\"op\":\"test\",\"path\":\"\",\"value\":9007199254740993.0}]");
    expect("echo 9007199254740993 | jtape patch p", 0, "9007199254740993\n", "");
    expect("echo 9007199254740992 | jtape patch p", 1, "", "*the test does not hold*");
}

Test(command, a_failure_prints_no_document_and_shows_the_operation)
{
    given_files("{}");
    given("cut", "[");
    expect("jtape patch p d", 1, "", "jtape: d: not patched\np:2:2: \"path\" names a key*");
    expect("jtape patch m d", 1, "", "*use --merge*");
    expect("jtape patch cut d", 1, "", "cut:1:*");
    expect("jtape patch p cut", 1, "", "cut:1:*");
    expect("jtape patch absent d", 2, "", "jtape: absent: *");
    expect("jtape patch - <p", 2, "", "*both come from standard input\n");
}

Test(command, each_record_is_patched)
{
    given_files("{\"a\":0,\"b\":1.0}\n{}\n{\"a\":[]}\n");
    expect("jtape patch --lines p d", 1, "{\"a\":2,\"b\":1.0}\n{\"a\":2}\n", "*d:2: not patched*");
}

Test(command, in_place_replaces_all_or_nothing)
{
    given_files("{\"a\":1}");
    expect("jtape patch -i p d && cat d", 0, "{\"a\":2}", "");
    given("d", "{\"a\":1}\n{}\n");
    expect("jtape patch -i --lines p d || cat d", 0, "{\"a\":1}\n{}\n", "*not patched*");
}

static void expect_layout(const char *options, const char *before, const char *after)
{
    text script = {0};
    given("d", before);
    text_printf(&script, "jtape patch -i --merge %s m d && cat d", options);
    expect(script.bytes, 0, after, "");
    text_free(&script);
}

Test(command, in_place_keeps_the_layout)
{
    given("m", "{\"a\":[2]}");
    expect_layout("", "{\n    \"a\": 1\n}\n", "{\n    \"a\": [\n        2\n    ]\n}\n");
    expect_layout("", "\xEF\xBB\xBF{\r\n\t\"a\": 1\r\n}",
                  "\xEF\xBB\xBF{\r\n\t\"a\": [\r\n\t\t2\r\n\t]\r\n}");
    expect_layout("", "\n  {\n\n   \"a\": 1\n  }\n", "\n  {\n\n   \"a\": [\n    2\n   ]\n  }\n");
    expect_layout("", "{\r\"a\": 1\r}\r", "{\r\"a\": [\r2\r]\r}\r");
    expect_layout("", "{\n}", "{\n  \"a\": [\n    2\n  ]\n}");
    expect_layout("", "{\"b\":\"\\n\\t\"}\r\n", "{\"b\":\"\\n\\t\",\"a\":[2]}\r\n");
    expect_layout("--indent 0", "{\r\n  \"a\": 1\r\n}\r\n", "{\"a\":[2]}\r\n");
    expect_layout("--tab", "{\n  \"a\": 1\n}", "{\n\t\"a\": [\n\t\t2\n\t]\n}");
    expect_layout("--lines", "{ }\r\n\n {} \n{}", "{\"a\":[2] }\r\n\n {\"a\":[2]} \n{\"a\":[2]}");
    expect_layout("--sort-keys", "{\n\t\"b\": 1\n}", "{\n\t\"a\": [\n\t\t2\n\t],\n\t\"b\": 1\n}");
    expect_layout("--concatenated", "{}\n{\n \"a\":1}\n{}\n",
                  "{\"a\":[2]}\n{\n \"a\":[\n  2\n ]}\n{\"a\":[2]}\n");
    expect_layout("--lines", "", "");
    expect_layout("--lines", "\036{}\n\036{\n \"a\":1}",
                  "\036{\"a\":[2]}\n\036{\n \"a\":[\n  2\n ]}");
}

Test(command, in_place_keeps_comments)
{
    given("m", "{\"a\":2}");
    given("d.jsonc", "// c\n{\n  \"a\": 1, // A\n  \"b\": [1, \"\\u0041\"],\n}\n");
    expect("jtape patch -i --merge m d.jsonc; cat d.jsonc", 0,
           "// c\n{\n  \"a\": 2, // A\n  \"b\": [1, \"\\u0041\"],\n}\n", "");
    expect("jtape patch -i --merge --tab m d.jsonc", 2, "", "*would lose its comments\n");
    expect("jtape fmt -i d.jsonc", 2, "", "*would lose its comments\n");
    expect("echo \"['\\\"//', ]\" >e.json5; jtape min -i e.json5; cat e.json5", 0, "[\"\\\"//\"]\n",
           "");
    given("l.jsonl", "// \U0001F600\u00E9\n{\"\u20AC\U0001F600\":0} // d\r\n\n{}\n// e");
    const char *const patched = "// \U0001F600\u00E9\n{\"\u20AC\U0001F600\":0,\"a\":2} // d\r\n\n"
                                "{\"a\":2}\n// e";
    expect("iconv -f UTF-8 -t UTF-16 l.jsonl >w.jsonl; "
           "jtape patch -i --allow-comments --merge m l.jsonl w.jsonl; cat l.jsonl",
           0, patched, "");
    expect("iconv -f UTF-16 -t UTF-8 w.jsonl", 0, patched, "");
    expect("jtape min -i --allow-comments l.jsonl", 2, "", "*comments between records\n");
}

Test(command, records_that_become_numbers_stay_apart)
{
    given("p", "[{\"op\":\"replace\",\"path\":\"\",\"value\":1}]");
    given("d", "{}{} {}");
    expect("jtape patch -i --concatenated p d; cat d", 0, "1\n1 1", "");
    given("d", "\036{}\n\036{}\036{}");
    expect("jtape patch -i --lines p d; cat d", 0, "\0361\n\0361\n\0361\n", "");
}

Test(command, json5_by_name_or_by_option)
{
    given("a.json5", "{k: 'v\"', n: [+.5, 0xF], t: \"a\tb\"}");
    given("b.json", "{k: 1}");
    given("c.JSONC", "[1, /**/]");
    expect("jtape check a.json5 c.JSONC && jtape check --json5 b.json", 0, "", "");
    expect("jtape min --threads 1 a.json5 b.json c.JSONC", 1,
           "{\"k\":\"v\\\"\",\"n\":[0.5,15],\"t\":\"a\\tb\"}\n[1]\n", "b.json:1:2: *--json5*");
    expect("jtape query -e '$.k' -e '$.n[*]' -e '$.t' a.json5", 0,
           "[\"v\\\"\",[0.5,15],\"a\\tb\"]\n", "");
    expect("jtape get /k a.json5; jtape get /n/1 a.json5", 0, "\"v\\\"\"\n15\n", "");
    expect("echo '[NaN]' | jtape min --json5", 1, "", "*--nan-inf null*");
    expect("echo '[NaN]' | jtape min --json5 --nan-inf null", 0, "[null]\n", "");
    expect("jtape find v a.json5", 2, "", "*JSON5 cannot be searched*");
    expect("jtape min --each '' a.json5", 2, "", "*JSON5 *not as records\n");
}

Test(command, delete_leaves_a_record_without_the_path_alone)
{
    given("l.jsonl", "{\"user\":{\"pw\":1,\"n\":1.0}}\n{\"x\": 1}\n7\n");
    expect("jtape delete '$.user.pw' l.jsonl", 0, "{\"user\":{\"n\":1.0}}\n{\"x\":1}\n7\n", "");
    expect("jtape delete -i '$.user.pw' l.jsonl; cat l.jsonl", 0,
           "{\"user\":{\"n\":1.0}}\n{\"x\": 1}\n7\n", "");
    expect("jtape delete -i '$' l.jsonl", 2, "", "*the root cannot be deleted*");
    expect("jtape delete '$[' l.jsonl", 2, "", "<query>:1:*");
}

static void expect_deleted(const char *path, const char *before, const char *after)
{
    text script = {0};
    given("d", before);
    text_printf(&script, "jtape delete -i '%s' d && cat d", path);
    expect(script.bytes, 0, after, "");
    text_free(&script);
}

Test(command, delete_takes_nested_neighbouring_and_repeated_nodes)
{
    expect_deleted("$[?@ > 1]", "[2, 3, 1, 4, 5, 0, 6]", "[1, 0]");
    expect_deleted("$[3,0,0,-1,1:3]", "[0,1,2,3,4,5]", "[4]");
    expect_deleted("$..a", "{\"a\":{\"a\":1},\"b\":[{\"a\":[{\"a\":2}],\"c\":3}]}",
                   "{\"b\":[{\"c\":3}]}");
    expect_deleted("$..[0]", "[[1,2],[[3,4],5,[6]]]", "[[5,[]]]");
    expect_deleted("$.u.pw", "{\"u\":{\"pw\":1},\"v\":0,\"u\":{\"pw\":2,\"pw\":3}}",
                   "{\"v\":0,\"u\":{}}");
    expect_deleted("$[?@ == 1]", "{\"a\":1,\"a\":2}", "{\"a\":2}");

    text many = {0};
    for (size_t i = 0; i < 100; i++)
        text_printf(&many, "%c\"%zu\":%zu", i ? ',' : '{', i % 50, i);
    text_add(&many, "}");
    expect_deleted("$[?@ > 50]", many.bytes, "{\"0\":0,\"0\":50}");
    text_free(&many);
}

Test(command, a_json_patch_is_refused_as_a_merge_patch)
{
    given("p", "[{},{\"op\":\"remove\",\"path\":\"/a\"}]");
    given("d", "{\"a\":1}\n");
    expect("jtape patch --merge p d", 2, "", "jtape: p is a JSON Patch, *: leave out --merge\n");
    expect("jtape patch --merge -i p d || cat d", 0, "{\"a\":1}\n", "*leave out --merge\n");
    expect("echo '[{\"op\":1}]' | jtape patch --merge - d", 0, "[{\"op\":1}]\n", "");
}

Test(command, a_merge_in_place_needs_two_objects)
{
    given("d", "{\"a\":1}\n");
    given("m", "{\"pw\":null}");
    given("list", "[{\"pw\":1}]\n");
    given("l.jsonl", "{\"pw\":1}\n7\n");
    expect(
        "for m in [] null 1 '\"s\"'; do echo $m | jtape patch --merge -i - d; echo $?; done; cat d",
        0, "2\n2\n2\n2\n{\"a\":1}\n", "jtape: <stdin> is no object, *this array *is {}\n*");
    expect("jtape patch --merge -i m list l.jsonl; echo $?; cat list l.jsonl", 0,
           "2\n[{\"pw\":1}]\n{\"pw\":1}\n7\n",
           "jtape: list: not replaced: *this array*--each ''\njtape: l.jsonl: line 2: *integer*");
}

Test(command, patches_of_one_file_take_turns, .timeout = 120)
{
    given("p", "[{\"op\":\"add\",\"path\":\"/-\",\"value\":1}]");
    given("d", "[]");
    expect(
        "for w in 1 2 3 4; do (for i in $(seq 10); do jtape patch -i p d || echo no; done) & done; "
        "wait; jtape query -c '$[*]' d",
        0, "40\n", "");
}

static void given_doublings(size_t count)
{
    text patch = {0};
    text_add(&patch, "[");
    text_repeat(&patch, "{\"op\":\"copy\",\"from\":\"\",\"path\":\"/-\"},", count);
    patch.bytes[patch.len - 1] = ']';
    given("p", patch.bytes);
    text_free(&patch);
}

Test(command, growth_has_a_default_limit_and_an_option)
{
    given_doublings(40);
    expect("printf '[\"%04000d\"]\\n' 0 0 >d; jtape patch --lines p d", 2, "",
           "jtape: d:1: not patched\np:1:*: the document would grow by more than 67* bytes: "
           "--max-growth sets a higher limit\n");
    expect("head -n 1 d | jtape patch --max-memory 1M p", 2, "", "*would pass --max-memory\n");
    given_doublings(8);
    expect("head -n 1 d | jtape patch --max-growth 900K p", 2, "", "*more than 921600 bytes*");
    expect("head -n 1 d | jtape patch --max-growth 2M p | wc -c", 0, "1025280\n", "");
}

Test(command, growth_by_indentation_is_limited_too)
{
    text patch = {0};
    text_add(&patch, "{\"a\":");
    text_repeat(&patch, "[", 2000);
    text_repeat(&patch, "]", 2000);
    text_add(&patch, "}");
    given("m", patch.bytes);
    given("d", "{\n  \"a\":1\n}");
    expect(
        "jtape patch -i --merge --max-growth 1M m d; cat d; ls -A", 0, "{\n  \"a\":1\n}d\nm\n",
        "jtape: d: the new text is longer than 1048587 bytes: --max-growth sets a higher limit\n");
    text_free(&patch);
}

Test(example, edit)
{
    run_result r = run_program((const char *[]){built_path("examples/edit"), NULL}, "", 0);
    cr_assert_eq(r.status, 0);
    cr_assert_str_eq(r.out.bytes,
                     "{\"user\":{\"name\":\"Ada\",\"roles\":[\"admin\"]},\"visits\":2}");
    run_free(&r);
}
