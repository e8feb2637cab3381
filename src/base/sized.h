/* Public structs that begin with their own size, so that later versions can add fields. */
#ifndef JT_BASE_SIZED_H
#define JT_BASE_SIZED_H

#include "base/compiler.h"

/*
 * NULL if a struct that says it has `size` bytes can be read as ours of `own_size`, else why not.
 * A size of 0 stands for ours. A caller built against a later header is welcome, as long as it
 * sets nothing that is new.
 */
static inline const char *jt_check_struct_size(const void *options, size_t size, size_t own_size)
{
    enum { MOST_EVER = 4096 };
    if (size != 0 && (size < own_size || size > MOST_EVER))
        return "the options' size field is wrong: start from their _INIT macro";
    for (size_t i = own_size; i < size; i++)
        if (((const uint8_t *)options)[i])
            return "the options set a field that this version of jtape lacks";
    return NULL;
}

#endif
