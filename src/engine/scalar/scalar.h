/*
 * The scalar kernel: a parser without vectors, which shares no scanning code with
 * the SIMD kernels. It is their oracle, their fallback, and the one place that words errors.
 */
#ifndef JT_ENGINE_SCALAR_SCALAR_H
#define JT_ENGINE_SCALAR_SCALAR_H

#include "base/str.h"
#include "tape/builder.h"

typedef struct jt_scalar_result {
    jt_status status;
    size_t offset; /* of the fault, or the bytes consumed */
    const char *message;
    bool replaced_bytes; /* JT_REPLACE_BAD_UNICODE met bytes that are not UTF-8 */
} jt_scalar_result;

/* Parses a whole text into a builder just started. The others do not take JT_ALLOW_JSON5. */
jt_scalar_result jt_scalar_parse(jt_builder *b, jt_str text, uint32_t flags);

/* Finds the first fault after a checkpoint, writing no values and ignoring duplicate keys. */
jt_scalar_result jt_scalar_resume(jt_builder *b, jt_str text, uint32_t flags, jt_checkpoint from);

/* ---- open_keys.c: the keys of all open objects, to find a duplicate as it is read ------------ */

#define JT_DUPLICATE_KEY_MESSAGE "a duplicate key: this object has a member of that name already"

/* A stack, hashed. Starts all zero, and lives in the builder's arena. */
typedef struct jt_open_keys {
    struct jt_open_key *keys;
    size_t *buckets; /* each the number of its newest key plus one, or 0 */
    size_t count;
    size_t capacity;
    jt_hash_seed seed;
} jt_open_keys;

/* False if the innermost object, at `depth`, has the key already, or the memory ran out. */
bool jt_open_keys_add(jt_open_keys *open, jt_builder *b, jt_str key, size_t depth);

/* Forgets the keys of the innermost object. */
void jt_open_keys_close(jt_open_keys *open, size_t depth);

/* ---- A text that comes in pieces ------------------------------------------------------------- */

/* The kind of token or comment that the end of a piece has cut. */
typedef enum jt_inside {
    JT_INSIDE_NOTHING,
    JT_INSIDE_INTEGER,
    JT_INSIDE_FRACTION,
    JT_INSIDE_EXPONENT,
    JT_INSIDE_STRING,
    JT_INSIDE_LINE_COMMENT,
    JT_INSIDE_BLOCK_COMMENT
} jt_inside;

/* A checkpoint that may lie inside a token or a comment. All zero is the start of a text. */
typedef struct jt_scalar_state {
    jt_checkpoint place;
    jt_inside inside;
    bool may_close;   /* a closing bracket may stand in place of the key or element expected */
    bool lacks_start; /* it is from the middle of a text, so its first bytes show no format */

    /* Under JT_REJECT_DUPLICATES. The keys are copies, in the builder's arena. */
    jt_open_keys keys;
    size_t key_len; /* bytes of an unfinished key that lie before the place */
} jt_scalar_state;

/*
 * Finds the first fault after `state`, writing no values. The text must still have `key_len` bytes
 * before the place, and four more. If it `goes_on`, a last number or word is JT_ERR_TRUNCATED too.
 * The state moves on to just before the fault, or before the character, escape or word that the end
 * cuts, so a call with a longer text reads only a few bytes again.
 */
jt_scalar_result jt_scalar_continue(jt_builder *b, jt_str text, uint32_t flags, bool goes_on,
                                    jt_scalar_state *state);

/* The words for a fault depend on no more than this many bytes from it on. */
enum { JT_FAULT_LOOKAHEAD = 12 };

/* Whether the fault that jt_scalar_continue found would get the same words in any longer text. */
bool jt_fault_is_settled(jt_str text, size_t fault, const jt_scalar_state *state);

#endif
