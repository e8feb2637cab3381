/*
 * Finding text in a document, and getting back the keys and values that hold it.
 *
 * All of this needs a document parsed with JT_KEEP_SPANS, and its text unchanged. An edited
 * document no longer agrees with its text, and is refused with JT_ERR_NO_SPANS too.
 */
#ifndef JTAPE_SEARCH_H
#define JTAPE_SEARCH_H

#include "../jtape.h"
#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- From an offset to a node ---------------------------------------------------------------- */

/* A key or a value. It lives as long as the document's values do. */
typedef struct jt_node {
    jt_value value; /* for a key, the value of its member */
    jt_range span;  /* in jt_doc_text, with quotes or brackets */
    jt_str text;    /* a key or string decoded; anything else as it was typed */
    bool is_key;
} jt_node;

/*
 * The innermost key or value whose span holds the byte at `offset`: for punctuation, white space
 * and comments, their container. JT_ERR_NOT_FOUND outside the root. These three functions bisect
 * the siblings at each level, allocate nothing, and may be called from any number of threads.
 */
JT_API jt_status jt_node_at(const jt_doc *doc, size_t offset, jt_node *out);

/*
 * The JSON Pointer of that node; a key has its member's. Sets *len, which may be NULL, to its
 * length, and writes it with a NUL. If `size` is not above that length, gives JT_ERR_RANGE and
 * leaves an empty string; `buffer` may be NULL if `size` is 0. A key's own NULs are kept.
 */
JT_API jt_status jt_pointer_at(const jt_doc *doc, size_t offset, char *buffer, size_t size,
                               size_t *len);

/* One step of that descent: the element, or the member by its key or value, that holds `offset`. */
JT_API jt_status jt_child_at(jt_value container, size_t offset, size_t *index);

/* ---- Searching ------------------------------------------------------------------------------- */

/* A document made ready for any number of queries. One thread at a time may use it. */
typedef struct jt_search jt_search;

/*
 * Walks the document once, copies its escaped strings in their decoded form, and uploads the text
 * if a GPU is to search. Of `opt`, `flags` and `max_depth` play no part. A NULL `opt` stands for
 * the document's own options, with the room that its max_memory leaves. The search can be used
 * until the document's values end, and may be freed later. NULL on failure.
 */
JT_API jt_search *jt_search_new(const jt_doc *doc, const jt_options *opt, jt_error *err);

/* Takes NULL too. */
JT_API void jt_search_free(jt_search *search);

/*
 * JT_PATH_GPU if the text is on the GPU, which has then run every query so far; or else why not. A
 * text past the budget gives JT_PATH_UNSUITABLE. `bytes` is what was uploaded. NULL is JT_PATH_OFF.
 */
JT_API jt_gpu_report jt_search_gpu_report(const jt_search *search);

/* Take A to Z for a to z. All other characters must be the same. */
#define JT_FIND_FOLD_CASE 0x1u
/* Search only the keys, or only the values. Neither flag means both. */
#define JT_FIND_KEYS 0x2u
#define JT_FIND_VALUES 0x4u

#define JT_ALL_MATCHES UINT64_MAX
#define JT_DEFAULT_MAX_MATCHES JT_ALL_MATCHES

/* Zero is every field's default, and a NULL jt_find_options means all defaults. */
typedef struct jt_find_options {
    uint32_t flags;       /* unknown ones are refused */
    uint64_t max_matches; /* no limit */
} jt_find_options;

#define JT_FIND_OPTIONS_INIT JT_ZEROS_

/*
 * A quick look at the document's text, which needs no search and no spans. False only if a query
 * for `text` would find nothing. It spares most of a stream's records their search.
 */
JT_API bool jt_search_may_match(const jt_doc *doc, const char *text, size_t len,
                                const jt_find_options *opt);

/*
 * The result of one query. It does not depend on the search, can be read by any number of threads
 * until the document's values end, and may be freed later.
 */
typedef struct jt_matches jt_matches;

/*
 * Finds the keys, strings, numbers and literals whose jt_node.text holds the `len` bytes of `text`:
 * each once, in document order. All of them hold the empty text. Takes time linear in the sizes of
 * the document and the query. Finding nothing is a success. NULL on failure.
 */
JT_API jt_matches *jt_search_find(jt_search *search, const char *text, size_t len,
                                  const jt_find_options *opt, jt_error *err);

typedef struct jt_match {
    jt_node node;
    size_t hit; /* where in node.text the query first occurs */
} jt_match;

/* At most max_matches. These functions take NULL for a result without matches. */
JT_API size_t jt_matches_count(const jt_matches *matches);

/* Whether more nodes match than max_matches let in. */
JT_API bool jt_matches_capped(const jt_matches *matches);

/* Match `i`, or JT_ERR_NOT_FOUND. O(1). Its pointer is jt_pointer_at its node.span.offset. */
JT_API jt_status jt_matches_at(const jt_matches *matches, size_t i, jt_match *out);

JT_API void jt_matches_free(jt_matches *matches);

#ifdef __cplusplus
}
#endif

#endif
