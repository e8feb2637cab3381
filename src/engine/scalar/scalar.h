/*
 * The scalar kernel: a plain parser that takes a byte at a time, and shares no scanning code with
 * the SIMD kernels. It is their oracle, their fallback, and the one place that words errors.
 */
#ifndef JT_ENGINE_SCALAR_SCALAR_H
#define JT_ENGINE_SCALAR_SCALAR_H

#include "tape/checkpoint.h"

typedef struct jt_scalar_result {
    jt_status status;
    size_t offset; /* of the fault, or the bytes consumed */
    const char *message;
    bool replaced_bytes; /* JT_REPLACE_BAD_UNICODE met bytes that are not UTF-8 */
} jt_scalar_result;

/* Parses a whole text into a builder just started. */
jt_scalar_result jt_scalar_parse(jt_builder *b, jt_str text, uint32_t flags);

/* Finds the first fault after a checkpoint, writing no values and ignoring duplicate keys. */
jt_scalar_result jt_scalar_resume(jt_builder *b, jt_str text, uint32_t flags, jt_checkpoint from);

/* How far the scalar kernel got in a text that has no fault, but may be cut short. */
typedef struct jt_scalar_stop {
    jt_checkpoint place; /* before the token or comment that the end cuts, or else at the end */
    size_t read;         /* before the character, escape or word that the end cuts, likewise */
    bool may_close;      /* a closing bracket may stand in place of the key or element expected */
} jt_scalar_stop;

/* As jt_scalar_resume, for a text that may go on. A number at its very end counts as whole. */
jt_scalar_result jt_scalar_resume_part(jt_builder *b, jt_str text, uint32_t flags,
                                       jt_checkpoint from, jt_scalar_stop *stop);

#endif
