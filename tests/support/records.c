/* Random texts in which the same keys come again and again, as they do in real ones. */
#include "support/generate.h"

typedef struct style {
    const char *newline, *indent, *colon, *comma;
} style;

static const style styles[] = {{"", "", ":", ","},
                               {"", "", ": ", ", "},
                               {"\n", "  ", ": ", ","},
                               {"\r\n", "\t", " : ", ","},
                               {"\n", "           ", ":", " ,"}};

typedef struct maker {
    rng *r;
    const style *style;
    text *out;
} maker;

static void start_line(const maker *m, size_t depth)
{
    text_add(m->out, m->style->newline);
    text_repeat(m->out, m->style->indent, depth);
}

static void add_key(const maker *m, rng *shape)
{
    static const char *const keys[] = {"id",          "",       "a",  "b", "name", "created_at",
                                       "caf\xC3\xA9", "tab\\t", "1st"};
    text_add(m->out, "\"");
    if (rng_one_in(shape, 16))
        text_printf(m->out, "k%zu", rng_below(m->r, 1000));
    else if (rng_one_in(shape, 4)) /* gaps of every length, past the longest that is learned */
        text_repeat(m->out, "k", rng_below(shape, 70));
    else
        text_add(m->out, RNG_PICK(shape, keys));
    text_printf(m->out, "\"%s", m->style->colon);
}

static void add_decimal(const maker *m)
{
    text_add(m->out, rng_one_in(m->r, 3) ? "-" : "");
    text_printf(m->out, "%zu.", rng_below(m->r, (size_t)1 << rng_below(m->r, 56)));
    for (size_t digits = 1 + rng_below(m->r, 22); digits > 0; digits--)
        text_add_byte(m->out, '0' + (unsigned)rng_below(m->r, 10));
}

/* Runs of one script's escapes, and stretches of plain text, which the vector code takes. */
static void add_prose(const maker *m)
{
    static const unsigned scripts[] = {0x20, 0x70, 0x430, 0x7F0, 0x3040, 0xD7E0, 0xE000, 0xFFE0};
    static const char *const plain[] = {
        "word ", "\xE6\x97\xA5\xE6\x9C\xAC", "\xF0\x9F\x98\x80", "\\/", "\\\\", "\\ud83d\\ude00"};
    text_add(m->out, "\"");
    for (size_t parts = rng_below(m->r, 5); parts > 0; parts--) {
        const unsigned script = RNG_PICK(m->r, scripts);
        for (size_t n = rng_below(m->r, 3) ? 0 : rng_below(m->r, 20); n > 0; n--)
            text_printf(m->out, n % 3 ? "\\u%04x" : "\\u%04X",
                        script + (unsigned)rng_below(m->r, 32));
        text_repeat(m->out, RNG_PICK(m->r, plain), rng_below(m->r, 24));
    }
    text_add(m->out, "\"");
}

static void add_value(const maker *m, rng shape, size_t depth);

static void add_container(const maker *m, rng shape, size_t depth, bool object)
{
    const rng element = {rng_next(&shape)};
    const size_t count =
        object ? rng_below(&shape, 7) : rng_below(m->r, rng_one_in(m->r, 16) ? 40 : 4);
    size_t added = 0;
    text_add(m->out, object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        rng member = {rng_next(&shape)};
        if (object && rng_one_in(&member, 4) && rng_one_in(m->r, 2))
            continue;
        text_add(m->out, added++ ? m->style->comma : "");
        start_line(m, depth + 1);
        if (object)
            add_key(m, &member);
        add_value(m, object ? member : element, depth + 1);
    }
    if (added || rng_one_in(&shape, 2))
        start_line(m, depth);
    text_add(m->out, object ? "}" : "]");
}

/* What `shape` decides is the same in every record. What m->r decides is not. */
static void add_value(const maker *m, rng shape, size_t depth)
{
    const size_t kind = rng_below(&shape, depth < 4 ? 9 : 5);
    if (kind >= 5)
        add_container(m, shape, depth, kind >= 7);
    else if (kind == 0)
        add_decimal(m);
    else if (kind == 1)
        add_prose(m);
    else if (kind == 2)
        text_printf(m->out, "%zu", rng_below(m->r, (size_t)1 << rng_below(m->r, 20)));
    else
        generate_scalar(m->r, m->out);
}

void generate_alike(rng *r, uint64_t family, size_t size, text *out)
{
    rng shape = {family};
    const maker m = {r, &RNG_PICK(&shape, styles), out};
    const size_t start = out->len;
    text_add(out, "[");
    do {
        text_add(out, out->len > start + 1 ? m.style->comma : "");
        start_line(&m, 1);
        add_container(&m, shape, 1, true);
    } while (out->len - start < size);
    start_line(&m, 0);
    text_add(out, "]");
}
