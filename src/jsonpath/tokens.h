/* The tokens of a query. Names and literals are checked, and copied out as JSON. */
#ifndef JT_JSONPATH_TOKENS_H
#define JT_JSONPATH_TOKENS_H

#include "base/str.h"
#include "jsonpath/program.h"

typedef struct jt_query_reader {
    jt_str text; /* known to be UTF-8 */
    size_t at;
    jt_jsonpath *path;
    jt_error *err;
} jt_query_reader;

/* Every function here that returns false for a fault has recorded it through one of these. */
bool jt_query_fail(jt_query_reader *r, jt_status status, size_t offset, const char *message);

static inline bool jt_query_refuse(jt_query_reader *r, size_t offset, const char *message)
{
    return jt_query_fail(r, JT_ERR_JSONPATH, offset, message);
}

/* A NUL past the end, which is no more use to any rule than one in the text. */
static inline char jt_query_peek(const jt_query_reader *r)
{
    if (r->at < r->text.len)
        return r->text.ptr[r->at];
    return '\0';
}

/* Passes `token` if it stands next. */
static inline bool jt_query_take(jt_query_reader *r, const char *token)
{
    const size_t len = strlen(token);
    if (r->text.len - r->at < len || memcmp(r->text.ptr + r->at, token, len) != 0)
        return false;
    r->at += len;
    return true;
}

static inline void jt_query_skip_blanks(jt_query_reader *r)
{
    while (jt_is_json_space(jt_query_peek(r)))
        r->at++;
}

bool jt_query_at_number(const jt_query_reader *r);
bool jt_query_at_string(const jt_query_reader *r);

/* Passes the name of a function, or a word such as true. Empty if none stands next. */
jt_str jt_query_take_word(jt_query_reader *r);

/* An index, or a part of a slice. */
bool jt_query_read_integer(jt_query_reader *r, int64_t *value);

/* A new register that holds this JSON at first. */
uint32_t jt_query_add_register(jt_query_reader *r, jt_str json);

/* Each reads its token into a new register. A bare name is the one after a dot. */
bool jt_query_read_number(jt_query_reader *r, uint32_t *added);
bool jt_query_read_string(jt_query_reader *r, uint32_t *added);
bool jt_query_read_bare_name(jt_query_reader *r, uint32_t *added);

#endif
