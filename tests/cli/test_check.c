/* `jtape check`, and the error reports that all commands share. */
#include "cli/expect.h"
#include "support/files.h"

Test(check, is_silent_on_valid_json)
{
    given("a.json", "\xEF\xBB\xBF\r\n{\"a\": [1, 2]}\r\n\r\n");
    expect("jtape check a.json && jtape check <a.json && cat a.json | jtape check -", 0, "", "");
}

Test(check, goes_through_all_files_and_exits_with_the_worst)
{
    given("good", "1");
    given("bad", "[");
    expect("jtape check bad good bad", 1, "", "bad:1:2: *bad:1:2: *");
    expect("jtape check absent bad", 2, "", "jtape: absent: No such file or directory\nbad:1:2: *");
    expect("jtape check .", 2, "", "jtape: .: Is a directory\n");
    expect("jtape check --lines .", 2, "", "jtape: .: Is a directory\n");
    expect("jtape check", 1, "", "<stdin>:1:1: the input is empty*\n");
}

static void expect_report(const char *json, const char *report)
{
    given("f", json);
    expect("jtape check f", 1, "", report);
}

Test(report, has_the_place_the_cause_and_a_caret)
{
    expect_report(
        "{\r\n\t\"a\": 'b',\r\n\"c\": 1}",
        "f:2:7: single quotes are not JSON: use double quotes, or JT_ALLOW_JSON5 (--json5)\n"
        "   \"a\": 'b',\n"
        "        ^\n");
    expect_report("[1, 2", "f:1:6: *\n  [1, 2\n       ^\n");
    expect_report("\xEF\xBB\xBF[x]", "f:1:2: *\n  [x]\n   ^\n");
}

Test(report, the_caret_allows_for_wide_and_combining_characters)
{
    expect_report("[\"\xE6\x97\xA5\xE6\x9C\xAC"
                  "e\xCC\x81\" x]",
                  "f:1:9: *\n  [\"*\" x]\n           ^\n");
}

Test(report, control_bytes_are_made_visible)
{
    expect_report("[\"\xC2\x9B\xE2\x80\xAE\x1B[2J\xFF\"]",
                  "f:1:5: *\n  [\"\\u009b\\u202e\\u001b[2J\\xFF\"]\n                ^\n");
    expect_report("[\"a\tb\"]", "f:1:4: *\n  [\"a\\tb\"]\n     ^\n");
    expect("jtape check \"$(printf 'a\\033b')\"", 2, "", "jtape: a\\u001bb: No such*");
}

Test(report, is_short_on_a_long_line)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", 1000000);
    text_add(&json, "x");
    text_repeat(&json, ",2", 1000000);
    expect_report(json.bytes,
                  "f:1:2000002: *\n"
                  "  ...1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,x,2,2,2,2,2,2,2,2,2,2,2,2,...\n"
                  "                                                 ^\n");
    text_free(&json);
}

Test(check, reads_utf16_as_powershell_writes_it)
{
    scratch_file("a.json", "\xFF\xFE[\0\"\0\xE9\0\"\0]\0\r\0\n\0", 16);
    expect("jtape get -r /0 a.json && jtape get --lines -r /0 a.json", 0, "\xC3\xA9\n\xC3\xA9\n",
           "");
}
