/* The tape as a service: jt_plugin_tape. The ranges of all jobs wait in one line for the queues. */
#ifndef JT_OPENCL_ERRANDS_H
#define JT_OPENCL_ERRANDS_H

#include "queue.h"

/* Takes one range through the queue, if one is waiting. Called and left with the fleet's lock. */
bool jt_cl_errands_serve(jt_cl_queue *queue);

#endif
