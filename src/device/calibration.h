/* What jt_gpu_calibrate found, and its file in the user's cache. */
#ifndef JT_DEVICE_CALIBRATION_H
#define JT_DEVICE_CALIBRATION_H

#include "jtape/gpu.h"

/* No calibration or default is lower, so that a smaller text need not even look for one. */
#define JT_GPU_LEAST_THRESHOLD ((size_t)1 << 20)

/* Nor than this, for a device that is not started. Looking would slow a first parse by a tenth. */
#define JT_GPU_LEAST_COLD_THRESHOLD ((size_t)16 << 20)

#define JT_CALIBRATION_MAX_ROWS 9 /* 1, 2, 4 ... 256 threads */

typedef struct jt_calibration_row {
    uint64_t threads;
    jt_gpu_thresholds thresholds;
} jt_calibration_row;

/* Rows in rising order of threads; those not in use are zero. */
typedef struct jt_calibration {
    uint64_t key; /* of the device, its driver and jtape's version */
    jt_calibration_row rows[JT_CALIBRATION_MAX_ROWS];
} jt_calibration;

uint64_t jt_calibration_key(const jt_gpu_device *device);

/*
 * The calibration of a device, or NULL. The file is read once. Naming the device costs as much as a
 * threshold is there to save, so until that is done, pass NULL to take the file on trust.
 */
const jt_calibration *jt_calibration_for(const jt_gpu_device *device);

/* Takes NULL too. */
bool jt_calibration_has_a_win(const jt_calibration *calibration);

/* From the first row with at least that many threads. More only help the CPU, so beyond: never. */
jt_gpu_thresholds jt_calibration_thresholds(const jt_calibration *calibration, size_t threads);

/* Makes it this process's calibration, and replaces the file. */
jt_status jt_calibration_adopt(const jt_calibration *calibration, jt_error *err);

/* From one or more timings of one thread count, in rising order of size. In gpu/calibrate.c. */
jt_gpu_thresholds jt_calibrate_judge(const jt_gpu_trial *trials, size_t count,
                                     double start_seconds);

#endif
