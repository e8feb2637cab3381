/* One line of text for people, in a buffer of fixed size. */
#ifndef JT_STRUCT_MESSAGE_H
#define JT_STRUCT_MESSAGE_H

#include "struct/field.h"

/* It ends in an ellipsis, after a whole character, if it would pass `limit`; and then in a NUL. */
typedef struct jt_message {
    char *bytes;
    size_t len;
    size_t limit;
    bool full;
} jt_message;

/* Lets it go on up to a higher limit, even if it was cut. */
static inline void jt_message_extend(jt_message *m, size_t limit)
{
    m->limit = limit;
    m->full = false;
}

void jt_message_add(jt_message *m, const char *text);
void jt_message_add_integer(jt_message *m, jt_wide value);

/*
 * Text from strangers goes to logs, so controls are escaped. So are quotes and backslashes, unless
 * it is a key: that is escaped as in a JSON Pointer.
 */
void jt_message_add_foreign(jt_message *m, jt_str text, bool is_key);

#endif
