#include "support/verify.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "support/compare.h"
#include "support/must.h"
#include "support/text.h"

typedef struct reader {
    const char *json;
    size_t len;
    size_t at;
    uint32_t flags;
    text token;
} reader;

static unsigned char peek(const reader *r)
{
    return r->at < r->len ? (unsigned char)r->json[r->at] : 0;
}

static void skip_space(reader *r)
{
    while (peek(r) == ' ' || peek(r) == '\n' || peek(r) == '\r' || peek(r) == '\t')
        r->at++;
}

static bool take(reader *r, const char *word)
{
    const size_t len = strlen(word);
    const bool there = len <= r->len - r->at && memcmp(r->json + r->at, word, len) == 0;
    r->at += there ? len : 0;
    return there;
}

static bool take_punctuation(reader *r, const char *mark)
{
    skip_space(r);
    return take(r, mark);
}

static unsigned take_hex4(reader *r)
{
    char digits[5] = "";
    for (size_t i = 0; i < 4 && r->at < r->len; i++)
        digits[i] = r->json[r->at++];
    return (unsigned)strtoul(digits, NULL, 16);
}

static void take_unicode_escape(reader *r)
{
    static const unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned code = take_hex4(r);
    if (code >> 10 == 0xD800 >> 10 && take(r, "\\u"))
        code = 0x10000 + (code - 0xD800) * 0x400 + (take_hex4(r) - 0xDC00);
    unsigned following = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    text_add_byte(&r->token, leads[following] | code >> 6 * following);
    while (following-- > 0)
        text_add_byte(&r->token, 0x80 | (code >> 6 * following & 0x3F));
}

static bool take_escape(reader *r)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (take(r, "u")) {
        take_unicode_escape(r);
        return true;
    }
    const char *const letter = memchr(letters, peek(r), sizeof letters - 1);
    if (letter) {
        text_append(&r->token, meanings + (letter - letters), 1);
        r->at++;
    }
    return letter;
}

static bool take_string(reader *r, jt_str s)
{
    text_clear(&r->token);
    if (!s.ptr || !take(r, "\""))
        return false;
    for (;;) {
        const size_t start = r->at;
        while (peek(r) >= ' ' && peek(r) != '"' && peek(r) != '\\')
            r->at++;
        text_append(&r->token, r->json + start, r->at - start);
        if (take(r, "\""))
            break;
        if (!take(r, "\\") || !take_escape(r))
            return false;
    }
    return s.len == r->token.len && memcmp(s.ptr, r->token.bytes, s.len) == 0 &&
           (!(r->flags & JT_COPY_INPUT) || s.ptr[s.len] == '\0');
}

static void take_digits(reader *r)
{
    while (peek(r) >= '0' && peek(r) <= '9')
        r->at++;
}

static bool is_integer(jt_value v, const char *digits)
{
    int64_t as_signed;
    uint64_t as_unsigned;
    errno = 0;
    const int64_t want_signed = strtoll(digits, NULL, 10);
    const bool fits_signed = errno == 0;
    errno = 0;
    const uint64_t want_unsigned = strtoull(digits, NULL, 10);
    const bool fits_unsigned = errno == 0 && digits[0] != '-';
    jt_str typed;
    return jt_as_int64(v, &as_signed) == (fits_signed ? JT_OK : JT_ERR_RANGE) &&
           jt_as_uint64(v, &as_unsigned) == (fits_unsigned ? JT_OK : JT_ERR_RANGE) &&
           (!fits_signed || as_signed == want_signed) &&
           (!fits_unsigned || as_unsigned == want_unsigned) &&
           (fits_signed || fits_unsigned ||
            (jt_as_number_text(v, &typed) == JT_OK && jt_str_equals(typed, digits)));
}

/* The digits before any exponent, without the zeros at either end. Returns their count. */
static size_t keep_significant_digits(char *number)
{
    size_t count = 0;
    for (const char *p = number; *p && *p != 'e' && *p != 'E'; p++)
        if (*p >= (count ? '0' : '1') && *p <= '9')
            number[count++] = *p;
    while (count > 0 && number[count - 1] == '0')
        count--;
    number[count] = 0;
    return count;
}

/* `nearest` is finite. The C library prints a double's every digit, so that shows what is exact. */
static bool should_remember_rounding(const char *number, double nearest)
{
    const double size = fabs(nearest);
    int exponent;
    (void)frexp(size, &exponent);
    const double in_float_steps = ldexp(size, exponent < -125 ? 149 : 24 - exponent);
    const bool is_tie = exponent <= 128 && in_float_steps - floor(in_float_steps) == 0.5;
    if (!is_tie && !(size < 0x1p53 && size == floor(size)))
        return false;
    char exact[160];
    snprintf(exact, sizeof exact, "%.130e", size);
    keep_significant_digits(exact);
    char *const typed = strdup(number);
    MUST(typed);
    const bool remember = keep_significant_digits(typed) > 19 || strcmp(typed, exact) != 0;
    free(typed);
    return remember;
}

static bool take_number(reader *r, jt_value v)
{
    const size_t start = r->at;
    take(r, "-");
    if (!take(r, "0"))
        take_digits(r);
    const size_t integer_end = r->at;
    if (take(r, "."))
        take_digits(r);
    if (take(r, "e") || take(r, "E")) {
        r->at += peek(r) == '+' || peek(r) == '-';
        take_digits(r);
    }
    text_splice(&r->token, 0, r->token.len, r->json + start, r->at - start);
    const char *const digits = r->token.bytes;

    const bool integer = r->at == integer_end && strcmp(digits, "-0") != 0;
    if (jt_type_of(v) != (integer ? JT_INTEGER : JT_DOUBLE) || (integer && !is_integer(v, digits)))
        return false;
    /* With the sign, musl's strtod rounds some numbers near the least subnormal to 0. */
    const double nearest = *digits == '-' ? -strtod(digits + 1, NULL) : strtod(digits, NULL);
    const bool misleads = !integer && !isinf(nearest) && should_remember_rounding(digits, nearest);
    if (misleads != is_misleading(v))
        return false;
    jt_str typed;
    if ((isinf(nearest) || misleads || r->flags & JT_KEEP_SPANS) &&
        (jt_as_number_text(v, &typed) || !jt_str_equals(typed, digits)))
        return false;
    double value;
    const jt_status status = jt_as_double(v, &value);
    if (isinf(nearest))
        return status == JT_ERR_RANGE;
    return status == JT_OK && value == nearest && !signbit(value) == !signbit(nearest);
}

/* A scalar, or an opening bracket. */
static bool take_value(reader *r, jt_value v)
{
    bool boolean;
    jt_str string;
    switch (jt_type_of(v)) {
    case JT_NULL:
        return take(r, "null");
    case JT_BOOL:
        return jt_as_bool(v, &boolean) == JT_OK && take(r, boolean ? "true" : "false");
    case JT_STRING:
        return jt_as_string(v, &string) == JT_OK && take_string(r, string);
    case JT_ARRAY:
        return take(r, "[");
    case JT_OBJECT:
        return take(r, "{");
    default:
        return take_number(r, v);
    }
}

static bool has_span(const reader *r, jt_value v, size_t start)
{
    jt_range span;
    return !(r->flags & JT_KEEP_SPANS) ||
           (jt_span(v, &span) == JT_OK && span.offset == start && span.len == r->at - start);
}

static bool take_key(reader *r, jt_value object, size_t i)
{
    skip_space(r);
    const size_t start = r->at;
    jt_range span;
    return take_string(r, jt_key_at(object, i)) &&
           (!(r->flags & JT_KEEP_SPANS) || (jt_key_span(object, i, &span) == JT_OK &&
                                            span.offset == start && span.len == r->at - start)) &&
           take_punctuation(r, ":");
}

typedef struct level {
    jt_value container;
    size_t start;
    size_t next;
    jt_iter children;
} level;

/* Moves the iterator on: it must give what indexing does, and end where that does. */
static bool iterator_agrees(level *l)
{
    if (!jt_next(&l->children))
        return l->next == jt_size(l->container);
    const jt_str key = jt_key_at(l->container, l->next);
    const jt_value value = jt_at(l->container, l->next);
    return l->children.value.slot_ == value.slot_ && l->children.value.doc_ == value.doc_ &&
           l->children.key.ptr == key.ptr && l->children.key.len == key.len;
}

typedef struct path {
    level *levels;
    size_t depth;
    size_t capacity;
} path;

static void enter(path *p, jt_value container, size_t start)
{
    if (p->depth == p->capacity) {
        p->capacity = 2 * p->capacity + 16;
        p->levels = realloc(p->levels, p->capacity * sizeof *p->levels);
        MUST(p->levels);
    }
    p->levels[p->depth++] = (level){container, start, 0, jt_iterate(container)};
}

static const char *walk(reader *r, path *p, jt_value v)
{
    for (;;) {
        skip_space(r);
        const size_t start = r->at;
        if (!take_value(r, v))
            return "a wrong value";
        if (jt_type_of(v) >= JT_ARRAY)
            enter(p, v, start);
        else if (!has_span(r, v, start))
            return "a wrong span";

        for (;; p->depth--) {
            if (p->depth == 0)
                return NULL;
            level *const top = &p->levels[p->depth - 1];
            const bool object = jt_type_of(top->container) == JT_OBJECT;
            if (!iterator_agrees(top))
                return "an iterator that differs from jt_at";
            if (top->next < jt_size(top->container)) {
                if (top->next > 0 && !take_punctuation(r, ","))
                    return "too many children";
                if (object && !take_key(r, top->container, top->next))
                    return "a wrong key, or key span";
                v = jt_at(top->container, top->next++);
                break;
            }
            if (!take_punctuation(r, object ? "}" : "]"))
                return "too few children";
            if (!has_span(r, top->container, top->start))
                return "a container's wrong span";
        }
    }
}

const char *verify_document(jt_value root, const char *json, size_t len, uint32_t flags)
{
    static _Thread_local char difference[100];
    reader r = {.json = json, .len = len, .flags = flags};
    path p = {0};
    take(&r, "\xEF\xBB\xBF");
    const char *what = walk(&r, &p, root);
    skip_space(&r);
    if (!what && r.at < len && !(flags & JT_ONE_VALUE))
        what = "text left over";
    free(p.levels);
    text_free(&r.token);
    if (!what)
        return NULL;
    snprintf(difference, sizeof difference, "%s before offset %zu", what, r.at);
    return difference;
}

const char *verify_parse(const char *json, size_t len, const jt_options *opt)
{
    jt_error err;
    jt_doc *const doc = jt_parse(json, len, opt, &err);
    const char *const what =
        doc ? verify_document(jt_root(doc), json, len, opt->flags) : err.message;
    jt_doc_free(doc);
    return what;
}
