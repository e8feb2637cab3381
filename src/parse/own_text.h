/* A document that owns its text. */
#ifndef JT_PARSE_OWN_TEXT_H
#define JT_PARSE_OWN_TEXT_H

#include "document/doc.h"

/*
 * Before a parse whose strings are to be owned: sets doc->copy, for the engines to fill as they go,
 * unless that must wait. False if there was no memory.
 */
bool jt_doc_prepare_copy(jt_doc *doc);

/* The document read the text itself, and the NULs go right into it. */
static inline bool jt_doc_copies_in_place(const jt_doc *doc)
{
    return (const char *)doc->copy == doc->text.ptr;
}

/* The engines will not finish the copy. If it is the text, its first `parsed` bytes are mended. */
void jt_doc_abandon_copy(jt_doc *doc, size_t parsed);

/*
 * After a parse of `len` bytes: makes the copy, unless the engines have, and leads every string
 * into it. False if there was no memory.
 */
bool jt_doc_own_strings(jt_doc *doc, size_t len);

/* Drops the tape, and takes the memory that jt_doc_own_strings will need. False if there is none.
 */
bool jt_doc_reserve_copies(jt_doc *doc, size_t len);

/* Drops the tape, and gives back all memory but that of the text. The text may move. */
void jt_doc_shed_memory(jt_doc *doc);

#endif
