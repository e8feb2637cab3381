/* Small questions about a text: whether it equals another, its lines, and its compression. */
#ifndef JT_BASE_STR_H
#define JT_BASE_STR_H

#include "base/compiler.h"
#include "jtape.h"

/* Neither pointer is NULL. The first byte settles most cases without a call. */
static inline bool jt_same_bytes(jt_str a, jt_str b)
{
    return a.len == b.len &&
           (a.len == 0 || (a.ptr[0] == b.ptr[0] && memcmp(a.ptr, b.ptr, a.len) == 0));
}

static inline bool jt_is_json_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* ---- locate.c: lines and columns in a text that comes in pieces ------------------------------ */

/* The place after `text`, which starts at `place`. A byte order mark counts as a column. */
jt_location jt_location_after(jt_location place, jt_str text);

/* The place of what stands at `inner` in a text that starts at `outer`. */
static inline jt_location jt_location_within(jt_location outer, jt_location inner)
{
    return (jt_location){outer.line + inner.line - 1,
                         inner.line == 1 ? outer.column + inner.column - 1 : inner.column};
}

/* ---- compressed.c: telling compressed data by its first bytes -------------------------------- */

/*
 * These bytes are enough to tell any format. No format has a newline among them, and none is valid
 * JSON that far.
 */
#define JT_MAGIC_BYTES 4

/* A message that names the format of a text with this start, and the remedy; or NULL. */
const char *jt_compressed_format(jt_str start);

/* Whether it is too short to tell: further bytes could make it the start of compressed data. */
bool jt_may_become_compressed(jt_str start);

#endif
