#include "parallel/starts.h"

#include <errno.h>
#include <pthread.h>
#include <stdint.h>

atomic_size_t thread_starts_asked;
atomic_size_t thread_starts_allowed = SIZE_MAX;

typedef int create_fn(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                      void *argument);
create_fn __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    if (thread_starts_asked++ >= thread_starts_allowed)
        return EAGAIN;
    return __real_pthread_create(thread, attributes, run, argument);
}
