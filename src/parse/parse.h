/*
 * The steps of a whole parse. memory.c and file.c have the public calls, which get the text and
 * pass it to the driver, parse.c. threads.h has the parse of one text in several ranges.
 */
#ifndef JT_PARSE_PARSE_H
#define JT_PARSE_PARSE_H

#include "document/doc.h"

/* Parses doc->text, which is set on a document just reset. See JT_COPY_INPUT for `terminate`. */
jt_status jt_doc_parse_text(jt_doc *doc, bool terminate, jt_error *err);

/* Sets the document's text, or the source's failure. `is_utf8_file` is from jt_source_peek. */
struct jt_source;
void jt_doc_load_text(jt_doc *doc, struct jt_source *source, bool is_utf8_file);

/* Checks a finished tape's keys: JT_OK, JT_ERR_DUPLICATE_KEY, or why there was no memory. */
jt_status jt_doc_check_keys(jt_doc *doc);

#endif
