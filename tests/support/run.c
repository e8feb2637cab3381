#include "support/run.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"
#include "support/must.h"

/* Files rather than pipes, so that no amount of output can block the program. */
static FILE *new_stream(void)
{
    FILE *const stream = tmpfile();
    MUST(stream);
    return stream;
}

static text collect(FILE *stream)
{
    rewind(stream);
    return read_and_close(stream);
}

run_result run_program(const char *const *argv, const void *input, size_t len)
{
    FILE *const streams[] = {new_stream(), new_stream(), new_stream()};
    MUST(len == 0 || fwrite(input, 1, len, streams[0]) == len);
    rewind(streams[0]);

    const pid_t child = fork();
    MUST(child >= 0);
    if (child == 0) {
        for (int fd = 0; fd < 3; fd++)
            dup2(fileno(streams[fd]), fd);
        signal(SIGPIPE, SIG_DFL);
        execvp(argv[0], (char *const *)(uintptr_t)argv);
        perror(argv[0]);
        _exit(127);
    }
    int status;
    while (waitpid(child, &status, 0) < 0)
        MUST(errno == EINTR);
    fclose(streams[0]);
    return (run_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        collect(streams[1]), collect(streams[2])};
}

run_result run_shell(const char *format, ...)
{
    va_list arguments;
    char *line;
    va_start(arguments, format);
    MUST(vasprintf(&line, format, arguments) >= 0);
    va_end(arguments);
    const run_result result = run_program((const char *[]){"sh", "-c", line, NULL}, NULL, 0);
    free(line);
    return result;
}

void run_free(run_result *result)
{
    text_free(&result->out);
    text_free(&result->err);
}

const char *built_path(const char *name)
{
    static char path[PATH_MAX];
    const char *const folder = getenv("JTAPE_BUILD");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "build", name);
    return path;
}
