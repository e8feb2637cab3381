/*
 * jtape: writing JSON, from a value in one call or piece by piece through a jt_writer.
 *
 * A call that succeeds has written valid JSON, unless JT_WRITE_NAN_INF is set, or
 * JT_WRITE_KEEP_TEXT copies a text that is not. These are errors:
 *
 *   JT_ERR_ARGUMENT   calls in an order that is not JSON, a NULL text, or a negative length
 *   JT_ERR_ENCODING   a string or key that is not UTF-8, unless a flag replaces it
 *   JT_ERR_RANGE      NaN or an infinity, unless a flag says how to write it
 *   JT_ERR_TOO_LARGE  a text longer than max_size
 *   JT_ERR_IO         the file or the callback failed; see os_errno
 *   a missing value   gives its own reason, such as JT_ERR_NOT_FOUND
 *
 * A record is a top-level value. An error costs only the record that it is in: a file or a callback
 * that works gets every record that was finished before, and nothing of a failed one of up to
 * 64 KiB. Of a longer one it may have had the start, whose line is ended under JT_WRITE_LINES.
 *
 * A double gets the fewest digits that read back to the same bits, and always a point or an
 * exponent, so that it reads back as a double. An integer past 64 bits, and a number too large for
 * a double, keep their text. Writing only reads a document, so threads may write one at once.
 */
#ifndef JTAPE_WRITE_H
#define JTAPE_WRITE_H

#include <stdio.h>

#include "../jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Options --------------------------------------------------------------------------------- */

/* Escape every character past ASCII. */
#define JT_WRITE_ASCII 0x1u
/* Escape <, >, &, U+2028 and U+2029, so that the text can stand in an HTML script element. */
#define JT_WRITE_HTML_SAFE 0x2u
/* Write a number that was parsed with JT_KEEP_SPANS, or a copy of one, as it was typed. */
#define JT_WRITE_NUMBERS_AS_TYPED 0x4u
/* End each top-level value with a newline, and let a writer take any number of them. */
#define JT_WRITE_LINES 0x8u
/* Write NaN, Infinity and -Infinity, which are not JSON, as JT_ALLOW_NAN_INF reads them. */
#define JT_WRITE_NAN_INF 0x10u
/* Write null for each of those instead. Not both. */
#define JT_WRITE_NAN_INF_AS_NULL 0x20u
/* In strings and keys, write U+FFFD for bytes that are not UTF-8. */
#define JT_WRITE_REPLACE_BAD_UNICODE 0x40u
/*
 * Write the members of a jt_value's objects in the order of their keys' code points; those with
 * equal keys stay in order. Keys given to jt_write_key are written as they come.
 */
#define JT_WRITE_SORT_KEYS 0x80u
/* Indent with tabs: `indent` of them a level, or one if that is 0. */
#define JT_WRITE_TABS 0x100u
/*
 * Copy all of a value's text that was not edited byte for byte, comments and JSON5 included, and
 * lay out what is new like its neighbours. A root brings the text around it, unless it is written
 * inside another value or under JT_WRITE_LINES. The document needs JT_KEEP_SPANS, or this gives
 * JT_ERR_NO_SPANS. Not with JT_WRITE_ASCII, JT_WRITE_HTML_SAFE, JT_WRITE_SORT_KEYS or a selection.
 */
#define JT_WRITE_KEEP_TEXT 0x200u

#define JT_WRITE_MAX_INDENT 16u

/* Zero is every field's default, and a NULL jt_write_options means all defaults. Calls copy it. */
typedef struct jt_write_options {
    uint32_t flags;                /* unknown ones are refused */
    uint32_t indent;               /* spaces a level, with a line for each child; 0 is compact */
    const jt_allocator *allocator; /* malloc and free */

    /*
     * The most bytes to write; for a writer, in all since it was made or reset. No file or callback
     * gets more, and the text's buffer is at most 17 KiB larger. A writer may notice only some
     * calls later, and at the latest in the call that ends the record.
     */
    uint64_t max_size;
} jt_write_options;

#define JT_WRITE_OPTIONS_INIT JT_ZEROS_

/* Takes all `len` bytes, never 0, and returns 0; or returns an errno value, to stop the writing. */
typedef int jt_write_fn(void *context, const char *bytes, size_t len);

/* ---- A value in one call --------------------------------------------------------------------- */

/*
 * The text and a NUL, for jt_json_free; or NULL on failure. From the options' allocator it is a
 * block of exactly *len + 1 bytes, for that allocator to release. `len` may be NULL.
 */
JT_API char *jt_to_json(jt_value v, size_t *len, const jt_write_options *opt, jt_error *err);

/*
 * Takes NULL too. It is the library's free(). Your own does as well, unless jtape is a DLL with
 * another C runtime than yours.
 */
JT_API void jt_json_free(char *json);

/* Flushes `file`, so that a full disk shows here, and leaves it open. */
JT_API jt_status jt_to_file(jt_value v, FILE *file, const jt_write_options *opt, jt_error *err);

JT_API jt_status jt_to_callback(jt_value v, jt_write_fn *write, void *context,
                                const jt_write_options *opt, jt_error *err);

/* ---- The streaming writer -------------------------------------------------------------------- */

/*
 * A writer keeps its first error. From then on every call does nothing and returns that status, so
 * one check of jt_writer_finish will do. A NULL writer, as from a failed jt_writer_new, acts as one
 * that failed with JT_ERR_ARGUMENT. One thread may use a writer at a time. Arguments are not kept.
 */
typedef struct jt_writer jt_writer;

/* A writer to memory, to a file or to a callback, for jt_writer_free. NULL on failure. */
JT_API jt_writer *jt_writer_new(const jt_write_options *opt, jt_error *err);
JT_API jt_writer *jt_writer_new_file(FILE *file, const jt_write_options *opt, jt_error *err);
JT_API jt_writer *jt_writer_new_callback(jt_write_fn *write, void *context,
                                         const jt_write_options *opt, jt_error *err);

/*
 * Takes NULL too. Finished records that are still buffered are passed on, so the file or callback
 * must still be there. Only jt_writer_finish can tell whether they arrived.
 */
JT_API void jt_writer_free(jt_writer *w);

JT_API jt_status jt_write_begin_object(jt_writer *w);
JT_API jt_status jt_write_end_object(jt_writer *w);
JT_API jt_status jt_write_begin_array(jt_writer *w);
JT_API jt_status jt_write_end_array(jt_writer *w);

/* In an object, a key comes before each value. Keys are not checked for duplicates. */
JT_API jt_status jt_write_key(jt_writer *w, const char *key);
JT_API jt_status jt_write_keyn(jt_writer *w, const char *key, size_t len);

JT_API jt_status jt_write_null(jt_writer *w);
JT_API jt_status jt_write_bool(jt_writer *w, bool value);
JT_API jt_status jt_write_int64(jt_writer *w, int64_t value);
JT_API jt_status jt_write_uint64(jt_writer *w, uint64_t value);
JT_API jt_status jt_write_double(jt_writer *w, double value);
JT_API jt_status jt_write_string(jt_writer *w, const char *text);
JT_API jt_status jt_write_stringn(jt_writer *w, const char *text, size_t len);

#define JT_WRITE_MAX_PLACES 18u

/*
 * With exactly `places` digits after the point, and no point for 0: the text of printf's "%.*f" in
 * the C locale and the default rounding mode. From 1e16 up it is that of jt_write_double.
 */
JT_API jt_status jt_write_fixed(jt_writer *w, double value, unsigned places);

/* A number of any size, spelled as given, such as "19.90". JT_ERR_NUMBER if that is not JSON. */
JT_API jt_status jt_write_number_text(jt_writer *w, const char *text, size_t len);

/*
 * One value that is JSON already, byte for byte, with any white space around it. It is checked as
 * by jt_parse, whose error it gives, with a line and column in `json`. A byte order mark is
 * JT_ERR_SYNTAX. No option changes it, so one that it goes against gives JT_ERR_ARGUMENT: a
 * character that JT_WRITE_ASCII or JT_WRITE_HTML_SAFE escapes, or a line break in compact
 * JT_WRITE_LINES.
 */
JT_API jt_status jt_write_json_text(jt_writer *w, const char *json, size_t len);

/* A value of any document, with all that is inside it. */
JT_API jt_status jt_write_value(jt_writer *w, jt_value v);

/* Where the next value's text goes, and what the options ask of it. */
typedef struct jt_write_room {
    char *start;
    size_t size;     /* at least what was asked for. All of it may be overwritten */
    size_t depth;    /* the containers that are open around the value */
    uint32_t flags;  /* the writer's */
    uint32_t indent; /* spaces a level, or tabs under JT_WRITE_TABS; 0 is compact */
} jt_write_room;

/*
 * For an encoder that makes a whole value's text itself, in the writer's buffer. jt_writer_reserve
 * gives room for `size` bytes, after any comma and line break. To get more, call it again: the room
 * may move, with its first `keep` bytes. jt_writer_commit then makes the first `len` bytes the next
 * value. They are not checked, so they must be JSON as the options want it.
 *
 * Nothing is written before the commit, and any other call gives the room up. So after a fault, or
 * if jt_writer_reserve returns false, write the value with the calls above, which tell what is
 * wrong. It is false if no value is due, memory or max_size is short, or the text is too long to
 * hold back from a file or a callback.
 */
JT_API bool jt_writer_reserve(jt_writer *w, size_t size, size_t keep, jt_write_room *room);
JT_API jt_status jt_writer_commit(jt_writer *w, size_t len);

/*
 * Makes `status`, which is not JT_OK, the writer's error unless it has one. For code that finds it
 * cannot write its part. `message` must be static; NULL stands for the status's name.
 */
JT_API jt_status jt_writer_fail(jt_writer *w, jt_status status, const char *message);

/* For such code to take its memory where the writer does. NULL stands for malloc. */
JT_API const jt_allocator *jt_writer_allocator(const jt_writer *w);

/*
 * Drops the record that failed or is unfinished, if there is one, and clears the error, so that the
 * next record can follow the last finished one. Any status but JT_OK is the writer's error, which
 * stays: the file or callback failed, or it has had the start of a value without JT_WRITE_LINES.
 */
JT_API jt_status jt_writer_drop_record(jt_writer *w);

/*
 * Checks that the text is complete, passes on what is buffered, flushes a file, and gives the first
 * error, whose offset is its place in the text that was to be written. Under JT_WRITE_LINES,
 * writing may go on afterwards.
 */
JT_API jt_status jt_writer_finish(jt_writer *w, jt_error *err);

/*
 * The text of a writer to memory, with a NUL after it, if its last call was a jt_writer_finish that
 * succeeded; else {NULL, 0}. Valid until the writer is written to, reset or freed. After an error,
 * jt_writer_drop_record and another finish give the records that came before it.
 */
JT_API jt_str jt_writer_text(const jt_writer *w);

/*
 * Starts afresh, without the error or any text, and keeps the memory. Takes NULL too. A file or a
 * callback first gets the finished records; if that fails, the writer is left with JT_ERR_IO.
 */
JT_API void jt_writer_reset(jt_writer *w);

/* ---- A number in the caller's buffer --------------------------------------------------------- */

#define JT_NUMBER_SIZE 48

/*
 * Each stores the text that a writer would, and a NUL, and returns its length. It may overwrite all
 * of `buffer`. The text is empty for NaN, an infinity, or more places than JT_WRITE_MAX_PLACES.
 */
JT_API size_t jt_format_int64(char buffer[JT_NUMBER_SIZE], int64_t value);
JT_API size_t jt_format_uint64(char buffer[JT_NUMBER_SIZE], uint64_t value);
JT_API size_t jt_format_double(char buffer[JT_NUMBER_SIZE], double value);
JT_API size_t jt_format_fixed(char buffer[JT_NUMBER_SIZE], double value, unsigned places);

/* ---- Private: a literal key is checked by the compiler, and becomes a few stores ------------- */

enum { JT_DUE_COMMA_ = 1, JT_DUE_LINE_ = 2, JT_DUE_VALUE_ = 4, JT_DUE_KEY_ = 8 };

#if defined(__GNUC__) || defined(__clang__)

/* How every jt_writer begins. Up to `limit`, the cursor has room for a key of 64 bytes. */
typedef struct __attribute__((may_alias)) jt_writer_head_ {
    char *cursor, *limit;
    uint32_t due;
} jt_writer_head_;

static inline __attribute__((always_inline)) jt_status jt_write_key_(jt_writer *w, const char *key)
{
    const char *const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                              " #$+-./:@_";
    if (!key || !__builtin_constant_p(__builtin_strspn(key, plain)))
        return jt_write_key(w, key);
    const size_t len = __builtin_strlen(key);
    jt_writer_head_ *const head = (jt_writer_head_ *)(void *)w;
    if (__builtin_strspn(key, plain) != len || len > 64 ||
        __builtin_expect(!w || (head->due & (JT_DUE_KEY_ | JT_DUE_LINE_)) != JT_DUE_KEY_ ||
                             head->cursor > head->limit,
                         0))
        return jt_write_keyn(w, key, len);
    char *const comma = head->cursor, *const quote = comma + (head->due & JT_DUE_COMMA_);
    *comma = ',';
    *quote = '"';
    __builtin_memcpy(quote + 1, key, len);
    __builtin_memcpy(quote + 1 + len, "\":", 2);
    head->cursor = quote + len + 3;
    head->due = JT_DUE_VALUE_;
    return JT_OK;
}

#ifdef __OPTIMIZE__
#define jt_write_key(...) jt_write_key_(__VA_ARGS__)
#endif

#endif

#ifdef __cplusplus
}
#endif

#endif
