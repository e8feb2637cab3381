/* A copy of each kernel's jt_put_doubles that counts how it prints, for test_witnesses.c. */
#ifndef NUMBER_COUNTED_DOUBLES_H
#define NUMBER_COUNTED_DOUBLES_H

#include "engine/kernel.h"

typedef struct doubles_printed {
    bool has_batches;
    size_t singly;  /* with vectors, but outside a batch */
    size_t plainly; /* by jt_put_double */
} doubles_printed;

/* For at most 100 values. */
typedef doubles_printed count_doubles_fn(const double *values, size_t count);

#define DECLARE_COUNTER(name) count_doubles_fn count_doubles_##name;
JT_EACH_SIMD_KERNEL(DECLARE_COUNTER)

#endif
