/* Naming what is wrong with a text, and what would mend it. */
#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "engine/scalar/scanner.h"
#include "number/decimal.h"

/*
 * The message for a text in another format, or NULL. Such a text fails within its first bytes, and
 * the message for that fault would only mislead.
 */
static const char *other_format(const uint8_t *t, size_t len)
{
    const char *const compressed = jt_compressed_format((jt_str){(const char *)t, len});
    if (compressed)
        return compressed;
    const uint32_t four = len >= 4 ? jt_load32(t) : 0;
    const bool one_in_four = four && (four <= 0xFF || (four & 0xFFFFFF) == 0);
    if (four == 0xFEFF || four == 0xFFFE0000 || (one_in_four && len >= 8 && jt_load32(t + 4)))
        return "this is UTF-32 text: convert it to UTF-8";
    const bool marked = len >= 2 && (jt_load16(t) == 0xFEFF || jt_load16(t) == 0xFFFE);
    if (marked ||
        (len >= 4 && ((t[0] && !t[1] && t[2] && !t[3]) || (!t[0] && t[1] && !t[2] && t[3]))))
        return "this is UTF-16 text: convert it to UTF-8";
    return NULL;
}

/* A fault there may be a sign of another format, or of a prefix. */
static bool is_near_start(size_t offset, bool lacks_start)
{
    return offset < 4 && !lacks_start;
}

bool jt_refuse(jt_scanner *s, jt_status status, size_t offset, const char *message)
{
    const char *const format =
        is_near_start(offset, s->lacks_start) ? other_format(s->text, s->len) : NULL;
    s->result.status = format ? JT_ERR_ENCODING : status;
    s->result.offset = offset;
    s->result.message = format ? format : message;
    return false;
}

bool jt_refuse_cut_short(jt_scanner *s, const char *message)
{
    return jt_refuse(s, JT_ERR_TRUNCATED, s->len, message);
}

static bool is_letter(int c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

static bool starts_with(const jt_scanner *s, const char *prefix)
{
    const size_t len = strlen(prefix);
    return s->len - s->at >= len && memcmp(s->text + s->at, prefix, len) == 0;
}

/* In any case of letters. `word` is in lower case. */
static bool is_word(const jt_scanner *s, const char *word)
{
    size_t i = 0;
    for (; word[i]; i++)
        if (!is_letter(jt_peek(s, i)) || (jt_peek(s, i) | 0x20) != word[i])
            return false;
    return !is_letter(jt_peek(s, i));
}

static bool is_not_finite(const jt_scanner *s)
{
    const jt_not_finite found =
        jt_read_not_finite((jt_str){(const char *)s->text + s->at, s->len - s->at});
    return found.name.ptr && !is_letter(jt_peek(s, found.len));
}

/*
 * Some servers put a prefix before their JSON, so that a script tag cannot run it. A stream of
 * concatenated documents takes the {} of "{}&&" for one, and ends a record at a space or a bracket.
 */
static bool is_script_guard(const jt_scanner *s)
{
    static const char *const guards[] = {")]}",      "])}",      "while(1)", "while (1)", "for(;;)",
                                         "for (;;)", "throw 1;", "{}&&",     "{} &&",     "&&"};
    const size_t mark = jt_bom_length(s->text, s->len), len = s->len - mark;
    for (size_t i = 0; is_near_start(s->at, s->lacks_start) && i < JT_COUNT_OF(guards); i++) {
        const size_t whole = strlen(guards[i]), first_record = strcspn(guards[i], " ]");
        if ((len >= whole || len == first_record) &&
            memcmp(s->text + mark, guards[i], jt_min(len, whole)) == 0)
            return true;
    }
    return false;
}

/* Causes that are the same wherever the byte stands. */
static const char *stray_byte(const jt_scanner *s)
{
    const int c = jt_peek(s, 0);
    if (is_script_guard(s))
        return "a server's guard against script inclusion (XSSI), such as )]}' or while(1); is not "
               "JSON: remove this prefix";
    if (starts_with(s, "//") || starts_with(s, "/*"))
        return "JSON has no comments: remove it, or use JT_ALLOW_COMMENTS (--allow-comments)";
    if (c == '#')
        return "JSON has no # comments: remove it";
    if (c == '\'' && !(s->flags & JT_ALLOW_JSON5))
        return "single quotes are not JSON: use double quotes, or JT_ALLOW_JSON5 (--json5)";
    if (starts_with(s, "```"))
        return "a Markdown code fence is not JSON: remove the lines of backticks";
    if (starts_with(s, "\xE2\x80") && jt_peek(s, 2) >= 0x98 && jt_peek(s, 2) <= 0x9F)
        return "curly quotes are not JSON: use straight double quotes";
    if (starts_with(s, "\xC2\xA0"))
        return "a no-break space is not JSON whitespace: use a plain space";
    if (starts_with(s, "\xEF\xBB\xBF"))
        return "a byte order mark may stand only at the very start: remove this one";
    if (c == '\\')
        return "a backslash outside a string: remove it, or check the quotes before it";
    if (c == 0x1E && s->at <= jt_bom_length(s->text, s->len))
        return jt_sequence_message;
    if (c < ' ' && c != 0)
        return "a control character that is not JSON whitespace: remove it";
    return NULL;
}

static const char *not_a_value(const jt_scanner *s, jt_lane_kind inside)
{
    if (is_not_finite(s) && s->flags & JT_ALLOW_JSON5)
        return "JSON5 spells these NaN and Infinity: write that, or use JT_ALLOW_NAN_INF "
               "(--allow-nan-inf)";
    if (is_not_finite(s))
        return "JSON has no NaN or Infinity (nan, inf): write null, or use JT_ALLOW_NAN_INF "
               "(--allow-nan-inf)";
    if (is_word(s, "true") || is_word(s, "false") || is_word(s, "none") || is_word(s, "null"))
        return "Python's True, False and None are not JSON: write true, false and null, in lower "
               "case";
    const int c = jt_peek(s, 0);
    if (c == ']' && inside == JT_LANE_ARRAY)
        return "a trailing comma before this ']': remove it, or use JT_ALLOW_TRAILING_COMMAS "
               "(--allow-trailing-commas)";
    if (c == '+' || c == '.')
        return "a number starts with a digit or a minus sign: write 0.5 for .5, and 1 for +1";
    if (c == '<' && inside == JT_LANE_ROOT)
        return "this looks like HTML or XML, not JSON";
    if (is_letter(c))
        return "expected a value: a bare word must be true, false or null, and text needs double "
               "quotes";
    return "expected a value";
}

static const char *not_a_key(const jt_scanner *s)
{
    const int c = jt_peek(s, 0);
    if (s->flags & JT_ALLOW_JSON5)
        return "expected a key: one that is no identifier needs quotes";
    if (c == '}')
        return "a trailing comma before this '}': remove it, or use JT_ALLOW_TRAILING_COMMAS "
               "(--allow-trailing-commas)";
    if (is_letter(c) || jt_is_digit(c) || c >= 0x80)
        return "an unquoted key: put it in double quotes, or use JT_ALLOW_JSON5 (--json5)";
    return "expected a key in double quotes";
}

static const char not_a_decimal[] =
    "not a decimal number: a date, a version, hex or a unit needs double quotes";

static const char *after_the_root(const jt_scanner *s)
{
    const int c = jt_peek(s, 0);
    if (c == '-' && jt_is_digit(s->text[s->at - 1]))
        return not_a_decimal;
    if (c == 0)
        return "a NUL byte after the value: give the length without it (strlen, not strlen + 1)";
    if (c == ']' || c == '}')
        return "a closing bracket too many";
    if (c == ',')
        return "a comma after the value: remove it, or put several values inside [ and ]";
    if (c == ':')
        return "a colon after the value: an object's members go inside { and }";
    if (c == '{' || c == '[' || c == '"' || c == '-' || jt_is_digit(c) || is_word(s, "true") ||
        is_word(s, "false") || is_word(s, "null"))
        return jt_second_document_message;
    return "unexpected text after the value";
}

/* A value ends just before `at`, or before the whitespace there. */
static const char *not_a_separator(const jt_scanner *s, jt_lane_kind inside)
{
    const int before = s->text[s->at - 1], c = jt_peek(s, 0);
    if (before == '"' && (is_letter(c) || c >= 0x80))
        return "text straight after a closing quote: inside a string, write a quote as \\\"";
    if (jt_is_digit(before) && (is_letter(c) || c == '.' || c == '-' || c == ':'))
        return not_a_decimal;
    return inside == JT_LANE_ARRAY ? "expected ',' or ']' after the element"
                                   : "expected ',' or '}' after the member";
}

static const char *not_expected(const jt_scanner *s, jt_expect expected, jt_lane_kind inside)
{
    if (jt_peek(s, 0) == 0)
        return "a NUL byte in the text: check the length, and that the text is whole";
    switch (expected) {
    case JT_EXPECT_VALUE:
        return not_a_value(s, inside);
    case JT_EXPECT_KEY:
        return not_a_key(s);
    case JT_EXPECT_COLON:
        return "expected ':' after the key";
    default:
        return not_a_separator(s, inside);
    }
}

static bool refuse_end(jt_scanner *s, jt_lane_kind inside)
{
    if (inside == JT_LANE_ROOT)
        return jt_refuse(s, JT_ERR_EMPTY, s->len, "the input is empty: it holds no JSON value");
    return jt_refuse_cut_short(s, inside == JT_LANE_ARRAY
                                      ? "unexpected end: the text is cut short inside an array"
                                      : "unexpected end: the text is cut short inside an object");
}

bool jt_refuse_unexpected(jt_scanner *s, jt_expect expected, jt_lane_kind inside)
{
    if (s->at == s->len)
        return refuse_end(s, inside);
    if (s->at == 0 && s->len < 3 && memcmp(s->text, "\xEF\xBB", s->len) == 0)
        return jt_refuse_cut_short(s,
                                   "unexpected end: the text is cut short in its byte order mark");

    const bool trailing = expected == JT_EXPECT_SEPARATOR && inside == JT_LANE_ROOT;
    const jt_status status = trailing ? JT_ERR_TRAILING : JT_ERR_SYNTAX;
    const char *const stray = stray_byte(s);
    if (stray || trailing)
        return jt_refuse(s, status, s->at, stray ? stray : after_the_root(s));

    const uint8_t *const here = s->text + s->at;
    if (*here >= 0x80 && jt_utf8_start_length(here, s->len - s->at) != jt_utf8_length(*here))
        return jt_refuse(s, JT_ERR_ENCODING, s->at,
                         "a byte that is not UTF-8: if the text is Latin-1, convert it to UTF-8");
    return jt_refuse(s, status, s->at, not_expected(s, expected, inside));
}

/*
 * Except near the start of the text, the wording of a fault looks no further than the end of the
 * word or sign that stands there.
 */
bool jt_fault_is_settled(jt_str text, size_t fault, const jt_scalar_state *state)
{
    if (text.len - fault >= JT_FAULT_LOOKAHEAD)
        return true;
    /* After an opening bracket, another format would have a NUL, and a guard a closing brace. */
    const bool opens = text.len > 1 && (text.ptr[0] == '[' || text.ptr[0] == '{') &&
                       text.ptr[1] != 0 && text.ptr[1] != '}';
    if (is_near_start(fault, state->lacks_start) && !opens)
        return false;
    for (size_t at = fault; at < text.len; at++) {
        const uint8_t c = (uint8_t)text.ptr[at];
        if (c < 0x80 && !is_letter(c) && !strchr("+-()/`", c))
            return true;
    }
    return false;
}
