/* The course of a parse, once the text is at hand. */
#ifndef JT_PARSE_PARSE_H
#define JT_PARSE_PARSE_H

#include "document/doc.h"

/* Parses doc->text, which is set on a document just reset. See JT_COPY_INPUT for `terminate`. */
jt_status jt_doc_parse_text(jt_doc *doc, bool terminate, jt_error *err);

/* Sets the document's text, or the source's failure. `is_plain` is from jt_source_peek. */
struct jt_source;
void jt_doc_load_text(jt_doc *doc, struct jt_source *source, bool is_plain);

#endif
