/* This instruction set's stage 1. */
#ifndef JT_ENGINE_TWO_PASS_INDEX_H
#define JT_ENGINE_TWO_PASS_INDEX_H

#include "engine/window.h"
#include "simd/simd.h"

jt_index_fn JT_SIMD_NAME(jt_index);

/* The same, but a fault only cuts `*bytes` and the positions short, right before it. Slower. */
size_t JT_SIMD_NAME(jt_index_to_fault)(const uint8_t *text, size_t *bytes, jt_carry *carry,
                                       uint16_t *positions);

#endif
