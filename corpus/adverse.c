/* Texts that no producer writes: each takes away one thing that a fast engine hopes for. */
#include "emit.h"

#include <stdio.h>
#include <string.h>

static const char *const keys[] = {"id",    "name",    "status",     "created_at", "amount", "url",
                                   "level", "comment", "request_id", "currency",   "region", "n"};

enum { KEY_COUNT = sizeof keys / sizeof *keys };

/* Each key has a type of its own, so that a kind spoils only what it means to. */
static void typed_member(emitter *e, const char *key, unsigned place)
{
    if (place % 3 == 0)
        emit_integer(e, key, 6);
    else if (place % 6 == 5)
        emit_bool(e, key, 50);
    else
        emit_token(e, key, "", emit_between(e, 2, 16));
}

/* An object of the usual keys, each written by `member`. */
static void object_of(emitter *e, void (*member)(emitter *e, const char *key, unsigned place))
{
    emit_open(e, NULL, '{');
    for (unsigned i = 0; i < KEY_COUNT; i++)
        member(e, keys[i], i);
    emit_close(e, '}');
}

static void shuffled_keys(emitter *e)
{
    unsigned left[KEY_COUNT];
    for (unsigned i = 0; i < KEY_COUNT; i++)
        left[i] = i;
    emit_open(e, NULL, '{');
    for (unsigned count = KEY_COUNT; count; count--) {
        const unsigned drawn = emit_between(e, 0, count - 1);
        typed_member(e, keys[left[drawn]], left[drawn]);
        left[drawn] = left[count - 1];
    }
    emit_close(e, '}');
}

/* Regular for long enough to be trusted, then shuffled for long enough to be given up, in turn. */
static void fickle_keys(emitter *e)
{
    enum { SPELL_BYTES = 24 << 10 };
    if (e->text.len / SPELL_BYTES % 2)
        shuffled_keys(e);
    else
        object_of(e, typed_member);
}

static void new_key_member(emitter *e, const char *key, unsigned place)
{
    char fresh[32];
    snprintf(fresh, sizeof fresh, "%.4s%08x", key, (unsigned)emit_random(e));
    typed_member(e, fresh, place);
}

static void optional_member(emitter *e, const char *key, unsigned place)
{
    if (emit_chance(e, 50))
        typed_member(e, key, place);
}

static void long_key_member(emitter *e, const char *key, unsigned place)
{
    char longer[128];
    snprintf(longer, sizeof longer,
             "https://schemas.example.com/vocabulary/version-2/properties/core#%s", key);
    typed_member(e, longer, place);
}

static void escaped_key_member(emitter *e, const char *key, unsigned place)
{
    char escaped[32];
    snprintf(escaped, sizeof escaped, "\\u%04x%s", (unsigned)key[0], key + 1);
    typed_member(e, escaped, place);
}

static void ragged_member(emitter *e, const char *key, unsigned place)
{
    typed_member(e, key, place);
    emit_raw(e, "%*s", (int)emit_between(e, 0, 7), "");
}

static void untyped_member(emitter *e, const char *key, unsigned place)
{
    (void)place;
    emit_any(e, key);
}

static void exponent(emitter *e)
{
    emit_decimal(e, NULL, 1, 9, emit_between(e, 1, 15));
    emit_raw(e, "e%d", (int)emit_between(e, 0, 120) - 60);
}

static void long_integer(emitter *e)
{
    emit_id(e, NULL, 18);
}

static void long_decimal(emitter *e)
{
    emit_decimal(e, NULL, 0, 99, emit_between(e, 25, 32));
}

static void one_digit(emitter *e)
{
    emit_id(e, NULL, 1);
}

static void mixed_number(emitter *e)
{
    static void (*const hard[])(emitter * e) = {exponent, long_integer, long_decimal};
    if (emit_chance(e, 30))
        hard[emit_between(e, 0, 2)](e);
    else
        emit_decimal(e, NULL, -99, 99, emit_between(e, 1, 8));
}

/* A random walk down and up, with next to nothing between the brackets. */
static void brackets(emitter *e)
{
    enum { DEEPEST = 24 };
    const unsigned outside = e->depth;
    emit_open(e, NULL, '[');
    while (e->depth > outside) {
        if (e->depth < DEEPEST && emit_chance(e, 45))
            emit_open(e, NULL, '[');
        else
            emit_close(e, ']');
    }
}

static void short_escaped_string(emitter *e)
{
    emit_prose(e, NULL, EMIT_LATIN, 2, 100);
}

/* A kind is an array of elements, or of objects with such members. */
static const struct adverse_kind {
    const char *name;
    void (*element)(emitter *e);
    void (*member)(emitter *e, const char *key, unsigned place);
} adverse_kinds[] = {
    {"shuffled-keys", shuffled_keys, NULL},
    {"new-keys", NULL, new_key_member},
    {"optional-keys", NULL, optional_member},
    {"fickle-keys", fickle_keys, NULL},
    {"long-keys", NULL, long_key_member},
    {"escaped-keys", NULL, escaped_key_member},
    {"ragged-spaces", NULL, ragged_member},
    {"changing-types", NULL, untyped_member},
    {"exponents", exponent, NULL},
    {"18-digits", long_integer, NULL},
    {"long-decimals", long_decimal, NULL},
    {"single-digits", one_digit, NULL},
    {"mixed-numbers", mixed_number, NULL},
    {"brackets", brackets, NULL},
    {"short-escapes", short_escaped_string, NULL},
};

enum { ADVERSE_COUNT = sizeof adverse_kinds / sizeof *adverse_kinds };

const char *corpus_adverse_kind(size_t i)
{
    return i < ADVERSE_COUNT ? adverse_kinds[i].name : NULL;
}

corpus_text corpus_adverse(const char *kind, size_t bytes, uint64_t seed)
{
    for (const struct adverse_kind *k = adverse_kinds; k < adverse_kinds + ADVERSE_COUNT; k++) {
        if (strcmp(kind, k->name) != 0)
            continue;
        emitter e = emit_start(seed);
        emit_open(&e, NULL, '[');
        while (e.text.len < bytes) {
            if (k->element)
                k->element(&e);
            else
                object_of(&e, k->member);
        }
        emit_close(&e, ']');
        return emit_finish(&e);
    }
    return (corpus_text){NULL, 0};
}
