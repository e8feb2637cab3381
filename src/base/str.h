/* Small jobs on a text: comparing, reading digits, copying, hashing, and counting its lines. */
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

static inline bool jt_is_digit(int c)
{
    return c >= '0' && c <= '9';
}

/* The value of a hexadecimal digit. Any other byte gives -1, and so does -1 itself. */
JT_ALWAYS_INLINE int jt_hex_value(int c)
{
    /* clang-format off */
    static const uint8_t plus_one[256] = {
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
        ['A'] = 11, 12, 13, 14, 15, 16,
        ['a'] = 11, 12, 13, 14, 15, 16};
    /* clang-format on */
    return plus_one[(uint8_t)c] - 1;
}

/* The byte that a URI's escape, such as %2F, stands for, if the text starts with one; or -1. */
static inline int jt_percent_escape(jt_str text)
{
    if (text.len < 3 || text.ptr[0] != '%')
        return -1;
    const int high = jt_hex_value(text.ptr[1]), low = jt_hex_value(text.ptr[2]);
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

/* ---- str.c: ending the strings of a JSON text with a NUL ------------------------------------- */

/*
 * A string that stays in the text has no escape, and so no quote within it. So a copy of the text
 * with a NUL in place of every quote holds each such string at its own offset, ended. Making that
 * copy takes no knowledge of the grammar, and no branch. `copy` may be `text` itself.
 */
void jt_copy_ending_strings(uint8_t *copy, const uint8_t *text, size_t len);

/* Undoes that for the start of a text that is valid so far, and thus had no NUL of its own. */
void jt_restore_quotes(uint8_t *text, size_t len);

/* ---- hash.c: SipHash-1-3, a keyed hash for tables of untrusted keys -------------------------- */

/* os/platform.h gives one that nobody can guess. */
typedef struct jt_hash_seed {
    uint64_t k0, k1;
} jt_hash_seed;

uint64_t jt_hash(jt_hash_seed seed, jt_str key);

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
