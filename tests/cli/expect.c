#include "cli/expect.h"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include "support/files.h"

void given(const char *name, const char *content)
{
    scratch_file(name, content, strlen(content));
}

run_result run_script(const char *script)
{
    return run_shell("PATH=\"$JTAPE_BUILD:$PATH\"; cd '%s' || exit 99; %s", scratch_path("."),
                     script);
}

static bool matches(const char *pattern, const char *s)
{
    const char *star = NULL, *resume = NULL;
    while (*s) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = s;
        } else if (*pattern == *s) {
            pattern++;
            s++;
        } else if (star) {
            pattern = star;
            s = ++resume;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == 0;
}

void expect(const char *script, int status, const char *out, const char *err)
{
    run_result r = run_script(script);
    text_add(&r.out, "");
    text_add(&r.err, "");
    cr_expect(r.status == status && matches(out, r.out.bytes) && matches(err, r.err.bytes),
              "%s\nexit status %d\nout: %.600s\nerr: %.600s", script, r.status, r.out.bytes,
              r.err.bytes);
    run_free(&r);
}

text on_terminal(const char *script)
{
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    struct termios mode;
    cr_assert_eq(tcgetattr(screen, &mode), 0);
    mode.c_oflag &= ~(tcflag_t)OPOST;
    cr_assert_eq(tcsetattr(screen, TCSANOW, &mode), 0);

    text line = {0};
    text_printf(&line, "{ %s; } >%s 2>&1", script, ptsname(screen));
    run_result r = run_script(line.bytes);
    run_free(&r);
    text_clear(&line);
    char bytes[4096];
    for (ssize_t got; (got = read(screen, bytes, sizeof bytes)) > 0;)
        text_append(&line, bytes, (size_t)got);
    close(screen);
    return line;
}
