/*
 * Calling a shim and its host alike, and writing down all that a program could see of each call.
 * The folder of each host implements the first half. Its suite and its fuzz target share that.
 */
#ifndef TESTS_SHIM_OBSERVE_H
#define TESTS_SHIM_OBSERVE_H

#include <stdbool.h>
#include <stdint.h>

#include "../../plugins/shim/host.h"
#include "support/text.h"

typedef enum side { SHIM, HOST } side;

/* A way is an entry point with one choice of its flags. Way 0 takes a buffer, with no flags. */
extern const unsigned way_count;

/* Whether an ordinary object should take the fast path this way. */
bool way_is_fast(unsigned way);

/* Appends the tree, the error, the end offset and what is left of a file. */
void observe(side who, unsigned way, const char *bytes, size_t len, text *out);

/* Parses and frees the first value in a buffer, and returns its end. 0 if it is refused. */
size_t parse_first(const char *bytes, size_t len);

/* A tree of the host's own type, and its release. */
void *new_tree(side who, const char *json);
void free_tree(void *tree);

/* NULL if both sides did the same. Otherwise how they differ, valid until the next call. */
const char *difference(unsigned way, const char *bytes, size_t len);

/* The calls that took each path since this was last called. */
jt_shim_counts new_counts(void);

/* The host's own definition of a function that the shim overrides. */
void *host_function(const char *name);
#define CALL(who, name)                                                                            \
    ((who) == SHIM ? (name) : __extension__(__typeof__(&(name))) host_function(#name))

/* A copy for free, with nothing after it that a sanitizer would let pass. */
char *exact_copy(const char *bytes, size_t len);

/* A new descriptor of a regular file that holds `prefix` and the bytes, placed after `prefix`. */
int file_holding(const char *prefix, const char *bytes, size_t len);

/* A path that opens the same file, valid until the next call. */
const char *path_of(int fd);

/* The reading end of a pipe that holds the first 4,096 of the bytes, and then ends. */
int pipe_holding(const char *bytes, size_t len);

#endif
