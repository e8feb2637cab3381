/*
 * Standard output. A failed write is remembered: it stops jt_cli_read, and makes the exit status 2.
 */
#ifndef JT_CLI_OUTPUT_H
#define JT_CLI_OUTPUT_H

#include <stdio.h>

#include "jtape.h"

void jt_cli_output_start(void);

/*
 * In place of `stdout` and `stderr`, which lose what a non-blocking pipe does not take at once.
 * Text that is written to them directly is not made safe for a terminal.
 */
FILE *jt_cli_results(void);
FILE *jt_cli_messages(void);

/*
 * Text from a document, in pieces split anywhere. A file or pipe gets it exactly; a terminal gets
 * controls other than newline and tab as escapes, which keeps JSON valid. False once a write fails.
 */
bool jt_cli_put(const char *text, size_t len);

/* jt_cli_put as a jt_write_fn. Its failure is reported at the end, so the command need not. */
int jt_cli_write(void *unused, const char *text, size_t len);

/* The program's own text. */
__attribute__((format(printf, 1, 2))) void jt_cli_printf(const char *format, ...);

bool jt_cli_output_is_terminal(void);

/* On a terminal that is not dumb, unless NO_COLOR is set. */
bool jt_cli_output_has_color(void);

bool jt_cli_output_failed(void);
void jt_cli_flush(void);

/* Closes the output. Returns 0, or the errno of the first write that failed. */
int jt_cli_output_finish(void);

#endif
