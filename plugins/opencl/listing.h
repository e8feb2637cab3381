/* Finding the devices that can run the kernels, over all platforms. */
#ifndef JT_OPENCL_LISTING_H
#define JT_OPENCL_LISTING_H

#include "device.h"

#define JT_CL_MAX_DEVICES 32

/* Best first: by kind, then by memory. */
typedef struct jt_cl_listing {
    size_t count;
    jt_gpu_device devices[JT_CL_MAX_DEVICES];
    cl_device_id ids[JT_CL_MAX_DEVICES];
} jt_cl_listing;

/* Once for a process. Calls OpenCL. */
void jt_cl_list_devices(jt_cl_listing *listing);

#endif
