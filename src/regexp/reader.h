/* A pattern being compiled: what regexp.c, for its structure, and the readers of classes share. */
#ifndef JT_REGEXP_READER_H
#define JT_REGEXP_READER_H

#include "base/error.h"
#include "base/unicode.h"
#include "regexp/regexp.h"

#define JT_REGEXP_NO_CHARACTER UINT32_MAX

typedef struct jt_regexp_reader {
    jt_str rest; /* the text that is still to read */
    jt_regexp *regexp;
    jt_heap *heap;
    size_t room;
    jt_error *err;
    bool is_ecma;
} jt_regexp_reader;

/* Whatever returns false for a failure has recorded it through this. */
static inline bool jt_regexp_fail(jt_regexp_reader *p, jt_status status, const char *message)
{
    jt_error_set(p->err, status, message);
    return false;
}

static inline bool jt_regexp_refuse(jt_regexp_reader *p, const char *message)
{
    return jt_regexp_fail(p, p->is_ecma ? JT_ERR_SCHEMA : JT_ERR_JSONPATH, message);
}

static inline bool jt_regexp_spend(jt_regexp_reader *p, size_t size)
{
    if (size > p->room)
        return jt_regexp_fail(p, JT_ERR_TOO_LARGE,
                              p->is_ecma
                                  ? "the pattern is too large, once its repeats are written out"
                                  : "the pattern is too large: with repeats written out, a query's "
                                    "patterns may have 20000 parts");
    p->room -= size;
    return true;
}

/* Passes the next character. */
static inline uint32_t jt_regexp_next(jt_regexp_reader *p)
{
    uint32_t code = JT_REGEXP_NO_CHARACTER;
    if (p->rest.len > 0) {
        const size_t len = jt_read_character((const uint8_t *)p->rest.ptr, p->rest.len, &code);
        p->rest = (jt_str){p->rest.ptr + len, p->rest.len - len};
    }
    return code;
}

static inline bool jt_is_one_of(uint32_t code, const char *ascii)
{
    return code > 0 && code < 0x80 && strchr(ascii, (int)code);
}

static inline bool jt_regexp_is_at(const jt_regexp_reader *p, const char *any_of)
{
    return p->rest.len > 0 && jt_is_one_of((uint8_t)p->rest.ptr[0], any_of);
}

static inline bool jt_regexp_starts_with(const jt_regexp_reader *p, const char *prefix)
{
    return p->rest.len >= strlen(prefix) && memcmp(p->rest.ptr, prefix, strlen(prefix)) == 0;
}

/* Passes the next character if it is one of these. */
static inline bool jt_regexp_take(jt_regexp_reader *p, const char *any_of)
{
    return jt_regexp_is_at(p, any_of) && jt_regexp_next(p);
}

/* Reads a character, an escape, a dot or a class in brackets, and gives the state that takes it. */
bool jt_regexp_read_one_character(jt_regexp_reader *p, jt_regexp_state *state);
bool jt_regexp_read_one_ecma_character(jt_regexp_reader *p, jt_regexp_state *state);

/* A class starts as {0}, and is finished before the next begins. */
bool jt_regexp_add_range(jt_regexp_reader *p, jt_regexp_class *set, jt_code_range range);
bool jt_regexp_finish_class(jt_regexp_reader *p, jt_regexp_class set, jt_regexp_state *state);

#endif
