/*
 * Changing a document, building one, comparing values, and patches.
 *
 *   Failure   An edit that fails changes no value. One that returns a value gives a missing one
 *             then, with the status as its reason: see jt_status_of. Every edit takes a missing
 *             value and passes the reason on, so edits chain as lookups do.
 *             jt_edit_status tells the first that failed, so one check at the end will do.
 *   Validity  A jt_value stays valid, and shows later edits, until it or a container around it is
 *             removed, or a container around it is replaced. A value that is itself replaced reads
 *             as its replacement. A string ends when its value or member is removed or replaced.
 *             The memory of what has ended is used again, so it must not be read.
 *   Copies    The document copies the keys and strings that come from outside it, and adds a NUL.
 *   Threads   An edit needs its document to itself. It only reads one that it copies from.
 *
 * Any edit may give JT_ERR_NO_MEMORY or JT_ERR_MEMORY_LIMIT, and gives JT_ERR_ARGUMENT for a NULL
 * pointer or for a target that is not in `doc`. jt_parse_into ends all edits.
 */
#ifndef JTAPE_EDIT_H
#define JTAPE_EDIT_H

#include "../jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- New values ------------------------------------------------------------------------------ */

/* What an edit is to put in. It holds no memory, and only refers to its string or value. */
typedef struct jt_item {
    uint64_t kind_; /* both private */
    uint64_t bits_;
} jt_item;

JT_API jt_item jt_make_null(void);
JT_API jt_item jt_make_bool(bool value);
JT_API jt_item jt_make_int64(int64_t value);
JT_API jt_item jt_make_uint64(uint64_t value);

/* The edit gives JT_ERR_RANGE for NaN or an infinity, unless the document has JT_ALLOW_NAN_INF. */
JT_API jt_item jt_make_double(double value);

/*
 * The edit gives JT_ERR_ENCODING if a string, or a new key, is not UTF-8. A document with
 * JT_REPLACE_BAD_UNICODE reads such bytes as U+FFFD instead, in strings, keys and pointers.
 */
JT_API jt_item jt_make_string(const char *text);
JT_API jt_item jt_make_stringn(const char *text, size_t len);

/* Empty. Fill it through the value that the edit returns. */
JT_API jt_item jt_make_array(void);
JT_API jt_item jt_make_object(void);

/*
 * A deep copy of a value of any document, as it is when the edit starts: so it may go inside the
 * value itself, or replace a container around it. A copy needs nothing of another document.
 * Doubles that were parsed with JT_KEEP_SPANS keep their text, for JT_WRITE_NUMBERS_AS_TYPED.
 */
JT_API jt_item jt_make_copy(jt_value v);

/*
 * The value itself, from anywhere in the same document, without a copy. The edit returns it in its
 * new place, and what you hold inside it stays valid. `v` ends if it was detached, and otherwise
 * reads as null until you remove it. The edit gives JT_ERR_ARGUMENT if the target lies inside `v`.
 * To learn that it passes over `v`, unless the target is the root or is detached.
 */
JT_API jt_item jt_make_move(jt_value v);

/* ---- Edits ----------------------------------------------------------------------------------- */

/* These return the value that was put in. */

/* Replaces the root, or gives one to a document that has none, such as one from jt_doc_new. */
JT_API jt_value jt_set_root(jt_doc *doc, jt_item item);

/*
 * Makes a detached value: one that is in no container, and is read and edited like any other. It
 * ends when jt_make_move attaches it, with jt_discard, or with the document's other values.
 */
JT_API jt_value jt_new_detached(jt_doc *doc, jt_item item);

/*
 * Replaces a member's value, or adds the member at the end. Where the key is there several times,
 * the last member is kept and the others are removed. O(1), amortised over edits of the object.
 */
JT_API jt_value jt_set(jt_doc *doc, jt_value object, const char *key, jt_item item);
JT_API jt_value jt_setn(jt_doc *doc, jt_value object, const char *key, size_t len, jt_item item);

/* Replaces what jt_at(v, i) gives, as fast. */
JT_API jt_value jt_set_at(jt_doc *doc, jt_value v, size_t i, jt_item item);

/* Adds an element before element `i`, which may be jt_size. Linear in the way to the nearer end. */
JT_API jt_value jt_insert_at(jt_doc *doc, jt_value array, size_t i, jt_item item);

/* Adds an element at the end. O(1), amortised. */
JT_API jt_value jt_append(jt_doc *doc, jt_value array, jt_item item);

/*
 * By JSON Pointer from `v`. All but the last step must exist. In an object both are jt_set. In an
 * array they are jt_set_at and jt_insert_at, and "-" appends. "" replaces `v` itself.
 *
 * An edit by pointer, like a patch, also removes the members that a key on its way hides. An edit
 * of a value that you hold changes that one value, wherever it stands.
 */
JT_API jt_value jt_set_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_item item);
JT_API jt_value jt_insert_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_item item);

/*
 * Removal keeps the order of the rest, in O(log n) at most, amortised. By key or pointer it takes
 * every member with that key. JT_ERR_NOT_FOUND if there is nothing to remove, and JT_ERR_ARGUMENT
 * for the pointer "".
 */
JT_API jt_status jt_remove(jt_doc *doc, jt_value object, const char *key);
JT_API jt_status jt_removen(jt_doc *doc, jt_value object, const char *key, size_t len);
JT_API jt_status jt_remove_at(jt_doc *doc, jt_value v, size_t i);
JT_API jt_status jt_remove_pointer(jt_doc *doc, jt_value v, const char *pointer);

/* Ends a detached value and all in it. JT_ERR_ARGUMENT for any other value. */
JT_API jt_status jt_discard(jt_doc *doc, jt_value v);

/*
 * The status of the first edit or patch of `doc` that failed since it was made or parsed into, or
 * JT_OK. A removal that found nothing has failed. Unless it is NULL, *edit becomes the number of
 * edits and patches before that one, or SIZE_MAX if none failed. A stream's record starts afresh.
 */
JT_API jt_status jt_edit_status(const jt_doc *doc, size_t *edit);

/* ---- Comparing ------------------------------------------------------------------------------- */

/*
 * Whether two values, of any documents, are the same JSON. The order of members does not count, nor
 * does a member that a later one with its key hides. Numbers are equal when their values are
 * exactly so, whatever their types: 1 and 1.0, 0 and -0, 1e999 and 10e998. NaN equals NaN. Digits
 * count wherever they were kept, so parse both sides with JT_KEEP_SPANS to compare past what a
 * double holds. A double without its digits equals any other double that rounds to it.
 *
 * Only reads. Deep or large values take memory from the documents' allocators for the time of the
 * call. On failure, or for a missing value, returns the reason and leaves *out alone.
 */
JT_API jt_status jt_equal(jt_value a, jt_value b, bool *out);

/* ---- Patches --------------------------------------------------------------------------------- */

/* Both change `target` wholly or not at all. `patch` may be in any document, even in `target`. */

/* JSON Merge Patch, RFC 7396. Nearly linear in the patch and the objects that it changes. */
JT_API jt_status jt_merge_patch(jt_doc *doc, jt_value target, jt_value patch);

/*
 * JSON Patch, RFC 6902, with pointers that start from `target`. "move" is a removal and then
 * jt_make_move. Gives JT_ERR_PATCH or JT_ERR_POINTER for a malformed patch,
 * JT_ERR_NOT_FOUND or JT_ERR_TYPE for a path that leads nowhere, and JT_ERR_PATCH_TEST. Unless it
 * is NULL, *operation becomes the index of the operation that failed, or SIZE_MAX if none did.
 *
 * Each "copy" can double the document, and counts at its full size: set max_memory before you take
 * patches from strangers.
 */
JT_API jt_status jt_patch(jt_doc *doc, jt_value target, jt_value patch, size_t *operation,
                          jt_error *err);

/*
 * Makes the root of `doc` the JSON Patch that turns `from` into `to`, and returns it. The patch is
 * empty just if jt_equal holds, and has only "add", "remove" and "replace". Both values are only
 * read. The time, the memory, which is that of `doc`, and the patch are nearly linear in them.
 */
JT_API jt_value jt_diff(jt_doc *doc, jt_value from, jt_value to);

/* ---- Private --------------------------------------------------------------------------------- */

/*
 * jt_set is a macro too, so that the compiler can measure and check a short key that is a literal.
 * Such a key travels in two words: its bytes, zeros, and its length in the last byte.
 */
JT_API jt_value jt_set_short_(jt_doc *doc, const uint64_t *object, uint64_t low, uint64_t high,
                              jt_item item);

#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__)
static inline __attribute__((always_inline)) uint64_t jt_key_half_(const char *key, size_t len,
                                                                   size_t at)
{
#define JT_BYTE_(i) (at + (i) < len ? (uint64_t)(uint8_t)key[at + (i)] << 8 * (i) : 0)
    return JT_BYTE_(0) | JT_BYTE_(1) | JT_BYTE_(2) | JT_BYTE_(3) | JT_BYTE_(4) | JT_BYTE_(5) |
           JT_BYTE_(6) | JT_BYTE_(7);
#undef JT_BYTE_
}

static inline __attribute__((always_inline)) jt_value jt_set_(jt_doc *doc, jt_value object,
                                                              const char *key, jt_item item)
{
    const size_t len = key ? __builtin_strlen(key) : 0;
    if (__builtin_constant_p(len) && len > 0 && len < 16 &&
        __builtin_strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                              "0123456789_-.:@$ ") == len &&
        __builtin_expect(object.slot_ && object.doc_ == doc, 1))
        return jt_set_short_(doc, object.slot_, jt_key_half_(key, len, 0),
                             jt_key_half_(key, len, 8) | (uint64_t)len << 56, item);
    return jt_setn(doc, object, key, len, item);
}

#define jt_set(...) jt_set_(__VA_ARGS__)
#endif

#ifdef __cplusplus
}
#endif

#endif
