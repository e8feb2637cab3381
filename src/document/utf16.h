/* Files saved as UTF-16. */
#ifndef JT_DOCUMENT_UTF16_H
#define JT_DOCUMENT_UTF16_H

#include "document/doc.h"

/* If doc->text has a UTF-16 byte order mark, puts its UTF-8 in its place. False if out of memory.
 */
bool jt_doc_convert_utf16(jt_doc *doc);

#endif
