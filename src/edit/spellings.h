/* The long numbers that a patch has tested, so that it reads each of them only once. */
#ifndef JT_EDIT_SPELLINGS_H
#define JT_EDIT_SPELLINGS_H

#include "document/numbers.h"

/* Start from {0}. A number is known by the address of its text, so this must end with the change.
 */
typedef struct jt_spellings {
    struct jt_known_spelling *entries;
    size_t capacity; /* 0 or a power of 2 */
    size_t count;
} jt_spellings;

/* `number` is in `doc`. Gives NULL if it is short, and else what is valid until the next call. */
jt_status jt_spellings_find(jt_spellings *known, jt_doc *doc, jt_value number,
                            const jt_spelling **spelling);

void jt_spellings_free(jt_spellings *known, jt_doc *doc);

#endif
