/*
 * The input of a file's parse and of a stream alike. A source gives UTF-8 from a descriptor or a
 * read function. It looks at the input's first bytes once: it refuses compressed data by name,
 * converts UTF-16 that has a byte order mark, and notes a JSON text sequence.
 */
#ifndef JT_SOURCE_SOURCE_H
#define JT_SOURCE_SOURCE_H

#include "base/str.h"
#include "os/file.h"

#define JT_RECORD_SEPARATOR '\x1E'

typedef enum jt_encoding {
    JT_ENCODING_UNKNOWN,
    JT_ENCODING_UTF8,
    JT_ENCODING_UTF16_LE,
    JT_ENCODING_UTF16_BE
} jt_encoding;

typedef struct jt_source {
    int fd;           /* or -1 */
    jt_read_fn *read; /* or NULL. With neither, the input is lent in chunks */
    void *context;
    jt_file_facts file; /* as it was at the start */

    jt_encoding encoding;
    bool is_sequence; /* it starts with a record separator */
    bool ended;       /* no more bytes will come */
    size_t given;     /* bytes of UTF-8 so far. It fails before they pass PTRDIFF_MAX */
    jt_error failure; /* comes after all bytes given. Nothing is read once it is set */

    /* First bytes that are too few to tell by, or the start of a UTF-16 character. */
    char held[JT_MAGIC_BYTES];
    size_t held_len;
} jt_source;

/* For what is left of the descriptor or of the function's input. */
void jt_source_start(jt_source *s, int fd, jt_read_fn *read, void *context);

static inline bool jt_source_reads(const jt_source *s)
{
    return s->fd >= 0 || s->read;
}

/*
 * Looks at a regular file's first bytes before any read. True if it is UTF-8, and so may be mapped,
 * or read at any position.
 */
bool jt_source_peek(jt_source *s);

/* The room that the next jt_source_read needs. */
size_t jt_source_least_room(const jt_source *s);

/*
 * Reads once into `to`, and sets `*len`, which may be 0. False if there is no input yet and `wait`
 * is false, or the input does not block. Otherwise see `ended` and `failure`.
 */
bool jt_source_read(jt_source *s, char *to, size_t room, bool wait, size_t *len);

/* Makes `failure` a read error. */
void jt_source_fail(jt_source *s, int os_errno);

/* jt_source_read for a parse, which waits even for a descriptor that does not block. */
size_t jt_source_await_read(jt_source *s, char *to, size_t room);

/*
 * Takes the next chunk off `*lent`. That is all of it, but for first bytes that had to be held and
 * joined. Lent UTF-16 is not converted.
 */
jt_str jt_source_take_lent(jt_source *s, jt_str *lent);

/* Words an error about UTF-8 for the UTF-16 that it came from, if it did. */
void jt_source_explain(const jt_source *s, jt_error *err);

#endif
