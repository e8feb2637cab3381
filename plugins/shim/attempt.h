/*
 * One try at the fast path: from the caller's input to a tape of its first value.
 *
 * An attempt changes nothing that the program or the host can see, so that a shim can drop it at
 * any point and call the original. It never words an error: whatever fails here, the host judges.
 */
#ifndef JT_SHIM_ATTEMPT_H
#define JT_SHIM_ATTEMPT_H

#include <sys/types.h>

#include "workspace.h"

typedef struct jt_shim_attempt {
    jt_shim_workspace *workspace;
    int saved_errno;

    bool cut_short; /* after jt_shim_parse_buffer: it failed only for want of more bytes */

    /* After a successful parse: */
    jt_value root;
    jt_str text;      /* as much of the input as was looked at */
    size_t value_end; /* the offset after the value's last byte */
} jt_shim_attempt;

/* False if the host must do the work. Call jt_shim_end either way. For `secret`, see workspace.h.
 */
bool jt_shim_begin(jt_shim_attempt *attempt, bool secret);

/* Ends the values, and restores errno. */
void jt_shim_end(jt_shim_attempt *attempt);

/*
 * These parse the first value, in time bounded by it. They refuse a byte order mark, and a root
 * number or literal that touches what follows it: no two hosts agree on those.
 *
 * This one may read all `len` bytes, so it is not for a length that the program gave.
 */
bool jt_shim_parse_buffer(jt_shim_attempt *attempt, const char *bytes, size_t len);

/* How much of an input of unknown length `text` must hold. */
typedef enum jt_shim_extent {
    JT_SHIM_VALUE,    /* the value */
    JT_SHIM_AND_SPACE /* also the white space after it, and the next byte unless the input ends */
} jt_shim_extent;

bool jt_shim_parse_string(jt_shim_attempt *attempt, const char *string, jt_shim_extent extent);

/*
 * For a length that the program gave. A host stops at the value's end, so that length may be a mere
 * bound, far past a terminated text. This reads nothing beyond the page that holds the first NUL,
 * and `text` may end with that NUL.
 */
bool jt_shim_parse_bounded(jt_shim_attempt *attempt, const char *bytes, size_t bound,
                           jt_shim_extent extent);

/* A regular file. Anything else cannot be read a second time, so the host must be the first. */
typedef struct jt_shim_file {
    int fd;
    off_t start;
    size_t len; /* from `start` to the end; never 0 */
} jt_shim_file;

/* False if `fd` is no regular file, or has nothing from `start` on. Leaves errno alone. */
bool jt_shim_file_at(jt_shim_file *file, int fd, off_t start);

/* The same from the descriptor's present position. */
bool jt_shim_file_ahead(jt_shim_file *file, int fd);

/* Leaves the file's position alone. */
bool jt_shim_parse_file(jt_shim_attempt *attempt, const jt_shim_file *file, jt_shim_extent extent);

static inline bool jt_shim_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* The offset of the first byte from `at` on that is not white space, or text.len. */
static inline size_t jt_shim_skip_space(jt_str text, size_t at)
{
    while (at < text.len && jt_shim_is_space(text.ptr[at]))
        at++;
    return at;
}

/* Whether a value could begin at this offset, to judge by the byte before it alone. */
static inline bool jt_shim_may_begin_value(jt_str text, size_t at)
{
    if (at == 0)
        return true;
    const char before = text.ptr[at - 1];
    return before == '[' || before == ',' || before == ':' || jt_shim_is_space(before);
}

/* A number or a literal: a host finds its end only by reading the byte after it. */
static inline bool jt_shim_is_bare(jt_value value)
{
    const jt_type type = jt_type_of(value);
    return type != JT_STRING && type != JT_ARRAY && type != JT_OBJECT;
}

/* A string that lies in the text had no escapes, so it has none of the quirks that they bring. */
static inline bool jt_shim_is_verbatim(jt_str text, jt_str s)
{
    return (uintptr_t)s.ptr - (uintptr_t)text.ptr < text.len;
}

static inline bool jt_shim_holds_nul(jt_str text, jt_str s)
{
    return !jt_shim_is_verbatim(text, s) && s.len > 0 && memchr(s.ptr, '\0', s.len) != NULL;
}

/*
 * Copies `s` and adds a NUL. Most keys and strings are short, and for them two overlapping moves
 * beat a call.
 */
__attribute__((always_inline)) static inline void jt_shim_copy(char *to, jt_str s)
{
    if (s.len > 16) {
        memcpy(to, s.ptr, s.len);
    } else if (s.len >= 8) {
        memcpy(to, s.ptr, 8);
        memcpy(to + s.len - 8, s.ptr + s.len - 8, 8);
    } else if (s.len >= 4) {
        memcpy(to, s.ptr, 4);
        memcpy(to + s.len - 4, s.ptr + s.len - 4, 4);
    } else if (s.len > 0) {
        to[0] = s.ptr[0];
        to[s.len / 2] = s.ptr[s.len / 2];
        to[s.len - 1] = s.ptr[s.len - 1];
    }
    to[s.len] = '\0';
}

#endif
