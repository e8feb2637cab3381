/* The share of the CPUs that control groups allow the process, as in a container. */
#ifndef JT_OS_QUOTA_H
#define JT_OS_QUOTA_H

#include "os/platform.h"

#if JT_HAS_THREADS && defined(__linux__)

/*
 * The lowest quota of the process's group and of those above it, in CPUs and rounded up; SIZE_MAX
 * if there is none. It reads versions 1 and 2. `process` is a folder like /proc/self.
 */
size_t jt_read_cpu_quota(const char *process);

/* The same for this process, as it was at most a second ago. */
size_t jt_cpu_quota(void);

#endif
#endif
