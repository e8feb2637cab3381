/*
 * jt_stream_run. The calling thread visits the records of one chunk after another. Whenever there
 * is enough input at hand, it sends the chunks through a pipeline instead, as blocks:
 *
 *     prepare   read the block, if it is a file's, and scan it
 *     cut       take the stream's splitter through it
 *     work      parse and visit its records, into the worker's sink
 *     drain     deliver the output
 *
 * So a file's text stays in the cache of one core from the read to the output. The pipeline is
 * empty whenever the calling thread waits for a descriptor, or takes the input's last bytes.
 */
#include <errno.h>

#include "base/error.h"
#include "os/sink.h"
#include "os/thread.h"
#include "stream/block.h"

enum {
    BLOCKS_PER_THREAD = 4, /* in the ring. No thread is started for fewer */
    PIPE_WAIT_MS = 2,      /* for more input, before the queued blocks are finished */

    /* A block keeps this much output, and more for a record that is longer than the block. */
    KEPT_OUTPUT = 4 * JT_CHUNK_BYTES,
    KEPT_OUTPUT_ALONE = JT_CHUNK_BYTES / 4 /* by the calling thread, outside the pipeline */
};

typedef struct job_worker {
    jt_sink sink;
    void *state;
    jt_stream_block block;
    max_align_t totals[]; /* and a cache line, which keeps the next worker's memory away */
} job_worker;

typedef struct job_slot {
    job_worker *worker;
    jt_str text;      /* NULL if the worker is to read it, or could not */
    jt_buffer buffer; /* that holds the text of a pipe */
    bool was_cut, is_last;
    jt_pieces output;
} job_slot;

typedef struct jt_job {
    jt_stream_job user;
    jt_stream *stream;
    jt_heap heap;     /* only the calling thread uses it, while cuts use the stream's */
    jt_pieces output; /* of the calling thread alone */
    bool is_over;
    bool lacks_memory;

    /* The blocks of a file or of memory: the number of the first, and where it lies. */
    size_t first_number, first_position;
    const char *memory;
    bool reads_file;

    /* The splitter has ended, or a worker's read has failed: no more blocks are cut. */
    bool skips_blocks;

    size_t most_threads, worker_count;
    job_worker *workers[JT_PIPELINE_THREADS];
    job_slot *ring; /* NULL until the threads start */
    jt_pipeline pipeline;
} jt_job;

/* ---- The pipeline's steps -------------------------------------------------------------------- */

static job_slot *slot_of(const jt_job *job, size_t number)
{
    return &job->ring[number % job->pipeline.ring_size];
}

static void prepare_block(void *context, size_t worker, size_t number)
{
    const jt_job *const job = context;
    job_slot *const slot = slot_of(job, number);
    slot->worker = job->workers[worker];
    jt_stream_block *const b = &slot->worker->block;
    const size_t distance = (number - job->first_number) * JT_CHUNK_BYTES;
    if (job->memory) {
        slot->text = (jt_str){job->memory + distance, JT_CHUNK_BYTES};
    } else if (job->reads_file) {
        slot->text = jt_file_read_block(job->stream->source.fd, job->first_position + distance,
                                        JT_CHUNK_BYTES, &b->file_text, &b->reader->heap);
        /* The file fails, or has shrunk. The calling thread will find that out when it reads on. */
        if (slot->text.len < JT_CHUNK_BYTES)
            slot->text.ptr = NULL;
    }
    if (slot->text.ptr)
        jt_block_scan(b, slot->text);
}

static bool cut_block(void *context, size_t number)
{
    jt_job *const job = context;
    job_slot *const slot = slot_of(job, number);
    slot->was_cut = !job->skips_blocks && slot->text.ptr;
    if (slot->was_cut && !jt_block_cut(&slot->worker->block, job->stream))
        job->lacks_memory = true;
    slot->is_last = job->lacks_memory || job->stream->splitter.ended;
    job->skips_blocks = !slot->was_cut || slot->is_last;
    return true;
}

static void visit_block(void *context, size_t worker, size_t number)
{
    jt_job *const job = context;
    job_worker *const w = job->workers[worker];
    job_slot *const slot = slot_of(job, number);
    if (!slot->was_cut)
        return;
    w->sink.pieces = &slot->output;
    w->sink.most = KEPT_OUTPUT + 2 * w->block.carry.len;
    w->sink.pipeline = &job->pipeline;
    w->sink.number = number;
    jt_record record;
    jt_error err;
    bool goes_on = true;
    while (goes_on && !w->sink.stopped && jt_block_next(&w->block, &record, &err))
        goes_on = job->user.visit(w->state, &record, &err, &w->sink);
    jt_sink_end_block(&w->sink, !goes_on || slot->is_last || w->block.reader->failed);
    jt_block_trim(&w->block);
}

static bool drain_block(void *context, size_t number)
{
    jt_job *const job = context;
    job_slot *const slot = slot_of(job, number);
    return jt_pieces_deliver(&slot->output, &slot->worker->sink, 2 * (size_t)KEPT_OUTPUT);
}

/* ---- Workers --------------------------------------------------------------------------------- */

static size_t worker_size(const jt_job *job)
{
    return sizeof(job_worker) + job->user.totals_size + JT_CACHE_LINE_PAIR;
}

static bool add_worker(jt_job *job)
{
    const jt_stream_job *const user = &job->user;
    job_worker *const w = jt_heap_allocate(&job->heap, worker_size(job));
    if (!w)
        return false;
    memset(w, 0, worker_size(job));
    w->sink = (jt_sink){user->deliver,     user->context,          w->totals,
                        user->totals_size, .pieces = &job->output, .most = KEPT_OUTPUT_ALONE};
    w->state = user->open ? user->open(user->context, &w->sink) : user->context;
    if (user->open && !w->state) {
        jt_heap_release(&job->heap, w, worker_size(job));
        return false;
    }
    job->workers[job->worker_count++] = w;
    return true;
}

/* With less memory than they all need, fewer start. False if the job is to go on alone. */
static bool start_threads(jt_job *job, size_t blocks)
{
    static const jt_pipeline_steps steps = {
        .prepare = prepare_block, .cut = cut_block, .work = visit_block, .drain = drain_block};
    const size_t wanted = jt_min(job->most_threads, blocks / BLOCKS_PER_THREAD);
    if (job->ring || wanted < 2)
        return job->ring;
    job->most_threads = 1;
    size_t threads = 0;
    while (threads < wanted && (threads < job->worker_count || add_worker(job)) &&
           (job->workers[threads]->block.reader = jt_stream_new_reader(job->stream)))
        threads++;
    const size_t ring_size = BLOCKS_PER_THREAD * threads;
    if (threads < 2 || !(job->ring = jt_heap_allocate(&job->heap, ring_size * sizeof *job->ring)))
        return false;
    for (size_t i = 0; i < ring_size; i++)
        job->ring[i] = (job_slot){.output.heap = jt_heap_beside(&job->heap)};
    jt_pipeline_start(&job->pipeline, &steps, job, threads, ring_size);
    return true;
}

static void end_job(jt_stream *s)
{
    jt_job *const job = s->job;
    if (job->ring) {
        jt_pipeline_end(&job->pipeline);
        for (size_t i = 0; i < job->pipeline.ring_size; i++) {
            jt_buffer_release(&job->ring[i].buffer, &job->heap);
            jt_pieces_release(&job->ring[i].output);
        }
        jt_heap_release(&job->heap, job->ring, job->pipeline.ring_size * sizeof *job->ring);
    }
    for (size_t i = 0; i < job->worker_count; i++) {
        job_worker *const w = job->workers[i];
        if (job->user.close)
            job->user.close(job->user.context, w->state);
        jt_block_release(&w->block);
        jt_heap_release(&job->heap, w, worker_size(job));
    }
    jt_pieces_release(&job->output);
    jt_heap_release(&s->heap, job, sizeof *job);
    s->job = NULL;
    s->end_job = NULL;
}

/* ---- The calling thread ---------------------------------------------------------------------- */

/* Waits for all queued blocks, and readies the calling thread to go on alone. */
static void finish_blocks(jt_job *job)
{
    job->is_over = !jt_pipeline_await(&job->pipeline, job->pipeline.queued);
    if (job->is_over) /* workers may still be in a step, until end_job */
        return;
    job->memory = NULL;
    job->reads_file = false;
    jt_group_end_values(&job->stream->group);
    jt_sink *const sink = &job->workers[0]->sink;
    sink->pieces = &job->output;
    sink->most = KEPT_OUTPUT_ALONE;
    sink->pipeline = NULL;
}

/* Runs `count` blocks of a file or of memory. Returns how many bytes the splitter has passed. */
static size_t run_whole_blocks(jt_job *job, size_t count)
{
    const size_t offset = job->stream->splitter.offset;
    job->first_number = job->pipeline.queued;
    jt_pipeline_queue(&job->pipeline, count);
    finish_blocks(job);
    return job->is_over ? 0 : job->stream->splitter.offset - offset;
}

/* How many blocks lie in the next `len` bytes, and before the end of the range. */
static size_t whole_blocks_in(const jt_splitter *splitter, size_t len)
{
    const size_t in_range = splitter->range_end - jt_min(splitter->offset, splitter->range_end);
    return splitter->ended ? 0 : jt_min(len, in_range) / JT_CHUNK_BYTES;
}

static void run_blocks_of_memory(jt_job *job)
{
    jt_splitter *const splitter = &job->stream->splitter;
    const jt_str rest = splitter->rest;
    const size_t count = whole_blocks_in(splitter, rest.len);
    if (count < 2 || !start_threads(job, count))
        return;
    const bool last_chunk = splitter->last_chunk;
    splitter->last_chunk = false;
    job->memory = rest.ptr;
    const size_t done = run_whole_blocks(job, count);
    if (!job->is_over) {
        splitter->rest = (jt_str){rest.ptr + done, rest.len - done};
        splitter->last_chunk = last_chunk;
    }
}

static void run_blocks_of_file(jt_job *job)
{
    jt_source *const source = &job->stream->source;
    const jt_splitter *const splitter = &job->stream->splitter;
    const size_t left = source->file.left - jt_min(splitter->offset, source->file.left);
    const size_t count = whole_blocks_in(splitter, left);
    if (count < 2 || job->skips_blocks || !start_threads(job, count))
        return;
    job->reads_file = true;
    job->first_position = source->file.position + splitter->offset;
    if (!jt_file_seek(source->fd, job->first_position + run_whole_blocks(job, count)))
        jt_source_fail(source, errno);
}

static bool has_input_at_hand(const jt_source *source)
{
    return !source->ended && source->failure.status == JT_OK &&
           (source->read || jt_file_is_ready(source->fd, PIPE_WAIT_MS));
}

/* For input that must be read in turn. A block is whatever one read gives. */
static void run_blocks_of_pipe(jt_job *job)
{
    jt_stream *const s = job->stream;
    jt_pipeline *const p = &job->pipeline;
    if (s->splitter.offset / JT_CHUNK_BYTES < BLOCKS_PER_THREAD || !start_threads(job, SIZE_MAX))
        return;
    const int cancel_state = jt_cancel_put_off();
    while (jt_pipeline_await_room(p) && has_input_at_hand(&s->source)) {
        job_slot *const slot = slot_of(job, p->queued);
        if (!jt_stream_read(s, &slot->buffer, &job->heap, true, &slot->text))
            break;
        jt_pipeline_queue(p, slot->text.len > 0);
    }
    finish_blocks(job);
    jt_cancel_restore(cancel_state);
}

static void visit_rest_of_chunk(jt_job *job)
{
    job_worker *const w = job->workers[0];
    jt_record record;
    jt_error err = {0};
    bool goes_on = true;
    while (goes_on && !w->sink.stopped &&
           jt_stream_next(job->stream, &record, &err) < JT_NEED_INPUT)
        goes_on = job->user.visit(w->state, &record, &err, &w->sink);
    job->is_over = !jt_sink_flush(&w->sink) || !goes_on || err.status == JT_END;
}

/* False if there is no input yet. */
static bool run_to_the_end(jt_job *job)
{
    jt_stream *const s = job->stream;
    const jt_source *const source = &s->source;
    for (;;) {
        if (!s->ahead && !s->failed)
            run_blocks_of_memory(job);
        if (!job->is_over)
            visit_rest_of_chunk(job);
        if (!job->is_over && !s->ahead && source->encoding && jt_source_reads(source)) {
            if (source->file.left > 0 && source->encoding == JT_ENCODING_UTF8)
                run_blocks_of_file(job);
            else
                run_blocks_of_pipe(job);
        }
        if (job->is_over || !jt_stream_refill(s))
            return job->is_over;
    }
}

static bool start_job(jt_stream *s, const jt_stream_job *user)
{
    jt_job *const job = jt_heap_allocate(&s->heap, sizeof *job);
    if (!job)
        return false;
    memset(job, 0, offsetof(jt_job, pipeline));
    job->user = *user;
    job->stream = s;
    job->heap = job->output.heap = jt_heap_beside(&s->heap);
    job->most_threads = jt_min(jt_thread_count(s->settings.threads), JT_PIPELINE_THREADS);
    s->job = job;
    s->end_job = end_job;
    s->fed_by_job = true;
    if (!s->ahead)
        s->ahead_from = SIZE_MAX;
    return add_worker(job);
}

jt_status jt_stream_run(jt_stream *stream, const jt_stream_job *job, jt_error *err)
{
    if (!stream || !job || !job->visit || !job->deliver || job->totals_size > JT_MAX_TOTALS_SIZE)
        return jt_error_set(
            err, JT_ERR_ARGUMENT,
            "a job needs a stream, a visit and a deliver function, and totals of at "
            "most JT_MAX_TOTALS_SIZE");
    const bool started = stream->job || start_job(stream, job);
    if (started && !run_to_the_end(stream->job)) {
        stream->chunk_lent = false;
        return jt_error_set(err, JT_NEED_INPUT, NULL);
    }
    const bool lacks_memory = !started || stream->job->lacks_memory;
    if (stream->job)
        end_job(stream);
    stream->failed = true;
    jt_group_end_values(&stream->group);
    stream->chunk_lent = false;
    return lacks_memory ? jt_error_set(err, JT_ERR_NO_MEMORY, NULL) : jt_error_clear(err);
}
