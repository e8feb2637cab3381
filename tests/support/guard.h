/* Read-only memory between two pages that fault when touched. */
#ifndef SUPPORT_GUARD_H
#define SUPPORT_GUARD_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum guard_side { GUARD_BEFORE, GUARD_AFTER } guard_side;

typedef struct guard {
    char *room;
    size_t size;
} guard;

/* Room for `capacity` bytes. */
guard guard_new(size_t capacity);

/* A read-only copy that touches the guard page on that side. Replaces the copy before. */
const char *guard_place(const guard *g, const void *bytes, size_t len, guard_side side);

void guard_free(guard *g);

#ifdef __cplusplus
}
#endif

#endif
