/* Output, messages and status are the same bytes on any number of threads. */
#include "cli/expect.h"

/* 3 MB of lines, the same with three bad ones and a long one, and those as the elements of an
 * array. */
static void write_records(void)
{
    given("p",
          "[{\"op\":\"test\",\"path\":\"/u/k\",\"value\":1},{\"op\":\"remove\",\"path\":\"/s\"}]");
    expect("awk 'BEGIN { for (i = 1; i <= 40000; i++) printf "
           "\"{\\\"id\\\":%d,\\\"u\\\":{\\\"k\\\":%d},\\\"s\\\":\\\"%s%40d\\\"}\\n\", "
           "i, i % 9000 != 0, i % 7 ? \"hay\" : \"n\\\\u0065edle\", i }' >good; "
           "{ head -n 15000 good; printf '[\"%600000s\"]\\n' needle; tail -n +15001 good; } | "
           "sed '25000s/:/;/; 25001s/}$//; 38000s/^/x/' >bad; "
           "for f in good bad; do { echo [; sed '$!s/$/,/' $f; echo ]; } >$f.json; done",
           0, "", "");
}

TestSuite(threads, .init = write_records, .timeout = 300);

/* `command` may use $t. Its two outputs go to one place, and must end as `last_lines` says. */
static void expect_the_same(const char *command, const char *last_lines)
{
    text script = {0};
    text_printf(&script,
                "for t in 1 3 8; do { %s; echo status $?; } >out$t 2>&1; done; "
                "cmp out1 out3 && cmp out1 out8 && tail -n 5 out1",
                command);
    expect(script.bytes, 0, last_lines, "");
    text_free(&script);
}

Test(threads, lines)
{
    expect_the_same("jtape min --threads $t --lines good", "*40000\"}\nstatus 0\n");
    expect_the_same("cat bad | jtape fmt --threads $t --lines", "*}\n<stdin>:25000:6: *status 1\n");
    expect_the_same("jtape get --threads $t --skip-bad /id bad",
                    "*40000\n*skipped 3 of 40001 records\n*in 1 of 39998 records\nstatus 2\n");
    expect_the_same(
        "jtape query --threads $t --lines --where '@.u.k == 0' -r -e '$.id' -e '$.x' good",
        "18000\t\n27000\t\n36000\t\n*$.x matched nothing\nstatus 0\n");
    expect_the_same("jtape patch --threads $t --lines p good 2>&1 | grep -A1 '^jtape'",
                    "*good:36000: not patched*");
    expect_the_same("jtape check --threads $t --skip-bad --range 100K: bad",
                    "*skipped 3 of *status 1\n");
    expect_the_same(
        "cp good f; jtape patch -i --threads $t --lines --merge - f <<END\n{\"s\":0}\nEND\ncat f",
        "*\"s\":0}\nstatus 0\n");
}

Test(threads, find_and_its_limit)
{
    expect_the_same("jtape find --threads $t --lines needle good", "*\n39998:/s\t*status 0\n");
    expect_the_same("jtape find --threads $t --lines -m 3000 --json needle bad",
                    "*{\"line\":20994,*}\njtape: bad: there are more than 3000 *\nstatus 0\n");
    expect_the_same("jtape find --threads $t --skip-bad -m 5000 -c -i NEEDLE bad",
                    "*skipped 2 of 35001 records\n5000\n*more than 5000*status 2\n");
}

Test(threads, elements)
{
    expect_the_same("jtape get --threads $t --each '' --entries /key good.json",
                    "*39999\nstatus 0\n");
    expect_the_same("jtape min --threads $t --each '' bad.json",
                    "*\"id\":24998,*\nbad.json:25001:6: *status 1\n");
    expect_the_same("sed '30001s/,$/ 7,/' good.json | tr -d '\\n' >gap; jtape query -c --threads "
                    "$t --each '' '$' gap",
                    "gap:1:*expected ',' or ']'*status 2\n");
    expect_the_same("cat good.json | jtape patch --threads $t --each '' p 2>&1 | grep -A1 '^jtape'",
                    "*line 36001, element 35999: not patched*");
}

Test(threads, many_files)
{
    expect("head -n 200 good | split -l 1 - d; split -l 500 --additional-suffix .jsonl bad r; echo "
           "'[' >dab",
           0, "", "");
    expect_the_same("echo 5 | jtape get --threads $t '' d* - absent r* good.json", "*status 2\n");
    expect_the_same("jtape find --threads $t -c needle r* d*", "*dhr:0\nstatus 2\n");
    expect_the_same("jtape check --threads $t d* r*", "*rcx.jsonl:500:1: *status 1\n");
}

Test(threads, a_reader_that_has_seen_enough_ends_an_endless_input)
{
    expect("yes '[1]' | jtape min --threads 4 --lines | head -n 3000000 | tail -n 1", 0, "[1]\n",
           "");
    expect("yes '[1]' | jtape find --threads 4 --lines -m 3000000 1 | tail -n 1", 0,
           "3000000:/0\t1\n", "*more than*");
}
