/* The course of a parse, once the text is at hand. */
#ifndef JT_PARSE_PARSE_H
#define JT_PARSE_PARSE_H

#include "document/doc.h"

/* Parses doc->text, which is set on a document just reset. See JT_COPY_INPUT for `terminate`. */
jt_status jt_doc_parse_text(jt_doc *doc, bool terminate, jt_error *err);

#endif
