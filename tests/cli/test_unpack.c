/* gzip and zstd. */
#include <stdio.h>

#include "cli/expect.h"

static void write_packed_files(void)
{
    run_result r = run_script("echo 1 | gzip | jtape check && zstd --version");
    const int status = r.status;
    run_free(&r);
    if (status != 0) {
        fputs("skipped: compressed input, which needs zlib, libzstd and zstd\n", stderr);
        cr_skip_test();
    }
    expect("seq 300000 | sed 's/.*/{\"n\":&}/' >lines; seq 300000 >numbers; gzip -1 <lines "
           ">l.jsonl.gz; "
           "zstd -q <lines >l.NDJSON.zst",
           0, "", "");
}

TestSuite(unpack, .init = write_packed_files, .timeout = 300);

Test(unpack, files_and_pipes_read_as_their_text_does)
{
    expect("for f in l.*; do for t in 1 3; do jtape get --threads $t /n $f | cmp - numbers && "
           "cat $f | jtape get --threads $t --lines /n | cmp - numbers && "
           "jtape get --lines /n <$f | cmp - numbers || exit; done; done",
           0, "", "");
    expect(
        "echo '{\"a\": [1]}' | gzip >d; jtape check d && jtape min d && jtape get --each /a '' d",
        0, "{\"a\":[1]}\n1\n", "");
    expect("printf '\\377\\3761\\0' | zstd | jtape min; printf 1 | jtape min", 0, "1\n1\n", "");
    expect("echo '[1 2]' | gzip | jtape check", 1, "", "<stdin>:1:4: *");
}

Test(unpack, members_follow_one_another)
{
    expect("for z in gzip zstd; do { printf '[1]\\n[' | $z; printf '' | $z; echo '2]' | $z; } | "
           "jtape min --lines; done",
           0, "[1]\n[2]\n[1]\n[2]\n", "");
    expect("{ echo 1 | gzip; head -c 700 /dev/zero; } | jtape min", 0, "1\n", "");
    expect("{ printf 'P*M\\30\\1\\0\\0\\0x'; echo 1 | zstd; } | jtape min", 0, "1\n", "");
}

Test(unpack, many_files_keep_their_order)
{
    expect("split -l 3000 lines p; gzip -1 p??; jtape get --threads 4 --lines /n p??.gz | cmp - "
           "numbers",
           0, "", "");
}

Test(unpack, damage_comes_after_the_good_records)
{
    expect("for f in l.*; do head -c -2000 $f >cut; jtape get --threads 3 --skip-bad /n cut >got; "
           "echo $?; "
           "[ $(wc -l <got) -gt 250000 ] && head -n $(wc -l <got) numbers | cmp - got; done",
           0, "2\n2\n",
           "jtape: cut: the zstd data is cut short, *jtape: cut: the gzip data is cut short, *");
    expect("{ echo 1 | gzip | head -c -8; printf 12345678; } | jtape min --lines", 2, "1\n",
           "jtape: <stdin>: the gzip data is damaged, so what it gave may be wrong: incorrect data "
           "check\n");
    expect(
        "{ (echo x; seq 999999) | gzip | head -c -8; printf 12345678; } >d; jtape check --lines d; "
        "echo $?; jtape check d",
        2, "2\n", "d:1:1: *data is damaged*d:1:1: *data is damaged*");
    expect("echo x | gzip >d; jtape check --lines d", 1, "", "d:1:1: *");
    expect("{ echo 1 | zstd; echo junk; } | jtape check", 2, "", "*the zstd data is damaged*");
}

Test(unpack, a_huge_text_takes_bounded_memory)
{
    expect(
        "head -c 1M /dev/zero | tr '\\0' ' ' | zstd >m; for i in $(seq 300); do cat m; done >bomb; "
        "echo 1 | zstd >>bomb; jtape min bomb",
        2, "", "jtape: bomb: it unpacks to more than 256M: *");
    expect("jtape check --max-memory 8M bomb", 0, "", "");
}

Test(unpack, output_keeps_up_with_a_slow_pipe)
{
    expect("mkfifo back; { echo '[1]' | gzip; read -r x <back; echo \"[$x$x]\" | gzip; } | "
           "jtape get --lines /0 | { read -r first; echo $first >back; cat; }",
           0, "11\n", "");
}

Test(unpack, what_would_lose_data_is_refused)
{
    expect("cp l.jsonl.gz before; jtape min -i l.jsonl.gz; echo $?; cmp before l.jsonl.gz", 0,
           "2\n", "*it is compressed*");
    expect("jtape min --range :1M l.jsonl.gz", 2, "", "*--range cannot split compressed data\n");
}
