/* Terminated copies of the strings that lie in the text, made when a reader first asks for one. */
#ifndef JT_DOCUMENT_CSTRINGS_H
#define JT_DOCUMENT_CSTRINGS_H

#include "document/doc.h"

/* These two only read the document, so any number of threads may call them at once. */

/* `string` lies in doc->text, before its closing quote. Leaves *out alone on failure. */
jt_status jt_cstrings_get(const jt_doc *doc, jt_str string, bool past_max_memory, const char **out);

/* What the copies add to the document's own count of memory. */
jt_memory jt_cstrings_memory(const jt_doc *doc);

/* These three need the document to themselves, and doc->cstrings to be set. */

/* Readers must not write to the document's heap. This enters there what they have allocated. */
void jt_cstrings_count_memory(jt_doc *doc);

/* Ends all copies, and may keep their memory for those of the next text. */
void jt_cstrings_end(jt_doc *doc);

/* Gives back the memory that holds no copy. */
void jt_cstrings_trim(jt_doc *doc);

#endif
