/* Results: a table on standard output, and JSON in a file. */
#include "run.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The writer under test is not used for its own results. */
static void put_string(FILE *json, const char *before, const char *text)
{
    fprintf(json, "%s\"", before);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            fprintf(json, "\\u%04x", *text);
        else
            fputc(*text, json);
    }
    fputc('"', json);
}

static void begin_entry(bench *b, const char *key, const char *name)
{
    fprintf(b->json, "%s\n{\"%s\":", b->json_has_entry ? "," : "", key);
    put_string(b->json, "", name);
    b->json_has_entry = true;
}

/* Closes the file's brackets and steps back over them, so that a killed run leaves valid JSON. */
static void end_entry(bench *b)
{
    static const char ending[] = "\n]}\n";
    fprintf(b->json, "}%s", ending);
    if (fflush(b->json) != 0 || fseek(b->json, -(long)strlen(ending), SEEK_CUR) != 0)
        bench_fail("cannot write the JSON file: %s", strerror(errno));
}

void bench_report_open(bench *b, const char *program, const char *json_path, int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!json_path)
        return;
    b->json = fopen(json_path, "w");
    if (!b->json)
        bench_fail("%s: %s", json_path, strerror(errno));
    put_string(b->json, "{\"benchmark\":", program);
    put_string(b->json, ",\"isa\":", b->isa);
    fputs(",\"arguments\":[", b->json);
    for (int i = 1; i < argc; i++)
        put_string(b->json, i > 1 ? "," : "", argv[i]);
    fputs("],\"entries\":[", b->json);
}

void bench_note(bench *b, const char *name, const char *format, ...)
{
    char text[512];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    printf("%s: %s\n", name, text);
    if (b->json) {
        begin_entry(b, "note", name);
        put_string(b->json, ",\"text\":", text);
        end_entry(b);
    }
}

static void write_comparison(bench *b, const char *workload, const char *input, size_t bytes,
                             const bench_contender *contenders, size_t count)
{
    begin_entry(b, "workload", workload);
    put_string(b->json, ",\"input\":", input);
    fprintf(b->json, ",\"bytes\":%zu,\"results\":[", bytes);
    for (size_t k = 0; k < count; k++) {
        const bench_result *const r = &contenders[k].result;
        if (!r->rounds)
            continue;
        put_string(b->json, k ? ",\n  {\"name\":" : "\n  {\"name\":", contenders[k].name);
        fprintf(b->json,
                ",\"rounds\":%u,\"best_s\":%.5g,\"median_s\":%.5g,"
                "\"ratio\":%.5g,\"ratio_low\":%.5g,\"ratio_high\":%.5g",
                r->rounds, r->best, r->median, r->ratio, r->ratio_low, r->ratio_high);
        if (contenders[k].peak_bytes)
            fprintf(b->json, ",\"peak_bytes\":%zu", contenders[k].peak_bytes);
        if (r->instructions > 0)
            fprintf(b->json, ",\"cycles\":%.0f,\"instructions\":%.0f", r->cycles, r->instructions);
        fputc('}', b->json);
    }
    fputc(']', b->json);
    end_entry(b);
}

static void print_row(const char *input, size_t bytes, const bench_contender *c, bool is_base)
{
    const bench_result *const r = &c->result;
    char ratio[64] = "", peak[32] = "";
    if (!is_base)
        snprintf(ratio, sizeof ratio, "%.2f (%.2f-%.2f)", r->ratio, r->ratio_low, r->ratio_high);
    if (c->peak_bytes)
        snprintf(peak, sizeof peak, "%.2f", (double)c->peak_bytes / 1e6);
    printf("  %-26s %-20s %7.3f %10.4f %6u  %-21s %8s", input, c->name,
           (double)bytes / r->best / 1e9, r->best * 1e3, r->rounds, ratio, peak);
    if (r->instructions > 0 && bytes)
        printf(" %7.2f %7.2f", r->cycles / (double)bytes, r->instructions / (double)bytes);
    putchar('\n');
}

static void tally(bench *b, const char *workload, const char *input, const bench_contender *c)
{
    bench_tally fresh = {.worst = HUGE_VAL};
    snprintf(fresh.workload, sizeof fresh.workload, "%s", workload);
    snprintf(fresh.peer, sizeof fresh.peer, "%s", c->name);
    size_t i = 0;
    while (i < b->tally_count && (strcmp(b->tallies[i].workload, fresh.workload) != 0 ||
                                  strcmp(b->tallies[i].peer, fresh.peer) != 0))
        i++;
    if (i == b->tally_count) {
        b->tallies = corpus_resize(b->tallies, ++b->tally_count * sizeof fresh);
        b->tallies[i] = fresh;
    }
    bench_tally *const t = &b->tallies[i];
    t->inputs++;
    t->log_sum += log(c->result.ratio);
    if (c->result.ratio < t->worst) {
        t->worst = c->result.ratio;
        snprintf(t->worst_input, sizeof t->worst_input, "%s", input);
    }
}

void bench_report_comparison(bench *b, const char *workload, const char *input, size_t bytes,
                             const bench_contender *contenders, size_t count)
{
    if (strncmp(b->last_workload, workload, sizeof b->last_workload - 1) != 0) {
        snprintf(b->last_workload, sizeof b->last_workload, "%s", workload);
        printf("\n%-49s %7s %10s %6s  %-21s %8s%s\n", workload, "GB/s", "ms", "rounds",
               "time / first row's", "peak MB",
               contenders->result.instructions > 0 ? " cycle/B instr/B" : "");
    }
    for (size_t k = 0; k < count; k++) {
        if (!contenders[k].result.rounds)
            continue;
        print_row(k ? "" : input, bytes, &contenders[k], k == 0);
        if (k)
            tally(b, workload, input, &contenders[k]);
    }
    if (b->json)
        write_comparison(b, workload, input, bytes, contenders, count);
}

void bench_report_close(bench *b)
{
    if (b->tally_count)
        printf("\n%-49s %7s %6s  %s\n", "time / first row's, as a geometric mean", "mean", "inputs",
               "lowest");
    for (size_t i = 0; i < b->tally_count; i++) {
        const bench_tally *const t = &b->tallies[i];
        printf("  %-26s %-20s %7.3f %6u  %.2f on %s\n", t->workload, t->peer,
               exp(t->log_sum / t->inputs), t->inputs, t->worst, t->worst_input);
    }
    if (b->comparisons_skipped)
        bench_note(b, "skipped", "%zu comparisons, for lack of time", b->comparisons_skipped);
    if (b->json && fclose(b->json) != 0)
        bench_fail("cannot write the JSON file: %s", strerror(errno));
    free(b->tallies);
}
