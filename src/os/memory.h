/* Memory from the C library. */
#ifndef JT_OS_MEMORY_H
#define JT_OS_MEMORY_H

#include <stddef.h>

/* As malloc, for realloc and free, but a large block gets huge pages where the system has them. */
void *jt_system_allocate(size_t size);

#endif
