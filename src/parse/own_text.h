/* A document that owns its text. */
#ifndef JT_PARSE_OWN_TEXT_H
#define JT_PARSE_OWN_TEXT_H

#include "document/doc.h"

/*
 * After a parse of `len` bytes: copies them, unless the document has them already, and ends every
 * string with a NUL. False if there was no memory.
 */
bool jt_doc_own_strings(jt_doc *doc, size_t len);

/* Drops the tape, and gives back all memory but that of the text. The text may move. */
void jt_doc_shed_memory(jt_doc *doc);

#endif
