/* From the header that the kernels leave to the outline that the core gets. */
#ifndef JT_OPENCL_OUTLINE_H
#define JT_OPENCL_OUTLINE_H

#include "device/request.h"
#include "header.cl"

/*
 * Fills in the request's outline, for a tape of up to `room` words. Gives JT_RESULT_OUTLINED,
 * JT_RESULT_DECLINED, or JT_RESULT_LOST for a header that no text can have. Calls no OpenCL.
 */
jt_request_result jt_cl_outline(jt_request *request, const jt_cl_header *header, size_t room);

#endif
