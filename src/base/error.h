/* Filling in a caller's jt_error. */
#ifndef JT_BASE_ERROR_H
#define JT_BASE_ERROR_H

#include "jtape.h"

/* The messages that streams or the command reword. They are recognised by their address. */
extern const char jt_second_document_message[], jt_sequence_message[], jt_dotted_name_message[],
    jt_hyphened_name_message[];

/* An error with no place in a text. A NULL message means the status's name. Returns `status`. */
jt_status jt_error_set(jt_error *err, jt_status status, const char *message);

/* JT_ERR_IO. */
jt_status jt_error_set_io(jt_error *err, int os_errno, const char *message);

static inline jt_status jt_error_clear(jt_error *err)
{
    if (err)
        *err = (jt_error){.message = "ok"};
    return JT_OK;
}

#endif
