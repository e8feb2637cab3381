/* Writing a value of a document, straight from its tape. */
#ifndef JT_WRITE_WALK_H
#define JT_WRITE_WALK_H

#include "write/output.h"

/* Writes `v` at the output's depth. `p` has JT_OUTPUT_ROOM to spare, and so has the result. */
uint8_t *jt_put_value(jt_output *out, uint8_t *p, jt_value v);

#endif
