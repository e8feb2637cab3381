/* The members of objects in the order of their keys, for JT_WRITE_SORT_KEYS. */
#ifndef JT_WRITE_SORT_H
#define JT_WRITE_SORT_H

#include "write/output.h"

/*
 * Puts an object's members on the output's stack, with the first to be written on top. An inner
 * object's are all taken before the outer one's next, so one stack serves every level. False after
 * a failure, which is recorded at `p`.
 */
bool jt_stack_sorted_members(jt_output *out, const uint8_t *p, jt_value object);

/* The slot of the next member's key. */
static inline const uint64_t *jt_take_sorted_member(jt_output *out)
{
    return out->sorted[--out->sorted_count].slot;
}

#endif
