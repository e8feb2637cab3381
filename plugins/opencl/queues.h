/*
 * The queues, each with a thread of its own. They serve the requests of all texts, so the plugin's
 * memory is the same for any size and number of those.
 */
#ifndef JT_OPENCL_QUEUES_H
#define JT_OPENCL_QUEUES_H

#include "queue.h"

/* As it turned out. Constant once the device is started. */
extern jt_plugin_config jt_cl_shape;

/*
 * Takes at most half of the budget, and of the device's memory. Runs `serve`, which never returns,
 * on a new thread for each jt_cl_queue. From a task of jt_cl_run; false after jt_cl_fail.
 */
bool jt_cl_open_queues(const jt_plugin_config *config, void *(*serve)(void *queue));

#endif
