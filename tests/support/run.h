/* Running a program and capturing what it prints. */
#ifndef SUPPORT_RUN_H
#define SUPPORT_RUN_H

#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct run_result {
    int status; /* the exit status, or 128 plus the signal */
    text out;
    text err;
} run_result;

/* `argv` ends in NULL, and argv[0] is looked for in $PATH. Standard input is a file of `input`. */
run_result run_program(const char *const *argv, const void *input, size_t len);

/* A line for sh, with empty standard input. "$JTAPE_BUILD/jtape" there is the command under test.
 */
run_result run_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

void run_free(run_result *result);

/* The path of a product of this build, such as "jtape". Valid until the next call. */
const char *built_path(const char *name);

#ifdef __cplusplus
}
#endif

#endif
