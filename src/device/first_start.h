/*
 * A device's first start takes seconds, while its driver compiles the kernels into a cache. OpenCL
 * cannot be asked whether that has happened, so each start leaves a note in the user's own cache.
 */
#ifndef JT_DEVICE_FIRST_START_H
#define JT_DEVICE_FIRST_START_H

#include "jtape/gpu.h"

/* Whether an earlier process has started it. As for jt_calibration_for, NULL stands for any. */
bool jt_was_started_before(const jt_gpu_device *device);

/* A failure is ignored: then the driver has most likely no cache either. */
void jt_note_start(const jt_gpu_device *device);

#endif
