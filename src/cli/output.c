#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/visible.h"

static bool is_terminal;
static int failure;

/* The start of a character whose rest has not been put yet. */
static char pending[4];
static size_t pending_len;

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* Or a file opened later would take a closed one's number. Using them still fails. */
static void occupy_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return;
}

void jt_cli_output_start(void)
{
    occupy_standard_descriptors();
    static char buffer[64 << 10], error_buffer[4 << 10];
    is_terminal = isatty(STDOUT_FILENO);
    setvbuf(stdout, buffer, is_terminal ? _IOLBF : _IOFBF, sizeof buffer);
    setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);

    /* These turn into failed writes. Unlike SIG_IGN, a handler is not passed on by exec. */
    const struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

bool jt_cli_output_failed(void)
{
    if (!failure && ferror_unlocked(stdout))
        failure = errno ? errno : EIO;
    return failure != 0;
}

static void show_pending(void)
{
    jt_cli_show(stdout, pending, pending_len);
    pending_len = 0;
}

static void put_on_terminal(char byte)
{
    if (!jt_cli_is_continuation(byte))
        show_pending();
    if (byte == '\n' || byte == '\t') {
        putchar_unlocked(byte);
        return;
    }
    pending[pending_len++] = byte;
    if (pending_len == jt_cli_sequence_length(pending[0]))
        show_pending();
}

bool jt_cli_put(const char *text, size_t len)
{
    if (is_terminal)
        for (size_t i = 0; i < len; i++)
            put_on_terminal(text[i]);
    else if (len == 1)
        putchar_unlocked(text[0]);
    else if (len > 0)
        fwrite_unlocked(text, 1, len, stdout);
    return !jt_cli_output_failed();
}

int jt_cli_write(void *unused, const char *text, size_t len)
{
    (void)unused;
    return jt_cli_put(text, len) ? 0 : failure;
}

void jt_cli_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    jt_cli_output_failed();
}

bool jt_cli_output_is_terminal(void)
{
    return is_terminal;
}

bool jt_cli_output_has_color(void)
{
    const char *const no_color = getenv("NO_COLOR");
    const char *const terminal = getenv("TERM");
    return is_terminal && !(no_color && *no_color) && !(terminal && !strcmp(terminal, "dumb"));
}

void jt_cli_flush(void)
{
    fflush(stdout);
    jt_cli_output_failed();
}

int jt_cli_output_finish(void)
{
    show_pending();
    jt_cli_flush();
    /* Some file systems report a full disk only now. */
    if (close(STDOUT_FILENO) != 0 && !failure)
        failure = errno;
    return failure;
}
