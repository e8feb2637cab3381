#include "parse/cuts.h"

static bool is_one_of(uint8_t byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool is_escaped(const uint8_t *text, size_t at)
{
    size_t first = at;
    while (first > 0 && text[first - 1] == '\\')
        first--;
    return (at - first) % 2;
}

/* The first unescaped quote, or `to`. */
static size_t find_quote(const uint8_t *text, size_t from, size_t to)
{
    for (const uint8_t *quote; (quote = memchr(text + from, '"', to - from)) != NULL; from++) {
        from = (size_t)(quote - text);
        if (!is_escaped(text, from))
            return from;
    }
    return to;
}

bool jt_guess_in_string(const uint8_t *text, size_t from, size_t to)
{
    enum { MOST_BYTES = 1024 };
    bool flipped = false; /* by the quotes passed */
    for (size_t at = from; at < jt_min(to, from + MOST_BYTES); at++) {
        if (text[at] < ' ')
            return flipped;
        if (text[at] == '"') {
            if (at > 0 && !is_one_of(text[at - 1], "{[,: \t\r\n")) /* then it opens no string */
                return !flipped;
            flipped = !flipped;
        } else if (!is_one_of(text[at], "0123456789,.[]{}: -+Etruefalsn")) {
            return !flipped;
        }
    }
    return false;
}

bool jt_quotes_are_odd(const uint8_t *text, size_t from, size_t to)
{
    bool odd = false;
    for (; (from = find_quote(text, from, to)) < to; from++)
        odd = !odd;
    return odd;
}

size_t jt_find_cut(const uint8_t *text, size_t from, size_t to, bool in_string)
{
    for (; from < to; from++, in_string = !in_string) {
        if (in_string) {
            from = find_quote(text, from, to);
            continue;
        }
        while (from < to && text[from] != '"' && text[from] != ',')
            from++;
        if (from < to && text[from] == ',')
            return from;
    }
    return to;
}

static size_t skip_blanks(const uint8_t *text, size_t from, size_t to)
{
    while (from < to && text[from] <= ' ')
        from++;
    return from;
}

bool jt_comma_is_in_object(const uint8_t *text, size_t comma, size_t to)
{
    const size_t next = skip_blanks(text, comma + 1, to);
    if (next == to || text[next] != '"')
        return next < to && text[next] == '}';
    const size_t after = skip_blanks(text, find_quote(text, next + 1, to) + 1, to);
    return after < to && text[after] == ':';
}
