/* Whole processes, from their start to their exit, that read a cached file and write to /dev/null.
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "contenders.h"

enum { LARGE_BYTES = 20000000 };

/* The exit status, or -1 if the program did not start or was killed. */
static int run_quietly(char *const *argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status;
    const bool ran = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) == 0 &&
                     waitpid(child, &status, 0) == child && WIFEXITED(status);
    posix_spawn_file_actions_destroy(&actions);
    return ran ? WEXITSTATUS(status) : -1;
}

static void run(void *context)
{
    char *const *const argv = context;
    if (run_quietly(argv) != 0)
        bench_fail("%s failed", argv[0]);
}

static void compare(bench *b, const char *workload, const char *jtape, const char *name,
                    corpus_text text)
{
    FILE *const file = tmpfile();
    if (!file || fwrite(text.data, 1, text.len, file) != text.len || fflush(file) != 0)
        bench_fail("cannot write a temporary file");
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    const char *ours[] = {jtape, "min", "--threads", "1", "--gpu", "off", path, NULL};
    const char *theirs[] = {"jq", "-c", ".", path, NULL};
    bench_contender contenders[] = {{.name = "jtape", .run = run, .context = ours},
                                    {.name = "jq", .run = run, .context = theirs}};
    const bool jq_takes_it = run_quietly((void *)theirs) == 0;
    if (!jq_takes_it)
        bench_note(b, "left out", "jq refuses %s (%s)", name, workload);
    bench_compare(b, workload, name, text.len, contenders, jq_takes_it ? 2 : 1);
    fclose(file);
}

void compare_commands(bench *b, const char *jtape, const bench_input *inputs, size_t count)
{
    const char *probe[] = {"jq", "--version", NULL};
    if (run_quietly((void *)probe) != 0) {
        bench_note(b, "skipped", "jtape min, since jq is not installed");
        return;
    }
    for (size_t i = 0; i < count && bench_wants_workload(b, "min"); i++)
        compare(b, "min", jtape, inputs[i].name, inputs[i].text);

    /* On these, the time that jq takes to start no longer counts. */
    if (!bench_wants_workload(b, "min-large"))
        return;
    inputs = bench_classics(b, &count);
    for (size_t i = 0; i < count; i++) {
        const corpus_text large =
            corpus_repeat(inputs[i].text.data, inputs[i].text.len, LARGE_BYTES);
        compare(b, "min-large", jtape, inputs[i].name, large);
        free(large.data);
    }
}
