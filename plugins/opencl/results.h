/* Checking what the device sends back, before the core relies on it. None of this calls OpenCL. */
#ifndef JT_OPENCL_RESULTS_H
#define JT_OPENCL_RESULTS_H

#include "device/request.h"
#include "header.cl"

/* In a word of jt_index_buffer.ends, as `emit` leaves it: stage 1 finds fault with the window. */
#define JT_CL_FAULTY_WINDOW ((uint32_t)1 << 31)

/*
 * JT_RESULT_INDEXED for an index of `count` positions that is as its type demands, DECLINED for a
 * fault in the text, or LOST for one that no text can have.
 */
jt_request_result jt_cl_check_index(const jt_index_buffer *index, size_t count);

/*
 * Fills in the request's outline, for a tape of up to `room` words. Gives JT_RESULT_OUTLINED,
 * JT_RESULT_DECLINED, or JT_RESULT_LOST for a header that no text can have.
 */
jt_request_result jt_cl_outline(jt_request *request, const jt_cl_header *header, size_t room);

#endif
