#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/platform.h"
#include "programs/jtape/console.h"

static bool is_terminal;
static atomic_int failure;

/* The start of a character whose rest has not been put yet. */
static char pending[4];
static size_t pending_len;

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/*
 * Opens /dev/null on each standard descriptor that is closed, so that no file opened later takes
 * its number. It is opened for the wrong direction, so using it still fails.
 */
static void occupy_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return;
}

/* ---- Streams that wait for a full pipe ------------------------------------------------------- */

/*
 * Whoever shares a pipe with us may have made it non-blocking, and needs it to stay so. stdio would
 * drop what does not fit at once. Returns 0, or an errno value.
 */
static int write_all(int fd, const char *bytes, size_t len)
{
    while (len > 0) {
        const ssize_t written = write(fd, bytes, len);
        const int cause = errno;
        if (written >= 0) {
            bytes += written;
            len -= (size_t)written;
        } else if (cause == EAGAIN && fcntl(fd, F_GETFL) & O_NONBLOCK) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (cause != EINTR) {
            return cause;
        }
    }
    return 0;
}

static ssize_t write_results(void *unused, const char *bytes, size_t len)
{
    (void)unused;
    if (!failure)
        failure = write_all(STDOUT_FILENO, bytes, len);
    return (ssize_t)len;
}

static ssize_t write_messages(void *unused, const char *bytes, size_t len)
{
    (void)unused;
    write_all(STDERR_FILENO, bytes, len);
    return (ssize_t)len;
}

static FILE *open_stream(cookie_write_function_t *write_bytes, int mode, char *buffer, size_t size)
{
    FILE *const file = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_bytes});
    if (!file) {
        fputs("jtape: out of memory\n", stderr);
        _exit(JT_CLI_TROUBLE);
    }
    setvbuf(file, buffer, mode, size);
    return file;
}

FILE *jt_cli_results(void)
{
    static char buffer[64 << 10];
    static FILE *file;
    if (!file)
        file = open_stream(write_results, is_terminal ? _IOLBF : _IOFBF, buffer, sizeof buffer);
    return file;
}

FILE *jt_cli_messages(void)
{
    static char buffer[4 << 10];
    static FILE *file;
    if (!file)
        file = open_stream(write_messages, _IOLBF, buffer, sizeof buffer);
    return file;
}

/* ---- Standard output ------------------------------------------------------------------------- */

void jt_cli_output_start(void)
{
    occupy_standard_descriptors();
    is_terminal = isatty(STDOUT_FILENO);

    /* These turn into failed writes. Unlike SIG_IGN, a handler is not passed on by exec. */
    const struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

bool jt_cli_output_failed(void)
{
    return failure != 0;
}

static void show_pending(void)
{
    jt_cli_show(jt_cli_results(), pending, pending_len);
    pending_len = 0;
}

static void put_on_terminal(char byte)
{
    if (!jt_cli_is_continuation(byte))
        show_pending();
    if (byte == '\n' || byte == '\t') {
        putc_unlocked(byte, jt_cli_results());
        return;
    }
    pending[pending_len++] = byte;
    if (pending_len == jt_cli_sequence_length(pending[0]))
        show_pending();
}

bool jt_cli_put_as_it_is(const char *text, size_t len)
{
    enum { NOT_WORTH_A_COPY = 16 << 10 };
    if (len >= NOT_WORTH_A_COPY) {
        jt_cli_flush();
        write_results(NULL, text, len);
    } else if (len == 1) {
        putc_unlocked(text[0], jt_cli_results());
    } else {
        fwrite_unlocked(text, 1, len, jt_cli_results());
    }
    return !jt_cli_output_failed();
}

bool jt_cli_put(const char *text, size_t len)
{
    if (!is_terminal)
        return jt_cli_put_as_it_is(text, len);
    for (size_t i = 0; i < len; i++)
        put_on_terminal(text[i]);
    return !jt_cli_output_failed();
}

void jt_cli_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(jt_cli_results(), format, args);
    va_end(args);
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
    fflush(jt_cli_results());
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

/* ---- Progress -------------------------------------------------------------------------------- */

static const double FIRST_DELAY = 1.0;
static const double INTERVAL = 0.25;

static struct {
    uint64_t total;
    bool is_wanted;
    double started;
    double next_draw;
    int shown; /* columns */
} progress;

double jt_cli_now(void)
{
    return jt_seconds(jt_clock_ns());
}

void jt_cli_progress_start(uint64_t total)
{
    progress.total = total;
    progress.is_wanted = isatty(STDERR_FILENO);
    progress.started = jt_cli_now();
    progress.next_draw = progress.started + FIRST_DELAY;
}

void jt_cli_progress_update(uint64_t bytes, uint64_t records)
{
    if (!progress.is_wanted)
        return;
    const double now = jt_cli_now();
    if (now < progress.next_draw)
        return;
    progress.next_draw = now + INTERVAL;

    jt_cli_progress_clear();
    const double megabytes = (double)bytes / 1e6;
    if (bytes < progress.total)
        progress.shown =
            fprintf(jt_cli_messages(), "%d%%, ", (int)(1e8 * megabytes / (double)progress.total));
    progress.shown += fprintf(jt_cli_messages(), "%.0f MB, %" PRIu64 " records, %.0f MB/s",
                              megabytes, records, megabytes / (now - progress.started));
    fflush(jt_cli_messages());
}

void jt_cli_progress_clear(void)
{
    if (progress.shown <= 0)
        return;
    fprintf(jt_cli_messages(), "\r%*s\r", progress.shown, "");
    fflush(jt_cli_messages());
    progress.shown = 0;
}
