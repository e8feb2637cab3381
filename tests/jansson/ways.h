/* The ways to call Jansson. */
#ifndef TESTS_JANSSON_WAYS_H
#define TESTS_JANSSON_WAYS_H

#include <jansson.h>

typedef enum entry { LOADB, LOADS, LOADF, LOADF_PIPE, LOADFD, LOAD_FILE, ENTRIES } entry;

/* The decoding flags are the low five bits. */
static inline unsigned way_of(entry e, unsigned flags)
{
    return flags * ENTRIES + e;
}

#endif
