/* Bytes that nobody can guess. */
#ifndef JT_OS_ENTROPY_H
#define JT_OS_ENTROPY_H

#include <stdbool.h>
#include <stddef.h>

/* At most 256 of them. False if the system refuses, as a sandbox may. */
bool jt_entropy(void *bytes, size_t len);

#endif
