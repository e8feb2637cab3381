/* One terminal in a tmux server of this test's own, on a socket in its scratch folder. */
#ifndef VIEW_TMUX_H
#define VIEW_TMUX_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Runs a line of sh in the scratch folder, where a.json holds `json` and the programs under test
 * are first in $PATH. When it ends, "exit STATUS" is printed. Skips the test without tmux.
 */
void tmux_start(const char *json, int columns, int lines, const char *command);

/* As a suite's .fini. */
void tmux_stop(void);

/* Arguments for tmux, as words of sh. */
__attribute__((format(printf, 1, 2))) void tmux(const char *format, ...);

/* These wait until the screen has `wanted`, and fail the test if it never does. */
void expect_screen(const char *wanted);
void expect_styled(const char *wanted); /* with the escape sequences of its attributes */

/* Whether the screen that was last seen has this. */
bool screen_has(const char *part);

#endif
