/* The plugin's one scheduler: the requests of all jobs wait in one line for the queues. */
#ifndef JT_OPENCL_REQUESTS_H
#define JT_OPENCL_REQUESTS_H

#include "device/request.h"

extern const struct jt_plugin_requests jt_cl_requests;

/* The thread of a jt_cl_queue. */
void *jt_cl_serve_requests(void *queue);

#endif
