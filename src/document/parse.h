/* The steps of a parse, for the layers that feed a document. */
#ifndef JT_DOCUMENT_PARSE_H
#define JT_DOCUMENT_PARSE_H

#include "document/doc.h"
#include "scalar/scalar.h"

/*
 * Writes the tape for doc->text with the document's SIMD kernel, on its threads. Stage 1 comes from
 * `source`, or from the CPU if that is NULL. Starts from an empty tape, so it may be called again.
 * False if the text was refused, or the source or the memory failed; `stop` is then a place at or
 * before the first fault.
 */
bool jt_doc_run_kernel(jt_doc *doc, jt_index_source *source, jt_checkpoint *stop);

/* Parses doc->text, which is set on a document just reset. See JT_COPY_INPUT for `terminate`. */
jt_status jt_doc_parse_text(jt_doc *doc, bool terminate, jt_error *err);

#endif
