/* The viewer, and find on a terminal, as a user sees them. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"
#include "view/tmux.h"

TestSuite(view, .fini = tmux_stop);

static const char SHOP[] =
    "{\"name\": \"shop\", \"items\": [{\"id\": 1, \"tag\": \"red Tape\"}, [],"
    " {\"id\": 2, \"tag\": \"t\\u0061pe\"}], \"open\": true}";

Test(view, folds_and_unfolds)
{
    tmux_start(SHOP, 60, 12, "jtape view a.json");
    expect_screen("▾ {3 keys}\n    name: \"shop\"\n  ▸ items: [3 items]\n    open: true\n\n");
    tmux("send-keys j Down Space j l l");
    expect_screen("  ▾ items: [3 items]\n    ▾ 0: {2 keys}\n        id: 1\n"
                  "        tag: \"red Tape\"\n      1: []\n    ▸ 2: {2 keys}\n    open: true\n");
    expect_screen("\n/items/0/id\n");
    tmux("send-keys h J J");
    expect_screen("\n/items/2\n");
    tmux("send-keys Left Left");
    expect_screen("  ▸ items: [3 items]\n    open: true\n");
    tmux("send-keys q");
    expect_screen("exit 0");
    cr_expect_not(screen_has("items"));
}

Test(view, searches_as_one_types)
{
    tmux_start(SHOP, 60, 14, "jtape view < a.json");
    expect_screen("(root)");
    tmux("send-keys / t a");
    expect_screen(" 1/3  ");
    cr_expect(screen_has("\n/items/0/tag ") && screen_has(" ms  CPU\n/ta"));
    tmux("send-keys p");
    expect_screen("    ▸ 0: {2 keys}\n      1: []\n    ▾ 2: {2 keys}\n        id: 2\n");
    expect_styled("\033[43mtap\033[");
    tmux("send-keys x");
    expect_screen(" 0 matches  ");
    cr_expect(screen_has("▸ items"));
    tmux("send-keys BSpace Tab");
    expect_screen(" 1/2  ");
    tmux("send-keys Enter n");
    expect_screen(" 2/2  ");
    cr_expect(screen_has("\n/items/2/tag ") && screen_has("(any case) /tap"));
    tmux("send-keys n h h");
    expect_screen(" 2 matches  ");
    cr_expect(screen_has("▸ 0:"));
    tmux("send-keys N N");
    expect_screen(" 1/2  ");
    cr_expect(screen_has("red Tape"));
    tmux("send-keys Escape");
    expect_screen("\n/items/0/tag\n/ search");
}

Test(view, escape_goes_back_to_where_typing_began)
{
    tmux_start(SHOP, 60, 12, "jtape view a.json");
    expect_screen("(root)");
    tmux("send-keys G / r e d");
    expect_screen(" 1/1  ");
    tmux("send-keys Escape");
    expect_screen("\n/open\n/ search");
    cr_expect(screen_has("▸ items"));
}

Test(view, wide_characters_controls_and_resizing)
{
    tmux_start("{\"日本\": \"語語語語語語語語語語語語語語語語語語語語東京\", \"c\": "
               "\"\\u001b[2J\\ne\\u0301\"}",
               30, 8, "LC_ALL=C jtape view a.json");
    expect_screen("    日本: \"語語語語語語語語\"…\n    c: \"\\u001b[2J\\ne\xCC\x81\"\n");
    tmux("resize-window -x 70 -y 6");
    expect_screen("語語東京\"\n    c: \"\\u001b[2J\\ne\xCC\x81\"\n\n(root)\n");
    tmux("resize-window -x 2 -y 1 \\; send-keys j k");
    expect_screen("▾");
    tmux("resize-window -x 31 -y 8 \\; send-keys -l /東西");
    expect_screen("0 matches");
    tmux("send-keys BSpace");
    expect_screen("    日本: …\"語語語語語語東京\"\n");
    expect_screen("\n/日本 ");
    tmux("send-keys Enter Escape");
    expect_screen("    日本: \"語語語語語語語語\"…\n");
    tmux("send-keys '>' '>' '>' '>'");
    expect_screen("    日本: …\"語語語語東京\"\n");
}

Test(view, panning_starts_from_the_hit)
{
    text json = {0};
    text_add(&json, "\"");
    for (int i = 0; i < 1000; i++)
        text_printf(&json, "%03d ", i);
    text_add(&json, "\"");
    tmux_start(json.bytes, 30, 6, "jtape view a.json");
    text_free(&json);
    expect_screen("(root)");
    tmux("send-keys / 5 0 0 Enter");
    expect_screen("…\"498 499 500 501 502 503 \"…");
    tmux("send-keys '>'");
    expect_screen("…\"500 501 502 503 504 505 \"…");
    tmux("send-keys '<' '<'");
    expect_screen("…\"496 497 498 499 500 501 \"…");
    tmux("send-keys -N 300 '<'");
    expect_screen(" \"000 001 002 003 004 005 \"…");
}

/* The keys of one send-keys arrive together, before the answer is taken. */
Test(view, steps_typed_ahead_wait_for_the_answer)
{
    tmux_start("[\"x\", \"y\", \"x\", \"y\", \"x\", \"y\"]", 60, 12, "jtape view a.json");
    expect_screen("(root)");
    tmux("send-keys / x Enter n n");
    expect_screen(" 3/3  ");
    cr_expect(screen_has("\n/4 "));
    tmux("send-keys g / x");
    expect_screen(" 1/3  ");
    tmux("send-keys BSpace y Up");
    expect_screen("\n/5 ");
}

Test(view, typing_goes_on_after_a_byte_that_is_not_utf8)
{
    tmux_start(SHOP, 60, 12, "jtape view a.json");
    expect_screen("(root)");
    tmux("send-keys -H 2f e9 72 65 a9 64");
    expect_screen(" 1/1  ");
    cr_expect(screen_has("\n/red "));
}

Test(view, a_max_of_zero_is_no_limit_as_for_find)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", 200000);
    text_add(&json, "1]");
    tmux_start(json.bytes, 60, 6, "jtape view --max 0 a.json");
    text_free(&json);
    expect_screen("(root)");
    tmux("send-keys / 1");
    expect_screen(" 1/200001  ");
}

Test(view, ten_million_elements)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "0,", 9999999);
    text_add(&json, "7]");
    tmux_start(json.bytes, 60, 12, "jtape view a.json");
    text_free(&json);
    expect_screen("▾ [10000000 items]\n    0: 0\n");
    tmux("send-keys G");
    expect_screen("    9999998: 0\n    9999999: 7\n/9999999\n");
    tmux("send-keys PPage");
    expect_screen("    9999989: 0\n/9999989\n");
    tmux("send-keys g / 0");
    expect_screen(" 1/200000+  ");
    tmux("send-keys Enter N");
    expect_screen(" 200000/200000+  ");
    tmux("send-keys / 7");
    expect_screen("    9999999: 7\n/9999999 ");
    tmux("send-keys Enter q");
    expect_screen("exit 0");
}

Test(view, a_deep_match_stays_on_the_screen)
{
    text json = {0};
    text_repeat(&json, "[", 5000);
    text_add(&json, "\"bottom\"");
    text_repeat(&json, "]", 5000);
    tmux_start(json.bytes, 60, 10, "jtape view a.json");
    text_free(&json);
    expect_screen("(root)");
    tmux("send-keys / b");
    expect_screen("0: \"bottom\"\n…");
}

Test(view, find_highlights_on_a_terminal_unless_told_not_to)
{
    tmux_start("[\"a red\\u001b[7m x\"]", 60, 8,
               "jtape find red a.json; NO_COLOR=1 jtape find red a.json");
    expect_screen("exit 0");
    expect_styled("\"a \033[1m\033[31mred\033[");
    cr_expect(screen_has("\"a red\\u001b[7m x\"\n"));
}

Test(view, says_what_is_wrong)
{
    tmux_start("[1,", 100, 20,
               "jtape view a.json; echo \"invalid $?\"; jtape view; jtape view a.json | cat\n"
               "for t in nonesuch dumb; do echo 1 | TERM=$t jtape view; echo \"$t $?\"; done\n"
               "cp \"$JTAPE_BUILD/jtape\" .; PATH=. jtape view a.json");
    expect_screen("check TERM\ndumb 2\n");
    expect_screen("exit 2");
    cr_expect(screen_has("a.json:1:4") && screen_has("invalid 1"));
    cr_expect(screen_has("needs a file") && screen_has("check TERM\nnonesuch 2\n"));
    cr_expect(screen_has("needs a terminal") && screen_has("libncurses-dev"));
}
