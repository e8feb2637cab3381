/* Each refusal: its status, its place, and a message that names the cause and the remedy. */
#include "support/expect.h"

/* In each text, ^ stands before the first fault. */
typedef struct refusal {
    jt_str marked;
    jt_status status;
    const char *words[2];
} refusal;

/* `shift` is how far whitespace in front may move the text, across the edges of blocks. */
static void expect_refusal(const refusal *r, size_t shift)
{
    const size_t mark =
        (size_t)((const char *)memchr(r->marked.ptr, '^', r->marked.len) - r->marked.ptr);
    text json = {0};
    for (size_t spaces = 0; spaces <= shift; spaces++) {
        text_clear(&json);
        text_repeat(&json, " ", spaces);
        text_append(&json, r->marked.ptr, r->marked.len);
        text_splice(&json, spaces + mark, 1, NULL, 0);
        /* Away from the end of the input, tokens take the kernels' fast paths. */
        if (spaces % 2 && mark + 1 < r->marked.len)
            text_repeat(&json, " ", 200);
        const jt_error err =
            expect_refused(json.bytes, json.len, options_with(0), r->status, spaces + mark);
        const jt_location place = jt_locate(json.bytes, json.len, err.offset);
        cr_assert(err.line == place.line && err.column == place.column);
        for (size_t i = 0; i < COUNT_OF(r->words) && r->words[i] && spaces == 0; i++)
            cr_expect(strcasestr(err.message, r->words[i]), "no '%s' in '%s', for %s", r->words[i],
                      err.message, quoted(json.bytes, json.len));
    }
    text_free(&json);
}

static void expect_all(jt_status status, const char *const *marked, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_refusal(&(refusal){{marked[i], strlen(marked[i])}, status, {NULL}},
                       UNLESS_SANITIZED(130, 66));
}

Test(errors, syntax)
{
    static const char *const texts[] = {"^]",
                                        "^,",
                                        "^:",
                                        "[^,1]",
                                        "[1^:2]",
                                        "[1 ^2]",
                                        "[1,^,2]",
                                        "[1^}",
                                        "[^}",
                                        "{^]",
                                        "{\"a\"^}",
                                        "{\"a\"^,1}",
                                        "{\"a\" ^1}",
                                        "{\"a\":^}",
                                        "{\"a\":1^]",
                                        "{\"a\":1^:2}",
                                        "{\"a\":1 ^\"b\":2}",
                                        "{^1:2}",
                                        "{^[]:2}",
                                        "{^,}",
                                        "{\"a\":1,^2}",
                                        "[\"a\"^\"b\"]",
                                        "[\"a\"^1]",
                                        "[1^\"a\"]",
                                        "[[]^[]]",
                                        "[[]^1]",
                                        "[\"a\"^\\]",
                                        "[^\f1]",
                                        "[1^\x1A]",
                                        "[^\xC2\xA0]",
                                        "[^tru]",
                                        "[^+1]",
                                        "[^.5]",
                                        "[^nul1]",
                                        "[true^x]",
                                        "[^\xEF\xBB\xBF]"};
    expect_all(JT_ERR_SYNTAX, texts, COUNT_OF(texts));
}

Test(errors, numbers)
{
    static const char *const texts[] = {"[0^1]",   "[-0^1]", "[-^]",   "[-^.5]",  "[1.^]",
                                        "[1.^e3]", "[1e^]",  "[1e+^]", "[1E-^-1]"};
    expect_all(JT_ERR_NUMBER, texts, COUNT_OF(texts));
}

Test(errors, strings)
{
    static const char *const texts[] = {"[\"a^\\x\"]",    "[\"\\n^\\'\"]",  "[\"^\\u12\"]",
                                        "[\"^\\u00g0\"]", "[\"^\\U0041\"]", "{\"^\x1F\":1}",
                                        "[\"\\n^\t\"]"};
    expect_all(JT_ERR_STRING, texts, COUNT_OF(texts));
}

Test(errors, surrogates)
{
    static const char *const texts[] = {"[\"^\\ud800\"]",        "[\"^\\udfff\"]",
                                        "[\"^\\ud800x\"]",       "[\"^\\ud800\\n\"]",
                                        "[\"^\\udbff\\u0041\"]", "[\"^\\ud800\\ud800\"]",
                                        "[\"^\\udc00\\ud800\"]", "[\"\\ud800\\udc00^\\udc00\"]"};
    expect_all(JT_ERR_SURROGATE, texts, COUNT_OF(texts));
}

Test(errors, encoding)
{
    static const char *const texts[] = {"[\"^\x80\"]",
                                        "[\"^\xC1\xBF\"]",
                                        "[\"^\xC3\"]",
                                        "[\"^\xE0\x9F\xBF\"]",
                                        "[\"^\xE2\x82\"]",
                                        "[\"^\xED\xA0\x80\"]",
                                        "[\"^\xF0\x8F\xBF\xBF\"]",
                                        "[\"^\xF4\x90\x80\x80\"]",
                                        "[\"^\xF5\x80\x80\x80\"]",
                                        "[\"\xC3\xA9^\xA9\"]",
                                        "[\"\\n^\xFF\"]"};
    expect_all(JT_ERR_ENCODING, texts, COUNT_OF(texts));
}

Test(errors, text_after_the_value)
{
    static const char *const texts[] = {"1 ^2",  "[]^]",       "{}^,", "\"a\"^\"",
                                        "[] ^x", "null ^null", "[]^\\"};
    expect_all(JT_ERR_TRAILING, texts, COUNT_OF(texts));
}

Test(errors, only_cut_short)
{
    static const char *const texts[] = {"[^",
                                        "[1^",
                                        "[1, ^",
                                        "{^",
                                        "{\"a^",
                                        "{\"a\"^",
                                        "{\"a\":^",
                                        "-^",
                                        "1.^",
                                        "1e^",
                                        "1e-^",
                                        "t^",
                                        "[nul^",
                                        "\"^",
                                        "\"\\^",
                                        "\"\\u00^",
                                        "\"\\ud800^",
                                        "\"\\ud800\\^",
                                        "\"\\ud800\\udc^",
                                        "\"\xF0\x9F\x98^"};
    expect_all(JT_ERR_TRUNCATED, texts, COUNT_OF(texts));
}

/* Stage 1 runs ahead, and meets the later fault first. */
Test(errors, the_first_fault_wins)
{
    static const char *const syntax[] = {"[1 ^2,\"\xFF\"]", "[1^},\"\n\"]", "[^,\"open", "[^?,\\]"};
    static const char *const string[] = {"[\"^\\x\xFF\"]", "[\"^\\x\n\"]", "[\"^\\x"};
    expect_all(JT_ERR_SYNTAX, syntax, COUNT_OF(syntax));
    expect_all(JT_ERR_STRING, string, COUNT_OF(string));
}

Test(errors, files_as_people_save_them)
{
    static const refusal refusals[] = {
        {BYTES("^// note\n{}"), JT_ERR_SYNTAX, {"comment", "allow"}},
        {BYTES("{\"a\": 1 ^/* note */}"), JT_ERR_SYNTAX, {"comment", "allow"}},
        {BYTES("{\"a\": 1,\n^// note\n\"b\": 2}"), JT_ERR_SYNTAX, {"comment", "allow"}},
        {BYTES("{} ^// note"), JT_ERR_TRAILING, {"comment", "allow"}},
        {BYTES("^# note\n{}"), JT_ERR_SYNTAX, {"comment", "remove"}},
        {BYTES("[1,^]"), JT_ERR_SYNTAX, {"trailing comma", "remove"}},
        {BYTES("{\"a\":1,\n^}"), JT_ERR_SYNTAX, {"trailing comma", "remove"}},
        {BYTES("[^'a']"), JT_ERR_SYNTAX, {"single quote", "double"}},
        {BYTES("{^'a':1}"), JT_ERR_SYNTAX, {"single quote", "double"}},
        {BYTES("{^name:1}"), JT_ERR_SYNTAX, {"key", "double quotes"}},
        {BYTES("{\"a\":1, ^true_name:1}"), JT_ERR_SYNTAX, {"key", "double quotes"}},
        {BYTES("{^\u201Ca\u201D:1}"), JT_ERR_SYNTAX, {"curly", "straight"}},
        {BYTES("[^\u2018a\u2019]"), JT_ERR_SYNTAX, {"curly", "straight"}},
        {BYTES("[^NaN]"), JT_ERR_SYNTAX, {"NaN", "allow"}},
        {BYTES("[^Infinity]"), JT_ERR_SYNTAX, {"Infinity", "allow"}},
        {BYTES("[^-Infinity]"), JT_ERR_SYNTAX, {"Infinity", "allow"}},
        {BYTES("[^True]"), JT_ERR_SYNTAX, {"Python", "true"}},
        {BYTES("[^False]"), JT_ERR_SYNTAX, {"Python", "false"}},
        {BYTES("{\"a\": ^None}"), JT_ERR_SYNTAX, {"Python", "null"}},
        {BYTES("[\"one^\ntwo\"]"), JT_ERR_STRING, {"line", "\\n"}},
        {BYTES("[\"one^\r\ntwo\"]"), JT_ERR_STRING, {"line", "\\n"}},
        {BYTES("[\"C:^\\Users\"]"), JT_ERR_STRING, {"Windows path", "\\\\"}},
        {BYTES("[\"C:^\\users\"]"), JT_ERR_STRING, {"Windows path", "\\\\"}},
        {BYTES("[\"caf^\xE9\"]"), JT_ERR_ENCODING, {"Latin-1", "UTF-8"}},
        {BYTES("[\"^\\udd42\"]"), JT_ERR_SURROGATE, {"surrogate", "replace"}},
        {BYTES("{}^\0"), JT_ERR_TRAILING, {"NUL", "length"}},
        {BYTES("12^\0"), JT_ERR_TRAILING, {"NUL", "length"}},
        {BYTES("{}\n^{}\n"), JT_ERR_TRAILING, {"second", "JSON Lines"}},
        {BYTES("{\"a\":[1,2^"), JT_ERR_TRUNCATED, {"cut short"}},
        {BYTES("{\"a\":\"te^"), JT_ERR_TRUNCATED, {"string"}},
        {BYTES("^"), JT_ERR_EMPTY, {"empty"}},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        expect_refusal(&refusals[i], UNLESS_SANITIZED(130, 66));
}

Test(errors, files_in_another_format)
{
    static const refusal refusals[] = {
        {BYTES("^\xFF\xFE[\0]\0"), JT_ERR_ENCODING, {"UTF-16", "UTF-8"}},
        {BYTES("^\xFE\xFF\0[\0]"), JT_ERR_ENCODING, {"UTF-16", "UTF-8"}},
        {BYTES("[^\0]\0"), JT_ERR_ENCODING, {"UTF-16", "UTF-8"}},
        {BYTES("^\0[\0]"), JT_ERR_ENCODING, {"UTF-16", "UTF-8"}},
        {BYTES("\"^\0a\0\"\0"), JT_ERR_ENCODING, {"UTF-16", "UTF-8"}},
        {BYTES("^\xFF\xFE\0\0[\0\0\0]\0\0\0"), JT_ERR_ENCODING, {"UTF-32", "UTF-8"}},
        {BYTES("^\0\0\xFE\xFF\0\0\0[\0\0\0]"), JT_ERR_ENCODING, {"UTF-32", "UTF-8"}},
        {BYTES("[^\0\0\0]\0\0\0"), JT_ERR_ENCODING, {"UTF-32", "UTF-8"}},
        {BYTES("^\0\0\0[\0\0\0]"), JT_ERR_ENCODING, {"UTF-32", "UTF-8"}},
        {BYTES("^\x1F\x8B\x08\0\0\0\0\0"), JT_ERR_ENCODING, {"gzip", "compress"}},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        expect_refusal(&refusals[i], 0);
}

Test(errors, columns_count_characters_and_offsets_count_the_mark)
{
    static const char one_line[] = "\uFEFF[\"\u00E9\u20AC\U0001F600\",?]",
                      lines[] = "\r\n\r\n[\r\n\t\"\u00E9\" ?]";
    jt_error err = expect_refused(one_line, strlen(one_line), options_with(0), JT_ERR_SYNTAX, 16);
    cr_assert(err.line == 1 && err.column == 8);
    err = expect_refused(lines, strlen(lines), options_with(0), JT_ERR_SYNTAX, 13);
    cr_assert(err.line == 4 && err.column == 6);
    expect_refused("\uFEFF\r\n", 5, options_with(0), JT_ERR_EMPTY, 5);
    expect_refused("\uFEFF\uFEFF1", 7, options_with(0), JT_ERR_SYNTAX, 3);
}

/* The scalar kernel takes over from a checkpoint, and must know all the brackets still open. */
Test(errors, far_into_a_text_the_open_brackets_are_remembered)
{
    text json = {0};
    for (size_t depth = 0; depth < 300; depth++) {
        text_add(&json, depth % 3 ? "[" : "{\"k\":");
        if (depth % 3)
            text_repeat(&json, "[12345,\"six\"],", 10);
    }
    text_add(&json, "0");
    for (size_t depth = 300; depth-- > 0;) {
        text_add(&json, depth % 3 ? "}" : "]");
        if (depth % 7 == 0)
            expect_refused(json.bytes, json.len, options_with(0), JT_ERR_SYNTAX, json.len - 1);
        json.bytes[json.len - 1] = depth % 3 ? ']' : '}';
    }
    expect_valid(json.bytes, json.len, options_with(0));
    text_free(&json);
}
