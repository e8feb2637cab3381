#include "view/tmux.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "support/run.h"

#define PATIENCE_TRIES 600
#define PAUSE_MICROSECONDS 50000

static const char *socket_path;
static run_result screen;

static run_result run_tmux(const char *arguments)
{
    return run_shell("LC_ALL=C.UTF-8 SHELL=/bin/sh tmux -u -f /dev/null -S '%s' %s", socket_path,
                     arguments);
}

void tmux(const char *format, ...)
{
    char arguments[1024];
    va_list list;
    va_start(list, format);
    vsnprintf(arguments, sizeof arguments, format, list);
    va_end(list);
    run_result r = run_tmux(arguments);
    cr_assert_eq(r.status, 0, "tmux %s: %s", arguments, r.err.bytes);
    run_free(&r);
}

void tmux_start(const char *json, int columns, int lines, const char *command)
{
    run_result found = run_shell("command -v tmux && test -x \"$JTAPE_BUILD/jtape-view\"");
    const int status = found.status;
    run_free(&found);
    if (status != 0) {
        fputs("skipped: a test of the viewer, which needs tmux and ncursesw\n", stderr);
        cr_skip_test("no tmux, or no viewer");
    }
    scratch_file("a.json", json, strlen(json));
    text script = {0};
    /* The last line ends the server too, should the test die before it can. */
    text_printf(
        &script,
        "cd \"$(dirname \"$0\")\"\nunset NO_COLOR\nPATH=\"$JTAPE_BUILD:$PATH\" TERM=screen\n"
        "%s\necho \"exit $?\"\nsleep 60\n",
        command);
    const char *const path = scratch_file("run.sh", script.bytes, script.len);
    text_free(&script);
    socket_path = scratch_path("tmux");
    tmux("new-session -d -x %d -y %d sh '%s'", columns, lines, path);
}

void tmux_stop(void)
{
    if (socket_path) {
        run_result r = run_tmux("kill-server");
        run_free(&r);
    }
    run_free(&screen);
}

bool screen_has(const char *part)
{
    return strstr(screen.out.bytes, part) != NULL;
}

static void wait_for(const char *capture, const char *wanted)
{
    for (int tries = 0; tries < PATIENCE_TRIES; tries++) {
        run_free(&screen);
        screen = run_tmux(capture);
        if (screen_has(wanted))
            return;
        usleep(PAUSE_MICROSECONDS);
    }
    cr_assert_fail("wanted:\n%s\nbut the screen is:\n%s%s", wanted, screen.out.bytes,
                   screen.err.bytes);
}

void expect_screen(const char *wanted)
{
    wait_for("capture-pane -p", wanted);
}

void expect_styled(const char *wanted)
{
    wait_for("capture-pane -p -e", wanted);
}
