/* Strings, a character at a time. */
#include "base/categories.h"
#include "engine/scalar/common.h"

static bool cut_short(jt_scanner *s)
{
    return jt_refuse_cut_short(s, "unexpected end: the text is cut short inside a string");
}

/* One U+FFFD replaces the longest start of a good sequence. */
bool jt_scan_utf8(jt_scanner *s, bool *replaced)
{
    const size_t length = jt_utf8_length(s->text[s->at]);
    const size_t good = jt_utf8_start_length(s->text + s->at, s->len - s->at);
    if (good < length && jt_peek(s, good) == JT_END_OF_TEXT)
        return jt_refuse_cut_short(s, "unexpected end: the text is cut short in a character");
    *replaced = good != length;
    if (*replaced && !(s->flags & JT_REPLACE_BAD_UNICODE))
        return jt_refuse(
            s, JT_ERR_ENCODING, s->at,
            "a byte that is not UTF-8: if the text is Latin-1, convert it to UTF-8, or "
            "use JT_REPLACE_BAD_UNICODE (--replace-bad-unicode)");
    s->result.replaced_bytes |= *replaced;
    s->at += good;
    return true;
}

typedef enum unit_found { UNIT_WHOLE, UNIT_CUT_SHORT, UNIT_NONE } unit_found;

/* Looks for \uXXXX, `ahead` places on. */
JT_ALWAYS_INLINE unit_found peek_unit(const jt_scanner *s, size_t ahead, uint32_t *unit)
{
    *unit = 0;
    const uint8_t *const p = s->text + s->at + ahead;
    if (jt_likely(s->len - s->at >= ahead + 6) && p[0] == '\\' && p[1] == 'u') {
        /* The -1 of a byte that is no digit sets the bits above the unit. */
        *unit = (uint32_t)jt_hex_value(p[2]) << 12 | (uint32_t)jt_hex_value(p[3]) << 8 |
                (uint32_t)jt_hex_value(p[4]) << 4 | (uint32_t)jt_hex_value(p[5]);
        return *unit <= 0xFFFF ? UNIT_WHOLE : UNIT_NONE;
    }
    for (size_t i = 0; i < 6; i++) {
        const int c = jt_peek(s, ahead + i);
        if (c == JT_END_OF_TEXT)
            return UNIT_CUT_SHORT;
        if (i < 2 ? c != "\\u"[i] : jt_hex_value(c) < 0)
            return UNIT_NONE;
    }
    return UNIT_NONE;
}

JT_ALWAYS_INLINE bool scan_unicode_escape(jt_scanner *s, uint32_t *code)
{
    const unit_found first = peek_unit(s, 0, code);
    if (first == UNIT_CUT_SHORT)
        return cut_short(s);
    if (first == UNIT_NONE)
        return jt_refuse(s, JT_ERR_STRING, s->at,
                         "\\u needs four hex digits: for a backslash, as in a Windows path, write "
                         "\\\\");
    if (jt_is_high_surrogate(*code)) {
        uint32_t low;
        const unit_found second = peek_unit(s, 6, &low);
        if (second == UNIT_CUT_SHORT)
            return cut_short(s);
        if (second == UNIT_WHOLE && jt_is_low_surrogate(low)) {
            *code = jt_join_surrogates(*code, low);
            s->at += 6;
        }
    }
    if (jt_is_surrogate(*code)) {
        if (!(s->flags & JT_REPLACE_BAD_UNICODE))
            return jt_refuse(s, JT_ERR_SURROGATE, s->at,
                             "a lone surrogate escape, half of a character: mend the pair, or use "
                             "JT_REPLACE_BAD_UNICODE (--replace-bad-unicode)");
        *code = JT_REPLACEMENT_CHARACTER;
    }
    s->at += 6;
    return true;
}

JT_ALWAYS_INLINE bool scan_escape(jt_scanner *s, uint32_t *code)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const int c = jt_peek(s, 1);
    if (c == JT_END_OF_TEXT)
        return cut_short(s);
    if (c == 'u')
        return scan_unicode_escape(s, code);
    for (size_t i = 0; letters[i]; i++) {
        if (c == letters[i]) {
            *code = (uint8_t)meanings[i];
            s->at += 2;
            return true;
        }
    }
    return jt_refuse(s, JT_ERR_STRING, s->at,
                     c == '\''
                         ? "not a JSON escape: write a single quote without the backslash"
                         : "not a JSON escape: for a backslash, as in a Windows path, write \\\\");
}

static bool refuse_control(jt_scanner *s, int c)
{
    const char *message = "a raw control character in a string: write it as \\u00XX";
    if (c == '\n' || c == '\r')
        message = "a raw newline in a string: write it as \\n, or close the string before it";
    else if (c == '\t')
        message = "a raw tab in a string: write it as \\t";
    return jt_refuse(s, JT_ERR_STRING, s->at, message);
}

typedef struct decoded {
    uint8_t *bytes; /* NULL to measure only */
    size_t len;
    bool differs; /* from the text */
} decoded;

JT_ALWAYS_INLINE void put_code(decoded *out, uint32_t code)
{
    uint8_t ignored[4];
    const size_t added = jt_put_utf8(out->bytes ? out->bytes + out->len : ignored, code);
    out->len = jt_bounded_size((uint64_t)out->len + added); /* a replaced byte becomes three */
    out->differs = true;
}

static void put_text(decoded *out, const jt_scanner *s, size_t from)
{
    if (out->bytes)
        memcpy(out->bytes + out->len, s->text + from, s->at - from);
    out->len += s->at - from;
}

#define SIXTEEN_PLAIN 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1

/* clang-format off */
const uint8_t jt_byte_kinds[256] = {
    ['\t'] = JT_SPACE_BYTE, ['\n'] = JT_SPACE_BYTE, ['\r'] = JT_SPACE_BYTE,
    [' '] = JT_SPACE_BYTE | JT_PLAIN_BYTE, 1, ['"'] = 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    SIXTEEN_PLAIN, SIXTEEN_PLAIN, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, ['\\'] = 0, 1, 1, 1,
    SIXTEEN_PLAIN, SIXTEEN_PLAIN};
/* clang-format on */

/*
 * Whether the first three of these bytes are a character, from U+1000 to U+CFFF or from U+E000 up.
 */
JT_ALWAYS_INLINE bool is_common_triple(uint32_t bytes)
{
    return (bytes & 0xC0C0F0) == 0x8080E0 && (bytes & 15) != 0 && (bytes & 15) != 0xD;
}

/* Past the characters that stand for themselves. */
static size_t pass_unchanged(const jt_scanner *s)
{
    const uint8_t *p = s->text + s->at, *const end = s->text + s->len;
    while ((p = jt_pass_plain(p, end)) < end && *p >= 0x80) {
        const uint8_t *const first = p;
        while (end - p >= 4 && is_common_triple(jt_load32(p)))
            p += 3;
        uint32_t code;
        if (p == first && (p += jt_read_utf8(p, (size_t)(end - p), &code)) == first)
            break;
    }
    return (size_t)(p - s->text);
}

/* From inside the string to just past its closing quote. */
static bool decode(jt_scanner *s, decoded *out)
{
    for (;;) {
        const size_t from = s->at;
        if (jt_peek(s, 0) != '\\') {
            s->at = pass_unchanged(s);
            put_text(out, s, from);
        }
        const size_t at = s->at;
        const int c = jt_peek(s, 0);
        if (c == '"') {
            s->at++;
            return true;
        }
        if (c == JT_END_OF_TEXT)
            return cut_short(s);
        if (c < ' ')
            return refuse_control(s, c);
        uint32_t code = JT_REPLACEMENT_CHARACTER;
        bool changed = true;
        if (!(c == '\\' ? scan_escape(s, &code) : jt_scan_utf8(s, &changed)))
            return false;
        if (changed)
            put_code(out, code);
        else
            put_text(out, s, at);
    }
}

/*
 * Room to decode the string that starts at `first`, if the arena has it at hand: no escape stands
 * for more bytes than it has. If NULL, the string is measured first.
 */
static uint8_t *room_at_hand(const jt_scanner *s, size_t first)
{
    if (!s->writing || s->flags & JT_REPLACE_BAD_UNICODE)
        return NULL;
    const uint8_t *const end = s->text + s->len, *quote = s->text + s->at;
    /* The first quote that follows no backslash is the closing one, or lies past it. */
    const size_t most = s->builder->arena.left;
    do
        quote = memchr(quote + 1, '"', (size_t)(end - quote - 1));
    while (quote && quote[-1] == '\\');
    const size_t len = quote ? (size_t)(quote - s->text) - first : most;
    return len + 2 * sizeof(jt_str) < most ? jt_builder_begin_string(s->builder, len) : NULL;
}

bool jt_scan_string(jt_scanner *s, uint64_t *word)
{
    const size_t quote = s->at;
    s->at += s->inside == JT_INSIDE_NOTHING;
    const size_t first = s->at;
    s->at = pass_unchanged(s);
    decoded out = {.bytes = jt_peek(s, 0) == '\\' ? room_at_hand(s, first) : NULL};
    put_text(&out, s, first);
    if (!decode(s, &out)) {
        jt_set_mark(s, s->at, JT_INSIDE_STRING);
        return false;
    }
    if (!s->writing)
        return true;
    if (out.bytes) {
        *word = jt_builder_end_string(s->builder, out.bytes, out.len);
        return true;
    }
    if (!out.differs && !s->in_pieces) {
        *word = jt_builder_string(s->builder, s->text, quote + 1, out.len);
        return true;
    }
    jt_witness("string read twice");
    *word = JT_NO_WORD;
    out = (decoded){.bytes = jt_builder_begin_string(s->builder, out.len)};
    s->at = quote + 1;
    if (out.bytes && decode(s, &out))
        *word = jt_builder_end_string(s->builder, out.bytes, out.len);
    return true;
}

/* ---- JSON5 ----------------------------------------------------------------------------------- */

static bool scan_byte_escape(jt_scanner *s, uint32_t *code)
{
    *code = 0;
    for (size_t i = 2; i < 4; i++) {
        const int digit = jt_hex_value(jt_peek(s, i));
        if (jt_peek(s, i) == JT_END_OF_TEXT)
            return cut_short(s);
        if (digit < 0)
            return jt_refuse(s, JT_ERR_STRING, s->at,
                             "\\x needs two hex digits: for a backslash, write \\\\");
        *code = *code * 16 + (uint32_t)digit;
    }
    s->at += 4;
    return true;
}

/* A backslash continues the line, starts an escape, or else stands before a plain character. */
static bool decode_json5_escape(jt_scanner *s, decoded *out)
{
    const int c = jt_peek(s, 1);
    uint32_t code = (uint32_t)c;
    out->differs = true;
    if (c == '\n' || c == '\r') {
        s->at += c == '\r' && jt_peek(s, 2) == '\n' ? 3 : 2;
        return true;
    }
    if (c >= 0x80) {
        s->at += jt_starts_with_line_separator(s->text + s->at + 1, s->len - s->at - 1) ? 4 : 1;
        return true;
    }
    if (jt_is_digit(c) && (c != '0' || jt_is_digit(jt_peek(s, 2))))
        return jt_refuse(s, JT_ERR_STRING, s->at,
                         "JSON5 has no octal escapes: write \\xXX, or \\\\ for a backslash");
    if (c == 'x' || c == JT_END_OF_TEXT || (c && strchr("bfnrtu", c))) {
        if (!(c == 'x' ? scan_byte_escape(s, &code) : scan_escape(s, &code)))
            return false;
    } else {
        code = c == '0' ? 0 : c == 'v' ? '\v' : code;
        s->at += 2;
    }
    put_code(out, code);
    return true;
}

/* From the opening quote. A string `differs` unless JSON would have it just so. */
static bool decode_json5_string(jt_scanner *s, decoded *out)
{
    const int quote = s->text[s->at++];
    out->differs = quote != '"';
    for (int c; (c = jt_peek(s, 0)) != quote;) {
        const size_t from = s->at;
        bool replaced = false;
        if (c == JT_END_OF_TEXT)
            return cut_short(s);
        if (c == '\n' || c == '\r')
            return refuse_control(s, c);
        if (c == '\\' ? !decode_json5_escape(s, out) : c >= 0x80 && !jt_scan_utf8(s, &replaced))
            return false;
        s->at += s->at == from;
        out->differs |= c < ' ';
        if (replaced)
            put_code(out, JT_REPLACEMENT_CHARACTER);
        else if (c != '\\')
            put_text(out, s, from);
    }
    s->at++;
    return true;
}

/* False, with no fault recorded, if no key starts here. */
static bool decode_unquoted_key(jt_scanner *s, decoded *out)
{
    while (s->at < s->len) {
        const size_t from = s->at;
        uint32_t code;
        if (s->text[from] != '\\') {
            const size_t len = jt_read_character(s->text + from, s->len - from, &code);
            if (len == 0 && jt_utf8_length(s->text[from]) > 0 &&
                jt_utf8_start_length(s->text + from, s->len - from) == s->len - from)
                return cut_short(s);
            if (len == 0 || !jt_is_json5_key_character(code, out->len == 0))
                break;
            s->at += len;
        } else if (!scan_unicode_escape(s, &code)) {
            return false;
        } else if (!jt_is_json5_key_character(code, out->len == 0)) {
            return jt_refuse(s, JT_ERR_STRING, from,
                             "an unquoted key cannot have this character: put the key in quotes");
        }
        put_code(out, code);
    }
    return out->len > 0;
}

/* Only what is a JSON string without escapes stays in the text, since readers rely on that. */
bool jt_scan_json5_string(jt_scanner *s, bool is_key, uint64_t *word)
{
    const size_t start = s->at;
    const bool is_quoted = jt_peek(s, 0) == '"' || jt_peek(s, 0) == '\'';
    bool (*const decoder)(jt_scanner *, decoded *) =
        is_quoted ? decode_json5_string : decode_unquoted_key;
    decoded out = {0};
    if (!(is_quoted || is_key) || !decoder(s, &out))
        return false;
    if (!out.differs) {
        *word = jt_builder_string(s->builder, s->text, start + 1, out.len);
        return true;
    }
    out = (decoded){.bytes = jt_builder_begin_string(s->builder, out.len)};
    s->at = start;
    if (!out.bytes || !decoder(s, &out))
        return false;
    *word = jt_builder_end_string(s->builder, out.bytes, out.len);
    return true;
}
