/*
 * Checking a document against its text, with none of the library's code. All kernels write the tape
 * through the same functions, so comparing one with another cannot find a fault in those.
 */
#ifndef SUPPORT_VERIFY_H
#define SUPPORT_VERIFY_H

#include "jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LENIENT_FLAGS                                                                              \
    (JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS | JT_ALLOW_NAN_INF | JT_REPLACE_BAD_UNICODE)

/*
 * NULL if `root` has exactly the values of a text that is strict JSON, or else what differs, valid
 * until this thread calls again. JT_KEEP_SPANS in `flags` checks the spans too, and JT_COPY_INPUT
 * the NUL after each string. Needs the C locale and the default rounding mode.
 */
const char *verify_document(jt_value root, const char *json, size_t len, uint32_t flags);

/* Parses, and verifies the result. A refusal gives its message. */
const char *verify_parse(const char *json, size_t len, const jt_options *opt);

#ifdef __cplusplus
}
#endif

#endif
