#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/entries.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/where.h"
#include "jtape/gpu.h"

/* What lasts over the inputs of one command. */
typedef struct reading {
    const jt_cli *cli;
    jt_cli_visit_fn *visit;
    void *context;
    int status;
    bool stopped; /* the present input is read no further */
    bool gave_up; /* nor is any other */
} reading;

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *jt_cli_input_name(const char *path)
{
    return is_standard_input(path) ? "<stdin>" : path;
}

jt_cli_item_place jt_cli_place_of(const jt_cli_item *item)
{
    jt_cli_item_place place = {""};
    if (item->is_element)
        snprintf(place.text, sizeof place.text, ": line %zu, element %" PRIu64, item->line,
                 item->index);
    else if (item->source.is_record)
        snprintf(place.text, sizeof place.text, ": line %zu", item->line);
    return place;
}

bool jt_cli_is_stream(const jt_cli *cli, const char *path)
{
    const char *const dot = strrchr(path, '.');
    return cli->takes_records &&
           (cli->lines || (dot && (!strcasecmp(dot, ".jsonl") || !strcasecmp(dot, ".ndjson"))));
}

int jt_cli_open_input(const char *path)
{
    const int fd = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                           : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        jt_cli_error("%s: %s", jt_cli_input_name(path), strerror(errno));
#ifdef F_SETPIPE_SZ
    else /* Fewer switches to the writer and back. Refused, harmlessly, if this is no pipe. */
        fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#endif
    return fd;
}

void jt_cli_note_time(const char *name, const char *phase, size_t bytes, double started)
{
    const double seconds = jt_cli_now() - started;
    jt_cli_note("%s: %s: %.3f ms, %.2f GB/s", name, phase, seconds * 1e3,
                (double)bytes / 1e9 / seconds);
}

static const char *part_of_gpu(const jt_cli *cli, const jt_gpu_report *gpu)
{
    if (gpu->path != JT_PATH_GPU && !gpu->tape_bytes)
        return "stage 1 on the CPU";
    if (cli->parse.flags & JT_KEEP_SPANS)
        return "stage 1 on the GPU";
    return gpu->tape_bytes ? "tape on the GPU" : "declined by the GPU";
}

static void describe_parse(const jt_cli *cli, const char *name, const jt_doc *doc, double started)
{
    const size_t bytes = jt_doc_text(doc).len;
    const jt_gpu_report gpu = jt_doc_gpu_report(doc);
    if (cli->timing)
        jt_cli_note_time(name, "read and parse", bytes, started);
    if (cli->timing && gpu.start_seconds > 0)
        jt_cli_note("%s:   loading and starting the GPU: %.3f ms", name, gpu.start_seconds * 1e3);
    if (cli->timing && gpu.path == JT_PATH_GPU)
        jt_cli_note("%s:   waiting for the GPU, summed over threads: %.3f ms", name,
                    gpu.wait_seconds * 1e3);
    if (cli->verbose)
        jt_cli_note("%s: %zu bytes, %s kernel (%s), %s: %s", name, bytes, jt_doc_kernel(doc),
                    *jt_doc_engines(doc) ? jt_doc_engines(doc) : "refused", part_of_gpu(cli, &gpu),
                    gpu.reason);
    if (cli->verbose && gpu.tape_bytes)
        jt_cli_note("%s:   the GPU wrote the tape of %" PRIu64 " bytes", name, gpu.tape_bytes);
}

static void visit_item(reading *r, const jt_cli_item *item)
{
    const int status =
        r->visit ? jt_cli_visit_if_kept(r->cli, r->visit, r->context, item) : JT_CLI_OK;
    r->status = jt_cli_worse(r->status, status);
    r->stopped = status == JT_CLI_ENOUGH || status == JT_CLI_TROUBLE || jt_cli_output_failed();
}

/* Where records are not wanted, the parser's advice to ask for them would not help. */
static void withhold_advice(jt_error *err)
{
    if (strstr(err->message, JT_STREAM_ADVICE))
        err->message = err->status == JT_ERR_TRAILING
                           ? "a second document after the first, where only one is wanted"
                           : "this is a JSON text sequence, where one document is wanted";
}

static int load(const jt_cli *cli, const char *path, bool may_be_records, jt_doc **doc)
{
    const char *const name = jt_cli_input_name(path);
    *doc = NULL;
    const int fd = jt_cli_open_input(path);
    if (fd < 0)
        return JT_CLI_TROUBLE;
    const double started = jt_cli_now();
    jt_error err;
    jt_doc *const loaded = jt_doc_new(&cli->parse, &err);
    if (loaded)
        jt_parse_fd_into(loaded, fd, &err);
    close(fd);
    if (!loaded)
        return jt_cli_failure(name, &err);

    const jt_cli_source source = {.name = name, .text = jt_doc_text(loaded)};
    const bool was_read = source.text.len > 0 || err.status < JT_ERR_ARGUMENT;
    if (was_read)
        describe_parse(cli, name, loaded, started);
    if (err.status == JT_OK) {
        *doc = loaded;
        return JT_CLI_OK;
    }
    if (!may_be_records)
        withhold_advice(&err);
    const int status = jt_cli_report(&source, &err);
    if (may_be_records && (err.status == JT_ERR_NO_MEMORY || err.status == JT_ERR_MEMORY_LIMIT))
        jt_cli_error("it was read whole: --each POINTER or --lines holds one record at a time");
    jt_doc_free(loaded);
    return status;
}

int jt_cli_load(const jt_cli *cli, const char *path, jt_doc **doc)
{
    return load(cli, path, false, doc);
}

static void read_document(reading *r, const char *path)
{
    jt_doc *doc;
    r->status = jt_cli_worse(r->status, load(r->cli, path, r->cli->takes_records, &doc));
    if (!doc)
        return;
    const jt_cli_item item = {.source = {.name = jt_cli_input_name(path), .text = jt_doc_text(doc)},
                              .doc = doc,
                              .root = jt_root(doc),
                              .line = 1};
    if (r->visit)
        jt_cli_where_warn_of_array(r->cli, &item);
    const double started = jt_cli_now();
    visit_item(r, &item);
    if (r->cli->timing && r->visit)
        jt_cli_note_time(item.source.name, "command", item.source.text.len, started);
    jt_doc_free(doc);
}

/* Whoever watches a slow pipe gets each result before the wait for the next record. */
static void wait_for_input(reading *r, int fd)
{
    jt_cli_flush();
    r->stopped = jt_cli_output_failed();
    if (!r->stopped)
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
}

/* 0 if that is unknown. */
static uint64_t bytes_to_read(int fd, const jt_stream_options *opt)
{
    struct stat file;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    const uint64_t size = (uint64_t)file.st_size;
    const uint64_t end = opt->range_end && opt->range_end < size ? opt->range_end : size;
    return end > opt->range_start ? end - opt->range_start : 0;
}

/* Whether a bad line is like the first of an indented document. */
static bool looks_indented(const jt_cli *cli, const jt_record *record, jt_status status)
{
    return status == JT_ERR_TRUNCATED && !(cli->stream.flags & JT_STREAM_CONCATENATED) &&
           !cli->stream.elements && strchr("{[,", record->text.ptr[record->text.len - 1]);
}

typedef struct tally {
    uint64_t good, bad;
    uint64_t bad_lines; /* more than `bad` if a sequence's records span lines */
    size_t bytes;
    const char *kernel, *engines; /* of the last good record */
    uint64_t on_gpu;
} tally;

/* The library's messages cannot hold the pointer. */
static int report_no_container(const char *name, const char *pointer, jt_status status)
{
    if (strcmp(pointer, "/") == 0)
        jt_cli_error("%s: --each finds no array or object at '/': the root is ''", name);
    else
        jt_cli_error("%s: --each finds %s at '%s'", name,
                     status == JT_ERR_TYPE ? "no array or object" : "nothing", pointer);
    return JT_CLI_NO;
}

/* False if the input is to be read no further. */
static bool report_bad_record(reading *r, tally *t, const jt_cli_source *source,
                              const jt_record *record, jt_error *err)
{
    const jt_cli *const cli = r->cli;
    if (cli->stream.elements && (err->status == JT_ERR_NOT_FOUND || err->status == JT_ERR_TYPE)) {
        r->status = jt_cli_worse(
            r->status, report_no_container(source->name, cli->stream.elements, err->status));
        return false;
    }
    if (cli->stream.elements)
        withhold_advice(err);
    r->status = jt_cli_worse(r->status, jt_cli_report(source, err));
    const bool compressed = err->status == JT_ERR_ENCODING && record->text.len == 0;
    const bool of_all_input = compressed || err->status == JT_ERR_IO || err->status == JT_ERR_GPU;
    t->bad += !of_all_input;
    t->bad_lines +=
        jt_locate(record->text.ptr, record->text.len, record->text.len - (record->text.len > 0))
            .line;
    if (t->good + t->bad == 1 && looks_indented(cli, record, err->status))
        jt_cli_error("if a document takes several lines here, use --concatenated%s",
                     record->text.ptr[0] == '[' ? ", or --each '' for an array's elements" : "");
    return cli->skip_bad && !of_all_input;
}

static void visit_entry(reading *r, jt_cli_entries *entries, jt_str key, jt_cli_item *item)
{
    const int status = jt_cli_make_entry(entries, r->cli, key, item);
    r->status = jt_cli_worse(r->status, status);
    r->stopped = status != JT_CLI_OK;
    if (!r->stopped)
        visit_item(r, item);
}

static tally take_records(reading *r, jt_stream *stream, int fd, const char *name)
{
    const jt_cli *const cli = r->cli;
    /* Results that scroll by on the terminal are their own sign of progress. */
    const bool shows_progress = !r->visit || !jt_cli_output_is_terminal();
    jt_cli_item item = {.source = {.name = name,
                                   .is_record = true,
                                   .lines_are_relative = cli->stream.range_start > 0},
                        .is_element = cli->stream.elements != NULL};
    tally t = {.kernel = "no", .engines = "none"};
    jt_cli_entries entries = {0};
    jt_record record;
    jt_error err;
    for (jt_status status;
         !r->stopped && (status = jt_stream_next(stream, &record, &err)) != JT_END;) {
        if (status == JT_NEED_INPUT) {
            wait_for_input(r, fd);
            continue;
        }
        item.source.text = record.text;
        item.source.text_offset = record.offset;
        if (status != JT_OK) {
            if (!report_bad_record(r, &t, &item.source, &record, &err))
                break;
            continue;
        }
        item.index = t.good++;
        if (cli->verbose) {
            t.kernel = jt_doc_kernel(record.doc);
            t.engines = jt_doc_engines(record.doc);
            t.on_gpu += jt_doc_gpu_report(record.doc).path == JT_PATH_GPU;
        }
        t.bytes = record.offset + record.text.len - cli->stream.range_start;
        item.doc = record.doc;
        item.root = record.root;
        item.line = record.line;
        if (cli->entries)
            visit_entry(r, &entries, record.key, &item);
        else
            visit_item(r, &item);
        if (shows_progress)
            jt_cli_progress_update(t.bytes, t.good);
    }
    jt_cli_entries_free(&entries);
    return t;
}

/* Its results would be read as more records, until the disk was full. */
static bool is_also_output(int fd)
{
    struct stat in, out;
    return fstat(fd, &in) == 0 && S_ISREG(in.st_mode) && fstat(STDOUT_FILENO, &out) == 0 &&
           in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

static void read_records(reading *r, const char *path)
{
    const jt_cli *const cli = r->cli;
    const char *const name = jt_cli_input_name(path);
    const int fd = jt_cli_open_input(path);
    if (fd < 0) {
        r->status = JT_CLI_TROUBLE;
        return;
    }
    if (r->visit && is_also_output(fd)) {
        r->status = jt_cli_error("%s: this input is also the output, and is not read", name);
        close(fd);
        return;
    }
    jt_stream_options opt = cli->stream;
    opt.flags |= JT_STREAM_NO_WAIT;
    /* By default, threads only where they earn the milliseconds that they take to start. */
    enum { WORTH_THREADS = 8 << 20 };
    const uint64_t bytes = bytes_to_read(fd, &opt);
    jt_options parse = cli->parse;
    if (parse.threads == JT_THREADS_ALL && bytes > 0 && bytes < WORTH_THREADS)
        parse.threads = 1;
    opt.parse = &parse;
    const double started = jt_cli_now();
    jt_error err;
    jt_stream *const stream = jt_stream_new_fd(fd, &opt, &err);
    if (stream) {
        jt_cli_progress_start(bytes);
        const tally t = take_records(r, stream, fd, name);
        jt_cli_progress_clear();
        if (cli->skip_bad && t.bad && t.bad_lines > t.bad)
            jt_cli_error("%s: skipped %" PRIu64 " of %" PRIu64 " records, which take %" PRIu64
                         " lines",
                         name, t.bad, t.good + t.bad, t.bad_lines);
        else if (cli->skip_bad && t.bad)
            jt_cli_error("%s: skipped %" PRIu64 " of %" PRIu64 " records", name, t.bad,
                         t.good + t.bad);
        if (cli->timing)
            jt_cli_note_time(name, "read, parse and command", t.bytes, started);
        if (cli->verbose)
            jt_cli_note("%s: %" PRIu64 " records, %s kernel (%s), the GPU took part in %" PRIu64,
                        name, t.good, t.kernel, t.engines, t.on_gpu);
    } else if (err.status == JT_ERR_POINTER) {
        r->status = jt_cli_error("--each takes a JSON Pointer, such as /data/items or '' for the "
                                 "root, not '%s'",
                                 opt.elements);
        r->gave_up = true;
    } else {
        r->status = jt_cli_worse(r->status, jt_cli_failure(name, &err));
    }
    jt_stream_free(stream);
    close(fd);
}

static int read_all(reading *r, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count && !r->gave_up && !jt_cli_output_failed(); i++) {
        r->stopped = false;
        if (jt_cli_is_stream(r->cli, paths[i]))
            read_records(r, paths[i]);
        else
            read_document(r, paths[i]);
    }
    return jt_cli_output_failed() ? JT_CLI_TROUBLE : r->status;
}

int jt_cli_read(const jt_cli *cli, const char *path, jt_cli_visit_fn *visit, void *context)
{
    return read_all(&(reading){.cli = cli, .visit = visit, .context = context}, &path, 1);
}

int jt_cli_read_operands(const jt_cli *cli, size_t first, jt_cli_visit_fn *visit, void *context)
{
    if (cli->operand_count <= first)
        return jt_cli_read(cli, "-", visit, context);
    return read_all(&(reading){.cli = cli, .visit = visit, .context = context},
                    cli->operands + first, cli->operand_count - first);
}
