/* Timing whole programs, from their start to their exit. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/stream/stream.h"
#include "jtape/stream.h"

typedef struct field {
    char pointer[80];
    char filter[80]; /* the same for jq */
} field;

static field field_at(jt_value root, size_t i)
{
    const jt_str key = jt_key_at(root, i);
    field f;
    if (key.ptr) {
        snprintf(f.pointer, sizeof f.pointer, "/" JT_STR_FMT, JT_STR_ARG(key));
        snprintf(f.filter, sizeof f.filter, ".\"" JT_STR_FMT "\"", JT_STR_ARG(key));
    } else {
        snprintf(f.pointer, sizeof f.pointer, "/%zu", i);
        snprintf(f.filter, sizeof f.filter, ".[%zu]", i);
    }
    return f;
}

static bool all_have(corpus_text lines, const field *f, jt_type type)
{
    jt_stream *const stream = jt_stream_new_memory(lines.data, lines.len, NULL, NULL);
    jt_record record;
    jt_status status;
    while ((status = jt_stream_next(stream, &record, NULL)) == JT_OK &&
           jt_type_of(jt_pointer(record.root, f->pointer)) == type)
        continue;
    jt_stream_free(stream);
    return status == JT_END;
}

/* The first string that every record has, or else the first integer, or else the whole record. */
static field choose_field(corpus_text lines)
{
    jt_doc *const first = jt_parse(lines.data, strcspn(lines.data, "\n"), NULL, NULL);
    const size_t count = jt_size(jt_root(first));
    field chosen = {"", "."};
    for (size_t i = 0; i < 2 * count && !chosen.pointer[0]; i++) {
        const field f = field_at(jt_root(first), i < count ? i : i - count);
        if (all_have(lines, &f, i < count ? JT_STRING : JT_INTEGER))
            chosen = f;
    }
    jt_doc_free(first);
    return chosen;
}

/* 0 if there is no such program. */
static pid_t start(const char *const *args, int input, int output)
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

static bool succeeds(pid_t pid)
{
    int status;
    return pid && waitpid(pid, &status, 0) == pid && status == 0;
}

static void write_all(int fd, corpus_text text)
{
    for (size_t at = 0; at < text.len;) {
        const ssize_t written = write(fd, text.data + at, text.len - at);
        if (written <= 0)
            bench_fail("cannot write the input");
        at += (size_t)written;
    }
}

static FILE *temporary(void)
{
    FILE *const file = tmpfile();
    if (!file)
        bench_fail("cannot make a temporary file");
    return file;
}

typedef struct job {
    const char *args[8];
    FILE *input;
    FILE *output;
} job;

static bool try_job(const job *j)
{
    const int input = fileno(j->input), output = fileno(j->output);
    return lseek(input, 0, SEEK_SET) == 0 && lseek(output, 0, SEEK_SET) == 0 &&
           succeeds(start(j->args, input, output));
}

static void run_job(void *a_job)
{
    if (!try_job(a_job))
        bench_fail("%s failed", ((const job *)a_job)->args[0]);
}

static bool same_content(FILE *a, FILE *b)
{
    rewind(a);
    rewind(b);
    for (int c; (c = getc(a)) == getc(b);)
        if (c == EOF)
            return true;
    return false;
}

void race_commands(bench *b, const char *jtape, const bench_input *input)
{
    const field f = choose_field(input->text);
    FILE *const file = temporary();
    write_all(fileno(file), input->text);
    job jobs[] = {{{jtape, "get", "--lines", "--threads=1", f.pointer}, file, temporary()},
                  {{jtape, "get", "--lines", f.pointer}, file, temporary()},
                  {{"jq", "-c", f.filter}, file, temporary()}};
    bench_contender list[] = {{.name = "jtape", .run = run_job, .context = &jobs[0]},
                              {.name = "jtape-threads", .run = run_job, .context = &jobs[1]},
                              {.name = "jq", .run = run_job, .context = &jobs[2]}};
    run_job(&jobs[0]);
    const bool has_jq = bench_wants_peer(b, "jq") && try_job(&jobs[2]);
    if (!has_jq || same_content(jobs[0].output, jobs[2].output))
        bench_race(b, "get", input->name, input->text.len, list, has_jq ? 3 : 2);
    else
        bench_note(b, input->name, "not timed: jq prints %s otherwise", f.pointer);
    for (size_t i = 0; i < BENCH_COUNT(jobs); i++)
        fclose(jobs[i].output);
    fclose(file);
}

/* Asked while the process lives: what wait4 reports is never below this program's own size. */
static double peak_megabytes(pid_t pid)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", (int)pid);
    FILE *const status = fopen(line, "r");
    if (!status)
        bench_fail("cannot read %s", line);
    double kibibytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            kibibytes = strtod(line + 6, NULL);
    fclose(status);
    return kibibytes * 1024 / 1e6;
}

void measure_pipe(bench *b, const char *jtape, const bench_input *input, size_t bytes)
{
    const field f = choose_field(input->text);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int ends[2];
    if (nowhere < 0 || pipe2(ends, O_CLOEXEC) != 0)
        bench_fail("cannot make a pipe");
    const double started = bench_now();
    const pid_t pid =
        start((const char *[]){jtape, "get", "--lines", f.pointer, NULL}, ends[0], nowhere);
    if (!pid)
        bench_fail("cannot run %s", jtape);
    close(ends[0]);
    size_t sent = 0;
    for (; sent < bytes; sent += input->text.len)
        write_all(ends[1], input->text);
    const double peak = peak_megabytes(pid);
    close(ends[1]);
    close(nowhere);
    if (!succeeds(pid))
        bench_fail("%s failed on the pipe", jtape);
    bench_note(b, "pipe", "%.1f GB of %s at %.2f GB/s, with at most %.1f MB resident",
               (double)sent / 1e9, input->name, (double)sent / 1e9 / (bench_now() - started), peak);
}
