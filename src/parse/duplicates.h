/* JT_REJECT_DUPLICATES for the SIMD kernels: a pass of its own, so that they need not know of it.
 */
#ifndef JT_PARSE_DUPLICATES_H
#define JT_PARSE_DUPLICATES_H

#include "document/doc.h"

/* Over a finished tape: JT_OK, JT_ERR_DUPLICATE_KEY, or why there was no memory. */
jt_status jt_doc_check_keys(jt_doc *doc);

#endif
