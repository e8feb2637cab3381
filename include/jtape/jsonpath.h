/*
 * JSONPath (RFC 9535): selecting values with a query such as $.items[?@.price < 10].name.
 *
 *     jt_jsonpath *path = jt_jsonpath_new(query, strlen(query), NULL, &err);
 *     jt_nodes *nodes = jt_nodes_new(path, &err);
 *     jt_nodes_start(nodes, jt_root(doc));
 *     for (jt_value v; jt_nodes_next(nodes, &v, &err) == JT_OK;)
 *         use(v);
 *     if (err.status != JT_END)
 *         report(&err);
 *
 * Members come in their order in the document. Of equal keys, a name selects the last, as jt_get
 * does, and a wildcard or a filter sees them all. Values compare as with jt_equal.
 */
#ifndef JTAPE_JSONPATH_H
#define JTAPE_JSONPATH_H

#include "../jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A compiled query ------------------------------------------------------------------------ */

/* The bytes of a query. More is JT_ERR_TOO_LARGE. */
#define JT_JSONPATH_MAX_LENGTH 65536u
/* Filters, parentheses and calls inside one another; or a pattern's groups. More is JT_ERR_DEPTH.
 */
#define JT_JSONPATH_MAX_NESTING 64u
/*
 * The size of all of a query's patterns together, or of one that comes from a document: about one
 * for each character and operator, once x{3} is written as xxx. More is JT_ERR_TOO_LARGE.
 */
#define JT_JSONPATH_MAX_PATTERN 20000u

/* It never changes, so any number of threads may share it. */
typedef struct jt_jsonpath jt_jsonpath;

/*
 * Compiles `len` bytes, which are not kept, for jt_jsonpath_free. NULL on failure: a malformed
 * query is JT_ERR_JSONPATH, with its place in the query. Of the options, `allocator` and
 * `max_memory` count. They hold for the query, and for each of its cursors apart.
 *
 * A pattern in the query that is not I-Regexp (RFC 9485), such as \d+, is JT_ERR_JSONPATH too, and
 * the message says what to write. Were it run, it would match nothing, and its negation everything.
 */
JT_API jt_jsonpath *jt_jsonpath_new(const char *query, size_t len, const jt_options *opt,
                                    jt_error *err);

/*
 * The same for a filter's expression alone, such as @.level == "error". It selects the root if the
 * expression holds with the root as both @ and $, and otherwise nothing.
 */
JT_API jt_jsonpath *jt_jsonpath_new_filter(const char *filter, size_t len, const jt_options *opt,
                                           jt_error *err);

/*
 * As jt_jsonpath_new, but it takes every query that the standard calls valid: a pattern that is not
 * I-Regexp is no error, and matches nothing.
 */
JT_API jt_jsonpath *jt_jsonpath_new_lenient(const char *query, size_t len, const jt_options *opt,
                                            jt_error *err);

/* Takes NULL too. Its cursors may be freed later, but not used. */
JT_API void jt_jsonpath_free(jt_jsonpath *path);

/* Whether it can select one node at most: it has only single names and indices, or is a filter. */
JT_API bool jt_jsonpath_is_singular(const jt_jsonpath *path);

/* For a lenient query: the error that jt_jsonpath_new gives for its patterns, or JT_OK. */
JT_API jt_status jt_jsonpath_check_patterns(const jt_jsonpath *path, jt_error *err);

/* ---- A cursor over the nodes that it selects ------------------------------------------------- */

/*
 * For one thread at a time. It finds each node when asked, and keeps its memory from one start to
 * the next, so it allocates only for a document that needs more than any before.
 */
typedef struct jt_nodes jt_nodes;

/* For jt_nodes_free. NULL on failure, or if `path` is NULL. */
JT_API jt_nodes *jt_nodes_new(const jt_jsonpath *path, jt_error *err);

/* Takes NULL too. */
JT_API void jt_nodes_free(jt_nodes *nodes);

/*
 * Limits the work after each later start. A step takes a few nanoseconds: a node visited, an
 * operator, or one state of a pattern on one character. 0 is the default: ten million, and
 * enough to apply each part of the query to every byte of the document. UINT64_MAX is no limit.
 */
JT_API void jt_nodes_set_max_work(jt_nodes *nodes, uint64_t steps);

/* Starts afresh, with any value as $. An edit of its document ends the search: start again. */
JT_API void jt_nodes_start(jt_nodes *nodes, jt_value root);

/*
 * Takes the next node. Returns:
 *
 *   JT_OK              with the node, which is an ordinary value of the document.
 *   JT_END             when there are no more.
 *   JT_ERR_WORK_LIMIT  see jt_nodes_set_max_work.
 *   another error      a missing root's reason, no memory, a pattern from the document that is past
 *                      its limits, or JT_ERR_ARGUMENT for a NULL or a cursor that was not started.
 *
 * After any but JT_OK, *out is missing, and the same comes again until the next start.
 */
JT_API jt_status jt_nodes_next(jt_nodes *nodes, jt_value *out, jt_error *err);

/*
 * Writes the Normalized Path of the node just taken, such as $['items'][0], and a NUL. *len is its
 * length without the NUL, also with JT_ERR_RANGE, when it does not fit and `buffer` gets an empty
 * string. `len` may be NULL, and `buffer` if `size` is 0. JT_ERR_ARGUMENT if there is no such node.
 */
JT_API jt_status jt_nodes_place(const jt_nodes *nodes, char *buffer, size_t size, size_t *len);

#ifdef __cplusplus
}
#endif

#endif
