/* The command's output on a pipe that does not block, and on a terminal. */
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/expect.h"
#include "support/files.h"

/* The script's output and errors share the pipe, which is read only while it is full. */
static void expect_all_through_slow_pipe(const char *script)
{
    text line = {0};
    text_printf(&line, "{ %s; } 2>&1", script);
    run_result expected = run_script(line.bytes);
    cr_assert_gt(expected.out.len, 2 << 16);

    int ends[2];
    cr_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    text_clear(&line);
    text_printf(&line, "PATH=\"$JTAPE_BUILD:$PATH\"; cd '%s'; %s", scratch_path("."), script);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execlp("sh", "sh", "-c", line.bytes, (char *)NULL);
        _exit(99);
    }
    text got = {0};
    char bytes[4096];
    int status;
    while (waitpid(child, &status, WNOHANG) == 0) {
        poll(NULL, 0, 1);
        if (poll(&(struct pollfd){.fd = ends[1], .events = POLLOUT}, 1, 0) == 0)
            text_append(&got, bytes, (size_t)read(ends[0], bytes, sizeof bytes));
    }
    cr_assert(fcntl(ends[1], F_GETFL) & O_NONBLOCK);
    close(ends[1]);
    for (ssize_t len; (len = read(ends[0], bytes, sizeof bytes)) > 0;)
        text_append(&got, bytes, (size_t)len);
    cr_assert_eq(WEXITSTATUS(status), expected.status, "%s", script);
    cr_assert(got.len == expected.out.len && memcmp(got.bytes, expected.out.bytes, got.len) == 0,
              "%s: %zu of %zu bytes", script, got.len, expected.out.len);
    close(ends[0]);
    text_free(&got);
    text_free(&line);
    run_free(&expected);
}

Test(output, a_pipe_that_does_not_block_gets_every_result_and_message, .timeout = 120)
{
    expect("echo \"[$(seq -s, 100000 120000)]\" >f; seq 4000 | sed 's/$/x/' >bad", 0, "", "");
    expect_all_through_slow_pipe("jtape min f");
    expect_all_through_slow_pipe("jtape find 1 f");
    expect_all_through_slow_pipe("jtape check --skip-bad --all-errors bad");
}

Test(output, a_terminal_gets_invisible_characters_as_escapes_and_a_pipe_as_they_are)
{
    const char *const hidden =
        "\"\\u200f\\u200e\\u061c\\u2060\\u00ad\\udb40\\udc41\\udb40\\udc7f\"\n";
    given("hidden", hidden);
    given("spelled", "\"\\u2764\\ufe0f\\u200d\\ud83d\\udd25\"");
    text shown = on_terminal("jtape min hidden");
    cr_assert_str_eq(shown.bytes, hidden);
    text_free(&shown);
    shown = on_terminal("jtape get -r '' spelled");
    cr_assert_str_eq(shown.bytes, "\xE2\x9D\xA4\xEF\xB8\x8F\xE2\x80\x8D\xF0\x9F\x94\xA5\n");
    text_free(&shown);
    expect("jtape get -r '' hidden | wc -c", 0, "22\n", "");
}
