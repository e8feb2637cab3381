/* Replacing a file atomically: the new text goes to a file beside it, which is then renamed. */
#ifndef JT_CLI_REPLACE_H
#define JT_CLI_REPLACE_H

#include <stdio.h>

/* Writes the new text, reports its own failures, and returns an exit status. */
typedef int jt_cli_produce_fn(void *context, FILE *file);

/*
 * Replaces a regular file, or the one that a symbolic link leads to. If its owner, group, mode or
 * access control list cannot be kept, if anything else fails, or if the file changes meanwhile, it
 * is left as it was. It holds the file's flock from before the read until after the
 * rename, so that commands on one file take turns. Warns of hard links and other attributes that
 * stay behind. Returns the exit status.
 */
int jt_cli_replace(const char *path, jt_cli_produce_fn *produce, void *context);

#endif
