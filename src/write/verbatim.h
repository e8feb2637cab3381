/* Checking the caller's own text, which is then written as it is. */
#ifndef JT_WRITE_VERBATIM_H
#define JT_WRITE_VERBATIM_H

#include "write/output.h"

bool jt_is_json_number(jt_str text);

/*
 * Whether `text` is one JSON value that keeps the promises of the output's options. If not, the
 * output has failed. `*checker` is a document to parse into, which is made when it is NULL.
 */
bool jt_check_json_text(jt_output *out, jt_doc **checker, jt_str text);

#endif
