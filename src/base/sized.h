/* Public structs that begin with their own size, so that later versions can add fields. */
#ifndef JT_BASE_SIZED_H
#define JT_BASE_SIZED_H

#include "base/compiler.h"

/* The sizes in release 1.0, which never change. A size field of 0 stands for these. */
enum {
    JT_FIRST_OPTIONS_SIZE = 56,
    JT_FIRST_STREAM_OPTIONS_SIZE = 40,
    JT_FIRST_WRITE_OPTIONS_SIZE = 24,
    JT_FIRST_FIND_OPTIONS_SIZE = 16,
    JT_FIRST_CALIBRATE_OPTIONS_SIZE = 48
};

/*
 * Copies the caller's struct, which may be NULL, into ours of `own_size` bytes. Nothing past the
 * size that it states is read, and the fields that it lacks are zero. A caller built against a
 * later header is welcome, as long as it sets nothing that is new. Returns NULL, or why not.
 */
static inline const char *jt_read_sized(void *own, size_t own_size, const void *given,
                                        size_t first_size)
{
    enum { MOST_EVER = 4096 };
    memset(own, 0, own_size);
    if (!given)
        return NULL;
    const size_t stated = jt_load32(given), size = stated ? stated : first_size;
    if (jt_likely(size == own_size)) { /* apart, so that the copy has a constant length */
        memcpy(own, given, own_size);
        return NULL;
    }
    if (size < first_size || size > MOST_EVER)
        return "the options' size field is wrong: start from their _INIT macro";
    for (size_t i = own_size; i < size; i++)
        if (((const uint8_t *)given)[i])
            return "the options set a field that this version of jtape lacks";
    memcpy(own, given, jt_min(size, own_size));
    return NULL;
}

#endif
