/*
 * JSON text sequences (RFC 7464): a record separator, a value on any number of lines, and a
 * newline. No value can hold the separator, so a bad record never swallows the next.
 */
#ifndef JT_STREAM_SEQUENCE_H
#define JT_STREAM_SEQUENCE_H

#include "stream/splitter.h"

#define JT_RECORD_SEPARATOR '\x1E'

/* As jt_splitter_next. */
jt_status jt_sequence_next(jt_splitter *s, jt_frame *frame);

#endif
