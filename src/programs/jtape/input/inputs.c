#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/sink.h"
#include "os/thread.h"
#include "programs/jtape/input/input.h"

/* A file up to this size is one worker's. A larger one waits for its turn, and gets all threads. */
enum { SMALL_FILE = 8 << 20, KEPT_OUTPUT = 1 << 20, FILES_A_THREAD = 4 };

/*
 * Each stream has to learn the shape of its records before a selection pays, so a file smaller than
 * this is parsed without one. So is a document that is small, unless memory is limited.
 */
enum { LEAST_RECORDS_TO_SELECT_IN = 512 << 10 };

/*
 * A selection keeps a null for each element before one that is named. If a pointer or a query has
 * an index that only an array of tiny elements could reach in this file, that is the slower way.
 */
static bool names_a_far_element(const jt_cli_task *task, uint64_t file_size)
{
    enum { TINY_ELEMENT = 32, LEAST_ELEMENT = 2 };
    for (size_t i = 0; task && task->needs && i < task->need_count; i++) {
        for (const char *step = task->needs[i].text; (step = strpbrk(step, "/["));) {
            const uint64_t index = strtoull(++step, NULL, 10);
            if (index > file_size / TINY_ELEMENT && index < file_size / LEAST_ELEMENT)
                return true;
        }
    }
    return false;
}

static bool selection_pays(const jt_cli_input *input, const char *path, uint64_t file_size)
{
    if (jt_cli_is_stream(input->cli, path))
        return file_size >= LEAST_RECORDS_TO_SELECT_IN;
    return file_size >= SMALL_FILE && !names_a_far_element(input->task, file_size);
}

/*
 * The file's status, or zeros if it is not there. It is not opened yet, since that may wait for a
 * pipe's writer.
 */
static struct stat examine_input(jt_cli_input *input, const char *path)
{
    struct stat file = {0};
    const int unknown =
        jt_cli_is_standard_input(path) ? fstat(STDIN_FILENO, &file) : stat(path, &file);
    input->source.name = jt_cli_input_name(path);
    input->parse.flags |= jt_cli_flags_by_name(path);
    if (input->parse.flags != input->cli->parse.flags) /* these need a whole parse anyway */
        input->parse.select = NULL;
    if (S_ISREG(file.st_mode) && !input->parse.max_memory &&
        !selection_pays(input, path, (uint64_t)file.st_size))
        input->parse.select = NULL;
    input->may_stall = !unknown && !S_ISREG(file.st_mode);
    return file;
}

/* Returns 0, or an errno value. */
static int open_input(jt_cli_input *input, const char *path)
{
    input->fd = jt_cli_is_standard_input(path)
                    ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                    : open(path, O_RDONLY | O_CLOEXEC);
    if (input->fd < 0)
        return errno;
    input->position = jt_cli_is_standard_input(path) ? lseek(input->fd, 0, SEEK_CUR) : 0;
#ifdef F_SETPIPE_SZ
    if (input->may_stall) /* fewer switches to the writer and back; harmless if it is no pipe */
        fcntl(input->fd, F_SETPIPE_SZ, 1 << 20);
#endif
    const int failure = jt_cli_look_at_input(input);
    if (failure)
        jt_cli_close_input(input);
    return failure;
}

int jt_cli_load(const jt_cli *cli, const char *path, jt_doc **doc)
{
    jt_cli_input input = {.cli = cli, .parse = cli->parse, .doc = doc};
    *doc = NULL;
    examine_input(&input, path);
    const int failure = open_input(&input, path);
    if (failure)
        return jt_cli_error("%s: %s", input.source.name, strerror(failure));
    const int status = jt_cli_parse_document(&input, false);
    jt_cli_close_input(&input);
    if (status != JT_CLI_OK) {
        jt_doc_free(*doc);
        *doc = NULL;
    }
    return status;
}

/* ---- From a worker, by way of its input, to the console -------------------------------------- */

static void add_totals(jt_cli_totals *sum, const jt_cli_totals *more, size_t columns)
{
    sum->status = jt_cli_worse(sum->status, more->status);
    sum->good += more->good;
    sum->bad += more->bad;
    sum->bad_lines += more->bad_lines;
    sum->reached = jt_max64(sum->reached, more->reached);
    sum->kernel = more->kernel ? more->kernel : sum->kernel;
    sum->engines = more->engines ? more->engines : sum->engines;
    sum->on_gpu += more->on_gpu;
    sum->found += more->found;
    sum->records_without += more->records_without;
    sum->documents_without += more->documents_without;
    sum->records_kept += more->records_kept;
    sum->documents_kept += more->documents_kept;
    sum->replaced_bytes += more->replaced_bytes;
    sum->replaced_surrogates += more->replaced_surrogates;
    for (size_t i = 0; i < columns; i++)
        sum->matched[i] |= more->matched[i];
}

/* The start of `output` that has no more lines than the input may still print. */
static jt_str within_most_lines(jt_cli_input *input, jt_str output)
{
    size_t len = 0;
    for (; len < output.len && input->lines < input->task->most_found; input->lines++)
        len =
            (size_t)((const char *)memchr(output.ptr + len, '\n', output.len - len) - output.ptr) +
            1;
    return (jt_str){output.ptr, len};
}

static bool deliver_to_input(void *context, jt_str output, const void *piece)
{
    jt_cli_input *const input = context;
    const jt_cli_task *const task = input->task;
    const jt_cli_totals *const more = piece;
    jt_cli_totals *const sum = input->totals;
    jt_sink *const sink = input->source.sink;
    add_totals(sum, more, task->columns);
    if (more->bad > 0)
        input->is_muted = sum->bad > JT_CLI_BAD_RECORDS_SHOWN && !input->cli->all_errors;
    input->is_muted &= !more->ends_report;
    if (input->is_muted && more->is_message)
        return true;
    if (task->most_found && !more->is_message)
        output = within_most_lines(input, output);
    if (output.len > 0 && more->is_message)
        jt_cli_put_message(sink, output);
    else if (output.len > 0)
        jt_sink_write(sink, output.ptr, output.len);
    if (more->indented_root && sum->good + sum->bad == 1)
        jt_cli_tell(sink, "if a document takes several lines here, use --concatenated%s",
                    more->indented_root == '[' ? ", or --each '' for an array's elements" : "");

    /* Whoever watches a slow pipe gets each result before the wait for the next record. */
    if (input->may_stall)
        jt_cli_flush();
    /* Results that scroll by on the terminal are their own sign of progress. */
    if (input->is_unbuffered && more->good && (!task->visit || !jt_cli_output_is_terminal()))
        jt_cli_progress_update(sum->reached - input->cli->stream.range_start, sum->good);
    return !sink->stopped && !jt_cli_output_failed() &&
           !(task->most_found && sum->found > task->most_found);
}

/* One worker's means to read an input. */
typedef struct input_worker {
    jt_sink sink;
    jt_cli_totals *input_totals;
    jt_doc *doc;
} input_worker;

typedef struct all_inputs {
    jt_cli_input common; /* what all inputs share */
    const char *const *paths;
    uint32_t threads_a_worker;
    jt_cli_totals *totals;
    input_worker workers[JT_PIPELINE_THREADS];
    jt_pieces ring[JT_PIPELINE_RING];
    jt_pipeline pipeline;
} all_inputs;

static bool deliver_to_console(void *context, jt_str output, const void *piece)
{
    const all_inputs *const all = context;
    const jt_cli_task *const task = all->common.task;
    const jt_cli_totals *const more = piece;
    if (output.len == 0)
        add_totals(all->totals, more, task->columns);
    else if (more->is_message)
        jt_cli_put_message(NULL, output);
    else if (task->write)
        return task->write(task->context, output.ptr, output.len) == 0;
    else
        (task->escapes_itself ? jt_cli_put_as_it_is : jt_cli_put)(output.ptr, output.len);
    return !jt_cli_output_failed();
}

/* ---- One input ------------------------------------------------------------------------------- */

/* Such an input's results would be read as more records, until the disk was full. */
static bool is_also_output(const struct stat *in)
{
    struct stat out;
    return S_ISREG(in->st_mode) && fstat(STDOUT_FILENO, &out) == 0 && in->st_dev == out.st_dev &&
           in->st_ino == out.st_ino;
}

static int read_records(jt_cli_input *input, const struct stat *file)
{
    if (input->task->visit && is_also_output(file))
        return jt_cli_tell(input->source.sink, "%s: this input is also the output, and is not read",
                           input->source.name);
    const jt_stream_options *const opt = &input->cli->stream;
    if (input->packing != JT_CLI_PLAIN && opt->range_end)
        return jt_cli_tell(input->source.sink, "%s: --range cannot split compressed data",
                           input->source.name);
    if (!input->is_unbuffered)
        return jt_cli_visit_records(input);
    const uint64_t size = !input->unpacker ? (uint64_t)file->st_size : 0;
    const uint64_t end = opt->range_end && opt->range_end < size ? opt->range_end : size;
    jt_cli_progress_start(end > opt->range_start ? end - opt->range_start : 0);
    const int status = jt_cli_visit_records(input);
    jt_cli_progress_clear();
    return status;
}

static void read_input(void *context, size_t worker, size_t number)
{
    all_inputs *const all = context;
    const char *const path = all->paths[number];
    input_worker *const w = &all->workers[worker];
    jt_cli_input input = all->common;
    input.source.sink = &w->sink;
    input.totals = memset(w->input_totals, 0, input.totals_size);

    input.number = number;

    /* Only one thread can unpack a file, so even a large packed one is taken beside others. */
    const struct stat file = examine_input(&input, path);
    const bool opens_in_turn = input.may_stall || jt_cli_is_standard_input(path);
    int failure = opens_in_turn ? 0 : open_input(&input, path);
    const bool is_packed = input.packing != JT_CLI_PLAIN;
    input.is_small = !opens_in_turn && !is_packed && file.st_size <= SMALL_FILE;
    input.is_unbuffered = !(input.is_small || is_packed) || all->pipeline.thread_count == 0;
    input.parse.threads = input.is_unbuffered ? input.parse.threads : all->threads_a_worker;
    jt_doc *own_doc = NULL;
    input.doc = input.is_small && input.parse.flags == input.cli->parse.flags ? &w->doc : &own_doc;
    w->sink.pieces = &all->ring[number % all->pipeline.ring_size];
    w->sink.most =
        input.is_unbuffered ? 0 : KEPT_OUTPUT + 2 * (size_t)(is_packed ? SMALL_FILE : file.st_size);
    w->sink.pipeline = &all->pipeline;
    w->sink.number = number;
    if (input.is_unbuffered && !jt_sink_flush(&w->sink)) {
        if (!opens_in_turn && !failure)
            jt_cli_close_input(&input);
        return;
    }
    w->sink.pipeline = input.is_unbuffered ? NULL : &all->pipeline;
    failure = opens_in_turn ? open_input(&input, path) : failure;

    int status = failure ? jt_cli_tell(&w->sink, "%s: %s", input.source.name, strerror(failure))
                 : is_packed && input.task->write
                     ? jt_cli_tell(&w->sink,
                                   "%s: not replaced: it is compressed, and would be left unpacked",
                                   input.source.name)
                 : jt_cli_is_stream(input.cli, path) ? read_records(&input, &file)
                                                     : jt_cli_visit_document(&input);
    const bool ended_early = status == JT_CLI_NO || (input.totals->bad > 0 && !input.cli->skip_bad);
    if (ended_early && jt_cli_rest_is_damaged(&input))
        status = jt_cli_tell(&w->sink, "%s: %s", input.source.name, input.fault);
    if (!failure)
        jt_cli_close_input(&input);
    input.totals->status = jt_cli_worse(input.totals->status, status);
    if (input.task->finish)
        status = input.task->finish(input.task->context, &input.source, input.totals);
    input.totals->status = jt_cli_worse(input.totals->status, status);
    jt_doc_free(own_doc);
    jt_sink_end_piece(&w->sink);
    memcpy(w->sink.totals, input.totals, input.totals_size);
    jt_sink_end_block(&w->sink, false);
}

/* ---- All inputs ------------------------------------------------------------------------------ */

static bool drain_input(void *context, size_t number)
{
    all_inputs *const all = context;
    return jt_pieces_deliver(&all->ring[number % all->pipeline.ring_size], &all->workers[0].sink,
                             KEPT_OUTPUT);
}

static void *zeros_or_exit(size_t size)
{
    void *const block = calloc(1, size);
    if (!block)
        _exit(jt_cli_error("out of memory"));
    return block;
}

static void read_all(all_inputs *all, size_t count)
{
    static const jt_pipeline_steps steps = {.work = read_input, .drain = drain_input};
    const size_t size = all->common.totals_size;
    const size_t all_threads = jt_thread_count(all->common.parse.threads);
    const size_t threads = jt_max(1, jt_min(jt_min(all_threads, JT_PIPELINE_THREADS), count));
    all->threads_a_worker = (uint32_t)(all_threads / threads);
    const size_t ring_size = FILES_A_THREAD * threads;
    for (size_t i = 0; i < threads; i++)
        all->workers[i] =
            (input_worker){.sink = {deliver_to_console, all, zeros_or_exit(size), size},
                           .input_totals = zeros_or_exit(size)};
    for (size_t i = 0; i < ring_size; i++)
        jt_heap_init_for_output(&all->ring[i].heap, NULL);
    jt_pipeline_start(&all->pipeline, &steps, all, threads, ring_size);
    jt_pipeline_queue(&all->pipeline, count);
    if (!jt_pipeline_await(&all->pipeline, count))
        all->totals->status = JT_CLI_TROUBLE;
    jt_pipeline_end(&all->pipeline);
    for (size_t i = 0; i < ring_size; i++)
        jt_pieces_release(&all->ring[i]);
    for (input_worker *w = all->workers; w < all->workers + threads; w++) {
        jt_doc_free(w->doc);
        free(w->sink.totals);
        free(w->input_totals);
    }
}

jt_cli_totals *jt_cli_read(const jt_cli *cli, const jt_cli_task *task, const char *const *paths,
                           size_t count)
{
    const size_t totals_size = sizeof(jt_cli_totals) + task->columns;
    jt_cli_totals *const totals = zeros_or_exit(totals_size);
    jt_cli_query *const filters = jt_cli_queries_new(cli, cli->where.items, cli->where.count, true);
    if (!filters) {
        totals->status = JT_CLI_TROUBLE;
        return totals;
    }
    all_inputs *const all = zeros_or_exit(sizeof *all);
    all->common = (jt_cli_input){
        cli, task, filters, cli->parse, .deliver = deliver_to_input, .totals_size = totals_size};
    jt_selection *const selection = jt_cli_selection_new(cli, task, filters);
    all->common.parse.select = selection;
    all->paths = count > 0 ? paths : (const char *const[]){"-"};
    all->totals = totals;
    read_all(all, jt_max(count, 1));
    free(all);
    jt_selection_free(selection);
    jt_cli_queries_free(filters, cli->where.count);
    return totals;
}
