/*
 * The queues, each with a thread of its own. They serve the index (ring.h) and the tape (errands.h)
 * of all texts, so the plugin's memory is the same for any size and number of those.
 */
#ifndef JT_OPENCL_FLEET_H
#define JT_OPENCL_FLEET_H

#include <pthread.h>

#include "device/plugin.h"

#define JT_CL_MAX_QUEUES 16

typedef struct jt_cl_fleet_state {
    pthread_mutex_t lock;   /* over all that the queues share with the jobs */
    pthread_cond_t work;    /* idle queues wait for it */
    jt_plugin_config shape; /* as it turned out; constant once the device is started */
} jt_cl_fleet_state;

extern jt_cl_fleet_state jt_cl_fleet;

/* Takes at most half of the budget. From a task of jt_cl_run; false after jt_cl_fail. */
bool jt_cl_fleet_open(const jt_plugin_config *config);

#endif
