/* Compressed logs, many compressed documents, CSV and describe, each beside DuckDB. */
#include <stdlib.h>
#include <string.h>

#include "query.h"

/* Unpacking is slow and packing slower, so these jobs take only the start of a large input. */
enum { MOST_BYTES = 400 << 20, DOCUMENTS = 400 };

/* Where a comparison is run: the folder of the files, and the threads of both programs. */
typedef struct format_setting {
    const char *jtape;
    const question *q;
    char folder[32];
    size_t bytes, threads;
} format_setting;

/* False without gzip or zstd. */
static bool write_formats(const format_setting *s, FILE *lines)
{
    char script[512];
    snprintf(script, sizeof script,
             "cd %s && head -c %zu | sed '$d' >l.jsonl && gzip -k l.jsonl && zstd -q l.jsonl && "
             "split -n l/%d l.jsonl part && for f in part*; do { printf '{\"Records\":['; "
             "paste -s -d , $f; echo ']}'; } | gzip >$f.json.gz; rm $f; done",
             s->folder, s->bytes, DOCUMENTS);
    const bench_job job = {{"sh", "-c", script}, lines, bench_temporary()};
    const bool is_written = bench_try_job(&job);
    fclose(job.output);
    return is_written;
}

/* `ours` is what follows the command's name, and `sql` one statement. */
static void compare_format(bench *b, const format_setting *s, const char *workload,
                           const char *ours, const char *sql, bool compares)
{
    char script[1024], statements[1536];
    snprintf(script, sizeof script, "\"$0\" %s --threads %zu", ours, s->threads);
    snprintf(statements, sizeof statements, "SET threads = %zu; %s", s->threads, sql);
    bench_job jobs[] = {
        {{"sh", "-c", script, s->jtape}, bench_temporary(), bench_temporary()},
        {{"duckdb", "-no-init", "-c", statements}, bench_temporary(), bench_temporary()}};
    bench_run_job(&jobs[0]);
    const bool has_peer = bench_wants_peer(b, "duckdb") && bench_try_job(&jobs[1]);
    if (has_peer && compares && !bench_same_content(jobs[0].output, jobs[1].output))
        bench_fail("duckdb prints other rows for %s", workload);
    bench_contender list[] = {{"jtape", bench_run_job, .context = &jobs[0]},
                              {"duckdb", bench_run_job, .context = &jobs[1]}};
    bench_compare(b, workload, s->q->input, s->bytes, list, has_peer ? 2 : 1);
    for (size_t i = 0; i < BENCH_COUNT(jobs); i++) {
        fclose(jobs[i].input);
        fclose(jobs[i].output);
    }
}

static void compare_rows(bench *b, const format_setting *s, const char *workload, const char *files)
{
    const question *const q = s->q;
    const bool csv = strcmp(workload, "csv") == 0, each = files[0] == '*';
    char filter[128], ours[512], table[512], sql[1024];
    snprintf(filter, sizeof filter, "-r --where \"%s\"", q->where);
    snprintf(ours, sizeof ours, "query %s %s -e 'a=%s' -e 'b=%s' -e 'c=%s' %s/%s",
             csv ? "--csv --exact-cells" : filter, each ? "--each /Records" : "", q->fields[0],
             q->fields[1], q->fields[2], s->folder, files);
    if (each)
        snprintf(table, sizeof table,
                 "(SELECT unnest(r) FROM (SELECT unnest(Records) AS r FROM read_json('%s/%s', "
                 "columns = {Records: 'STRUCT(%s)[]'})))",
                 s->folder, files, q->sql_struct);
    else
        snprintf(table, sizeof table, "read_ndjson('%s/%s', columns = {%s})", s->folder, files,
                 q->sql_columns);
    snprintf(sql, sizeof sql,
             "COPY (FROM (SELECT %s FROM %s WHERE %s) AS t(a, b, c)) TO '/dev/stdout' (FORMAT csv, "
             "%s, USE_TMP_FILE false)",
             q->sql_fields, table, csv ? "true" : q->sql_where,
             csv ? "NEW_LINE '\\r\\n'" : "DELIMITER '\t', HEADER false, QUOTE ''");
    compare_format(b, s, workload, ours, sql, true);
}

/* DuckDB's nearest is the types of the columns, from all records: it gives no counts. */
static void compare_describe(bench *b, const format_setting *s)
{
    char ours[64], sql[128];
    snprintf(ours, sizeof ours, "describe %s/l.jsonl", s->folder);
    snprintf(sql, sizeof sql, "DESCRIBE FROM read_ndjson('%s/l.jsonl', sample_size = -1)",
             s->folder);
    compare_format(b, s, "describe", ours, sql, false);
}

void compare_formats(bench *b, const char *jtape, const question *q, FILE *lines, size_t bytes,
                     size_t threads)
{
    static const struct {
        const char *workload, *files;
    } jobs[] = {{"gzip", "l.jsonl.gz"},
                {"zstd", "l.jsonl.zst"},
                {"gzip-files", "*.json.gz"},
                {"csv", "l.jsonl"},
                {"describe", NULL}};
    bool is_wanted = false;
    for (size_t i = 0; i < BENCH_COUNT(jobs); i++)
        is_wanted |= bench_wants_workload(b, jobs[i].workload);
    format_setting s = {jtape, q, "/tmp/bench-XXXXXX", bytes < MOST_BYTES ? bytes : MOST_BYTES,
                        threads};
    if (!is_wanted)
        return;
    if (!mkdtemp(s.folder))
        bench_fail("cannot make a temporary folder");
    const bool has_files = write_formats(&s, lines);
    if (!has_files)
        bench_note(b, "skipped", "the formats, which need gzip and zstd");
    for (size_t i = 0; has_files && i < BENCH_COUNT(jobs); i++) {
        if (!bench_wants_workload(b, jobs[i].workload))
            continue;
        if (jobs[i].files)
            compare_rows(b, &s, jobs[i].workload, jobs[i].files);
        else
            compare_describe(b, &s);
    }
    bench_succeeds(bench_start_program((const char *[]){"rm", "-r", s.folder, NULL}, 0, 1));
}
