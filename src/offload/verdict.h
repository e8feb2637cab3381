/* What a calibration found, and its file in the user's cache. */
#ifndef JT_OFFLOAD_VERDICT_H
#define JT_OFFLOAD_VERDICT_H

#include "jtape/gpu.h"

/* No verdict or default is lower, so that a smaller text need not even look for one. */
#define JT_GPU_LEAST_THRESHOLD ((size_t)1 << 20)

/* Nor than this, for a device that is not started. Looking would slow a first parse by a tenth. */
#define JT_GPU_LEAST_COLD_THRESHOLD ((size_t)16 << 20)

#define JT_VERDICT_MAX_ROWS 9 /* 1, 2, 4 ... 256 threads */

typedef struct jt_verdict_row {
    uint64_t threads;
    jt_gpu_thresholds thresholds;
} jt_verdict_row;

/* Rows in rising order of threads; those not in use are zero. */
typedef struct jt_verdict {
    uint64_t key; /* of the device, its driver and jtape's version */
    jt_verdict_row rows[JT_VERDICT_MAX_ROWS];
} jt_verdict;

uint64_t jt_verdict_key(const jt_gpu_device *device);

/*
 * The verdict on a device, or NULL. The file is read once. Naming the device costs as much as a
 * threshold is there to save, so until that is done, pass NULL to take the file on trust.
 */
const jt_verdict *jt_verdict_for(const jt_gpu_device *device);

/* Takes NULL too. */
bool jt_verdict_has_a_win(const jt_verdict *verdict);

/* From the first row with at least that many threads. More only help the CPU, so beyond: never. */
jt_gpu_thresholds jt_verdict_thresholds(const jt_verdict *verdict, size_t threads);

/* Makes it this process's verdict, and replaces the file. */
jt_status jt_verdict_adopt(const jt_verdict *verdict, jt_error *err);

#endif
