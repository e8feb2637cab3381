/* From timings to thresholds. */
#ifndef JT_GPU_CALIBRATE_H
#define JT_GPU_CALIBRATE_H

#include "jtape/gpu.h"

/* `trials` are of one thread count, in rising order of size, and there is at least one. */
jt_gpu_thresholds jt_calibrate_judge(const jt_gpu_trial *trials, size_t count,
                                     double start_seconds);

#endif
