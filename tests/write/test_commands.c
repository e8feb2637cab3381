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
    expect_alone("echo NaN >f; echo 1 >g; jtape min --nan-inf refuse f g; echo $?", "1\n1\n",
                 "jtape: f: JSON has no NaN*");
    expect_alone("printf '1\\n[NaN]\\n3\\n' | jtape min --lines --nan-inf refuse; echo $?",
                 "1\n3\n1\n", "*: line 2: JSON has no NaN*");
    /* The start of so long a record has gone out already. */
    expect_alone("(echo \"[$(seq -s, 50000),NaN]\"; echo true) | "
                 "jtape min --lines --nan-inf refuse | tail -n 1",
                 "true\n", "*: line 1: JSON has no NaN*");
}

Test(commands, nan_and_the_infinities_come_out_again)
{
    given("f", "{\"loss\":NaN,\"max\":[-Infinity]}");
    given("m", "{\"max\":Infinity}");
    expect("jtape min --allow-nan-inf f", 0, "{\"loss\":NaN,\"max\":[-Infinity]}\n", "");
    expect("jtape get --allow-nan-inf /loss f; jtape get --nan-inf null /loss f", 0, "NaN\nnull\n",
           "");
    expect("jtape fmt --indent 0 --nan-inf null f", 0, "{\"loss\":null,\"max\":[null]}\n", "");
    expect("jtape patch --nan-inf keep --merge -i m f; cat f", 0, "{\"loss\":NaN,\"max\":Infinity}",
           "");
    expect("jtape min --nan-inf zero f", 2, "", "*keep, null or refuse, not 'zero'\n");
    expect("jtape min f", 1, "", "f:1:9: *");
}

Test(commands, sorted_keys_and_tabs)
{
    given("f", "{\"b\":{\"d\":1.0,\"c\":\"é\"},\"a\":[]}");
    expect("jtape min --sort-keys f", 0, "{\"a\":[],\"b\":{\"c\":\"é\",\"d\":1.0}}\n", "");
    expect("jtape get --tab --sort-keys /b f", 0, "{\n\t\"c\": \"é\",\n\t\"d\": 1.0\n}\n", "");
    expect("jtape get --ascii /b/c f", 0, "\"\\u00e9\"\n", "");
    expect("echo [[1]] | jtape fmt --tab", 0, "[\n\t[\n\t\t1\n\t]\n]\n", "");
    expect("jtape fmt --tab --indent 2 f", 2, "", "*--tab does not go with --indent\n");
    expect("jtape fmt -i --lines --tab f", 2, "", "*several lines*");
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
    expect_alone("echo '[NaN]' | jtape min --nan-inf refuse; echo $?", "1\n", "*JSON has no NaN*");
}

Test(commands, in_place_keeps_the_mode_and_follows_a_link)
{
    expect_alone("echo '[ 1.0 ]' >f; chmod 751 f; ln -s f link; jtape min --in-place link; "
                 "echo $?; cat f; stat -c %a f; readlink link; jtape fmt -i f; cat f; ls -A",
                 "0\n[1.0]\n751\nf\n[\n  1.0\n]\nf\nlink\n", "");
    expect_alone("printf '[ 1 ]\\n[ 2 ]\\n' >f.jsonl; jtape min -i f.jsonl; cat f.jsonl",
                 "[1]\n[2]\n", "");
}

Test(commands, in_place_keeps_line_ends)
{
    expect_alone("printf '[\\r\\n1]' >f; jtape fmt -i f; cat f", "[\r\n  1\r\n]\r\n", "");
    expect_alone("printf '[ 1 ]\\r\\n\\r\\n[ 2 ]' >f; jtape min -i --lines f; cat f",
                 "[1]\r\n[2]\r\n", "");
    expect_alone(": >f; jtape min -i --lines f; cat f", "", "");
}

Test(commands, in_place_keeps_utf16_and_its_line_ends)
{
    static const char *const ends[][2] = {{"\\r\\n", "\r\n"}, {"\\n", "\n"}};
    for (size_t i = 0; i < 8; i++) {
        const char *const *const end = ends[i % 2];
        const bool has_last = i & 2;
        const char *const encoding = i & 4 ? "UTF-16BE" : "UTF-16LE";
        text script = {0}, expected = {0};
        /* One byte of U+0A0D is a newline's, and the other a CR's. */
        text_printf(&script,
                    "printf '\\357\\273\\277\"\\340\\250\\215\\360\\237\\230\\200\"%s2%s' | iconv "
                    "-f UTF-8 -t %s >f; "
                    "echo [] >p; jtape patch -i --lines p f; iconv -t UTF-8 -f %s f",
                    end[0], has_last ? end[0] : "", encoding, encoding);
        text_printf(&expected, "\xEF\xBB\xBF\"\xE0\xA8\x8D\xF0\x9F\x98\x80\"%s2%s", end[1],
                    has_last ? end[1] : "");
        expect_alone(script.bytes, expected.bytes, "");
        text_free(&script);
        text_free(&expected);
    }
}

Test(commands, in_place_keeps_a_text_sequence_one)
{
    expect_alone("printf '\\036[ 1 ]\\n\\0362\\n' >f; jtape min -i --lines f; cat f; "
                 "jtape fmt -i --concatenated f; cat f",
                 "\036[1]\n\0362\n\036[\n  1\n]\n\0362\n", "");
}

Test(commands, in_place_says_what_it_changed_beyond_the_layout)
{
    expect_alone(
        "printf '[\"\\351t\\351 \\342\\202\", \"\\\\ud83d\\\\ude00\\\\\\\\ud800\\\\udc00\"]' >f; "
        "jtape min -i --replace-bad-unicode f; echo $?; jtape min -i --replace-bad-unicode f",
        "0\n",
        "jtape: f: 4 bytes that are not UTF-8 were replaced by U+FFFD\n"
        "jtape: f: 1 lone surrogate was replaced by U+FFFD\n");
    expect_alone(
        "printf '\"\\351\"\\n1\\n\"\\351\"\\n' >f; jtape min -i --lines --replace-bad-unicode f",
        "", "jtape: f: 2 bytes *");
    expect_alone("echo '[ 1 ]' >f; ln f g; jtape min -i f; echo $?; cat f g", "0\n[1]\n[ 1 ]\n",
                 "jtape: f: replaced, but its 1 other hard link keeps the old text\n");
}

Test(commands, in_place_on_a_file_that_is_mounted_alone_gives_the_remedy)
{
    run_result probe = run_script("touch a b; unshare -rm mount --bind a b");
    const int status = probe.status;
    run_free(&probe);
    if (status != 0)
        cr_skip_test("this system gives no mount namespace");
    expect_alone("echo '[ 1 ]' >f; : >g; unshare -rm sh -c 'mount --bind f g; jtape min -i g'; "
                 "echo $?; cat f; ls -A",
                 "2\n[ 1 ]\nf\ng\n", "*mount its folder instead*cat NEW > FILE\n");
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
    expect_alone("echo '[ NaN ]' >f; jtape min -i --nan-inf refuse f; echo $?; cat f; ls -A",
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
    expect_alone("\"$JTAPE_BUILD/examples/forward\"",
                 "{\"order\":{\"price\":19.90},\"signed\":{\"to\": \"\\u0041da\"}}", "");
}
