/* The ways to call cJSON. */
#ifndef TESTS_CJSON_WAYS_H
#define TESTS_CJSON_WAYS_H

#include <cjson/cJSON.h>

/* A TERMINATED way sets require_null_terminated. */
enum { BUFFER_OPTS, BUFFER_TERMINATED, BUFFER, STRING_OPTS, STRING_TERMINATED, STRING, WAYS };

#endif
