#include "support/generate.h"

#include <inttypes.h>

static void add_digits(rng *r, size_t count, text *out)
{
    const size_t style = rng_below(r, 8);
    while (count-- > 0)
        text_add_byte(out, style == 0 ? '0' : style == 1 ? '9' : '0' + (unsigned)rng_below(r, 10));
}

static size_t digit_count(rng *r)
{
    return rng_below(r, rng_one_in(r, 50) ? 80 : rng_one_in(r, 3) ? 22 : 5);
}

void generate_number(rng *r, text *out)
{
    static const char *const edges[] = {"0",
                                        "0.0",
                                        "0e0",
                                        "1e999",
                                        "1e-999",
                                        "5e-324",
                                        "1e22",
                                        "1e23",
                                        "18446744073709551616",
                                        "9007199254740993.0",
                                        "1.7976931348623157e308",
                                        "1.7976931348623159e308",
                                        "2.2250738585072011e-308",
                                        "2.4703282292062328e-324"};
    static const char *const exponents[] = {"e", "E", "e+", "e-", "E-", "e0"};
    static const unsigned powers[] = {31, 32, 48, 49, 50, 53, 63, 0};

    text_add(out, rng_one_in(r, 4) ? "-" : "");
    const size_t kind = rng_below(r, 12);
    if (kind == 0) {
        text_add(out, RNG_PICK(r, edges));
        return;
    }
    if (kind == 1) { /* around a power of two; 2^0 wraps round to just below 2^64 */
        const uint64_t power = (uint64_t)1 << RNG_PICK(r, powers);
        text_printf(out, "%" PRIu64, power + rng_below(r, 5) - 3);
        return;
    }
    const unsigned first = (unsigned)rng_below(r, 10);
    text_add_byte(out, '0' + first);
    if (first != 0)
        add_digits(r, digit_count(r), out);
    if (rng_one_in(r, 2)) {
        text_add(out, ".");
        add_digits(r, 1 + digit_count(r), out);
    }
    if (rng_one_in(r, 6)) {
        text_add(out, RNG_PICK(r, exponents));
        text_printf(out, "%zu", rng_below(r, rng_one_in(r, 2) ? 30 : 340));
    }
}

void generate_string(rng *r, text *out)
{
    static const char *const escapes[] = {"\\\"",
                                          "\\\\",
                                          "\\/",
                                          "\\b",
                                          "\\f",
                                          "\\n",
                                          "\\r",
                                          "\\t",
                                          "\\\\\\\"",
                                          "\\u0000",
                                          "\\u0061",
                                          "\\u007F",
                                          "\\u0080",
                                          "\\u07ff",
                                          "\\u0800",
                                          "\\uD7FF",
                                          "\\ue000",
                                          "\\uFFFF",
                                          "\\ud800\\udc00",
                                          "\\uDBFF\\uDFFF",
                                          "\\ud83d\\uDE00"};
    static const char *const characters[] = {
        "\x7F",         "\xC2\x80",     "\xDF\xBF",     "\xE0\xA0\x80",     "\xED\x9F\xBF",
        "\xEE\x80\x80", "\xEF\xBB\xBF", "\xEF\xBF\xBF", "\xF0\x90\x80\x80", "\xF4\x8F\xBF\xBF",
        "\xE6\x97\xA5"};
    static const char *const lookalikes[] = {",",   ":", "[",    "]",         "{",     "}",
                                             " ",   "1", "null", "\\\",\\\"", "\\\":", "],[",
                                             "},{", "~", "/",    "/*",        "//"};

    const size_t style = rng_below(r, 8);
    size_t pieces = rng_below(r, rng_one_in(r, 25) ? 150 : rng_one_in(r, 3) ? 20 : 6);
    text_add(out, "\"");
    while (pieces-- > 0) {
        switch (rng_one_in(r, 3) ? 7 : style == 3 ? rng_below(r, 3) : style) {
        case 0:
            text_add(out, RNG_PICK(r, escapes));
            break;
        case 1:
            text_add(out, RNG_PICK(r, characters));
            break;
        case 2:
            text_add(out, RNG_PICK(r, lookalikes));
            break;
        default:
            text_add_byte(out, 'a' + (unsigned)rng_below(r, 26));
        }
    }
    text_add(out, "\"");
}

void generate_scalar(rng *r, text *out)
{
    static const char *const words[] = {"true", "false", "null"};
    if (rng_one_in(r, 6))
        text_add(out, RNG_PICK(r, words));
    else if (rng_one_in(r, 2))
        generate_string(r, out);
    else
        generate_number(r, out);
}

/* Choices that hold for a whole document, so that documents differ in kind and not only in detail.
 */
typedef struct manner {
    rng *r;
    text *out;
    size_t spacing; /* one gap in this many has whitespace; 0 for none */
    size_t width;   /* a container closes after one child in this many */
    size_t nesting; /* one value in this many is a container */
    void (*scalar)(rng *r, text *out);
} manner;

static void add_gap(const manner *m)
{
    static const char *const gaps[] = {" ", " ", " ", "\n", "\t", "\r\n", "\n    "};
    if (m->spacing && rng_one_in(m->r, m->spacing)) {
        const char *const gap = RNG_PICK(m->r, gaps);
        text_repeat(m->out, gap, rng_one_in(m->r, 200) ? rng_below(m->r, 140) : 1);
    }
}

static void add_punctuation(const manner *m, char c)
{
    add_gap(m);
    text_append(m->out, &c, 1);
    add_gap(m);
}

void generate_json(rng *r, size_t size, text *out)
{
    enum { MAX_DEPTH = 40 };
    static const size_t spacings[] = {0, 0, 1, 3, 20}, widths[] = {2, 4, 8, 50};
    static void (*const scalars[])(rng *, text *) = {generate_scalar, generate_scalar,
                                                     generate_number, generate_string};
    manner m = {.r = r, .out = out};
    m.spacing = RNG_PICK(r, spacings);
    m.width = RNG_PICK(r, widths);
    m.nesting = 2 + rng_below(r, 2 * m.width);
    m.scalar = RNG_PICK(r, scalars);

    const size_t end = out->len + size;
    char closers[MAX_DEPTH];
    size_t depth = 0;
    for (;;) {
        const bool opened = depth == 0 || (depth < MAX_DEPTH && rng_one_in(r, m.nesting));
        if (opened) {
            const bool object = rng_one_in(r, 2);
            closers[depth++] = object ? '}' : ']';
            add_punctuation(&m, object ? '{' : '[');
        } else {
            m.scalar(r, out);
        }
        const size_t depth_before = depth;
        while (depth > 0 && (out->len >= end || (depth > 1 && rng_one_in(r, m.width))))
            add_punctuation(&m, closers[--depth]);
        if (depth == 0)
            return;
        if (!opened || depth < depth_before)
            add_punctuation(&m, ',');
        if (closers[depth - 1] == '}') {
            generate_string(r, out);
            add_punctuation(&m, ':');
        }
    }
}
