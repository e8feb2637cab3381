/* The command refuses the spellings of other dialects, and gives its own. */
#include "cli/expect.h"

Test(advice, a_pattern_that_is_not_i_regexp_stops_every_command)
{
    given("f", "{\"note\":\"card 4111111111111111\"}\n");
    expect("jtape min --where '!search(@.note, \"\\\\d{16}\")' f", 2, "",
           "<filter>:1:17: I-Regexp has no \\d: write [0-9]\n*");
    expect("jtape query '$[?!match(@, \"(?i)CARD.*\")]' f", 2, "", "<query>:1:14: *both cases*");
    expect("jtape query -e '$.note' -e '$[?search(@, \"\\\\w\")]' f", 2, "", "<query>:1:14: *\\w*");
    expect("jtape min --where '!search(@.note, \"[0-9]{16}\")' f", 0, "", "");
}

Test(advice, a_name_that_needs_brackets_is_spelled_out)
{
    given("f", "{\"data\":{\"ca.crt\":1}}");
    expect("jtape query '$.data.ca\\.crt' f", 2, "", "<query>:1:10: *as in ['ca.crt']\n*");
    expect("jtape query \"\\$.data['ca.crt']\" f", 0, "1\n", "");
    expect("jtape query '$.data.\\.dockercfg' f", 2, "", "*as in ['.dockercfg']\n*");
    expect("jtape min --where '@.my-app\\.io/name.x==1' f", 2, "", "*as in ['my-app.io/name']\n*");
    expect("jtape query '$.a\\.b\\' f", 2, "", "*as in ['a.b']\n*");
    expect("jtape query \"\\$.a\\\\.$(seq -s_ 200)\" f", 2, "", "*as in ['a.b']\n*");
}
