/*
 * JSON Schema, beside Ajv. A set is a folder with a schema.json and an instances.jsonl, as in
 * sourcemeta-research/jsonschema-benchmark. Neither side checks formats.
 */
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/support/bench.h"
#include "jtape/edit.h"
#include "jtape/schema.h"
#include "jtape/write.h"

static const char *sets_folder = "", *ajv_folder = "", *only = "*", *damaged = "0";

typedef struct schema_set {
    const char *name;
    jt_validator *validator;
    jt_str *texts;
    jt_doc **docs, *reused;
    size_t count, bytes;
    void (*pass)(void *set);
    double seconds;
} schema_set;

static void *must_have(void *pointer)
{
    if (!pointer)
        bench_fail("out of memory");
    return pointer;
}

/* ---- jtape ----------------------------------------------------------------------------------- */

static void validate_parsed(void *context)
{
    const schema_set *const set = context;
    for (size_t i = 0; i < set->count; i++)
        bench_keep(jt_validate(set->validator, jt_root(set->docs[i]), NULL));
}

static void validate_texts(void *context)
{
    const schema_set *const set = context;
    for (size_t i = 0; i < set->count; i++) {
        jt_parse_into(set->reused, set->texts[i].ptr, set->texts[i].len, NULL);
        bench_keep(jt_validate(set->validator, jt_root(set->reused), NULL));
    }
}

/* As `shortest` in ajv.js. */
static void run_jtape(void *context)
{
    schema_set *const set = context;
    double spent = 0;
    for (int passes = 0; passes < 3 || spent < 1e-3; passes++) {
        const double start = bench_now();
        set->pass(set);
        const double seconds = bench_now() - start;
        set->seconds = passes == 0 || seconds < set->seconds ? seconds : set->seconds;
        spent += seconds;
    }
}

static double seconds_of_jtape(void *context)
{
    return ((const schema_set *)context)->seconds;
}

/* ---- Ajv, in a process of its own that times itself ------------------------------------------ */

typedef struct ajv_process {
    pid_t pid;
    FILE *to, *from;
    const char *workload;
    double seconds;
} ajv_process;

static ajv_process start_ajv(char *schema_path, char *instances_path)
{
    static char node[] = "node", script[] = "bench/schema/ajv.js";
    int in[2], out[2];
    ajv_process ajv = {0};
    posix_spawn_file_actions_t actions;
    if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || setenv("NODE_PATH", ajv_folder, 1) ||
        posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO) ||
        posix_spawnp(&ajv.pid, node, &actions, NULL,
                     (char *[]){node, script, schema_path, instances_path, NULL}, environ))
        bench_fail("cannot start node");
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    ajv.to = must_have(fdopen(in[1], "w"));
    ajv.from = must_have(fdopen(out[0], "r"));
    return ajv;
}

/* Negative if there is no answer, as when Ajv has refused the schema. */
static double ask_ajv(const ajv_process *ajv, const char *request, jt_str text)
{
    char answer[64];
    fprintf(ajv->to, "%s" JT_STR_FMT "\n", request, JT_STR_ARG(text));
    return fflush(ajv->to) == 0 && fgets(answer, sizeof answer, ajv->from) ? strtod(answer, NULL)
                                                                           : -1;
}

static void run_ajv(void *context)
{
    ajv_process *const ajv = context;
    if ((ajv->seconds = ask_ajv(ajv, ajv->workload, (jt_str){0})) < 0)
        bench_fail("Ajv has stopped");
}

static double seconds_of_ajv(void *context)
{
    return ((const ajv_process *)context)->seconds;
}

static void stop_ajv(ajv_process *ajv)
{
    fclose(ajv->to);
    fclose(ajv->from);
    waitpid(ajv->pid, NULL, 0);
    ajv->pid = 0;
}

/* ---- Verdicts on damaged instances ----------------------------------------------------------- */

static size_t random_below(size_t bound)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % bound;
}

/* A random value within `v`. If that is not `v` itself, *parent gets its container and *i its
 * place. */
static jt_value random_part(jt_value v, jt_value *parent, size_t *i)
{
    while (jt_size(v) > 0 && (jt_size(*parent) == 0 || random_below(4) > 0)) {
        *parent = v;
        *i = random_below(jt_size(v));
        v = jt_at(v, *i);
    }
    return v;
}

/* Removes, replaces or adds one value. What comes in is a small scalar, or a part of `donor`. */
static void damage(jt_doc *doc, jt_value donor)
{
    jt_value parent = {0}, donor_parent = {0};
    size_t i = 0, donor_i = 0;
    random_part(jt_root(doc), &parent, &i);
    const jt_value part = random_part(donor, &donor_parent, &donor_i);
    const jt_item items[] = {jt_make_null(),      jt_make_bool(true), jt_make_int64(-1),
                             jt_make_double(0.5), jt_make_string(""), jt_make_string("é x"),
                             jt_make_array(),     jt_make_object()};
    const jt_item item =
        random_below(2) ? jt_make_copy(part) : items[random_below(BENCH_COUNT(items))];
    const size_t how = random_below(4);
    const jt_str key = how == 0 ? jt_key_at(donor_parent, donor_i) : jt_key_at(parent, i);
    if (how == 1)
        jt_remove_at(doc, parent, i);
    else if (key.ptr && jt_type_of(parent) == JT_OBJECT)
        jt_setn(doc, parent, key.ptr, key.len, item);
    else
        jt_insert_at(doc, parent, i, item);
}

/* Prints each damaged instance on which the two disagree. */
static void compare_verdicts(bench *b, const schema_set *set, const ajv_process *ajv, size_t rounds)
{
    size_t invalid = 0, disagreements = 0;
    for (size_t round = 0; round < rounds; round++) {
        const jt_str original = set->texts[random_below(set->count)];
        jt_parse_into(set->reused, original.ptr, original.len, NULL);
        damage(set->reused, jt_root(set->docs[random_below(set->count)]));
        size_t len, count;
        char *const text = must_have(jt_to_json(jt_root(set->reused), &len, NULL, NULL));
        const jt_violation *list;
        const jt_status status =
            jt_validate_explain(set->validator, jt_root(set->reused), 1, &list, &count, NULL);
        if (status != JT_OK && status != JT_ERR_INVALID)
            bench_fail("%s: %s: %s", set->name, jt_status_name(status), text);
        invalid += count;
        if (ask_ajv(ajv, "=", (jt_str){text, len}) != (status == JT_OK)) {
            printf("%s: Ajv disagrees with \"%s: %s\": %s\n", set->name,
                   count ? list->schema_pointer.ptr : "", count ? list->message : "valid", text);
            disagreements++;
        }
        free(text);
    }
    bench_note(b, set->name, "%zu damaged, %zu invalid, %zu disagreements", rounds, invalid,
               disagreements);
}

/* ---- Sets ------------------------------------------------------------------------------------ */

static void read_instances(schema_set *set, corpus_text lines)
{
    size_t most = 1;
    for (size_t i = 0; i < lines.len; i++)
        most += lines.data[i] == '\n';
    set->texts = must_have(calloc(most, sizeof *set->texts));
    set->docs = must_have(calloc(most, sizeof(jt_doc *)));
    set->reused = must_have(jt_doc_new(NULL, NULL));
    for (size_t at = 0, len; at < lines.len; at += len + 1) {
        len = strcspn(lines.data + at, "\n");
        jt_error err;
        set->texts[set->count] = (jt_str){lines.data + at, len};
        set->docs[set->count] = jt_parse(lines.data + at, len, NULL, &err);
        if (err.status != JT_OK && err.status != JT_ERR_EMPTY)
            bench_fail("%s: %s", set->name, err.message);
        set->count += err.status == JT_OK;
    }
    set->bytes = lines.len;
    if (set->count == 0)
        bench_fail("%s has no instances", set->name);
}

static void compare_on_set(bench *b, const char *name, jt_str schema_text, corpus_text lines,
                           ajv_process *ajv)
{
    jt_schema_error fault;
    jt_doc *const doc = jt_parse(schema_text.ptr, schema_text.len, NULL, NULL);
    jt_schema *const schema = jt_schema_new(jt_root(doc), NULL, &fault);
    jt_doc_free(doc);
    if (!schema)
        bench_fail("%s: %s: %s", name, fault.pointer, fault.message);
    schema_set set = {name, .validator = must_have(jt_validator_new(schema, NULL))};
    read_instances(&set, lines);
    for (size_t i = 0; i < set.count; i++) {
        const jt_violation *list;
        size_t count;
        jt_error err;
        if (jt_validate_explain(set.validator, jt_root(set.docs[i]), 1, &list, &count, &err) !=
            JT_OK)
            bench_fail("%s: instance %zu%s: %s", name, i + 1, count ? list->pointer.ptr : "",
                       count ? list->message : err.message);
    }
    if (ajv->pid && ask_ajv(ajv, "=", set.texts[0]) != 1) {
        bench_note(b, name, "Ajv refuses the schema or its first instance");
        stop_ajv(ajv);
    }

    const size_t rounds = strtoul(damaged, NULL, 10);
    if (rounds > 0 && ajv->pid)
        compare_verdicts(b, &set, ajv, rounds);
    for (int from_text = 0; rounds == 0 && from_text < 2; from_text++) {
        ajv->workload = from_text ? "text" : "validate";
        set.pass = from_text ? validate_texts : validate_parsed;
        bench_contender list[] = {
            {.name = "jtape", .run = run_jtape, .context = &set, .own_clock = seconds_of_jtape},
            {.name = "Ajv", .run = run_ajv, .context = ajv, .own_clock = seconds_of_ajv}};
        bench_compare(b, ajv->workload, name, set.bytes, list, ajv->pid ? 2 : 1);
    }
    for (size_t i = 0; i < set.count; i++)
        jt_doc_free(set.docs[i]);
    jt_doc_free(set.reused);
    free(set.docs);
    free(set.texts);
    jt_validator_free(set.validator);
    jt_schema_free(schema);
}

static void compare_on_folder(bench *b, char *instances_path)
{
    const int len = (int)(strrchr(instances_path, '/') - instances_path);
    char folder[4096], schema_path[4200];
    snprintf(folder, sizeof folder, "%.*s", len, instances_path);
    snprintf(schema_path, sizeof schema_path, "%s/schema.json", folder);
    const char *const name = strrchr(folder, '/') + 1;
    if (fnmatch(only, name, 0) != 0 || bench_skip_if_late(b))
        return;
    const corpus_text schema = bench_read_file(schema_path),
                      lines = bench_read_file(instances_path);
    ajv_process ajv = *ajv_folder ? start_ajv(schema_path, instances_path) : (ajv_process){0};
    compare_on_set(b, name, (jt_str){schema.data, schema.len}, lines, &ajv);
    if (ajv.pid)
        stop_ajv(&ajv);
    free(schema.data);
    free(lines.data);
}

static void compare_on_orders(bench *b)
{
    static const char schema[] =
        "{\"type\":\"object\",\"required\":[\"id\",\"items\"],\"additionalProperties\":false,"
        "\"properties\":{\"id\":{\"type\":\"integer\",\"minimum\":0},"
        "\"state\":{\"enum\":[\"open\",\"paid\"]},\"items\":{\"type\":\"array\",\"items\":{"
        "\"properties\":{\"sku\":{\"pattern\":\"^[A-Z]+-[0-9]+$\"},\"price\":{\"multipleOf\":0.01}}"
        "}}}}";
    corpus_text lines = {0};
    FILE *const file = must_have(open_memstream(&lines.data, &lines.len));
    for (int i = 0; i < 1000; i++)
        fprintf(file,
                "{\"id\":%d,\"state\":\"%s\",\"items\":[{\"sku\":\"AB-%zu\",\"price\":%zu.99}]}\n",
                i, random_below(2) ? "open" : "paid", random_below(100000), random_below(500));
    fclose(file);
    compare_on_set(b, "generated orders", (jt_str){schema, sizeof schema - 1}, lines,
                   &(ajv_process){0});
    free(lines.data);
}

int main(int argc, char **argv)
{
    static const bench_option options[] = {
        {"--sets", "a folder of sets; without it, generated orders", &sets_folder},
        {"--only", "a glob for the names of the sets", &only},
        {"--ajv", "a node_modules that has Ajv; run from the project's root", &ajv_folder},
        {"--damaged", "in place of timing, compare verdicts on so many damaged instances",
         &damaged},
        {0}};
    bench *const b = bench_open(
        &(bench_program){"schema", "JSON Schema: parsed values, and from text to verdict", options},
        argc, argv);
    if (!*sets_folder) {
        compare_on_orders(b);
        return bench_close(b);
    }
    char pattern[4096];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*/instances.jsonl", sets_folder);
    if (glob(pattern, 0, NULL, &found) != 0)
        bench_fail("no file matches %s", pattern);
    signal(SIGPIPE, SIG_IGN);
    bench_expect(b, 2 * found.gl_pathc);
    for (size_t i = 0; i < found.gl_pathc; i++)
        compare_on_folder(b, found.gl_pathv[i]);
    globfree(&found);
    return bench_close(b);
}
