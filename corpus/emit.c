#include "emit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The longest text of one emit_raw. */
#define PIECE_BYTES 256

void *corpus_resize(void *ptr, size_t size)
{
    void *const resized = realloc(ptr, size ? size : 1);
    if (!resized) {
        fprintf(stderr, "out of memory: %zu bytes were needed\n", size);
        exit(2);
    }
    return resized;
}

/* SplitMix64. */
uint64_t emit_random(emitter *e)
{
    uint64_t z = e->random += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return z ^ (z >> 31);
}

emitter emit_start(uint64_t seed)
{
    emitter e = {.random = seed};
    e.random = emit_random(&e);
    return e;
}

unsigned emit_between(emitter *e, unsigned low, unsigned high)
{
    return low + (unsigned)(emit_random(e) % ((uint64_t)high - low + 1));
}

bool emit_chance(emitter *e, unsigned percent)
{
    return emit_between(e, 1, 100) <= percent;
}

static char *room(emitter *e)
{
    if (e->capacity - e->text.len < PIECE_BYTES) {
        e->capacity = 2 * e->capacity + PIECE_BYTES;
        e->text.data = corpus_resize(e->text.data, e->capacity);
    }
    return e->text.data + e->text.len;
}

static void put(emitter *e, unsigned byte)
{
    *room(e) = (char)byte;
    e->text.len++;
}

void emit_raw(emitter *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const int len = vsnprintf(room(e), PIECE_BYTES, format, args);
    va_end(args);
    if (len < 0 || len >= PIECE_BYTES)
        abort();
    e->text.len += (size_t)len;
}

void emit_bytes(emitter *e, const char *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++)
        put(e, (unsigned char)bytes[i]);
}

corpus_text emit_finish(emitter *e)
{
    e->text.data = corpus_resize(e->text.data, e->text.len + CORPUS_PADDING);
    memset(e->text.data + e->text.len, 0, CORPUS_PADDING);
    return e->text;
}

static void new_line(emitter *e)
{
    if (e->indent)
        emit_raw(e, "\n%*s", (int)(e->indent * e->depth), "");
}

static void begin_value(emitter *e, const char *key)
{
    if (e->depth) {
        if (e->has_sibling)
            put(e, ',');
        new_line(e);
    }
    if (key)
        emit_raw(e, "\"%s\":%s", key, e->indent ? " " : "");
    e->has_sibling = true;
}

void emit_open(emitter *e, const char *key, char bracket)
{
    begin_value(e, key);
    put(e, (unsigned)bracket);
    e->depth++;
    e->has_sibling = false;
}

void emit_close(emitter *e, char bracket)
{
    e->depth--;
    if (e->has_sibling)
        new_line(e);
    put(e, (unsigned)bracket);
    e->has_sibling = true;
}

void emit_literal(emitter *e, const char *key, const char *literal)
{
    begin_value(e, key);
    emit_raw(e, "%s", literal);
}

void emit_bool(emitter *e, const char *key, unsigned percent_true)
{
    emit_literal(e, key, emit_chance(e, percent_true) ? "true" : "false");
}

void emit_digits(emitter *e, unsigned count)
{
    while (count--)
        put(e, emit_between(e, '0', '9'));
}

void emit_id(emitter *e, const char *key, unsigned digits)
{
    begin_value(e, key);
    put(e, emit_between(e, digits > 1 ? '1' : '0', '9'));
    emit_digits(e, digits - 1);
}

void emit_integer(emitter *e, const char *key, unsigned max_digits)
{
    emit_id(e, key, emit_between(e, 1, max_digits));
}

void emit_decimal(emitter *e, const char *key, int low, int high, unsigned decimals)
{
    begin_value(e, key);
    emit_raw(e, "%d.", low + (int)emit_between(e, 0, (unsigned)(high - low)));
    emit_digits(e, decimals);
}

void emit_token(emitter *e, const char *key, const char *prefix, unsigned letters)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    begin_value(e, key);
    emit_raw(e, "\"%s", prefix);
    while (letters--)
        put(e, (unsigned)alphabet[emit_between(e, 0, sizeof alphabet - 2)]);
    put(e, '"');
}

static void put_utf8(emitter *e, unsigned code)
{
    static const unsigned lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned tail = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    put(e, lead[tail] | code >> 6 * tail);
    while (tail--)
        put(e, 0x80 | (code >> 6 * tail & 0x3F));
}

static void put_escaped(emitter *e, unsigned code)
{
    if (code < 0x10000)
        emit_raw(e, "\\u%04x", code);
    else
        emit_raw(e, "\\u%04x\\u%04x", 0xD800 + ((code - 0x10000) >> 10), 0xDC00 + (code & 0x3FF));
}

static void put_word(emitter *e, emit_script script)
{
    static const struct {
        unsigned first, last, longest_word;
    } letters[] = {
        [EMIT_LATIN] = {'a', 'z', 9},
        [EMIT_CYRILLIC] = {0x430, 0x44F, 10},
        [EMIT_ARABIC] = {0x627, 0x63A, 7},
        [EMIT_KANA] = {0x3041, 0x3096, 8},
        [EMIT_HAN] = {0x4E00, 0x9FA5, 6},
        [EMIT_EMOJI] = {0x1F600, 0x1F64F, 2},
        [EMIT_HAN_ESCAPED] = {0x4E00, 0x9FA5, 6},
        [EMIT_EMOJI_ESCAPED] = {0x1F600, 0x1F64F, 2},
    };
    for (unsigned n = emit_between(e, 1, letters[script].longest_word); n; n--) {
        const unsigned code = emit_between(e, letters[script].first, letters[script].last);
        if (script >= EMIT_HAN_ESCAPED)
            put_escaped(e, code);
        else
            put_utf8(e, code);
    }
}

void emit_prose(emitter *e, const char *key, emit_script script, unsigned max_words,
                unsigned escapes)
{
    static const char *const escape[] = {"\\n", "\\n",  "\\r\\n", "\\\"",
                                         "\\t", "\\\\", "\\/",    "\\u00e9"};
    begin_value(e, key);
    put(e, '"');
    for (unsigned n = emit_between(e, 1, max_words); n; n--) {
        put_word(e, script);
        if (emit_chance(e, escapes))
            emit_raw(e, "%s", escape[emit_between(e, 0, sizeof escape / sizeof *escape - 1)]);
        else if (n > 1)
            put(e, ' ');
    }
    put(e, '"');
}

void emit_any(emitter *e, const char *key)
{
    switch (emit_between(e, 0, 9)) {
    case 0:
    case 1:
        emit_integer(e, key, 10);
        break;
    case 2:
        emit_decimal(e, key, -90, 999, emit_between(e, 1, 6));
        break;
    case 3:
        emit_bool(e, key, 50);
        break;
    case 4:
        emit_literal(e, key, "null");
        break;
    case 5:
        emit_prose(e, key, emit_chance(e, 15) ? EMIT_CYRILLIC : EMIT_LATIN, 8, 3);
        break;
    case 6:
        emit_open(e, key, '[');
        for (unsigned n = emit_between(e, 0, 5); n; n--)
            emit_integer(e, NULL, 5);
        emit_close(e, ']');
        break;
    default:
        emit_token(e, key, "", emit_between(e, 2, 24));
    }
}
