/* Streams. For JSON Lines, the library against simdjson, and the command against jq. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/stream/stream.h"
#include "jtape/stream.h"
#include "jtape/write.h"

enum { MOST_INPUTS = 64, MESSAGES = 20000 };

static void count_records(pass *p, jt_stream *stream)
{
    jt_record record;
    jt_error err;
    while (jt_stream_next(stream, &record, &err) == JT_OK) {
        p->records++;
        p->children += jt_size(record.root);
    }
    if (err.status != JT_END)
        bench_fail("line %zu: %s", err.line, err.message);
}

void jtape_stream_run(void *a_pass)
{
    pass *const p = a_pass;
    p->records = p->children = 0;
    const jt_options parse = {.threads = p->threads};
    const jt_stream_options opt = {.parse = &parse, .elements = p->elements};
    jt_stream *const stream = jt_stream_new_memory(p->text.data, p->text.len, &opt, NULL);
    count_records(p, stream);
    jt_stream_free(stream);
}

void compare_passes(bench *b, const char *workload, const bench_input *input, bench_contender *list,
                    size_t count)
{
    const pass *const first = list[0].context;
    for (size_t i = 0; i < count; i++) {
        const pass *const p = list[i].context;
        list[i].run(list[i].context);
        if (p->records != first->records || p->children != first->children)
            bench_fail("%s finds other records in %s", list[i].name, input->name);
    }
    bench_compare(b, workload, input->name, input->text.len, list, count);
}

/* Each line is a request of its own. */
static void serve_requests(pass *p, jt_stream *kept)
{
    p->records = p->children = 0;
    for (size_t at = 0, len; at < p->text.len; at += len) {
        const char *const line = p->text.data + at;
        len = (size_t)((const char *)memchr(line, '\n', p->text.len - at) - line) + 1;
        jt_stream *const stream = kept ? kept : jt_stream_new(NULL, NULL);
        jt_stream_push(stream, line, len, NULL);
        jt_stream_finish(stream);
        count_records(p, stream);
        (kept ? jt_stream_reset : jt_stream_free)(stream);
    }
}

static void serve_with_new_streams(void *a_pass)
{
    serve_requests(a_pass, NULL);
}

static void serve_with_one_stream(void *a_pass)
{
    jt_stream *const stream = jt_stream_new(NULL, NULL);
    serve_requests(a_pass, stream);
    jt_stream_free(stream);
}

static void compare_requests(bench *b, const bench_input *input)
{
    pass passes[] = {{.text = input->text}, {.text = input->text}};
    bench_contender list[] = {
        {.name = "jtape", .run = serve_with_one_stream, .context = &passes[0]},
        {.name = "jtape-new", .run = serve_with_new_streams, .context = &passes[1]}};
    compare_passes(b, "reset", input, list, BENCH_COUNT(list));
}

/* A batch that stays in the cache may suit simdjson better, but it must hold any record. */
static size_t small_batch(corpus_text lines)
{
    size_t batch = 64 << 10;
    for (size_t at = 0, len; at < lines.len; at += len + 1) {
        len = strcspn(lines.data + at, "\n");
        batch = 8 * len > batch ? 8 * len : batch;
    }
    return batch;
}

static void compare_libraries(bench *b, const bench_input *input)
{
    pass passes[] = {{input->text, .threads = 1},
                     {input->text, .threads = JT_THREADS_ALL},
                     {input->text, .batch = 0},
                     {input->text, .batch = small_batch(input->text)}};
    bench_contender list[] = {
        {.name = "jtape", .run = jtape_stream_run, .context = &passes[0]},
        {.name = "jtape-threads", .run = jtape_stream_run, .context = &passes[1]},
#ifdef HAVE_simdjson
        {.name = "simdjson", .run = simdjson_lines_run, .context = &passes[2]},
        {.name = "simdjson-small", .run = simdjson_lines_run, .context = &passes[3]},
#endif
    };
    compare_passes(b, "lines", input, list, BENCH_COUNT(list));
}

static void add_line(corpus_text *lines, const char *line, size_t len)
{
    lines->data = corpus_resize(lines->data, lines->len + len + 1 + CORPUS_PADDING);
    memcpy(lines->data + lines->len, line, len);
    lines->len += len;
    if (len == 0 || line[len - 1] != '\n')
        lines->data[lines->len++] = '\n';
    memset(lines->data + lines->len, 0, CORPUS_PADDING);
}

static corpus_text repeated(corpus_text lines, size_t bytes)
{
    corpus_text longer = {0};
    do
        add_line(&longer, lines.data, lines.len);
    while (longer.len < bytes);
    return longer;
}

static corpus_text messages(size_t bytes_each)
{
    corpus_text lines = {0};
    for (size_t i = 0; i < MESSAGES; i++) {
        const corpus_text message = corpus_message(bytes_each, i + 1);
        add_line(&lines, message.data, message.len);
        free(message.data);
    }
    return lines;
}

/* The elements of a document's largest array at its root or just below; empty if they are few. */
static corpus_text records_of(const bench_input *document)
{
    enum { FEWEST = 30 };
    const jt_options parse = {.flags = JT_KEEP_SPANS};
    const jt_write_options write = {.flags = JT_WRITE_NUMBERS_AS_TYPED};
    jt_doc *const doc = jt_parse(document->text.data, document->text.len, &parse, NULL);
    const jt_value root = jt_root(doc);
    jt_value array = jt_type_of(root) == JT_ARRAY ? root : (jt_value){0};
    for (size_t i = 0; jt_key_at(root, i).ptr; i++)
        if (jt_type_of(jt_at(root, i)) == JT_ARRAY && jt_size(jt_at(root, i)) > jt_size(array))
            array = jt_at(root, i);
    corpus_text lines = {0};
    for (size_t i = 0; jt_size(array) >= FEWEST && i < jt_size(array); i++) {
        size_t len;
        char *const line = jt_to_json(jt_at(array, i), &len, &write, NULL);
        if (!line)
            bench_fail("cannot write a record of %s", document->name);
        add_line(&lines, line, len);
        free(line);
    }
    jt_doc_free(doc);
    return lines;
}

/* The corpus's own JSON Lines, the records of the classic documents, and short messages. */
static size_t gather_inputs(bench *b, bench_input *inputs)
{
    size_t count = 0, found;
    const bench_input *const files = bench_corpus(b, ".ndjson", &found);
    for (size_t i = 0; i < found && count < MOST_INPUTS / 2; i++)
        inputs[count++] = (bench_input){files[i].name, repeated(files[i].text, 1)};
    const bench_input *const classics = bench_classics(b, &found);
    for (size_t i = 0; i < found; i++) {
        inputs[count] = (bench_input){classics[i].name, records_of(&classics[i])};
        count += inputs[count].text.len > 0;
    }
    inputs[count++] = (bench_input){"messages-150", messages(150)};
    inputs[count++] = (bench_input){"messages-600", messages(600)};
    return count;
}

int main(int argc, char **argv)
{
    const char *size = "32M", *check_size = "804M", *pipe_size = "10G";
    const bench_option options[] = {
        {"--size", "repeat each input up to this many bytes", &size},
        {"--check-size", "the bytes of the file to check", &check_size},
        {"--pipe-size", "the bytes to send through the pipe", &pipe_size},
        {0},
    };
    bench *const b = bench_open(
        &(bench_program){.name = "stream",
                         .about = "Streams. Workloads: lines, elements, reset, get, check, pipe.",
                         .options = options},
        argc, argv);
#ifdef HAVE_simdjson
    simdjson_lines_open(b);
#endif
    char jtape[4096];
    const char *const slash = strrchr(argv[0], '/');
    snprintf(jtape, sizeof jtape, "%.*s../jtape", slash ? (int)(slash + 1 - argv[0]) : 0, argv[0]);
    const size_t bytes = bench_read_size(&size);

    bench_input inputs[MOST_INPUTS];
    const size_t count = gather_inputs(b, inputs);
    static const char *const workloads[] = {"lines", "elements", "reset", "get"};
    size_t documents;
    const bench_input *const classics = bench_classics(b, &documents);
    bench_expect(b, count * BENCH_COUNT(workloads) + documents);
    for (size_t w = 0; w < BENCH_COUNT(workloads); w++) {
        for (size_t i = 0; i < count && bench_wants_workload(b, workloads[w]); i++) {
            const bench_input input = {inputs[i].name, repeated(inputs[i].text, bytes)};
            if (w == 0)
                compare_libraries(b, &input);
            else if (w == 1)
                compare_elements(b, &input);
            else if (w == 2)
                compare_requests(b, &input);
            else
                compare_commands(b, jtape, &input);
            free(input.text.data);
        }
    }
    const size_t check_bytes = bench_read_size(&check_size),
                 pipe_bytes = bench_read_size(&pipe_size);
    for (size_t i = 0; i < documents && bench_wants_workload(b, "check"); i++)
        if (!bench_skip_if_late(b))
            compare_check(b, jtape, &classics[i], check_bytes);
    for (int array = 0; array < 2 && bench_wants_workload(b, "pipe") && !bench_out_of_time(b);
         array++)
        measure_pipe(b, jtape, &inputs[0], pipe_bytes, array);
    for (size_t i = 0; i < count; i++)
        free(inputs[i].text.data);
    return bench_close(b);
}
