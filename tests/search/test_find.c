/* The command `jtape find`. Its output on a terminal is tested with the viewer. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"

static const char PEOPLE[] = "{\"people\": [{\"name\": \"Ann\", \"tags\": [\"name\"]},\n"
                             " {\"name\": \"Ren\\u00e9\", \"age\": 41}], \"names\": {\"a\": 1}}";

/* Runs in a folder where a.json holds `json`. `complaint` is part of standard error, or NULL. */
static void expect(const char *json, const char *arguments, int status, const char *out,
                   const char *complaint)
{
    const char *const path = scratch_file("a.json", json, strlen(json));
    run_result r =
        run_shell("cd \"$(dirname %s)\" && \"$JTAPE_BUILD/jtape\" find %s", path, arguments);
    cr_expect_eq(r.status, status, "find %s: status %d: %s", arguments, r.status, r.err.bytes);
    cr_expect_str_eq(r.out.bytes, out, "find %s printed:\n%s", arguments, r.out.bytes);
    cr_expect(complaint ? strstr(r.err.bytes, complaint) != NULL : r.err.len == 0, "find %s: %s",
              arguments, r.err.bytes);
    run_free(&r);
}

Test(find, prints_pointer_and_value)
{
    expect(PEOPLE, "name a.json", 0,
           "/people/0/name\t\"name\": \"Ann\"\n/people/0/tags/0\t\"name\"\n"
           "/people/1/name\t\"name\": \"René\"\n/names\t\"names\": {...}\n",
           NULL);
    expect(PEOPLE, "é < a.json", 0, "/people/1/name\t\"René\"\n", NULL);
    expect(PEOPLE, "41 a.json", 0, "/people/1/age\t41\n", NULL);
    expect("-1", "-- -1 a.json", 0, "\t-1\n", NULL);
}

Test(find, options)
{
    expect(PEOPLE, "-i ANN a.json", 0, "/people/0/name\t\"Ann\"\n", NULL);
    expect(PEOPLE, "--values name a.json", 0, "/people/0/tags/0\t\"name\"\n", NULL);
    expect(PEOPLE, "--keys --count name a.json", 0, "3\n", NULL);
    expect(PEOPLE, "--max 1 name a.json", 0, "/people/0/name\t\"name\": \"Ann\"\n", "more than 1");
    expect(PEOPLE, "-c --max 4 name a.json", 0, "4\n", NULL);
    expect(PEOPLE, "-c --json --max 2 name a.json", 0, "{\"count\":2,\"capped\":true}\n", "more");
    expect(PEOPLE, "--json é a.json", 0,
           "{\"pointer\":\"/people/1/name\",\"kind\":\"value\",\"type\":\"string\",\"offset\":57,"
           "\"length\":11,\"text\":\"René\",\"hit\":3}\n",
           NULL);
}

Test(find, exits_as_grep_does)
{
    expect(PEOPLE, "ANN a.json", 1, "", NULL);
    expect(PEOPLE, "-c ANN a.json", 1, "0\n", NULL);
    expect(PEOPLE, "", 2, "", "too few operands");
    expect("[\"a\",]", "a a.json", 2, "", "a.json:1:6");
    expect(PEOPLE, "41 absent.json a.json", 2, "a.json:/people/1/age\t41\n", "absent.json");
    expect(PEOPLE, "-c 41 a.json a.json", 0, "a.json:1\na.json:1\n", NULL);
    expect(PEOPLE, "name a.json >/dev/full", 2, "", "cannot write");
}

Test(find, records)
{
    const char *const lines = "{\"a\": \"x\"}\n[1]\n[\"x\", \"xx\"]\n";
    expect(lines, "--lines x a.json", 0, "1:/a\t\"x\"\n3:/0\t\"x\"\n3:/1\t\"xx\"\n", NULL);
    expect(lines, "--lines --max 1 x a.json", 0, "1:/a\t\"x\"\n", "more than 1");
    expect(lines, "--lines --max 3 -c x a.json", 0, "3\n", NULL);
    expect(lines, "--lines --json xx a.json", 0,
           "{\"line\":3,\"pointer\":\"/1\",\"kind\":\"value\",\"type\":\"string\",\"offset\":21,"
           "\"length\":4,\"text\":\"xx\",\"hit\":0}\n",
           NULL);
    expect("[\n\"x\"\n", "--skip-bad x a.json", 2, "2:\t\"x\"\n", "skipped 1 of 2");
}

Test(find, controls_are_escaped)
{
    expect("{\"k\\t\\u001b\": \"x\\n\\u001b[2J\x7F\\u009b\\u202e\\\"\\\\\"}", "x a.json", 0,
           "/k\\t\\u001b\t\"x\\n\\u001b[2J\\u007f\\u009b\\u202e\\\"\\\\\"\n", NULL);
}

Test(find, a_files_name_is_escaped_once)
{
    scratch_file("b\té", "2", 1);
    scratch_file("c\xE9", "2", 1);
    expect("1", "-c 2 b* c*", 0, "b\\té:1\nc\\xE9:1\n", NULL);
    expect("1", "-c --json 2 b* c*", 0,
           "{\"file\":\"b\\té\",\"count\":1,\"capped\":false}\n"
           "{\"file\":\"c\\\\xE9\",\"count\":1,\"capped\":false}\n",
           NULL);
}

Test(find, a_long_value_is_cut_around_the_hit_between_characters)
{
    text json = {0}, out = {0};
    text_add(&json, "\"");
    text_repeat(&json, "日", 500);
    text_add(&json, "needle");
    text_repeat(&json, "é", 500);
    text_add(&json, "\"");
    text_add(&out, "\t...\"");
    text_repeat(&out, "日", 12);
    text_add(&out, "needle");
    text_repeat(&out, "é", 42);
    text_add(&out, "\"...\n");
    expect(json.bytes, "needle a.json", 0, out.bytes, NULL);
    text_free(&json);
    text_free(&out);
}

Test(find, nothing_is_capped_unless_asked)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", 200000);
    text_add(&json, "1]");
    expect(json.bytes, "-c 1 a.json", 0, "200001\n", NULL);
    expect(json.bytes, "-m 200000 1 a.json | tail -n 1", 0, "/199999\t1\n", "more than 200000");
    expect(json.bytes, "1 a.json | tail -n 1", 0, "/200000\t1\n", NULL);
    text_free(&json);
}
