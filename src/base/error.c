/* The names of the statuses, and filling in a caller's jt_error. */
#include "base/error.h"

const char jt_second_document_message[] =
    "a second document after the first: read JSON Lines as a stream (--lines)";
const char jt_sequence_message[] =
    "this is a JSON text sequence (RFC 7464): read it as a stream (--lines)";
const char jt_dotted_name_message[] = "a name with a dot needs brackets, as in ['a.b']";
const char jt_hyphened_name_message[] = "a name with a hyphen needs brackets, as in ['a-b']";

const char *jt_status_name(jt_status status)
{
    static const char *const names[] = {
        [JT_OK] = "ok",
        [JT_ERR_SYNTAX] = "syntax error",
        [JT_ERR_TRUNCATED] = "text cut short",
        [JT_ERR_EMPTY] = "empty input",
        [JT_ERR_TRAILING] = "text after the value",
        [JT_ERR_NUMBER] = "malformed number",
        [JT_ERR_STRING] = "malformed string",
        [JT_ERR_ENCODING] = "not UTF-8",
        [JT_ERR_SURROGATE] = "lone surrogate",
        [JT_ERR_DEPTH] = "nested too deeply",
        [JT_ERR_DUPLICATE_KEY] = "duplicate key",
        [JT_ERR_TOO_LARGE] = "record too large",
        [JT_ERR_NOT_FOUND] = "not found",
        [JT_ERR_TYPE] = "wrong type",
        [JT_ERR_RANGE] = "does not fit, or is not an exact integer",
        [JT_ERR_POINTER] = "malformed JSON Pointer",
        [JT_ERR_NO_SPANS] = "spans not kept",
        [JT_ERR_UNKNOWN_KEY] = "unknown key",
        [JT_ERR_PATCH] = "malformed patch",
        [JT_ERR_PATCH_TEST] = "patch test failed",
        [JT_ERR_NO_NUL] = "string not terminated",
        [JT_ERR_JSONPATH] = "malformed JSONPath query",
        [JT_ERR_SCHEMA] = "malformed schema",
        [JT_ERR_INVALID] = "not valid under the schema",
        [JT_ERR_ARGUMENT] = "bad argument",
        [JT_ERR_NO_MEMORY] = "out of memory",
        [JT_ERR_MEMORY_LIMIT] = "memory limit reached",
        [JT_ERR_IO] = "input or output error",
        [JT_ERR_KERNEL] = "kernel not available",
        [JT_ERR_GPU] = "GPU not available",
        [JT_ERR_INTERNAL] = "internal error",
        [JT_ERR_WORK_LIMIT] = "work limit reached",
        [JT_NEED_INPUT] = "needs more input",
        [JT_END] = "end of stream",
    };
    const size_t i = (size_t)status;
    return i < sizeof names / sizeof names[0] && names[i] ? names[i] : "unknown status";
}

jt_status jt_error_set(jt_error *err, jt_status status, const char *message)
{
    if (err)
        *err = (jt_error){.status = status, .message = message ? message : jt_status_name(status)};
    return status;
}

jt_status jt_error_set_io(jt_error *err, int os_errno, const char *message)
{
    jt_error_set(err, JT_ERR_IO, message);
    if (err)
        err->os_errno = os_errno;
    return JT_ERR_IO;
}
