/* Running the command through the shell, in a scratch folder, and checking all that it does. */
#ifndef TESTS_CLI_EXPECT_H
#define TESTS_CLI_EXPECT_H

#include <criterion/criterion.h>

#include "support/run.h"

/* Writes a file where the scripts run. */
void given(const char *name, const char *content);

/* In a script, `jtape` is the command under test. For run_free. */
run_result run_script(const char *script);

/* `out` and `err` are the whole of each output, in which a * stands for any text. */
void expect(const char *script, int status, const char *out, const char *err);

/* What a terminal gets from the script's standard output and error. For text_free. */
text on_terminal(const char *script);

#endif
