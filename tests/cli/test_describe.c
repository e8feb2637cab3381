/* jtape describe. */
#include "cli/expect.h"

#define SQUEEZED " | tr -s ' '"

Test(describe, gives_each_path_its_count_types_and_example)
{
    given(
        "r.jsonl",
        "{\"id\":1.50,\"a b'\":[null,\"\",\"x\\n\"]}\n{\"id\":2,\"u\":{\"ok\":true}}\n{\"id\":3}");
    expect("jtape describe r.jsonl" SQUEEZED, 0,
           "$ 3 object\n$.id 3 double|integer 1.50\n$['a b\\''] 1 33% array\n"
           "$['a b\\''][*] 3 string|null \"x\\n\"\n$.u 1 33% object\n$.u.ok 1 boolean true\n",
           "");
    expect("jtape describe --json r.jsonl | sed -n 2p", 0,
           "{\"path\":\"$.id\",\"count\":3,\"types\":{\"double\":1,\"integer\":2},\"example\":\"1."
           "50\"}\n",
           "");
    expect("jtape describe --json r.jsonl | jtape get --lines -r /path | "
           "while read -r p; do jtape query -c \"$p\" r.jsonl; done",
           0, "3\n3\n1\n3\n1\n1\n", "");
}

Test(describe, sums_up_maps)
{
    expect("seq 300 | sed 's/.*/{\"m\":{\"k&\":{\"v\":&}},\"d\":{\"2031-01-&\":0,\"all\":1}}/' | "
           "jtape describe --lines | tr -s ' ' | tr '*' @",
           0,
           "$ 300 object\n$.m 300 object\n$.m.@ 300 object\n$.m.@.v 300 integer 1\n"
           "$.d 300 object\n$.d.all 300 integer 1\n$.d.@ 300 integer 0\n",
           "");
}

/* 3 MB, with containers and scalars that are longer than what is parsed at a time. */
#define LARGE_DOCUMENT                                                                             \
    "seq 60000 | sed 's/.*/{\"k&\":[&],\"s\":\"]}\"},/' >items; "                                  \
    "{ printf '\\357\\273\\277{\"a\":{\"b\\\\n\":['; cat items; printf "                           \
    "'[]],\"long\":\"%0900000d\\\\\"\",' 0; "                                                      \
    "printf '\"n\":1%0300000d.5,\"%0300000d\":7},\"z\":null}' 0 0; } >d; "

Test(describe, is_the_same_in_pieces_and_on_any_threads)
{
    expect(LARGE_DOCUMENT
           "jtape describe d | cut -c -70 >whole; cat d | jtape describe | cut -c -70 | "
           "tr -s ' ' | sed 's/ $//' >pieces; tr -s ' ' <whole | sed 's/ $//' | diff - pieces; wc "
           "-l <whole",
           0, "10\n", "");
    expect("sed 's/,$//' items >l; for t in 1 4; do jtape describe --threads $t --lines l l >$t; "
           "done; "
           "cmp 1 4 && tail -n 1 4" SQUEEZED,
           0, "$.*[*] 120000 integer 1\n", "");
}

Test(describe, prints_nothing_of_invalid_input_and_says_what_it_leaves_out)
{
    expect("echo '[1,{]' | jtape describe", 1, "", "<stdin>:1:5: *");
    expect("printf '1\\n{\\n' | jtape describe --skip-bad" SQUEEZED, 0, "$ 1 integer 1\n",
           "*skipped 1 of 2*");
    expect("printf '%0100d' 0 | tr 0 [ >d; printf '%0100d' 0 | tr 0 ] >>d; jtape describe d | wc "
           "-l; cat d | jtape describe | wc -l",
           0, "65\n65\n", "*more than 64 levels deep*more than 64 levels deep*");
}
