/* The device's index and tape against the CPU's: at start-up, and in tests and benchmarks. */
#ifndef JT_DEVICE_CROSSCHECK_H
#define JT_DEVICE_CROSSCHECK_H

#include "device/plugin.h"
#include "engine/engine.h"

typedef enum jt_crosscheck_result {
    JT_CHECK_SAME_INDEX, /* every position, and the state at the end */
    JT_CHECK_SAME_FAULT, /* the device declines a range in which the CPU finds fault */
    JT_CHECK_SAME_TAPE,  /* every edge, and every value below it */
    JT_CHECK_DECLINED,   /* the device gave no answer for a range that the CPU takes */
    JT_CHECK_DIFFERENT,
    JT_CHECK_NOT_RUN /* no memory, no SIMD kernel, or the device failed */
} jt_crosscheck_result;

/* The index of one range. `len` is a multiple of JT_BLOCK_BYTES, and not 0. */
jt_crosscheck_result jt_crosscheck(const jt_plugin *plugin, const uint8_t *text, size_t len);

/* For a range that is not empty, with the default options. */
jt_crosscheck_result jt_crosscheck_tape(const jt_plugin *plugin, jt_text_range range);

/* Checks texts that reach every part of the kernels. NULL, or what is wrong. */
const char *jt_crosscheck_start_up(const jt_plugin *plugin);

#endif
