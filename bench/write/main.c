/* Writing parsed documents beside yyjson, replies beside other writers, and `jtape min` beside jq.
 */
#include <stdlib.h>
#include <string.h>

#include "contenders.h"
#include "jtape/write.h"
#include "replies.h"

static void *parse_json(const char *json, size_t len)
{
    return jt_parse(json, len, NULL, NULL);
}

static char *write_json(const void *doc, bool indented, size_t *len)
{
    const jt_write_options opt = {.indent = indented ? 2 : 0};
    return jt_to_json(jt_root(doc), len, &opt, NULL);
}

static void free_json(void *doc)
{
    jt_doc_free(doc);
}

static const writer_under_test jtape_writer = {"jtape", parse_json, write_json, free_json};

static const writer_under_test *const writers[] = {
    &jtape_writer,
#ifdef HAVE_yyjson
    &yyjson_writer,
#endif
};

enum { WRITERS = sizeof writers / sizeof(void *) };

typedef struct job {
    const writer_under_test *writer;
    void *doc;
    bool indented;
    size_t len;
} job;

static void run(void *context)
{
    job *const j = context;
    free(j->writer->write(j->doc, j->indented, &j->len));
}

/* Whether a text has the same values as the input: so that it comes out of our writer the same. */
static bool is_faithful(const bench_input *input, const char *json, size_t len)
{
    jt_doc *const docs[] = {parse_json(input->text.data, input->text.len), parse_json(json, len)};
    char *const texts[] = {write_json(docs[0], false, NULL), write_json(docs[1], false, NULL)};
    const bool same = texts[0] && texts[1] && strcmp(texts[0], texts[1]) == 0;
    for (size_t i = 0; i < 2; i++) {
        free(texts[i]);
        jt_doc_free(docs[i]);
    }
    return same;
}

static bool writes_faithfully(job *j, const bench_input *input)
{
    char *const json = j->doc ? j->writer->write(j->doc, j->indented, &j->len) : NULL;
    const bool faithful = json && is_faithful(input, json, j->len);
    free(json);
    return faithful;
}

/* A peer that would be doing other work, as by writing -0 as 0, is named and left out. */
static void compare(bench *b, const bench_input *input, bool indented)
{
    const char *const workload = indented ? "write-indented" : "write";
    job jobs[WRITERS];
    bench_contender contenders[WRITERS];
    size_t count = 0;
    for (size_t i = 0; i < WRITERS; i++) {
        job *const j = &jobs[i];
        const char *const name = writers[i]->name;
        *j = (job){writers[i], writers[i]->parse(input->text.data, input->text.len), indented, 0};
        if (writes_faithfully(j, input))
            contenders[count++] = (bench_contender){.name = name, .run = run, .context = j};
        else if (writers[i] == &jtape_writer)
            bench_fail("jtape did not write %s faithfully", input->name);
        else
            bench_note(b, "left out", "%s %s %s (%s)", name,
                       j->doc ? "changes a value of" : "refuses", input->name, workload);
    }
    bench_compare(b, workload, input->name, jobs[0].len, contenders, count);
    for (size_t i = 0; i < WRITERS; i++)
        writers[i]->free(jobs[i].doc);
}

typedef struct small_job {
    const writer_under_test *writer;
    void **docs;
    size_t count;
} small_job;

static void run_small(void *context)
{
    const small_job *const j = context;
    size_t len;
    for (size_t i = 0; i < j->count; i++)
        free(j->writer->write(j->docs[i], false, &len));
}

static void compare_small(bench *b, const char *name, const corpus_text *texts, size_t count)
{
    small_job jobs[WRITERS];
    bench_contender contenders[WRITERS];
    size_t bytes = 0;
    for (size_t w = 0; w < WRITERS; w++) {
        jobs[w] = (small_job){writers[w], corpus_resize(NULL, count * sizeof(void *)), count};
        for (size_t i = 0; i < count; i++) {
            job one = {writers[w], writers[w]->parse(texts[i].data, texts[i].len), false, 0};
            if (!writes_faithfully(&one, &(bench_input){name, texts[i]}))
                bench_fail("%s did not write %s faithfully", writers[w]->name, name);
            jobs[w].docs[i] = one.doc;
            bytes += w == 0 ? one.len : 0;
        }
        contenders[w] =
            (bench_contender){.name = writers[w]->name, .run = run_small, .context = &jobs[w]};
    }
    bench_compare(b, "write-small", name, bytes, contenders, WRITERS);
    for (size_t w = 0; w < WRITERS; w++) {
        for (size_t i = 0; i < count; i++)
            writers[w]->free(jobs[w].docs[i]);
        free(jobs[w].docs);
    }
}

/* So many different ones that the CPU cannot learn their branches. */
static void compare_messages(bench *b)
{
    enum { MESSAGES = 4000 };
    static corpus_text replies[MESSAGES], short_ones[MESSAGES];
    for (size_t i = 0; i < MESSAGES; i++) {
        replies[i] = reply_text(i);
        short_ones[i] = corpus_message(100, i);
    }
    if (bench_wants_workload(b, "write-small")) {
        compare_small(b, "replies", replies, MESSAGES);
        compare_small(b, "100 bytes", short_ones, MESSAGES);
    }
    if (bench_wants_workload(b, "write-pieces"))
        compare_replies(b, replies, MESSAGES);
    for (size_t i = 0; i < MESSAGES; i++) {
        free(replies[i].data);
        free(short_ones[i].data);
    }
}

int main(int argc, char **argv)
{
    const char *command = "build/jtape";
    const bench_option options[] = {{"--command", "the jtape program to time", &command}, {0}};
    const bench_program program = {
        .name = "write",
        .about = "Writing a parsed document to memory (workloads write, write-indented and "
                 "write-small) and replies piece by piece (write-pieces), in bytes written. In "
                 "bytes read: parsing, changing a field and writing (forward-set, forward-add), "
                 "and minifying a file as a command (min, min-large).",
        .options = options};
    bench *const b = bench_open(&program, argc, argv);
    size_t count;
    const bench_input *const inputs = bench_corpus(b, ".json", &count);
    bench_expect(b, 5 * count + 6);
    for (size_t i = 0; i < count && bench_wants_workload(b, "write"); i++)
        compare(b, &inputs[i], false);
    for (size_t i = 0; i < count && bench_wants_workload(b, "write-indented"); i++)
        compare(b, &inputs[i], true);
    compare_messages(b);
    for (size_t i = 0; i < 2 * count; i++)
        compare_forwarding(b, &inputs[i % count], i >= count);
    compare_commands(b, command, inputs, count);
    return bench_close(b);
}
