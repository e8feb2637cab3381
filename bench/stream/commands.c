/* Timing whole programs, from their start to their exit. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/stream/stream.h"
#include "bench/support/programs.h"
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

void compare_commands(bench *b, const char *jtape, const bench_input *input)
{
    const field f = choose_field(input->text);
    FILE *const file = bench_temporary();
    bench_write_all(fileno(file), input->text);
    bench_job jobs[] = {
        {{jtape, "get", "--lines", "--threads=1", f.pointer}, file, bench_temporary()},
        {{jtape, "get", "--lines", f.pointer}, file, bench_temporary()},
        {{"jq", "-c", f.filter}, file, bench_temporary()}};
    bench_contender list[] = {{.name = "jtape", .run = bench_run_job, .context = &jobs[0]},
                              {.name = "jtape-threads", .run = bench_run_job, .context = &jobs[1]},
                              {.name = "jq", .run = bench_run_job, .context = &jobs[2]}};
    bench_run_job(&jobs[0]);
    const bool has_jq = bench_wants_peer(b, "jq") && bench_try_job(&jobs[2]);
    if (!has_jq || bench_same_content(jobs[0].output, jobs[2].output))
        bench_compare(b, "get", input->name, input->text.len, list, has_jq ? 3 : 2);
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

void measure_pipe(bench *b, const char *jtape, const bench_input *input, size_t bytes, bool array)
{
    const field f = choose_field(input->text);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int ends[2];
    if (nowhere < 0 || pipe2(ends, O_CLOEXEC) != 0)
        bench_fail("cannot make a pipe");
    const double started = bench_now();
    const pid_t pid = bench_start_program(
        (const char *[]){jtape, "get", array ? "--each=" : "--lines", f.pointer, NULL}, ends[0],
        nowhere);
    if (!pid)
        bench_fail("cannot run %s", jtape);
    close(ends[0]);
    const corpus_text part = array ? as_array(input->text) : input->text;
    size_t sent = 0;
    /* Each copy of the array continues the last: a comma for its opener, and no closer yet. */
    for (; sent < bytes; sent += input->text.len) {
        bench_write_all(ends[1], (corpus_text){part.data, input->text.len});
        if (array)
            part.data[0] = ',';
    }
    if (array) {
        bench_write_all(ends[1], (corpus_text){part.data + input->text.len, 1});
        free(part.data);
    }
    const double peak = peak_megabytes(pid);
    close(ends[1]);
    close(nowhere);
    if (!bench_succeeds(pid))
        bench_fail("%s failed on the pipe", jtape);
    bench_note(b, array ? "pipe of an array" : "pipe",
               "%.1f GB of %s at %.2f GB/s, with at most %.1f MB resident", (double)sent / 1e9,
               input->name, (double)sent / 1e9 / (bench_now() - started), peak);
}
