/* Filling in a caller's jt_error. */
#ifndef JT_BASE_ERROR_H
#define JT_BASE_ERROR_H

#include "jtape.h"

/* Streams and the command reword the messages that hold one of these, and find them by it. */
#define JT_STREAM_ADVICE "a stream (--lines)"
#define JT_ENGINE_VARIABLE "JTAPE_ENGINE"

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
