/* `jtape query` against DuckDB and jq: a filter and three fields of each record of JSON Lines. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/support/programs.h"
#include "corpus/emit.h"
#include "os/workers.h"

/* One question, as each program asks it. All three print tab-separated rows. */
typedef struct question {
    const char *input;
    corpus_text (*generate)(size_t bytes);
    const char *where, *fields[3];
    const char *jq;
    const char *sql_fields, *sql_columns, *sql_where;
} question;

/* A service's log, in which one line in ten is an error. */
static corpus_text generate_log(size_t bytes)
{
    emitter e = emit_start(1);
    while (e.text.len < bytes) {
        emit_open(&e, NULL, '{');
        emit_id(&e, "ts", 13);
        const unsigned draw = emit_between(&e, 0, 9);
        emit_literal(&e, "level", draw == 0 ? "\"error\"" : draw < 3 ? "\"warn\"" : "\"info\"");
        emit_token(&e, "service", "api-", 2);
        emit_token(&e, "trace", "", 16);
        emit_prose(&e, "msg", EMIT_LATIN, 12, 0);
        emit_open(&e, "http", '{');
        emit_token(&e, "path", "/v1/orders/", 8);
        emit_integer(&e, "status", 3);
        emit_decimal(&e, "ms", 0, 900, 2);
        emit_close(&e, '}');
        emit_bool(&e, "cached", 30);
        emit_close(&e, '}');
        emit_raw(&e, "\n");
        e.has_sibling = false;
    }
    return emit_finish(&e);
}

static corpus_text generate_tweets(size_t bytes)
{
    return corpus_generate("tweets", CORPUS_LINES, bytes, 1);
}

static const question questions[] = {
    {"log",
     generate_log,
     "@.level == 'error'",
     {"$.ts", "$.http.status", "$.msg"},
     "select(.level == \"error\") | [.ts, .http.status, .msg] | @tsv",
     "ts, http.status, msg",
     "ts: 'BIGINT', level: 'VARCHAR', msg: 'VARCHAR', http: 'STRUCT(status BIGINT)'",
     "level = 'error'"},
    {"tweets",
     generate_tweets,
     "@.retweet_count > 100",
     {"$.id_str", "$.user.screen_name", "$.retweet_count"},
     "select(.retweet_count > 100) | [.id_str, .user.screen_name, .retweet_count] | @tsv",
     "id_str, \"user\".screen_name, retweet_count",
     "id_str: 'VARCHAR', retweet_count: 'BIGINT', \"user\": 'STRUCT(screen_name VARCHAR)'",
     "retweet_count > 100"},
};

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

static void race_on_threads(bench *b, const char *jtape, const question *q, FILE *file,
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
    bench_race(b, workload, q->input, bytes, list, count);
    for (size_t i = 0; i < BENCH_COUNT(jobs); i++)
        fclose(jobs[i].output);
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
    const char *size = "200M", *threads = one_and_all, *only = NULL;
    const bench_option options[] = {
        {"--size", "the bytes of each input", &size},
        {"--threads", "the numbers of threads to try, such as 1,4", &threads},
        {"--input", "only log, or only tweets", &only},
        {0},
    };
    const bench_program program = {"query", "A filter and three fields of JSON Lines.", options};
    bench *const b = bench_open(&program, argc, argv);
    note_version(b, "duckdb");
    note_version(b, "jq");
    char jtape[4096];
    const char *const slash = strrchr(argv[0], '/');
    snprintf(jtape, sizeof jtape, "%.*s../jtape", slash ? (int)(slash + 1 - argv[0]) : 0, argv[0]);
    const size_t bytes = bench_read_size(&size);

    for (const question *q = questions; q < questions + BENCH_COUNT(questions); q++) {
        if ((only && strcmp(only, q->input) != 0) || !bench_wants_workload(b, "filter") ||
            bench_skip_if_late(b))
            continue;
        const corpus_text lines = q->generate(bytes);
        FILE *const file = bench_temporary();
        bench_write_all(fileno(file), lines);
        free(lines.data);
        fsync(fileno(file)); /* or it is written out during the race */
        for (const char *list = threads; *list;)
            race_on_threads(b, jtape, q, file, lines.len, bench_read_size(&list));
        fclose(file);
    }
    return bench_close(b);
}
