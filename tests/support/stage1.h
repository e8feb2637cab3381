/* Stage 1 of a kernel against the definition in engine/window.h, followed a byte at a time. */
#ifndef SUPPORT_STAGE1_H
#define SUPPORT_STAGE1_H

#include <stddef.h>

/*
 * Indexes any bytes with the SIMD kernel of that name, in windows of `window_bytes`, a multiple of
 * 64. NULL if positions, carries and faults are as defined, or else what is not.
 */
const char *compare_stage1(const char *kernel, const char *bytes, size_t len, size_t window_bytes);

#endif
