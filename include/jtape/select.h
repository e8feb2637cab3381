/*
 * Keeping only some values of a text. With a selection in jt_options.select, a parse or a stream
 * still checks every byte, and gives the verdict and the error that it gives without. But the
 * document, an ordinary one, is smaller and comes sooner:
 *
 *     paths     $.id   $.tags[1]   $.user.name
 *     text      {"id":7,"tags":["a","b","c"],"user":{"name":["x"],"age":9},"note":"..."}
 *     document  {"id":7,"tags":[null,"b"],"user":{"name":["x"]}}
 *
 * An object holds the members that lie on a path, in their order, and a repeated key every time.
 * An array ends after the last element that a path names, and has null, with an empty span, for
 * those that none does. A path's last step keeps the whole value. So does a step that meets a
 * scalar, and the root always stays. So each path finds just what it would in the whole document.
 *
 * A document that reads a file may keep only the selected text. That is then jt_doc_text, and what
 * its spans refer to. The places in errors count in the whole file.
 */
#ifndef JTAPE_SELECT_H
#define JTAPE_SELECT_H

#include "jsonpath.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The steps of one path. More is JT_ERR_DEPTH. */
#define JT_SELECTION_MAX_STEPS 64u

/*
 * Compiles `count` JSONPaths, which are not kept, for jt_selection_free. Their steps are names,
 * indices and wildcards, and a negative index keeps what a wildcard would. With no path, a parse
 * only checks. A selection never changes, so any number of threads may share it.
 *
 * NULL on failure. A malformed path, or one with another kind of step, is JT_ERR_JSONPATH: `line`
 * is then its number, from 1, and `offset` and `column` are the place in it. Paths whose wildcards
 * overlap in about a million ways are JT_ERR_TOO_LARGE. Of the options, `allocator` and
 * `max_memory` count.
 */
JT_API jt_selection *jt_selection_new(const char *const *paths, size_t count, const jt_options *opt,
                                      jt_error *err);

/*
 * A selection under which each of these queries and filters, started at the root, gives the nodes
 * that it would in the whole document. But the root that a filter gives is not whole. Any query
 * will do: where it cannot tell, as below a `..`, it keeps everything. The queries are not kept.
 */
JT_API jt_selection *jt_selection_new_from_queries(const jt_jsonpath *const *queries, size_t count,
                                                   const jt_options *opt, jt_error *err);

/* Takes NULL too. No document or stream that has it may parse afterwards. */
JT_API void jt_selection_free(jt_selection *selection);

/*
 * Where jt_doc_text starts in the input. That is 0, unless a file's parse with a selection has
 * failed: the text is then a part of the file around the fault.
 */
JT_API size_t jt_doc_text_offset(const jt_doc *doc);

#ifdef __cplusplus
}
#endif

#endif
