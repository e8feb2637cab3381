/* The options for records. */
#include "cli/expect.h"

static void write_samples(void)
{
    given("good.jsonl", "\xEF\xBB\xBF{\"q\":1}\r\n\r\n{\"r\":2}\n{\"q\":3.0}");
    given("bad.jsonl", "{\"q\":1}\n{\"q\":\n{\"q\":3}\n{\"q\":\"cut");
}

TestSuite(lines, .init = write_samples);

Test(lines, are_asked_for_or_implied_by_the_name)
{
    expect("jtape check good.jsonl && jtape check --lines <good.jsonl", 0, "", "");
    expect("cp good.jsonl a.NDJSON; jtape check a.NDJSON", 0, "", "");
    expect("jtape check <good.jsonl", 1, "", "<stdin>:3:1: *--lines*");
    expect("jtape check --lines", 0, "", "");
}

Test(lines, get_counts_the_records_that_lack_the_value)
{
    expect("jtape get /q good.jsonl", 0, "1\n3.0\n", "jtape: nothing at /q in 1 of 3 records\n");
    expect("jtape get /z good.jsonl", 1, "", "jtape: nothing at /z in 3 of 3 records\n");
    expect("jtape get --lines /z", 1, "", "jtape: nothing at '/z': there are no records\n");
}

Test(lines, the_first_bad_one_stops_the_file)
{
    expect("jtape get /q bad.jsonl 2>&1 | sed 's/: .*//'", 0,
           "1\nbad.jsonl:2:6\n  {\"q\":\n       ^\n", "");
    expect("jtape check bad.jsonl", 1, "", "bad.jsonl:2:6: *");
}

Test(lines, skip_bad_reports_each_and_still_fails)
{
    expect("jtape get --skip-bad /q bad.jsonl", 2, "1\n3\n",
           "bad.jsonl:2:6: *bad.jsonl:4:10: *jtape: bad.jsonl: skipped 2 of 4 records\n");
    expect("printf '1\\n12345\\n2\\n' | jtape get --skip-bad --max-record 4 ''", 2, "1\n2\n",
           "<stdin>:2:1: *--max-record*");
}

Test(lines, skip_bad_shows_the_first_few_unless_all_are_asked_for)
{
    expect("yes x | head -n 99 >x; echo 1 >>x; jtape min --skip-bad x 2>&1 | grep -v '^ '", 0,
           "x:1:1: *x:5:1: expected a value*quotes\n1\njtape: x: skipped 99 of 100 records\n"
           "jtape: x: only the first 5 are shown: --all-errors shows each\n",
           "");
    expect("jtape min --skip-bad --all-errors x 2>&1 | grep -c '^x:'", 0, "99\n", "");
}

Test(lines, skip_bad_stops_at_trouble_that_every_line_would_meet)
{
    expect("jtape info --gpu off | grep -q 'ernel: *scalar' && echo 1 && exit 2; "
           "JTAPE_PLUGIN_PATH=/none jtape check --skip-bad --gpu on good.jsonl 2>err; s=$?; "
           "wc -l <err; exit $s",
           2, "1\n", "");
}

Test(lines, the_output_is_not_read_as_input)
{
    expect("echo 1 >a.jsonl; ulimit -f 100; jtape get '' a.jsonl b.jsonl >b.jsonl; echo $?; "
           "jtape min --lines <a.jsonl >>a.jsonl; echo $?; cat a.jsonl b.jsonl",
           0, "2\n2\n1\n1\n", "jtape: b.jsonl: *also the output*jtape: <stdin>: *also the output*");
}

Test(lines, ranges_that_meet_share_the_file_out)
{
    expect("seq 1 12 >f; for cut in 0 1 2 3 19 20 21 27 99; do "
           "{ jtape get '' --range :$cut f; cat f | jtape get '' --range $cut:; } | cmp - f; done",
           0, "", "");
    expect("jtape get /q --range 1:2 bad.jsonl", 0, "", "");
    expect("jtape check --range 1:14 bad.jsonl", 1, "", "bad.jsonl:+1:6: * (at byte 13)\n*");
}

Test(lines, concatenated_documents)
{
    expect("printf '[\\n1\\n]' | jtape check --lines", 1, "",
           "<stdin>:1:2: *use --concatenated, or --each *\n");
    expect("printf '{\\n\"q\": 1\\n}{\"q\":2} [x' | jtape get --concatenated /q", 2, "1\n2\n",
           "<stdin>:3:11: *");
}

Test(lines, threads_keep_the_order)
{
    expect("seq 1 200000 >n; sed 's/.*/{\"q\":&}/' n >f.jsonl; jtape get --threads 4 /q f.jsonl | "
           "cmp - n && "
           "cat f.jsonl | jtape get --threads 4 --lines /q | cmp - n",
           0, "", "");
}

/* The second line is sent only when the first one's result has come out at the far end. */
Test(lines, output_keeps_up_with_a_slow_pipe, .timeout = 300)
{
    expect(
        "mkfifo back; { echo '[1]'; read -r x <back; echo \"[$x$x]\"; } | jtape get --lines /0 | "
        "{ read -r first; echo $first >back; cat; }",
        0, "11\n", "");
}

#define LONG_JOB "{ seq 1 50000; sleep 1.2; seq 1 50000; } | jtape check --lines"

Test(lines, a_long_job_shows_progress_on_a_terminal_alone)
{
    text seen = on_terminal(LONG_JOB);
    cr_expect(strstr(seen.bytes, " records, ") && !strcmp(seen.bytes + seen.len - 2, " \r"), "%s",
              quoted(seen.bytes, seen.len));
    text_free(&seen);
    expect(LONG_JOB, 0, "", "");
}

Test(lines, compressed_data_is_named_and_not_read_on)
{
    given("z", "\x04\x22\x4D\x18\n1\n");
    given("b", "BZh9");
    given("x", "\xFD\x37\x7A\x58\x5A");
    expect("jtape get --skip-bad '' z", 2, "", "z:1:1: this is LZ4 data*lz4 -dc\n");
    expect("{ cat b; yes; } | jtape check", 1, "", "<stdin>:1:1: this is bzip2 data*");
    expect("{ cat x; yes; } | jtape min", 1, "", "<stdin>:1:1: this is xz data*");
    expect("truncate -s 9M z; jtape min --max-memory 1M z", 1, "", "z:1:1: this is LZ4 data*");
}

Test(lines, a_build_without_zlib_and_libzstd_names_their_formats_too)
{
    expect("gzip <good.jsonl | jtape-plain min", 1, "", "<stdin>:1:1: this is gzip data*");
    expect("zstd <good.jsonl >z; jtape-plain check z", 1, "", "z:1:1: this is zstd data*");
}

Test(lines, the_record_after_a_rotated_logs_nuls_is_kept)
{
    expect("truncate -s 1M log; cat good.jsonl >>log; jtape get --skip-bad --max-record 1K /q log",
           2, "1\n3.0\n", "log:1:1: NUL bytes*rotation*skipped 1 of 4 records\n*");
}

Test(lines, no_message_advises_what_is_given_or_cannot_be)
{
    expect("echo '2031-01-02T03:04:05Z {}' | jtape check --lines", 1, "", "*:1:5: not a decimal*");
    expect("jtape patch --lines good.jsonl good.jsonl", 1, "", "*:3:1: *only one is wanted\n*");
}

Test(lines, a_json_text_sequence_is_read)
{
    given("s", "\x1E{\"q\":\n1}\n\x1E{\"q\n\x1E{\"q\":2}\n");
    expect("jtape get --skip-bad /q s", 2, "1\n2\n", "s:3:5: *");
    expect("jtape check s", 1, "", "s:1:1: *RFC 7464*--lines*");
}

Test(each, gives_the_elements_to_every_command_for_records)
{
    given("d", "{\"meta\":1,\"data\":[{\"q\":1.0},\n{\"q\":\"x\"}]}");
    given("p", "{\"r\":2}");
    expect("jtape check --each /data d && jtape get --each /data /q d", 0, "1.0\n\"x\"\n", "");
    expect("jtape min --each '' d", 0, "1\n[{\"q\":1.0},{\"q\":\"x\"}]\n", "");
    expect("jtape fmt --each /data/0 <d", 0, "1.0\n", "");
    expect("jtape patch --merge p --each /data d", 0,
           "{\"q\":1.0,\"r\":2}\n{\"q\":\"x\",\"r\":2}\n", "");
    expect("jtape find x --each /data d", 0, "2:/q\t\"x\"\n", "");
}

Test(each, entries_have_the_keys_or_the_indices)
{
    given("d", "{\"a\\n\":[1.0,\"x\"],\"b\":{}}");
    expect("jtape min --each '' --entries d", 0,
           "{\"key\":\"a\\n\",\"value\":[1.0,\"x\"]}\n{\"key\":\"b\",\"value\":{}}\n", "");
    expect("jtape query --each '' --entries --where '@.value[0]==1' '$.key' d", 0, "\"a\\n\"\n",
           "");
    expect("echo '[5,\"x\"]' | jtape get --each '' --entries /key", 0, "0\n1\n", "");
    expect("jtape find --json x --each '' --entries d", 0, "*\"offset\":26,*", "");
    expect("jtape min --entries d", 2, "", "*needs --each*");
}

Test(each, reads_documents_one_after_another)
{
    given("d", "{\"data\":[1,2]}\n{\"data\":null}\n{\"data\":[3]}\n{\"next\":null}\n");
    expect("jtape min --each /data --lines d", 0, "1\n2\n3\n", "");
    expect("tr -d '\\n' <d | jtape get --each /data --concatenated --entries /key", 0, "0\n1\n0\n",
           "");
    expect("jtape min --each /date --lines d", 1, "",
           "jtape: d: --each finds nothing at '/date'\n");
    expect("(cat d; echo '{\"data\":[4,]}') | jtape min --each /data --lines", 1, "1\n2\n3\n4\n",
           "<stdin>:5:12: a trailing comma*");
    expect("cp d d.jsonl; jtape min --each /data d.jsonl", 0, "1\n2\n3\n", "");
    expect("jtape min --each /data/0 d.jsonl", 1, "", "d.jsonl:1:1: *no array or object*");
    expect("jtape min --each /data d", 1, "1\n2\n", "d:2:1: a second document*");
}

Test(each, says_what_is_wrong)
{
    given("d", "{\"data\":[1,\n2 3]}");
    expect("jtape min --each /data d", 1, "1\n2\n",
           "d:2:3: expected ',' or ']' after the element\n*^\n");
    expect("echo '{}' | jtape min --each /x", 1, "",
           "jtape: <stdin>: --each finds nothing at '/x'\n");
    expect("echo '{\"x\":1}' | jtape min --each /x", 1, "",
           "jtape: <stdin>: --each finds no array or object at '/x'\n");
    expect("echo '[1]' | jtape min --each /", 1, "", "jtape: <stdin>: *the root is ''\n");
    expect("jtape min --each data d d", 2, "",
           "jtape: --each takes a JSON Pointer, such as /data/items or '' for the root, not "
           "'data'\nTry *");
    expect("jtape min --each '' --skip-bad d", 2, "", "*--each does not go with*");
    expect("jtape min -i --each /data d", 2, "", "*would lose the document*");
}

Test(lines, a_document_read_in_the_wrong_way_is_told_of_each)
{
    expect("printf '[\\n1]' | jtape min --lines", 1, "", "*or --each '' for an array's elements\n");
    expect("printf '{\\n}' | jtape min --lines", 1, "", "*use --concatenated\n");
    expect("(echo [; seq -s, 99999; echo ]) >big; jtape min --max-memory 256K big", 2, "",
           "*\njtape: it was read whole: --each*");
}

Test(lines, a_message_tells_apart_the_elements_of_one_line)
{
    given("d", "[{\"a\":1},{\"b\":NaN}]");
    given("p", "[{\"op\":\"remove\",\"path\":\"/a\"}]");
    expect("jtape patch p --allow-nan-inf --each '' d", 1, "{}\n",
           "jtape: d: line 1, element 1: not patched\n*");
    expect("jtape min --nan-inf refuse --each '' d", 1, "{\"a\":1}\n",
           "jtape: d: line 1, element 1: *");
    expect("jtape min --max-work 1 --where '@.a > 0' --each '' d", 2, "",
           "jtape: d: line 1, element 0: *");
}

Test(lines, a_stray_separator_costs_no_record_and_hides_no_line)
{
    expect("printf '\\036[1]\\n[2]\\n[3]\\n' | jtape min --skip-bad", 1, "[1]\n[2]\n[3]\n",
           "<stdin>:2:1: no record separator*skipped 1 of 4 records\n");
    expect("printf '\\036[1\\n[2]\\n[3]\\n' | jtape min --skip-bad", 1, "",
           "*skipped 1 of 1 records, which take 3 lines\n");
}

Test(lines, a_search_tells_an_error_from_no_match)
{
    expect("jtape query -c '$.q' bad.jsonl good.jsonl", 2, "", "bad.jsonl:2:6: *");
    expect("jtape query -c --skip-bad '$.q' bad.jsonl", 2, "2\n", "*skipped 2 of 4*");
    expect("jtape query -c '$.z' good.jsonl", 1, "0\n", "");
    expect("echo '[1,2,3,4,5,6,7,8,9]' >long; echo '[0]' >short; jtape query --max-work 6 '$[*]' "
           "long short | tail -n 1",
           0, "0\n", "jtape: long: *--max-work*");
}

Test(lines, a_row_tells_null_from_its_name_and_notes_an_idle_column)
{
    given("r", "{\"a\":null,\"b\":\"null\",\"c\":\"x\\u0000\"}");
    expect("jtape query -r -e '$.a' -e '$.b' -e '$.c' -e '$.d' r", 0, "\tnull\tx\\0\t\n",
           "jtape: the column $.d matched nothing\n");
}
