/*
 * The command on records, as whole processes: a filter and three fields beside DuckDB and jq, and
 * how each job scales from one thread to many.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/thread.h"
#include "query.h"

/* The input, which is each program's standard input too. DuckDB needs a name for it. */
static const char file_path[] = "/dev/fd/0";

/* Whether the peer is installed and wanted. One that gives other rows ends the benchmark. */
static bool takes_part(bench *b, const bench_job *peer, const bench_job *ours)
{
    if (!bench_wants_peer(b, peer->args[0]) || !bench_try_job(peer))
        return false;
    if (!bench_same_content(ours->output, peer->output))
        bench_fail("%s prints other rows", peer->args[0]);
    return true;
}

static void compare_on_threads(bench *b, const char *jtape, const question *q, FILE *file,
                               size_t bytes, size_t threads)
{
    char option[32], workload[32], sql[1024];
    snprintf(option, sizeof option, "--threads=%zu", threads);
    snprintf(workload, sizeof workload, "filter/%zu", threads);
    /* DuckDB is told the columns, which spares it a look at the file and all other fields. */
    snprintf(sql, sizeof sql,
             "SET threads = %zu; COPY (SELECT %s FROM read_ndjson('%s', columns = {%s}) WHERE %s) "
             "TO '/dev/stdout' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '', "
             "USE_TMP_FILE false)",
             threads, q->sql_fields, file_path, q->sql_columns, q->sql_where);
    bench_job jobs[] = {
        {{jtape, "query", "--lines", option, "-r", "--where", q->where, "-e", q->fields[0], "-e",
          q->fields[1], "-e", q->fields[2], file_path},
         file,
         bench_temporary()},
        {{"duckdb", "-no-init", "-c", sql}, file, bench_temporary()},
        {{"jq", "-r", q->jq, file_path}, file, bench_temporary()},
    };
    bench_run_job(&jobs[0]);
    bench_contender list[BENCH_COUNT(jobs)] = {{"jtape", bench_run_job, .context = &jobs[0]}};
    size_t count = 1;
    for (size_t i = 1; i < BENCH_COUNT(jobs) - (threads > 1); i++) /* jq has no threads */
        if (takes_part(b, &jobs[i], &jobs[0]))
            list[count++] = (bench_contender){jobs[i].args[0], bench_run_job, .context = &jobs[i]};
    bench_compare(b, workload, q->input, bytes, list, count);
    for (size_t i = 0; i < BENCH_COUNT(jobs); i++)
        fclose(jobs[i].output);
}

/* ---- From one thread to many ----------------------------------------------------------------- */

/* The same records as lines, as one array, and as files of about SMALL_FILE bytes. */
typedef struct record_files {
    FILE *lines, *array;
    char folder[32];
    size_t bytes, folder_bytes;
} record_files;

enum { SMALL_FILE = 32 << 10, MOST_SMALL_FILES = 20000 };

static void write_small_files(record_files *files, corpus_text lines)
{
    snprintf(files->folder, sizeof files->folder, "/tmp/bench-XXXXXX");
    if (!mkdtemp(files->folder))
        bench_fail("cannot make a temporary folder");
    size_t len = lines.len < SMALL_FILE ? lines.len : SMALL_FILE;
    while (lines.data[len - 1] != '\n')
        len++;
    for (size_t i = 0; i < MOST_SMALL_FILES && files->folder_bytes < files->bytes; i++) {
        char path[64];
        snprintf(path, sizeof path, "%s/%zu", files->folder, i);
        const int fd = open(path, O_WRONLY | O_CREAT, 0600);
        bench_write_all(fd, (corpus_text){lines.data, len});
        close(fd);
        files->folder_bytes += len;
    }
}

/* A large input repeats its first 50 MB, which no cache or predictor holds. */
static record_files write_records(const question *q, size_t bytes)
{
    const corpus_text lines = q->generate(bytes < 50000000 ? bytes : 50000000);
    record_files files = {bench_temporary(), bench_temporary(), "", 0, 0};
    for (; files.bytes < bytes; files.bytes += lines.len)
        bench_write_all(fileno(files.lines), lines);
    write_small_files(&files, lines);
    for (char *end = lines.data; (end = memchr(end, '\n', lines.len - (size_t)(end - lines.data)));)
        *end = ',';
    bench_write_all(fileno(files.array), (corpus_text){(char[]){'['}, 1});
    for (size_t written = 0; written < bytes; written += lines.len)
        bench_write_all(fileno(files.array), lines);
    bench_write_all(fileno(files.array), (corpus_text){(char[]){'0', ']'}, 2});
    free(lines.data);
    sync(); /* or they are written out during a comparison */
    return files;
}

/* `script` has the command in $0, and its number of threads in $1. The output is dropped. */
static void compare_scaling(bench *b, const char *const commands[2], const char *workload,
                            const question *q, const char *script, FILE *input, size_t bytes,
                            size_t threads)
{
    char many[24];
    snprintf(many, sizeof many, "%zu", threads);
    FILE *const nowhere = fopen("/dev/null", "w");
    bench_job jobs[] = {{{"sh", "-c", script, commands[0], many}, input, nowhere},
                        {{"sh", "-c", script, commands[0], "1"}, input, nowhere},
                        {{"sh", "-c", script, commands[1], "1"}, input, nowhere},
                        {{"sh", "-c", "cat | cat"}, input, nowhere}};
    bench_contender list[3] = {{"jtape", bench_run_job, .context = &jobs[0]},
                               {"jtape alone", bench_run_job, .context = &jobs[1]}};
    size_t count = 2;
    if (strcmp(workload, "pipe") == 0)
        list[count++] = (bench_contender){"cat", bench_run_job, .context = &jobs[3]};
    else if (commands[1])
        list[count++] = (bench_contender){"other alone", bench_run_job, .context = &jobs[2]};
    bench_compare(b, workload, q->input, bytes, list, count);
    fclose(nowhere);
}

static void compare_all_jobs(bench *b, const char *const commands[2], const question *q,
                             const record_files *files, size_t threads)
{
    char filter[256], find[64], folder[64];
    snprintf(filter, sizeof filter, "query -r --where \"%s\" -e '%s' -e '%s' -e '%s'", q->where,
             q->fields[0], q->fields[1], q->fields[2]);
    snprintf(find, sizeof find, "find %s", q->rare_text);
    snprintf(folder, sizeof folder, "--lines %s/*", files->folder);
    const struct {
        const char *workload, *before, *command, *operands;
    } jobs[] = {{"lines", "", filter, "--lines"},  {"min", "", "min", "--lines"},
                {"find", "", find, "--lines"},     {"check", "", "check", "--lines"},
                {"each", "", filter, "--each ''"}, {"pipe", "cat |", filter, "--lines"},
                {"files", "", filter, folder}};
    for (size_t i = 0; i < BENCH_COUNT(jobs); i++) {
        char script[512];
        /* Status 1 is no match, as in a small input. */
        snprintf(script, sizeof script, "%s \"$0\" %s --threads $1 %s; [ $? -le 1 ]",
                 jobs[i].before, jobs[i].command, jobs[i].operands);
        compare_scaling(b, commands, jobs[i].workload, q, script,
                        strcmp(jobs[i].workload, "each") ? files->lines : files->array,
                        jobs[i].operands == folder ? files->folder_bytes : files->bytes, threads);
    }
}

static void note_version(bench *b, const char *program)
{
    const bench_job job = {{program, "--version"}, bench_temporary(), bench_temporary()};
    char version[80] = "not installed";
    if (bench_try_job(&job) && fseek(job.output, 0, SEEK_SET) == 0 &&
        fgets(version, sizeof version, job.output))
        version[strcspn(version, "\n")] = '\0';
    bench_note(b, program, "%s", version);
    fclose(job.input);
    fclose(job.output);
}

int main(int argc, char **argv)
{
    const size_t cpus = jt_thread_count(JT_THREADS_ALL);
    char one_and_all[32];
    snprintf(one_and_all, sizeof one_and_all, cpus > 1 ? "1,%zu" : "%zu", cpus);
    const char *size = "200M", *threads = one_and_all, *only = NULL, *other = NULL;
    const bench_option options[] = {
        {"--size", "the bytes of each input", &size},
        {"--threads", "the numbers of threads to try, such as 1,4", &threads},
        {"--input", "only log, tweets or events", &only},
        {"--events", "a file with an array of GitHub's events, to repeat as lines", &events_path},
        {"--other", "another build of the command, to time on one thread", &other},
        {0},
    };
    const bench_program program = {"query", "The command on records.", options};
    bench *const b = bench_open(&program, argc, argv);
    note_version(b, "duckdb");
    note_version(b, "jq");
    char jtape[4096];
    const char *const slash = strrchr(argv[0], '/');
    snprintf(jtape, sizeof jtape, "%.*s../jtape", slash ? (int)(slash + 1 - argv[0]) : 0, argv[0]);
    const size_t bytes = bench_read_size(&size);

    for (const question *q = questions; q < questions + BENCH_COUNT(questions); q++) {
        if ((only && strcmp(only, q->input) != 0) ||
            (strcmp(q->input, "events") == 0 && !events_path) || bench_skip_if_late(b))
            continue;
        const record_files files = write_records(q, bytes);
        size_t count = 1;
        for (const char *list = threads; *list;) {
            count = bench_read_size(&list);
            if (bench_wants_workload(b, "filter"))
                compare_on_threads(b, jtape, q, files.lines, files.bytes, count);
        }
        compare_formats(b, jtape, q, files.lines, files.bytes, count);
        compare_all_jobs(b, (const char *const[]){jtape, other}, q, &files, count);
        bench_succeeds(bench_start_program((const char *[]){"rm", "-r", files.folder, NULL}, 0, 1));
        fclose(files.lines);
        fclose(files.array);
    }
    return bench_close(b);
}
