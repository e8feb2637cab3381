#include "cli/expect.h"

static void write_sample(void)
{
    given("f", "{\"a\": [1.50, 1E3, -0, 123456789012345678901234567890],\n"
               " \"s\": \"x\\ty\\u00e9\", \"a/b~\": {\"\": null}}");
}

TestSuite(get, .init = write_sample);

Test(get, prints_json_with_numbers_as_typed)
{
    expect("jtape get /a f", 0, "[1.50,1E3,-0,123456789012345678901234567890]\n", "");
    expect("jtape get /s f", 0, "\"x\\ty\xC3\xA9\"\n", "");
    expect("jtape get /a~1b~0/ f", 0, "null\n", "");
    expect("jtape get --indent 2 /a~1b~0 f", 0, "{\n  \"\": null\n}\n", "");
    expect("echo ' 1.0 ' | jtape get ''", 0, "1.0\n", "");
}

Test(get, raw_changes_strings_alone)
{
    expect("jtape get -r /s f", 0, "x\ty\xC3\xA9\n", "");
    expect("jtape get -r /a/0 f", 0, "1.50\n", "");
    expect("printf '%s' '\"a\\u0000\\u001b\"' | jtape get -r '' | od -An -tx1", 0, " 61 00 1b 0a\n",
           "");
}

Test(get, says_where_the_pointer_leads_nowhere)
{
    expect("jtape get /b/c f", 1, "", "jtape: f: nothing at /b: the root has no such key\n");
    expect("jtape get /a/4 f", 1, "", "jtape: f: nothing at /a/4: /a is an array of length 4\n");
    expect("jtape get /s/0 f", 1, "", "jtape: f: nothing at /s/0: /s is of type string\n");
}

Test(get, a_malformed_pointer_is_a_usage_error)
{
    expect("jtape get .a f", 2, "", "jtape: '.a' is not a JSON Pointer*");
    expect("jtape get /a~2 absent", 2, "", "jtape: '/a~2' is not a JSON Pointer*");
}

Test(get, prints_nothing_of_an_invalid_document)
{
    expect("echo '[1, x]' | jtape get /0", 2, "", "<stdin>:1:5: *");
}

Test(get, a_terminal_gets_no_controls)
{
    given("evil", "\"\\u001b[2J\\u009b\\u007f\\r\\n\\u00e9\"");
    text seen = on_terminal("jtape get -r '' evil; jtape get '' evil");
    cr_expect_str_eq(seen.bytes, "\\u001b[2J\\u009b\\u007f\\r\n\xC3\xA9\n"
                                 "\"\\u001b[2J\\u009b\\u007f\\r\\n\xC3\xA9\"\n");
    text_free(&seen);
}

Test(get, a_value_that_cannot_be_written_spoils_no_other)
{
    expect("{ echo [NaN]; echo \"[$(seq -s, 50000),NaN]\"; echo true; } | "
           "jtape get '' --lines --nan-inf refuse | cut -c1-4",
           0, "[1,2\ntrue\n", "jtape: <stdin>: line 1: *NaN*line 2: *");
}

Test(get, prints_a_scalar_as_min_does)
{
    given("s", "\"\"\n\"plain \x7F \xC3\xA9\"\n \"a\\u0041\\/\\n\" \n\"bad \xFF\"\n\"\\ud800\"\n"
               "-0\n1.50\n-12\n1e999\n123456789012345678901234567890\ntrue\nnull\n");
    expect("o=--replace-bad-unicode; for i in $(seq 40); do cat s; done >s.jsonl; "
           "for k in '' --kernel=scalar --reject-duplicates; do "
           "jtape min $o s.jsonl >want && jtape get $k $o '' s.jsonl | cmp - want || exit 1; "
           "while read -r line; do printf %s \"$line\" | jtape get $k $o ''; done <s >got; "
           "head -n 12 want | cmp - got || exit 1; done; wc -l <want",
           0, "480\n", "");
    expect("printf 'NaN\\n-Infinity\\n1\\n' | jtape get --lines --nan-inf refuse ''", 2, "1\n",
           "*line 1: JSON has no NaN*line 2: JSON has no NaN*");
}
