/* match and search. */
#include "base/categories.h"
#include "jsonpath/helpers.h"
#include "jsonpath/regexp_model.h"

/* Both are the insides of JSON strings. The pattern is tried as a literal and from the document. */
static jt_status apply(const char *function, const char *pattern, const char *subject)
{
    text json = {0}, literal = {0}, indirect = {0};
    text_printf(&json, "[\"%s\",\"%s\"]", subject, pattern);
    text_printf(&literal, "%s(@[0], \"%s\")", function, pattern);
    text_printf(&indirect, "%s(@[0], @[1])", function);
    const jt_status status = verdict_on(json.bytes, 0, literal.bytes);
    cr_expect_eq(verdict_on(json.bytes, 0, indirect.bytes), status, "%s", pattern);
    text_free(&json);
    text_free(&literal);
    text_free(&indirect);
    return status;
}

Test(pattern, match_and_search)
{
    enum { NONE, PART, WHOLE };
    static const struct {
        const char *pattern, *subject;
        int matches;
    } cases[] = {
        {"", "", WHOLE},
        {"", "a", PART},
        {"ab|cd|", "cd", WHOLE},
        {"(a|bc)+d", "abcad", WHOLE},
        {"a{2,3}", "aaaa", PART},
        {"a{2,3}", "aba", NONE},
        {"(ab){2,}c{0}", "ababab", WHOLE},
        {"(){99999999999999999999}a", "a", WHOLE},
        {"[^a-c\\\\]]", "]", NONE},
        {"[+-\\\\-]", ",", WHOLE},
        {".", "\\n", NONE},
        {".", "\\ud83d\\ude00", WHOLE},
        {"a\\u0000b", "xa\\u0000b", PART},
        {"\\\\p{Lu}\\\\p{Ll}+", "\\u00c9t\\u00e9", WHOLE},
        {"[\\\\P{L}x]+", "1x \\u20ac", WHOLE},
        {"[\\u0430-\\u044f]+", "\\u0416\\u0443\\u043a", PART},
        {"^ab", "cab", NONE},
        {"b$|^x", "ab", PART},
        {"ab$", "ab\\n", NONE},
        {"US$[0-9]+^2", "US$10^2", WHOLE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(apply("match", cases[i].pattern, cases[i].subject),
                     cases[i].matches == WHOLE ? JT_OK : JT_END, "%s", cases[i].pattern);
        cr_expect_eq(apply("search", cases[i].pattern, cases[i].subject),
                     cases[i].matches == NONE ? JT_END : JT_OK, "%s", cases[i].pattern);
    }
}

Test(pattern, one_that_is_not_i_regexp_is_refused_with_advice_unless_the_query_is_lenient)
{
    static const char *const faults[][2] = {
        {"\\\\d", "write [0-9]"},
        {"[\\\\D]", "write [^0-9]"},
        {"\\\\w", "write [A-Za-z0-9_]"},
        {"\\\\s", "write [ \\t\\n\\r]"},
        {"\\\\b", "(^|[^A-Za-z0-9_])"},
        {"\\ba\\b", "\\u0008"},
        {"\\\\Aa", "write ^"},
        {"\\\\$", "write [$]"},
        {"\\\\/", "without the backslash"},
        {"\\\\x41", "write the character"},
        {"(a)\\\\1", "group again"},
        {"\\\\q", "escape only"},
        {"a*?", "write * for *?"},
        {"a{2}+", "possessive"},
        {"*a", "write .*"},
        {"(?i)a", "[Ee]rror"},
        {"(?:a)", "plain group"},
        {"(?<n>a)", "plain group"},
        {"(?<!b)a", "two tests"},
        {"(?s).", "any character"},
        {"[[:digit:]]", "write [0-9]"},
        {"(a", "not closed"},
        {"[a", "not closed"},
        {"a)", "closes nothing"},
        {"[]", "backslash"},
        {"[^]", "backslash"},
        {"[+--]", "backslash"},
        {"[b-a]", "rise"},
        {"a{2,1}", "repeat"},
        {"a{,1}", "repeat"},
        {"\\\\p{Cs}", "category"},
        {"\\\\p{Greek}", "category"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        text query = {0}, json = {0};
        text_printf(&query, "$[?match(@, 'a') || search(@, '%s')]", faults[i][0]);
        jt_error err, later;
        cr_assert_null(jt_jsonpath_new(query.bytes, query.len, NULL, &err), "%s", faults[i][0]);
        cr_expect(err.status == JT_ERR_JSONPATH && err.offset == 30 && err.column == 31 &&
                      strstr(err.message, faults[i][1]),
                  "%s: %s", faults[i][0], err.message);
        cr_expect_null(jt_jsonpath_new_filter(query.bytes + 3, query.len - 4, NULL, &later));
        cr_expect_eq(later.message, err.message);

        jt_jsonpath *const path = jt_jsonpath_new_lenient(query.bytes, query.len, NULL, NULL);
        cr_expect(jt_jsonpath_check_patterns(path, &later) == JT_ERR_JSONPATH &&
                  later.column == 31 && later.message == err.message);
        jt_nodes *const nodes = jt_nodes_new(path, NULL);
        jt_doc *const doc = parse_valid("[\"1a,\", \"a\"]", 0);
        size_t count;
        cr_expect(count_nodes(nodes, jt_root(doc), &count) == JT_END && count == 1);
        text_printf(&json, "[\"1a,\", \"%s\"]", faults[i][0]);
        cr_expect_eq(verdict_on(json.bytes, 0, "search(@[0], @[1])"), JT_END, "%s", faults[i][0]);
        jt_doc_free(doc);
        jt_nodes_free(nodes);
        jt_jsonpath_free(path);
        text_free(&json);
        text_free(&query);
    }
    jt_jsonpath *const path = compile_valid("$[?match(@, 'a\\\\\\\\b\\u0008')]", NULL);
    cr_expect_eq(jt_jsonpath_check_patterns(path, NULL), JT_OK);
    jt_jsonpath_free(path);
}

Test(pattern, the_advised_spelling_of_a_word_boundary_works)
{
    const char *const word = "(^|[^A-Za-z0-9_])id([^A-Za-z0-9_]|$)";
    cr_expect(apply("search", word, "id") == JT_OK && apply("search", word, "an id.") == JT_OK);
    cr_expect_eq(apply("search", word, "idle lid"), JT_END);
}

Test(pattern, each_node_may_bring_its_own)
{
    expect_nodes("[\"a+\",\"(\",\"b\",1,\"a.\"]", "$[?match('aa', @)]", "$[0]=\"a+\" $[4]=\"a.\"");
}

Test(pattern, limits)
{
    cr_expect_eq(apply("match", "a{19000}", "a"), JT_END);
    cr_expect_eq(apply("match", "a{20000}", "a"), JT_ERR_TOO_LARGE);
    cr_expect_eq(apply("match", "((a{99}){99}){0,4294967296}", "a"), JT_ERR_TOO_LARGE);
    cr_expect_eq(apply("match", "(a{9000}){0}(a{9000}){0}(a{9000}){0}", ""), JT_ERR_TOO_LARGE);
    cr_expect_eq(verdict_on("1", 0, "match(@,'a{12000}') || match(@,'b{12000}')"),
                 JT_ERR_TOO_LARGE);
    for (size_t depth = JT_JSONPATH_MAX_NESTING; depth <= JT_JSONPATH_MAX_NESTING + 1; depth++) {
        text pattern = {0};
        text_repeat(&pattern, "(", depth);
        text_repeat(&pattern, "a)*", depth);
        cr_expect_eq(apply("match", pattern.bytes, "aaa"),
                     depth > JT_JSONPATH_MAX_NESTING ? JT_ERR_DEPTH : JT_OK);
        text_free(&pattern);
    }
}

/* The default limit on work is linear in the text, so staying within it shows that these are. */
Test(pattern, those_that_make_others_backtrack_take_linear_work)
{
    text subject = {0};
    text_repeat(&subject, "a", 50000);
    static const char *const patterns[] = {"(a*)*b", "(a|aa)+b", "(a?){9}a{9}b", ".*.*.*.*b"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        cr_expect_eq(apply("search", patterns[i], subject.bytes), JT_END, "%s", patterns[i]);
    cr_expect_eq(apply("search", "a{9000}b", subject.bytes), JT_ERR_WORK_LIMIT);
    text_free(&subject);
}

Test(pattern, categories)
{
    static const struct {
        uint32_t code;
        const char *name;
    } known[] = {
        {0, "Cc"},        {' ', "Zs"},    {'$', "Sc"},    {'(', "Ps"},     {')', "Pe"},
        {'+', "Sm"},      {'-', "Pd"},    {'9', "Nd"},    {':', "Po"},     {'Z', "Lu"},
        {'^', "Sk"},      {'_', "Pc"},    {'a', "Ll"},    {0xAB, "Pi"},    {0xAD, "Cf"},
        {0xBB, "Pf"},     {0xBD, "No"},   {0x1C5, "Lt"},  {0x2B0, "Lm"},   {0x301, "Mn"},
        {0x378, "Cn"},    {0x903, "Mc"},  {0x2028, "Zl"}, {0x2029, "Zp"},  {0x20DD, "Me"},
        {0x2160, "Nl"},   {0x4E2D, "Lo"}, {0xE000, "Co"}, {0x1F600, "So"}, {0x10FFFD, "Co"},
        {0x10FFFF, "Cn"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        cr_expect(memcmp(&JT_CATEGORY_NAMES[2 * jt_category_of(known[i].code)], known[i].name, 2) ==
                      0,
                  "U+%04X", known[i].code);
}

Test(pattern, random_ones_agree_with_the_model)
{
    const size_t rounds = UNLESS_SANITIZED(20000, 3000);
    rng r = {9485};
    regexp_tally tally = {0};
    text pattern = {0}, subject = {0};
    for (size_t i = 0; i < rounds; i++) {
        model_pattern(&r, &pattern);
        model_subject(&r, &subject);
        if (!model_agrees_on_a_pattern((jt_str){pattern.bytes, pattern.len},
                                       (jt_str){subject.bytes, subject.len}, &tally))
            cr_assert_fail("%s on %s", pattern.bytes, quoted(subject.bytes, subject.len));
    }
    cr_expect(tally.refused > rounds / 20 && tally.matched > rounds / 20 &&
              tally.found > rounds / 20 && tally.missed > rounds / 20);
    text_free(&pattern);
    text_free(&subject);
}
