/*
 * Where text goes: a buffer that grows, or one that is emptied into a callback. It also holds the
 * options, the open containers and the first error, for both the writer and the walk of a value.
 *
 * Hot loops keep the cursor in a register, so functions take it as `p` and return the new one, or
 * NULL after a failure. Those that may move the buffer return it with JT_OUTPUT_ROOM bytes to
 * spare.
 *
 * A record is a top-level value. A callback gets only finished records, unless one is too long to
 * hold back. A failure passes on the finished ones and drops the rest.
 */
#ifndef JT_WRITE_OUTPUT_H
#define JT_WRITE_OUTPUT_H

#include "escape/escape.h"
#include "os/heap.h"

/* JT_OUTPUT_ROOM bytes may be written after one check of the limit: see walk_loops.h. */
enum { JT_OUTPUT_ROOM = 208, JT_OUTPUT_LINE = 64, JT_OUTPUT_FIRST_LEVELS = 16 };

#ifdef JT_TINY
enum { JT_OUTPUT_SLICE = 96, JT_OUTPUT_FIRST_BUFFER = 1024 };
#else
enum { JT_OUTPUT_SLICE = 16384, JT_OUTPUT_FIRST_BUFFER = 4096 };
#endif

#define JT_NO_DESTINATION "the file or callback to write to is NULL"

/* An open container. The writer uses only `word`, for what was due after a value outside it. */
typedef struct jt_level {
    uint64_t word;
    size_t next_child;          /* the first that is past the present run of children */
    const uint64_t *slot, *end; /* what is left of the parent's run */
} jt_level;

typedef struct jt_sorted_member {
    uint64_t prefix;      /* of the key */
    const uint64_t *slot; /* the key's */
} jt_sorted_member;

typedef struct jt_output {
    uint8_t *cursor;
    uint8_t *limit; /* at least JT_OUTPUT_ROOM before the buffer's end */
    uint32_t due;   /* the writer's state: see writer.h. An error makes it 0 */
    uint8_t *buffer;
    size_t capacity;
    uint64_t passed_on; /* bytes that the callback has had */
    uint64_t finished;  /* where the last finished record ends, counted like `passed_on` */
    uint64_t max_size;  /* checked when the buffer is full, at a failure, and at a record's end */

    jt_write_fn *write; /* NULL for memory */
    void *context;
    bool write_failed; /* so it is not called again */

    uint32_t flags;
    uint32_t indent;
    size_t newline_len;           /* after a record: 1 under JT_WRITE_LINES, or else 0 */
    uint8_t line[JT_OUTPUT_LINE]; /* a newline, then spaces or tabs */
    jt_kernel_id kernel;
    jt_escape_fn *escape;

    size_t depth;
    size_t max_depth; /* that `levels` has room for */
    jt_level *levels, *levels_end;

    jt_sorted_member *sorted; /* a stack of those not yet written: see sort.c */
    size_t sorted_count, sorted_capacity;

    jt_error error;
    jt_heap heap;
    bool own_allocator; /* the options named one */
    jt_level first_levels[JT_OUTPUT_FIRST_LEVELS];
    uint8_t first_buffer[JT_OUTPUT_FIRST_BUFFER]; /* so that a short text needs no other */
} jt_output;

/* A jt_write_fn for a FILE. jt_output_finish knows it, and flushes the file. */
jt_write_fn jt_output_to_file;

/* Checks the options, and allocates nothing. `out` points into itself, so it must not move. */
jt_status jt_output_open(jt_output *out, jt_kernel_id kernel, jt_write_fn *write, void *context,
                         const jt_write_options *opt, jt_error *err);
void jt_output_close(jt_output *out);
void jt_output_reset(jt_output *out);

/* Whether a callback has had the start of a record that is not finished. */
static inline bool jt_output_is_mid_record(const jt_output *out)
{
    return out->passed_on > out->finished;
}

/*
 * Forgets the unfinished record, and passes on the finished ones. Under JT_WRITE_LINES it ends the
 * line of a record whose start has gone out. It leaves a callback alone if there is nothing for it.
 */
void jt_output_drop_record(jt_output *out);

/* Passes on what is buffered, or ends it with a NUL. Gives the first error. */
jt_status jt_output_finish(jt_output *out, jt_error *err);

/* Takes the buffer of a finished output to memory, as jt_to_json describes it. */
char *jt_output_detach(jt_output *out, size_t *len, jt_error *err);

/* Records the error, unless there is one or the text passed max_size before `p`. Returns NULL. */
JT_COLD uint8_t *jt_output_fail(jt_output *out, const uint8_t *p, jt_status status,
                                const char *message);

/* Makes room for `size` bytes, and JT_OUTPUT_ROOM more. `size` is at most JT_OUTPUT_SLICE. */
uint8_t *jt_output_make_room(jt_output *out, const uint8_t *p, size_t size);

/*
 * Makes room for `size` bytes at the cursor, whose first `keep` stay and are not passed on. Only a
 * callback that fails is an error: any other false leaves the output as good as it was.
 */
bool jt_output_try_room(jt_output *out, size_t size, size_t keep);

/* Tells the compiler that a step cannot have failed, which spares its caller the test. */
JT_ALWAYS_INLINE uint8_t *jt_not_null(uint8_t *p)
{
    if (!p)
        __builtin_unreachable();
    return p;
}

JT_ALWAYS_INLINE uint8_t *jt_output_reserve(jt_output *out, uint8_t *p, size_t size)
{
    const bool fits = __builtin_constant_p(size) && size == 0 ? p <= out->limit
                                                              : (ptrdiff_t)size <= out->limit - p;
    return jt_likely(fits) ? jt_not_null(p) : jt_output_make_room(out, p, size);
}

/* A record ends at `p`. False if it passes max_size, which fails the output. */
static inline bool jt_output_end_record(jt_output *out, uint8_t *p)
{
    *p = '\n';
    p += out->newline_len;
    const uint64_t end = out->passed_on + (size_t)(p - out->buffer);
    if (jt_unlikely(end > out->max_size)) {
        jt_output_fail(out, p, JT_ERR_TOO_LARGE, NULL);
        return false;
    }
    out->cursor = p;
    out->finished = end;
    return true;
}

/* Doubles max_depth. */
bool jt_output_deepen(jt_output *out, const uint8_t *p);

/* ---- text.c ---------------------------------------------------------------------------------- */

/* Texts of any length. All return the cursor with JT_OUTPUT_ROOM to spare, or NULL. */

uint8_t *jt_put_bytes(jt_output *out, uint8_t *p, jt_str bytes);

/* Escaped and in quotes. `check` is JT_ESCAPE_CHECK_UTF8, or 0 for a string of a document. */
uint8_t *jt_put_string(jt_output *out, uint8_t *p, jt_str s, uint32_t check);

/* The numbers of the literals, as the low bits of their tape words have them. True is 3. */
enum { JT_LITERAL_NULL = 0, JT_LITERAL_FALSE = 2 };

/* Writes null, false or true, and returns its end, where it also stores a comma. */
JT_ALWAYS_INLINE uint8_t *jt_put_numbered_literal(uint8_t *p, size_t literal)
{
    static const char names[4][8] = {"null,", "", "false,", "true,"};
    memcpy(p, names[literal], sizeof *names);
    return p + 4 + (literal == JT_LITERAL_FALSE);
}

/* NaN or an infinity, as the options say. Unlike the others, it only uses the room that `p` has. */
JT_COLD uint8_t *jt_put_not_finite(jt_output *out, uint8_t *p, double value);

/* A number that a tape word has only the address of. `p` has the room for any that fits 64 bits. */
uint8_t *jt_put_number_record(jt_output *out, uint8_t *p, uint64_t word);

uint8_t *jt_put_long_line_break(jt_output *out, uint8_t *p, size_t spaces);

/* A newline and the next line's indentation. It may take JT_OUTPUT_LINE of the room. */
JT_ALWAYS_INLINE uint8_t *jt_put_line_break(jt_output *out, uint8_t *p, size_t spaces)
{
    if (jt_unlikely(spaces >= JT_OUTPUT_LINE || p > out->limit))
        return jt_put_long_line_break(out, p, spaces);
    memcpy(p, out->line, JT_OUTPUT_LINE / 2);
    if (spaces >= JT_OUTPUT_LINE / 2)
        memcpy(p + JT_OUTPUT_LINE / 2, out->line + JT_OUTPUT_LINE / 2, JT_OUTPUT_LINE / 2);
    return jt_not_null(p + 1 + spaces);
}

/* ---- sort.c: members in the order of their keys, for JT_WRITE_SORT_KEYS ---------------------- */

/*
 * Puts an object's members on the output's stack, with the first to be written on top. An inner
 * object's are all taken before the outer one's next, so one stack serves every level. False after
 * a failure, which is recorded at `p`.
 */
bool jt_stack_sorted_members(jt_output *out, const uint8_t *p, jt_value object);

/* The slot of the next member's key. */
static inline const uint64_t *jt_take_sorted_member(jt_output *out)
{
    return out->sorted[--out->sorted_count].slot;
}

/* ---- keep/: a value as its document's text has it, for JT_WRITE_KEEP_TEXT -------------------- */

typedef uint8_t *jt_put_fn(jt_output *out, uint8_t *p, jt_value v);

/* As jt_put_value, for a value that is not missing. `put_anew` writes those that have no text. */
uint8_t *jt_put_kept(jt_output *out, uint8_t *p, jt_value v, jt_put_fn *put_anew);

/* ---- walk.c: a value of a document, straight from its tape ----------------------------------- */

/* Writes `v` at the output's depth. `p` has JT_OUTPUT_ROOM to spare, and so has the result. */
uint8_t *jt_put_value(jt_output *out, uint8_t *p, jt_value v);

/* The same for a container that is not empty: walk.simd.c. */
typedef uint8_t *jt_walk_fn(jt_output *out, uint8_t *p, jt_value v);

#define JT_DECLARE_WALK(name) jt_walk_fn jt_walk_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_WALK)

#endif
