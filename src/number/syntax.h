/* Whether some text is a number, as JSON spells one. */
#ifndef JT_NUMBER_SYNTAX_H
#define JT_NUMBER_SYNTAX_H

#include "base/compiler.h"
#include "jtape.h"

/* Both move *p past what they take, and tell whether there was any. */

static inline bool jt_take_either(const char **p, const char *end, char one, char other)
{
    const bool found = *p < end && (**p == one || **p == other);
    *p += found;
    return found;
}

static inline bool jt_take_digits(const char **p, const char *end)
{
    const char *const start = *p;
    while (*p < end && **p >= '0' && **p <= '9')
        ++*p;
    return *p > start;
}

static inline bool jt_is_json_number(jt_str text)
{
    const char *p = text.ptr;
    const char *const end = p + text.len;
    jt_take_either(&p, end, '-', '-');
    if (!jt_take_either(&p, end, '0', '0') && !jt_take_digits(&p, end))
        return false;
    if (jt_take_either(&p, end, '.', '.') && !jt_take_digits(&p, end))
        return false;
    if (!jt_take_either(&p, end, 'e', 'E'))
        return p == end;
    jt_take_either(&p, end, '+', '-');
    return jt_take_digits(&p, end) && p == end;
}

#endif
