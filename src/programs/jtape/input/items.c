#define JT_INLINE
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>

#include "base/error.h"
#include "jtape/gpu.h"
#include "os/sink.h"
#include "programs/jtape/input/input.h"

/* `started` is from jt_cli_now. */
static void note_time(const jt_cli_input *input, const char *phase, uint64_t bytes, double started)
{
    const double seconds = jt_cli_now() - started;
    if (input->cli->timing)
        jt_cli_note(input->source.sink, "%s: %s: %.3f ms, %.2f GB/s", input->source.name, phase,
                    seconds * 1e3, (double)bytes / 1e9 / seconds);
}

/* Where records are not wanted, the parser's advice to ask for them would not help. */
static void withhold_advice(jt_error *err)
{
    if (err->message == jt_second_document_message)
        err->message = "a second document after the first, where only one is wanted";
    else if (err->message == jt_sequence_message)
        err->message = "this is a JSON text sequence, where one document is wanted";
}

/*
 * The stream gives JT_NEED_INPUT rather than wait for a pipe, so that it delivers what it has
 * first.
 */
static jt_stream *open_stream(jt_cli_input *input, const jt_stream_options *opt, jt_error *err)
{
    input->waits = false;
    return input->unpacker ? jt_stream_new_callback(jt_cli_read_input, input, opt, err)
                           : jt_stream_new_fd(input->fd, opt, err);
}

static void await_input(const jt_cli_input *input)
{
    poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
}

/* ---- Workers --------------------------------------------------------------------------------- */

typedef struct item_worker {
    const jt_cli_input *input;
    jt_cli_item item;
    jt_cli_cursor *filters;
    jt_cli_entries entries;
    max_align_t state[]; /* the task's */
} item_worker;

static void close_worker(void *context, void *worker)
{
    const jt_cli_input *const input = context;
    item_worker *const w = worker;
    if (input->task->close)
        input->task->close(w->state);
    jt_cli_cursors_free(w->filters, input->cli->where.count);
    jt_cli_entries_free(&w->entries);
    free(w);
}

static void *open_worker(void *context, jt_sink *sink)
{
    const jt_cli_input *const input = context;
    const jt_cli *const cli = input->cli;
    const jt_cli_task *const task = input->task;
    item_worker *const w = calloc(1, sizeof *w + task->state_size);
    if (!w)
        return NULL;
    w->input = input;
    w->item = (jt_cli_item){.source = input->source,
                            .threads = input->source.is_record ? 1 : input->parse.threads,
                            .totals = jt_sink_totals(sink),
                            .input_number = input->number,
                            .is_element = cli->stream.elements != NULL};
    w->item.source.sink = sink;
    w->filters = jt_cli_cursors_new(cli, input->filters, cli->where.count);
    if (w->filters && (!task->open || task->open(w->state, task->context)))
        return w;
    close_worker(context, w);
    return NULL;
}

/* Visits the worker's item, unless a filter leaves it out. Returns the exit status. */
static int visit_if_kept(item_worker *w)
{
    const jt_cli_input *const input = w->input;
    if (!input->task->visit)
        return JT_CLI_OK;
    for (size_t i = 0; i < input->cli->where.count; i++) {
        jt_value kept;
        const int status = jt_cli_query_one(&w->filters[i], &w->item, &kept);
        if (jt_type_of(kept) == JT_MISSING)
            return status;
    }
    ++*(w->item.source.is_record ? &w->item.totals->records_kept : &w->item.totals->documents_kept);
    return input->task->visit(w->state, &w->item);
}

/* ---- A whole document ------------------------------------------------------------------------ */

static const char *part_of_gpu(const jt_cli *cli, const jt_gpu_report *gpu)
{
    if (gpu->path != JT_PATH_GPU && !gpu->tape_bytes)
        return "stage 1 on the CPU";
    if (cli->parse.flags & JT_KEEP_SPANS)
        return "stage 1 on the GPU";
    return gpu->tape_bytes ? "tape on the GPU" : "declined by the GPU";
}

static void describe_parse(const jt_cli_input *input, const jt_doc *doc, double started)
{
    const jt_cli *const cli = input->cli;
    jt_sink *const sink = input->source.sink;
    const char *const name = input->source.name;
    const size_t bytes =
        jt_max(jt_doc_consumed(doc), jt_doc_text_offset(doc) + jt_doc_text(doc).len);
    const jt_gpu_report gpu = jt_doc_gpu_report(doc);
    note_time(input, "read and parse", bytes, started);
    if (cli->timing && gpu.start_seconds > 0)
        jt_cli_note(sink, "%s:   loading and starting the GPU: %.3f ms", name,
                    gpu.start_seconds * 1e3);
    if (cli->timing && gpu.path == JT_PATH_GPU)
        jt_cli_note(sink, "%s:   waiting for the GPU, summed over threads: %.3f ms", name,
                    gpu.wait_seconds * 1e3);
    if (cli->verbose)
        jt_cli_note(sink, "%s: %zu bytes, %s kernel (%s), %s: %s", name, bytes, jt_doc_kernel(doc),
                    *jt_doc_engines(doc) ? jt_doc_engines(doc) : "refused", part_of_gpu(cli, &gpu),
                    gpu.reason);
    if (cli->verbose && gpu.tape_bytes)
        jt_cli_note(sink, "%s:   the GPU wrote the tape of %" PRIu64 " bytes", name,
                    gpu.tape_bytes);
}

int jt_cli_parse_document(jt_cli_input *input, bool may_be_records)
{
    const double started = jt_cli_now();
    jt_error err;
    if (!*input->doc && !(*input->doc = jt_doc_new(&input->parse, &err)))
        return jt_cli_failure(input->source.sink, input->source.name, &err);
    input->most_unpacked = input->parse.max_memory ? 0 : JT_DEFAULT_MAX_RECORD;
    if (input->unpacker)
        jt_parse_callback_into(*input->doc, jt_cli_read_input, input, &err);
    else
        jt_parse_fd_into(*input->doc, input->fd, &err);
    jt_cli_explain_read(input, &err);
    input->source.text = jt_doc_text(*input->doc);
    input->source.text_offset = jt_doc_text_offset(*input->doc);
    if (input->source.text.len > 0 || err.status < JT_ERR_ARGUMENT)
        describe_parse(input, *input->doc, started);
    if (err.status == JT_OK)
        return JT_CLI_OK;
    if (!may_be_records)
        withhold_advice(&err);
    const int status = jt_cli_report(&input->source, &err);
    if (may_be_records && (err.status == JT_ERR_NO_MEMORY || err.status == JT_ERR_MEMORY_LIMIT))
        jt_cli_tell(input->source.sink,
                    "it was read whole: --each POINTER or --lines holds one record at a time");
    return status;
}

/*
 * Whether a check has to parse the whole document. Duplicates and JSON5 cannot be checked in
 * pieces, and the other options ask which path a parse takes.
 */
static bool needs_a_parse(const jt_cli_input *input)
{
    const jt_cli *const cli = input->cli;
    return input->parse.flags & (JT_REJECT_DUPLICATES | JT_ALLOW_JSON5) ||
           cli->parse.gpu == JT_GPU_ON || cli->parse.gpu_threshold || cli->verbose;
}

static int check_in_pieces(jt_cli_input *input)
{
    const double started = jt_cli_now();
    jt_record around = {0};
    jt_error err;
    jt_stream *const stream =
        open_stream(input, &(jt_stream_options){.parse = &input->parse}, &err);
    while (stream && jt_stream_check(stream, &around, &err) == JT_NEED_INPUT)
        await_input(input);
    if (stream && err.status != JT_ERR_IO)
        note_time(input, "read and check", err.line ? err.offset : around.offset, started);
    jt_cli_explain_read(input, &err);
    jt_cli_source source = input->source;
    source.text = around.text;
    source.text_offset = around.offset;
    const int status = err.status == JT_OK ? JT_CLI_OK : jt_cli_report(&source, &err);
    jt_stream_free(stream);
    return status;
}

/*
 * Whether a valid filter begins by asking the record for a member. Only its first query is looked
 * at, since a later one may stand in an inner filter.
 */
static bool starts_at_a_member(const char *filter)
{
    const char *const query = strpbrk(filter, "@$");
    if (!query)
        return false;
    if (query[1] == '.')
        return query[2] != '.' && query[2] != '*';
    return query[1] == '[' && (query[2] == '\'' || query[2] == '"');
}

/* A filter that asks an array for a member was meant for its elements. */
static void warn_of_array(const jt_cli_input *input)
{
    bool asks_for_member = false;
    for (size_t i = 0; i < input->cli->where.count; i++)
        asks_for_member |= starts_at_a_member(input->filters[i].text);
    if (asks_for_member && jt_type_of(jt_root(*input->doc)) == JT_ARRAY)
        jt_cli_tell(input->source.sink,
                    "%s: warning: --where tests this array as a whole; with --each '' it tests "
                    "the elements",
                    input->source.name);
}

int jt_cli_visit_document(jt_cli_input *input)
{
    if (!input->task->visit && !needs_a_parse(input))
        return check_in_pieces(input);
    const jt_cli_task *const task = input->task;
    int status;
    if (task->read_in_pieces && !input->is_small &&
        task->read_in_pieces(task->context, input, &status))
        return status;
    status = jt_cli_parse_document(input, input->cli->takes_records);
    if (status != JT_CLI_OK || !input->task->visit)
        return status;
    warn_of_array(input);
    const double started = jt_cli_now();
    input->may_stall = false;
    jt_pieces output = {0};
    jt_heap_init_for_output(&output.heap, NULL);
    jt_sink sink = {
        input->deliver,    input,           calloc(1, input->totals_size), input->totals_size,
        .pieces = &output, .most = 16 << 10};
    item_worker *const w = sink.totals ? open_worker(input, &sink) : NULL;
    if (w) {
        w->item.doc = *input->doc;
        w->item.root = jt_root(*input->doc);
        w->item.line = 1;
        status = visit_if_kept(w);
        jt_sink_flush(&sink);
        close_worker(input, w);
    }
    jt_pieces_release(&output);
    free(sink.totals);
    note_time(input, "command", jt_doc_consumed(*input->doc), started);
    return w ? status : jt_cli_tell(input->source.sink, "out of memory");
}

/* ---- Records --------------------------------------------------------------------------------- */

/* The library's messages are static, so they cannot name the pointer. */
static void report_no_container(const jt_cli_source *source, const char *pointer, jt_status status)
{
    if (strcmp(pointer, "/") == 0)
        jt_cli_tell(source->sink, "%s: --each finds no array or object at '/': the root is ''",
                    source->name);
    else
        jt_cli_tell(source->sink, "%s: --each finds %s at '%s'", source->name,
                    status == JT_ERR_TYPE ? "no array or object" : "nothing", pointer);
}

/* False if the input is to be read no further. */
JT_COLD static bool report_bad_record(const item_worker *w, jt_str text, jt_error err)
{
    const jt_cli *const cli = w->input->cli;
    jt_sink *const sink = w->item.source.sink;
    jt_cli_totals *const totals = w->item.totals;
    const bool compressed = err.status == JT_ERR_ENCODING && text.len == 0;
    const bool of_all_input = compressed || err.status == JT_ERR_IO || err.status == JT_ERR_GPU;
    totals->status = jt_cli_worse(totals->status, jt_cli_exit_status(err.status));
    if (!of_all_input) {
        totals->bad++;
        totals->bad_lines += jt_locate(text.ptr, text.len, text.len - (text.len > 0)).line;
    }

    jt_cli_explain_read(w->input, &err);
    if (cli->stream.elements)
        withhold_advice(&err);
    if (cli->stream.elements && err.line == 0 &&
        (err.status == JT_ERR_NOT_FOUND || err.status == JT_ERR_TYPE))
        report_no_container(&w->item.source, cli->stream.elements, err.status);
    else
        jt_cli_report(&w->item.source, &err);
    totals->ends_report = true;
    if (err.status == JT_ERR_TRUNCATED && !(cli->stream.flags & JT_STREAM_CONCATENATED) &&
        !cli->stream.elements && strchr("{[,", text.ptr[text.len - 1]))
        totals->indented_root = text.ptr[0] == '[' ? '[' : '{';
    jt_sink_end_piece(sink);
    return cli->skip_bad && !of_all_input;
}

static bool visit_record(void *worker, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    (void)sink;
    item_worker *const w = worker;
    const jt_cli *const cli = w->input->cli;
    jt_cli_item *const item = &w->item;
    jt_cli_totals *const totals = item->totals;
    item->source.text = record->text;
    item->source.text_offset = record->offset;
    if (jt_unlikely(err->status != JT_OK))
        return report_bad_record(w, record->text, *err);
    totals->good++;
    totals->reached = record->offset + record->text.len;
    if (jt_unlikely(cli->verbose)) {
        totals->kernel = jt_doc_kernel(record->doc);
        totals->engines = jt_doc_engines(record->doc);
        totals->on_gpu += jt_doc_gpu_report(record->doc).path == JT_PATH_GPU;
    }
    item->record = record;
    item->doc = record->doc;
    item->root = record->root;
    item->offset = record->offset;
    item->line = record->line;
    item->index = record->index;
    const int entry_status =
        cli->entries ? jt_cli_make_entry(&w->entries, &w->input->parse, record->key, item)
                     : JT_CLI_OK;
    const int status = entry_status == JT_CLI_OK ? visit_if_kept(w) : entry_status;
    totals->status = jt_cli_worse(totals->status, status);
    return entry_status == JT_CLI_OK && status != JT_CLI_TROUBLE;
}

/*
 * The part of visit_record that a check needs. Its records are so quick that the rest would slow
 * it.
 */
static bool count_record(void *worker, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    if (jt_unlikely(err->status != JT_OK))
        return visit_record(worker, record, err, sink);
    jt_cli_totals *const totals = ((item_worker *)worker)->item.totals;
    totals->good++;
    totals->reached = record->offset + record->text.len;
    return true;
}

static void sum_up_records(const jt_cli_input *input, double started)
{
    const jt_cli *const cli = input->cli;
    const jt_cli_totals *const t = input->totals;
    jt_sink *const sink = input->source.sink;
    const char *const name = input->source.name;
    if (cli->skip_bad && t->bad && t->bad_lines > t->bad)
        jt_cli_tell(sink,
                    "%s: skipped %" PRIu64 " of %" PRIu64 " records, which take %" PRIu64 " lines",
                    name, t->bad, t->good + t->bad, t->bad_lines);
    else if (cli->skip_bad && t->bad)
        jt_cli_tell(sink, "%s: skipped %" PRIu64 " of %" PRIu64 " records", name, t->bad,
                    t->good + t->bad);
    if (t->bad > JT_CLI_BAD_RECORDS_SHOWN && !cli->all_errors)
        jt_cli_tell(sink, "%s: only the first %d are shown: --all-errors shows each", name,
                    JT_CLI_BAD_RECORDS_SHOWN);
    note_time(input, "read, parse and command", t->good ? t->reached - cli->stream.range_start : 0,
              started);
    if (cli->verbose)
        jt_cli_note(sink, "%s: %" PRIu64 " records, %s kernel (%s), the GPU took part in %" PRIu64,
                    name, t->good, t->kernel ? t->kernel : "no", t->engines ? t->engines : "none",
                    t->on_gpu);
}

int jt_cli_visit_records(jt_cli_input *input)
{
    const jt_stream_job job = {.visit = input->task->visit || input->cli->verbose ? visit_record
                                                                                  : count_record,
                               .deliver = input->deliver,
                               .totals_size = input->totals_size,
                               .open = open_worker,
                               .close = close_worker,
                               .context = input};
    jt_stream_options opt = input->cli->stream;
    opt.parse = &input->parse;
    if (opt.elements && jt_cli_is_named_lines(input->source.name))
        opt.flags |= JT_STREAM_CONCATENATED;
    input->source.is_record = true;
    input->source.lines_are_relative = opt.range_start > 0;
    const double started = jt_cli_now();
    jt_error err;
    jt_stream *const stream = open_stream(input, &opt, &err);
    while (stream && jt_stream_run(stream, &job, &err) == JT_NEED_INPUT)
        await_input(input);
    jt_stream_free(stream);
    if (err.status != JT_OK)
        return jt_cli_failure(input->source.sink, input->source.name, &err);
    sum_up_records(input, started);
    return JT_CLI_OK;
}
