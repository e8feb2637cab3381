/* The device's stage 1 against the CPU's: at start-up, and in tests and benchmarks. */
#ifndef JT_OFFLOAD_CROSSCHECK_H
#define JT_OFFLOAD_CROSSCHECK_H

#include "offload/plugin.h"

typedef enum jt_crosscheck_result {
    JT_CHECK_SAME_INDEX, /* every position, and the state at the end */
    JT_CHECK_SAME_FAULT, /* every position up to a window in which both find fault */
    JT_CHECK_DIFFERENT,
    JT_CHECK_NOT_RUN /* no memory, no SIMD kernel, or the device failed */
} jt_crosscheck_result;

/* `len` is a multiple of JT_BLOCK_BYTES. */
jt_crosscheck_result jt_crosscheck(const jt_plugin *plugin, const uint8_t *text, size_t len);

/* Checks texts that reach every part of the kernels. NULL, or what is wrong. */
const char *jt_crosscheck_start_up(const jt_plugin *plugin);

#endif
