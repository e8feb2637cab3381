#include "programs.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t bench_start_program(const char *const *args, int input, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t pid;
    const int failure =
        posix_spawnp(&pid, args[0], &actions, NULL, (char *const *)(uintptr_t)args, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? 0 : pid;
}

bool bench_succeeds(pid_t pid)
{
    int status;
    return pid && waitpid(pid, &status, 0) == pid && status == 0;
}

void bench_write_all(int fd, corpus_text text)
{
    for (size_t at = 0; at < text.len;) {
        const ssize_t written = write(fd, text.data + at, text.len - at);
        if (written <= 0)
            bench_fail("cannot write the input");
        at += (size_t)written;
    }
}

FILE *bench_temporary(void)
{
    FILE *const file = tmpfile();
    if (!file)
        bench_fail("cannot make a temporary file");
    return file;
}

bool bench_try_job(const bench_job *j)
{
    const int input = fileno(j->input), output = fileno(j->output);
    return lseek(input, 0, SEEK_SET) == 0 && lseek(output, 0, SEEK_SET) == 0 &&
           bench_succeeds(bench_start_program(j->args, input, output));
}

void bench_run_job(void *a_job)
{
    if (!bench_try_job(a_job))
        bench_fail("%s failed", ((const bench_job *)a_job)->args[0]);
}

bool bench_same_content(FILE *a, FILE *b)
{
    rewind(a);
    rewind(b);
    for (int c; (c = getc(a)) == getc(b);)
        if (c == EOF)
            return true;
    return false;
}
