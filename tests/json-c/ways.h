/* The ways to call json-c. */
#ifndef TESTS_JSON_C_WAYS_H
#define TESTS_JSON_C_WAYS_H

#include <json-c/json.h>

#include "support/text.h"

/* The first three take a tokener, and go on calling while it makes progress. */
typedef enum entry {
    BUFFER,
    STRING,
    IN_CHUNKS,
    PARSE,
    VERBOSE,
    FROM_FD,
    FROM_FD_EX,
    FROM_PIPE,
    FROM_FILE,
    ENTRIES
} entry;

enum { STRICT = 1, TRAILING = 2, UTF8 = 4, SHALLOW = 8 /* a depth of 3 */ };

static inline unsigned way_of(entry e, unsigned options)
{
    return options * ENTRIES + e;
}

void describe(json_object *value, text *out);

#endif
