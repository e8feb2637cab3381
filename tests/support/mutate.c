#include <string.h>

#include "support/generate.h"

typedef struct stretch {
    size_t at;
    size_t len;
} stretch;

static bool is_one_of(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

/* Where the token at `at` ends. Any bytes will do: a text need not be valid to be changed. */
static size_t token_end(const text *t, size_t at)
{
    static const char separators[] = "{}[]:, \t\r\n\"";
    const char first = t->bytes[at++];
    if (first == '"') {
        while (at < t->len && t->bytes[at] != '"')
            at += t->bytes[at] == '\\' ? 2 : 1;
        return at < t->len ? at + 1 : t->len;
    }
    while (!is_one_of(first, separators) && at < t->len && !is_one_of(t->bytes[at], separators))
        at++;
    return at;
}

/* A token at random, among those that begin with a byte of `firsts`; or nothing, at the start. */
static stretch pick_token(rng *r, const text *t, const char *firsts)
{
    stretch picked = {0, 0};
    for (size_t at = 0, end, seen = 0; at < t->len; at = end) {
        end = token_end(t, at);
        if (is_one_of(t->bytes[at], firsts) && rng_one_in(r, ++seen))
            picked = (stretch){at, end - at};
    }
    return picked;
}

/* A scalar, or a container with all that is in it. */
static stretch pick_value(rng *r, const text *t)
{
    const size_t start = pick_token(r, t, "{[\"-0123456789tfn").at;
    size_t at = start;
    for (long depth = 0; at < t->len && (at == start || depth > 0); at = token_end(t, at))
        depth += is_one_of(t->bytes[at], "{[") - is_one_of(t->bytes[at], "}]");
    return (stretch){start, at - start};
}

/* Each change fills `piece`, and returns the stretch that it replaces. */
typedef stretch change_fn(rng *r, const text *t, text *piece);

static stretch replace_value(rng *r, const text *t, text *piece)
{
    if (rng_one_in(r, 3))
        generate_json(r, rng_below(r, 200), piece);
    else
        generate_scalar(r, piece);
    return pick_value(r, t);
}

static stretch wrap_value(rng *r, const text *t, text *piece)
{
    const stretch value = pick_value(r, t);
    const bool object = rng_one_in(r, 2);
    const size_t levels = 1 + rng_below(r, rng_one_in(r, 8) ? 70 : 2);
    text_repeat(piece, object ? "{\"k\":" : "[", levels);
    text_append(piece, t->bytes + value.at, value.len);
    text_repeat(piece, object ? "}" : "]", levels);
    return value;
}

static stretch repeat_value(rng *r, const text *t, text *piece)
{
    const stretch value = pick_value(r, t);
    const bool object = rng_one_in(r, 3);
    const size_t count = 2 + rng_below(r, value.len < 12 && rng_one_in(r, 2) ? 300 : 2);
    for (size_t i = 0; i < count; i++) {
        text_add(piece, i > 0 ? "," : object ? "{" : "[");
        if (object)
            text_printf(piece, "\"%zu\":", rng_one_in(r, count) ? 0 : i);
        text_append(piece, t->bytes + value.at, value.len);
    }
    text_add(piece, object ? "}" : "]");
    return value;
}

/* Moves what follows across the edges of blocks and windows. */
static stretch add_spaces(rng *r, const text *t, text *piece)
{
    text_repeat(piece, " ", 1 + rng_below(r, rng_one_in(r, 2) ? 4 : 130));
    return (stretch){rng_one_in(r, 2) ? 0 : pick_token(r, t, "{}[]:,\"").at, 0};
}

static stretch lengthen_string(rng *r, const text *t, text *piece)
{
    static const char *const fillers[] = {"a",        "\\\\", "\\\"",         "\\u00e9",
                                          "\xC3\xA9", "1,",   "\xE2\x82\xAC", "\xF0\x9F\x98\x80"};
    const stretch string = pick_token(r, t, "\"");
    const char *const filler = RNG_PICK(r, fillers);
    text_repeat(piece, filler, 1 + rng_below(r, 70));
    return (stretch){string.at + (string.len > 0), 0};
}

/* Half of the time at the end of a 64-byte block, where state is carried over. */
static size_t pick_offset(rng *r, const text *t)
{
    const size_t anywhere = rng_below(r, t->len + 1);
    const size_t near_edge = (anywhere | 63) + 1 - rng_below(r, 5);
    return near_edge <= t->len && rng_one_in(r, 2) ? near_edge : anywhere;
}

static stretch add_fragment(rng *r, const text *t, text *piece)
{
    static const char *const fragments[] = {"\"",
                                            "\\",
                                            ",",
                                            ":",
                                            "[",
                                            "]",
                                            "{",
                                            "}",
                                            "-",
                                            ".",
                                            "e",
                                            "0",
                                            "+",
                                            "\n",
                                            "\x0C",
                                            "\x1A",
                                            "\x1F",
                                            "\x80",
                                            "\xC3",
                                            "\xC0\xAF",
                                            "\xE2\x82",
                                            "\xE0\x9F\xBF",
                                            "\xED\xA0\x80",
                                            "\xED\xBF\xBF",
                                            "\xF0\x9F\x98",
                                            "\xF0\x8F\xBF\xBF",
                                            "\xF4\x90\x80\x80",
                                            "\xFF",
                                            "\xEF\xBB\xBF",
                                            "\\u",
                                            "\\ud800",
                                            "\\udc00",
                                            "\\u12",
                                            "\\x",
                                            "/**/",
                                            "//\n",
                                            "'"};
    const size_t at = pick_offset(r, t);
    text_add(piece, RNG_PICK(r, fragments));
    return (stretch){at, at < t->len && rng_one_in(r, 2)};
}

static stretch change_byte(rng *r, const text *t, text *piece)
{
    const size_t at = pick_offset(r, t);
    if (!rng_one_in(r, 3))
        text_add_byte(piece, (unsigned)rng_below(r, 256));
    return (stretch){at, at < t->len};
}

static stretch change_punctuation(rng *r, const text *t, text *piece)
{
    static const char *const others[] = {"", ",", ":", "[", "]", "{", "}", ",]", ",}", " ", ",,"};
    text_add(piece, RNG_PICK(r, others));
    return pick_token(r, t, "{}[]:,");
}

/* What only the lenient flags accept. */
static stretch use_extension(rng *r, const text *t, text *piece)
{
    static const char *const values[] = {"NaN",
                                         "nan",
                                         "-nan(ind)",
                                         "+Inf",
                                         "inf",
                                         "Infinity",
                                         "-Infinity",
                                         "[1,]",
                                         "{\"a\":1,}",
                                         "/* \" */0",
                                         "0// ]\n",
                                         "\"\\ud800\"",
                                         "\"\\udc00\\ud800x\"",
                                         "\"caf\xE9\""};
    text_add(piece, RNG_PICK(r, values));
    return pick_value(r, t);
}

static stretch cut_short(rng *r, const text *t, text *piece)
{
    (void)piece;
    const size_t at = pick_offset(r, t);
    return (stretch){at, t->len - at};
}

void mutate_json(rng *r, text *t)
{
    static change_fn *const changes[] = {
        replace_value,      replace_value,      wrap_value,    repeat_value, add_spaces,
        add_spaces,         lengthen_string,    add_fragment,  add_fragment, change_byte,
        change_punctuation, change_punctuation, use_extension, cut_short};
    text piece = {0};
    text_add(t, ""); /* so that t->bytes is not NULL */
    const stretch replaced = RNG_PICK(r, changes)(r, t, &piece);
    text_splice(t, replaced.at, replaced.len, piece.bytes, piece.len);
    text_free(&piece);
}

void shorten_json(text *t, size_t len)
{
    char closers[128];
    size_t depth = 0;
    for (size_t at = 0; at < t->len && depth < sizeof closers; at = token_end(t, at)) {
        const char c = t->bytes[at];
        if (c == ',' && at >= len) {
            text_splice(t, at, t->len - at, closers + sizeof closers - depth, depth);
            return;
        }
        if (c == '[' || c == '{')
            closers[sizeof closers - ++depth] = c == '[' ? ']' : '}';
        else if (depth > 0 && (c == ']' || c == '}'))
            depth--;
    }
}
