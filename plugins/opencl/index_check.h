/* Stage 2 trusts an index to be in bounds, and the device is not trusted. */
#ifndef JT_OPENCL_INDEX_CHECK_H
#define JT_OPENCL_INDEX_CHECK_H

#include "device/request.h"

/* In a word of jt_index_buffer.ends, as index.cl leaves it: stage 1 finds fault with the window. */
#define JT_CL_FAULTY_WINDOW ((uint32_t)1 << 31)

/*
 * JT_RESULT_INDEXED for an index of `count` positions that is as its type demands, DECLINED for a
 * fault in the text, or LOST for one that no text can have. Calls no OpenCL.
 */
jt_request_result jt_cl_check_index(const jt_index_buffer *index, size_t count);

#endif
