/* Counts the threads that are started, and can refuse them: the suite links with --wrap. */
#ifndef PARALLEL_STARTS_H
#define PARALLEL_STARTS_H

#include <stdatomic.h>

extern atomic_size_t thread_starts_asked;
extern atomic_size_t thread_starts_allowed;

#endif
