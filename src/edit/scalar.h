/* The words of strings and numbers that edits make, and their records. */
#ifndef JT_EDIT_SCALAR_H
#define JT_EDIT_SCALAR_H

#include "edit/slot.h"
#include "edit/store.h"

bool jt_is_utf8(jt_str text);

/* Each leaves *word alone on failure. */

/* A `text` that is not UTF-8 is mended under JT_REPLACE_BAD_UNICODE, or else JT_ERR_ENCODING. */
jt_status jt_scalar_string(jt_doc *doc, jt_str text, uint64_t *word);
jt_status jt_scalar_int64(jt_doc *doc, int64_t value, uint64_t *word);
jt_status jt_scalar_uint64(jt_doc *doc, uint64_t value, uint64_t *word);
jt_status jt_scalar_double(jt_doc *doc, uint64_t bits, uint64_t *word);

/* The double whose word is `original`, with a copy of the text that it was read from. */
jt_status jt_scalar_typed_double(jt_doc *doc, uint64_t original, jt_str text, uint64_t *word);

/* `original` is a word of `from` that is not a container. */
jt_status jt_scalar_copy(jt_doc *doc, const jt_doc *from, uint64_t original, uint64_t *word);

/* Frees the record of any word but a container's, if an edit made it. */
void jt_scalar_free(jt_doc *doc, uint64_t word);

#endif
