/* jtape fmt and jtape min, run from a shell in an empty folder. */
#include "cli/expect.h"

/* Scripts print the exit statuses that matter themselves. */
static void expect_alone(const char *script, const char *out, const char *err)
{
    text line = {0};
    text_printf(&line, "mkdir empty && cd empty || exit; (%s); rm -r \"$PWD\"", script);
    expect(line.bytes, 0, out, err);
    text_free(&line);
}

Test(commands, numbers_stay_as_typed)
{
    expect_alone(
        "echo ' [1.10, 1E+2, -0, 1e999, 100000000000000000000000, \"\\u0041\"]' | jtape min",
        "[1.10,1E+2,-0,1e999,100000000000000000000000,\"A\"]\n", "");
    expect_alone("echo '{\"b\":[1.0],\"a\":{}}' >f; jtape fmt f; jtape fmt --indent 1 - <f; "
                 "jtape fmt --indent 0 f",
                 "{\n  \"b\": [\n    1.0\n  ],\n  \"a\": {}\n}\n"
                 "{\n \"b\": [\n  1.0\n ],\n \"a\": {}\n}\n{\"b\":[1.0],\"a\":{}}\n",
                 "");
}

Test(commands, what_cannot_be_written_is_named_and_the_rest_goes_on)
{
    expect_alone("echo NaN >f; echo 1 >g; jtape min --allow-nan-inf f g; echo $?", "1\n1\n",
                 "jtape: f: JSON has no NaN*");
    expect_alone("printf '1\\n[NaN]\\n3\\n' | jtape min --lines --allow-nan-inf; echo $?",
                 "1\n3\n1\n", "*: line 2: JSON has no NaN*");
    /* The start of so long a record has gone out already. */
    expect_alone("(echo \"[$(seq -s, 50000),NaN]\"; echo true) | "
                 "jtape min --lines --allow-nan-inf | tail -n 1",
                 "true\n", "*: line 1: JSON has no NaN*");
}

Test(commands, a_file_of_a_megabyte)
{
    expect_alone("echo \"[$(LC_ALL=C seq -s, 1.50 1 100000)]\" >f; jtape fmt f >g; jtape min g | "
                 "cmp - f; wc -l <g",
                 "100001\n", "");
}

Test(commands, escaping_options)
{
    expect_alone("echo '\"é<\"' >f; jtape min --ascii f; jtape fmt --html-safe f",
                 "\"\\u00e9<\"\n\"é\\u003c\"\n", "");
}

Test(commands, lines)
{
    expect_alone("printf '[ 1.50 ]\\n\\n{ }\\n' >f; jtape min --lines f; jtape fmt --lines f",
                 "[1.50]\n{}\n[\n  1.50\n]\n{}\n", "");
    expect_alone("printf '1\\n[x]\\n2\\n' >f; jtape min --lines f; echo $?", "1\n1\n", "*f:2:2: *");
}

Test(commands, errors)
{
    expect_alone("echo '[1,]' >f; jtape min f; echo $?", "1\n", "*f:1:4: *");
    expect_alone("echo 1 | jtape fmt --indent 17; echo $?", "2\n", "*--indent*");
    expect_alone("echo 1 | jtape min >/dev/full; echo $?", "2\n", "*No space left*");
    expect_alone("echo '[NaN]' | jtape min --allow-nan-inf; echo $?", "1\n", "*JSON has no NaN*");
}

Test(commands, in_place_keeps_the_mode_and_follows_a_link)
{
    expect_alone("echo '[ 1.0 ]' >f; chmod 751 f; ln -s f link; jtape min --in-place link; "
                 "echo $?; cat f; stat -c %a f; readlink link; jtape fmt -i f; cat f; ls -A",
                 "0\n[1.0]\n751\nf\n[\n  1.0\n]\nf\nlink\n", "");
    expect_alone("printf '[ 1 ]\\n[ 2 ]\\n' >f.jsonl; jtape min -i f.jsonl; cat f.jsonl",
                 "[1]\n[2]\n", "");
}

Test(commands, in_place_is_a_rename)
{
    expect_alone("echo '[ 1 ]' >f; exec 3<f; jtape min -i f; cat f - <&3", "[1]\n[ 1 ]\n", "");
}

Test(commands, in_place_leaves_the_file_alone_on_any_error)
{
    expect_alone("echo '[ 1,' >bad; echo '[ 2 ]' >good; jtape min -i bad good; echo $?; "
                 "cat bad good; ls -A",
                 "1\n[ 1,\n[2]\nbad\ngood\n", "*bad:*");
    expect_alone("(seq 50000; echo x) >f; cp f g; jtape min -i --lines f; echo $?; cmp f g; ls -A",
                 "1\nf\ng\n", "*f:50001:1: *");
    expect_alone("echo '[ NaN ]' >f; jtape min -i --allow-nan-inf f; echo $?; cat f; ls -A",
                 "1\n[ NaN ]\nf\n", "*JSON has no NaN*");
    expect_alone(
        "seq 50000 >f; cp f g; (ulimit -f 8; jtape min -i --lines f; echo $?); cmp f g; ls -A",
        "2\nf\ng\n", "*File too large*");
}

Test(commands, in_place_refuses_what_would_lose_data)
{
    expect_alone("echo 1 | jtape min -i; echo $?", "2\n", "*needs a file*");
    expect_alone("echo 1 | jtape min -i -; echo $?", "2\n", "*standard input*");
    expect_alone("jtape min -i absent; echo $?; ls -A", "2\n", "*No such file*");
    expect_alone("mkfifo p; jtape min -i p; echo $?", "2\n", "*not a regular file*");
    expect_alone("echo x >f; jtape min -i --lines --skip-bad f; echo $?; cat f", "2\nx\n",
                 "*lose*");
    expect_alone("echo '1 //' >f; jtape min -i --allow-comments f; cat f", "1 //\n", "*lose*");
    expect_alone("echo '[1]' >f.jsonl; jtape fmt -i f.jsonl; cat f.jsonl", "[1]\n",
                 "*several lines*");
}

Test(commands, the_manuals_example)
{
    expect_alone("\"$JTAPE_BUILD/examples/reply\"",
                 "[{\"sku\":\"A-1\",\"qty\":2}]\n"
                 "{\n  \"id\": 7,\n  \"note\": \"ships \\\"today\\\"\",\n  \"total\": 19.9\n}\n",
                 "");
}
