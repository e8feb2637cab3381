/* What the generators write with: a growing text, JSON's punctuation, and random choices. */
#ifndef CORPUS_EMIT_H
#define CORPUS_EMIT_H

#include "corpus.h"

/*
 * Draw at most one random number in a statement: C leaves the order of a call's arguments open, and
 * the text would depend on the compiler.
 */
typedef struct emitter {
    corpus_text text;
    size_t capacity;
    uint64_t random;
    unsigned indent; /* spaces a level; 0 for none, and no line breaks */
    unsigned depth;
    bool has_sibling; /* the open container has a value already */
} emitter;

/* An empty, minified text. Neighbouring seeds share nothing. */
emitter emit_start(uint64_t seed);

uint64_t emit_random(emitter *e);
unsigned emit_between(emitter *e, unsigned low, unsigned high); /* both included */
bool emit_chance(emitter *e, unsigned percent);

/* Appends text as it is. */
void emit_raw(emitter *e, const char *format, ...) __attribute__((format(printf, 2, 3)));
void emit_bytes(emitter *e, const char *bytes, size_t len);
void emit_digits(emitter *e, unsigned count);

/* Adds the padding, and hands the text over. */
corpus_text emit_finish(emitter *e);

/* Each of these writes one value, with the comma before it. `key` is NULL outside an object. */
void emit_open(emitter *e, const char *key, char bracket);
void emit_close(emitter *e, char bracket);
void emit_literal(emitter *e, const char *key, const char *literal);
void emit_bool(emitter *e, const char *key, unsigned percent_true);
void emit_integer(emitter *e, const char *key, unsigned max_digits);
void emit_id(emitter *e, const char *key, unsigned digits);
void emit_decimal(emitter *e, const char *key, int low, int high, unsigned decimals);

/* A string of a fixed prefix and some random letters and digits. */
void emit_token(emitter *e, const char *key, const char *prefix, unsigned letters);

/* Words in one script. emit_prose's `escapes` is the percentage of words that an escape follows. */
typedef enum emit_script {
    EMIT_LATIN,
    EMIT_CYRILLIC,
    EMIT_ARABIC,
    EMIT_KANA,
    EMIT_HAN,
    EMIT_EMOJI,
    EMIT_HAN_ESCAPED,
    EMIT_EMOJI_ESCAPED
} emit_script;

void emit_prose(emitter *e, const char *key, emit_script script, unsigned max_words,
                unsigned escapes);

/* A scalar of a random type, or a short array of integers. */
void emit_any(emitter *e, const char *key);

#endif
