/* Finding the commas at which a text can be cut into ranges, by following only its quotes. */
#include "base/quotes.h"
#include "engine/segment.h"
#include "simd/baseline.h"

/* What holds of the next block's first byte. Each is 1 or 0. */
typedef struct quote_scan {
    uint64_t in_string;
    uint64_t escaped;
} quote_scan;

/*
 * A bit for each byte of the next block from a string's opening quote up to its closing one:
 *
 *     text      ["a\"b",""]
 *     result    .11111..1..
 *
 * A backslash escapes outside strings too, where no valid text has one.
 */
JT_ALWAYS_INLINE uint64_t bytes_in_strings(quote_scan *scan, const uint8_t bytes[64])
{
    const uint64_t runs = jt_find_bytes(bytes, '\\') & ~scan->escaped;
    const uint64_t quotes = jt_find_bytes(bytes, '"') & ~jt_find_escaped(runs, &scan->escaped);
    const uint64_t in_string = jt_prefix_xor(quotes) ^ (0 - scan->in_string);
    scan->in_string = in_string >> 63;
    return in_string;
}

static bool is_one_of(uint8_t byte, const char *set)
{
    return byte && strchr(set, byte);
}

static quote_scan scan_from_offset(const uint8_t *text, size_t at, bool in_string)
{
    size_t first = at;
    while (first > 0 && text[first - 1] == '\\')
        first--;
    return (quote_scan){in_string, (at - first) % 2};
}

/* The 64 bytes at `from`; or if the range has fewer, a copy in `spare` that ends in zeros. */
static const uint8_t *block_in_range(const uint8_t *text, size_t from, size_t to, uint8_t spare[64])
{
    if (to - from >= 64)
        return text + from;
    memset(spare, 0, 64);
    return memcpy(spare, text + from, to - from);
}

/* The first such byte outside strings, or `to`. A closing quote counts as outside. */
static size_t find_outside_strings(const uint8_t *text, size_t from, size_t to, bool in_string,
                                   uint8_t wanted)
{
    uint8_t spare[64];
    for (quote_scan scan = scan_from_offset(text, from, in_string); from < to; from += 64) {
        const uint8_t *const bytes = block_in_range(text, from, to, spare);
        const uint64_t found = jt_find_bytes(bytes, wanted) & ~bytes_in_strings(&scan, bytes);
        if (found)
            return from + (size_t)__builtin_ctzll(found);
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
    uint8_t spare[64];
    quote_scan scan = scan_from_offset(text, from, false);
    for (; from < to; from += 64)
        bytes_in_strings(&scan, block_in_range(text, from, to, spare));
    return scan.in_string;
}

size_t jt_find_cut(const uint8_t *text, size_t from, size_t to, bool in_string)
{
    return find_outside_strings(text, from, to, in_string, ',');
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
    const size_t closing = find_outside_strings(text, next + 1, to, true, '"');
    const size_t after = skip_blanks(text, closing + 1, to);
    return after < to && text[after] == ':';
}
