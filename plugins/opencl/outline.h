/* From the header that the kernels leave to the outline that the core gets. */
#ifndef JT_OPENCL_OUTLINE_H
#define JT_OPENCL_OUTLINE_H

#include "device/tape_plugin.h"
#include "header.cl"

/*
 * Fills in the errand's outline, for a tape of up to `room` words. Gives JT_ERRAND_OUTLINED,
 * JT_ERRAND_DECLINED, or JT_ERRAND_LOST for a header that no text can have. Calls no OpenCL.
 */
jt_errand_news jt_cl_outline(jt_errand *errand, const jt_cl_header *header, size_t room);

#endif
