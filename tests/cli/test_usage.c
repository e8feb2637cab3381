/* Options, help and exit statuses. */
#include "cli/expect.h"
#include "jtape.h"
#include "support/files.h"

Test(usage, help_and_version)
{
    expect("jtape --version", 0, "jtape " JT_VERSION "\n", "");
    expect("jtape --help", 0, "Usage: jtape COMMAND*\n  check *\n  get *Exit status*", "");
    expect("jtape get --help", 0,
           "Usage: jtape get [OPTION...] POINTER*-r, --raw*--lines*--kernel*", "");
    expect("jtape help get", 0, "Usage: jtape get *", "");
}

#define EACH_COMMAND "for c in $(jtape --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do "

Test(usage, help_fits_a_terminal)
{
    expect("{ jtape --help; " EACH_COMMAND "jtape $c --help; done; } | sed -n '/.\\{81\\}/p'", 0,
           "", "");
}

Test(usage, the_manual_has_every_command_and_option)
{
    text manual = read_file("docs/command.md");
    given("manual", manual.bytes);
    text_free(&manual);
    expect(
        EACH_COMMAND
        "echo \"jtape $c\"; jtape $c --help | sed -n 's/^  .\\{3\\} \\(--[a-z-]*\\).*/\\1/p'; "
        "done | sort -u | while read -r word; do grep -qe \"$word\" manual || echo \"$word\"; done",
        0, "", "");
}

Test(usage, mistakes_exit_with_2)
{
    expect("jtape", 2, "", "jtape: no command given\nTry 'jtape --help'.\n");
    expect("jtape chek", 2, "", "jtape: unknown command 'chek'\n*");
    expect("jtape check --line", 2, "",
           "jtape: unknown option '--line'\nTry 'jtape check --help'.\n");
    expect("jtape check -x", 2, "", "jtape: unknown option '-x'*");
    expect("jtape get", 2, "", "jtape: too few operands*");
    expect("jtape check --lines=1", 2, "", "jtape: --lines takes no value\n*");
    expect("jtape check --kernel", 2, "", "jtape: --kernel needs a value*");
    expect("jtape check --threads 0", 2, "", "*from 1 to 65535, not '0'\n*");
    expect("jtape check --max-memory 1X", 2, "", "*not '1X'\n*");
    expect("jtape check --max-memory 18446744073709551616", 2, "", "*whole number*");
    expect("jtape check --max-memory 16777216T", 2, "", "*whole number*");
    expect("jtape check --gpu yes", 2, "", "*off, auto or on, not 'yes'\n*");
    expect("jtape check --range 5", 2, "", "*--range takes*");
    expect("jtape check --range 5:4", 2, "", "*--range takes*");
    expect("jtape check --concatenated --skip-bad", 2, "", "*does not go with*");
    expect("jtape check --kernel z80", 2, "", "jtape: --kernel 'z80': *scalar\n");
    expect("JTAPE_KERNEL=z80 jtape check", 2, "", "jtape: JTAPE_KERNEL 'z80': *scalar\n");
    expect("JTAPE_ENGINE=steam jtape check", 2, "", "jtape: JTAPE_ENGINE names *shape*\n");
}

Test(usage, options_stand_anywhere)
{
    given("a.json", "[\"x\"]");
    given("-r", "[\"dash\"]");
    expect("jtape get /0 a.json -r --kernel=scalar", 0, "x\n", "");
    expect("jtape --kernel scalar get -rv /0 a.json", 0, "x\n", "a.json: 5 bytes, scalar kernel*");
    expect("jtape --indent 1 get '' a.json", 0, "[\n \"x\"\n]\n", "");
    expect("jtape -re '$[0]' query a.json", 0, "x\n", "");
    expect("jtape -m 1 -c find x a.json; jtape -cm1 find x a.json", 0, "1\n1\n", "");
    expect("jtape get /0 -- -r", 0, "\"dash\"\n", "");
    expect("jtape get /0 - a.json <./-r", 0, "\"dash\"\n\"x\"\n", "");
    expect("jtape get --timing /0 a.json", 0, "\"x\"\n", "a.json: read and parse: * ms*command: *");
}

Test(usage, each_parsing_option_reaches_the_parser)
{
    static const struct {
        const char *json, *option;
        int without, with;
    } cases[] = {
        {"[1] // c", "--allow-comments", 1, 0},
        {"[1,]", "--allow-trailing-commas", 1, 0},
        {"[NaN]", "--allow-nan-inf", 1, 0},
        {"\"\xE9\"", "--replace-bad-unicode", 1, 0},
        {"{\"a\":1,\"a\":2}", "--reject-duplicates", 0, 1},
        {"[[[]]]", "--max-depth 2", 0, 1},
        {"[1]", "--max-memory 100", 0, 2},
        {"[1]", "--max-memory 1MiB", 0, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        given("a.json", cases[i].json);
        given("a.jsonl", cases[i].json);
        text script = {0}, statuses = {0};
        text_printf(&script,
                    "for f in a.json a.jsonl; do jtape check $f; echo $?; "
                    "jtape check %s $f; echo $?; done",
                    cases[i].option);
        text_printf(&statuses, "%d\n%d\n%d\n%d\n", cases[i].without, cases[i].with,
                    cases[i].without, cases[i].with);
        expect(script.bytes, 0, statuses.bytes, "*");
        text_free(&script);
        text_free(&statuses);
    }
}

Test(usage, a_failed_write_exits_with_2)
{
    given("a.json", "[1]");
    expect("jtape get '' a.json >/dev/full", 2, "", "jtape: cannot write the output: No space*\n");
    expect("jtape --help >/dev/full", 2, "", "jtape: cannot write the output*");
    expect("jtape get '' a.json >&-", 2, "", "jtape: cannot write the output*");
    expect("jtape check a.json >&-", 0, "", "");
    expect("jtape check <&-", 2, "", "jtape: <stdin>: Bad file descriptor\n");
    expect("yes 1 2>&- | { jtape get --lines ''; echo $? >&2; } | head -n 1", 0, "1\n", "2\n");
}
