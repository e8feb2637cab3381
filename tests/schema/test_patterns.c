/* ECMA-262's patterns. In these C strings, \\ is one backslash of the pattern. */
#include "schema/helpers.h"

static text schema_with_pattern(const char *pattern)
{
    text t = {0};
    text_add(&t, "{'pattern': '");
    for (; *pattern; pattern++)
        text_append(&t, *pattern == '\\' ? "\\\\" : pattern, *pattern == '\\' ? 2 : 1);
    text_add(&t, "'}");
    return t;
}

Test(patterns, mean_what_they_do_in_javascript)
{
    static const char *const cases[][3] = {
        {"", "['', 'a']", "[]"},
        {"b+", "['abc']", "['', 'é']"},
        {"^a$|(^|x)c($|y)", "['a', 'c', 'xcy']", "['a\\n', 'bc', 'cb']"},
        {"^\\d\\w\\s\\D\\W\\S$", "['1_\\u00a0é-x', '1a x x']",
         "['١a x x', '1é x x', '1a x \\ufeff']"},
        {"^[^\\W\\d][\\w-.]*?$", "['a-1.b']", "['1a', 'a/', 'é']"},
        {"^.$", "['😀', '\\t']", "['\\n', '\\r', '\\u2028', 'ab']"},
        {"^[^]\\/[\\b]\\0\\cJ\\x41\\u00e9\\u{1F600}\\ud83d\\ude00$|[]", "['\\n/\\b\\u0000\\nAé😀😀']",
         "['a']"},
        {"^\\p{Lu}\\P{Letter}[\\p{gc=Nd}x]$", "['É-١']", "['é-1', 'ÉÉ1']"},
        {"^(?<year>\\d{4})(?:-\\d{1,2}){0,2}$", "['2024', '2024-1-31']", "['24', '2024-1-2-3']"},
        {"^{{a}}]$", "['{{a}}]']", "['a']"},
        {"^.{1,400}$", "['a']", "['']"},
        {"\\bcat\\B", "['a cats', 'écats']", "['a cat', 'bobcats']"},
        {"^(?=.*\\d)(?=.*[a-zé])(?!.*\\s).{4,}$", "['123é', 'abc1']",
         "['abcd', '1234', 'a b1', 'a1']"},
        {"^(?:(?!ab|c(?=d+e)).)*$", "['ba', 'cd', 'ce']", "['xab', 'écdde']"},
        {"(?<=^a(?:b|é)+)c(?<!bc)", "['abéc']", "['abc', 'ac', 'xaéc']"},
        {"(?=a(?<=xa)(?:bc)+$)", "['xabcbc']", "['abc', 'xacb', 'xabcb']"},
        {"^(a+)+$", "['aaa']",
         "['aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaé']"},
        {"a[ab]{12}$", "['bbbabbaababbbaab']", "['aaaaaabbbaababbbaab']"}, /* outgrows its table */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text schema = schema_with_pattern(cases[i][0]);
        expect_verdicts(schema.bytes, cases[i][1], cases[i][2]);
        text_free(&schema);
    }
}

static void expect_refused_pattern(const char *pattern, jt_status status)
{
    text schema = schema_with_pattern(pattern);
    jt_schema_error err;
    cr_assert_null(try_schema(schema.bytes, NULL, &err), "%s", pattern);
    cr_assert(err.status == status && !strcmp(err.pointer, "/pattern"), "%s: %s", pattern,
              err.message);
    text_free(&schema);
}

Test(patterns, nothing_is_ignored)
{
    static const char *const refused[] = {"(a)\\1",
                                          "(?<a>a)\\k<a>",
                                          "\\07",
                                          "(?i)a",
                                          "(?i:a)",
                                          "(?P<a>a)",
                                          "(?<>a)",
                                          "\\Aa\\z",
                                          "\\p{Script=Greek}",
                                          "\\pL",
                                          "\\u12",
                                          "\\u{110000}",
                                          "\\c1",
                                          "a\\",
                                          "[a",
                                          "[b-a]",
                                          "[\\B]",
                                          "(a",
                                          "a)",
                                          "*a",
                                          "a**",
                                          "a++",
                                          "^*",
                                          "(?=a)*",
                                          "a{2,1}",
                                          "a{,2}"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_refused_pattern(refused[i], JT_ERR_SCHEMA);
    expect_refused_pattern("(a{1000}){1000}", JT_ERR_TOO_LARGE);
    text t = {0};
    text_repeat(&t, "(?=a)", 32);
    expect_refused_pattern(t.bytes, JT_ERR_TOO_LARGE);
    text_clear(&t);
    text_repeat(&t, "(", 65);
    expect_refused_pattern(t.bytes, JT_ERR_DEPTH);
    text_free(&t);
}
