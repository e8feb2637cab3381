/* Files saved as UTF-16. */
#ifndef JT_PARSE_UTF16_H
#define JT_PARSE_UTF16_H

#include "document/doc.h"

/* Puts UTF-8 in the place of doc->text, which has a UTF-16 mark. False if out of memory. */
bool jt_doc_convert_utf16(jt_doc *doc);

#endif
