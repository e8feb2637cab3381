/* Finding the devices that can run the kernels, over all platforms. */
#ifndef JT_OPENCL_SURVEY_H
#define JT_OPENCL_SURVEY_H

#include "device.h"

#define JT_CL_MAX_DEVICES 32

/* Best first: by kind, then by memory. */
typedef struct jt_cl_survey {
    size_t count;
    jt_gpu_device devices[JT_CL_MAX_DEVICES];
    cl_device_id ids[JT_CL_MAX_DEVICES];
} jt_cl_survey;

/* Once for a process. Calls OpenCL. */
void jt_cl_take_survey(jt_cl_survey *survey);

#endif
