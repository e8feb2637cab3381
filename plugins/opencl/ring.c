#include "ring.h"

#include <pthread.h>
#include <stdlib.h>

#include "fleet.h"
#include "os/clock.h"
#include "process.h"

/* Stage 2 follows the index closely, so it gains nothing from the tape's larger chunks. */
#define MOST_CHUNK_BYTES ((size_t)4 << 20)
#define SLOTS_PER_QUEUE 3

/* A lone job's first chunk is this much smaller, so that stage 2 has something to do soon. */
#define FIRST_CHUNK_DIVISOR 8

typedef enum slot_status { UPLOADING, SUMMARIZED, CHAINED, FILLED, LOST } slot_status;

typedef struct slot {
    jt_cl_buffer buffer;
    jt_cl_tray tray;
    slot_status status;
    const jt_cl_queue *queue; /* that fills it */
    jt_cl_state state;        /* at the chunk's start, once it is chained */
    pthread_cond_t chained;
    struct slot *next; /* of its job, or of the free ones */
} slot;

struct jt_plugin_job {
    const uint8_t *text;
    size_t len;
    bool pinned;

    /* Under the fleet's lock. */
    jt_plugin_job *next;
    pthread_cond_t first_done;
    size_t issued; /* bytes that queues have taken */
    slot *first, *last;
    slot *unchained;   /* the first that is not yet chained, or NULL */
    jt_cl_state state; /* before that one */
    size_t slots;

    /* Stage 2's own. */
    const jt_cl_tray *tray; /* of the first slot, once that is filled */
    size_t window;
    size_t taken;
    uint64_t wait_ns;
};

static struct {
    jt_plugin_job *jobs;
    size_t job_count;
    slot *free_slots;
    size_t chunk_bytes;
    size_t first_chunk_bytes;
    slot slots[JT_CL_MAX_QUEUES * SLOTS_PER_QUEUE];
} ring;

/* ---- The queues' side ------------------------------------------------------------------------ */

/* The job with the least in hand, if there is a slot for it. */
static jt_plugin_job *neediest_job(void)
{
    jt_plugin_job *best = NULL;
    for (jt_plugin_job *job = ring.jobs; job && ring.free_slots; job = job->next) {
        if (job->issued < job->len && (!best || job->slots <= best->slots))
            best = job;
    }
    return best;
}

static slot *take_slot(jt_plugin_job *job, const jt_cl_queue *queue)
{
    slot *const s = ring.free_slots;
    ring.free_slots = s->next;
    s->next = NULL;
    s->status = UPLOADING;
    s->queue = queue;
    *(job->slots++ ? &job->last->next : &job->first) = s;
    job->last = s;
    if (!job->unchained)
        job->unchained = s;
    return s;
}

/*
 * Passes the state through all chunks that are ready for it. If each queue did so for its own,
 * every chunk would wait for a thread to wake, which takes longer than its upload.
 */
static void chain(jt_plugin_job *job)
{
    for (slot *s; (s = job->unchained) && s->status == SUMMARIZED; job->unchained = s->next) {
        s->state = job->state;
        job->state = jt_cl_failure() ? JT_CL_OUTSIDE : jt_cl_queue_state_after(s->queue, s->state);
        s->status = CHAINED;
        pthread_cond_signal(&s->chained);
    }
}

/* The driver takes as long over a small chunk as over a large one, so a busy ring starts larger. */
static size_t next_chunk_bytes(const jt_plugin_job *job)
{
    const size_t size = jt_max(job->issued, ring.first_chunk_bytes * ring.job_count);
    return jt_min(jt_min(size, ring.chunk_bytes), job->len - job->issued);
}

/* Called and left with the lock held. A lost chunk is still chained, or others would hang. */
static void index_next_chunk(jt_cl_queue *queue, jt_plugin_job *job)
{
    slot *const s = take_slot(job, queue);
    const size_t offset = job->issued;
    jt_cl_chunk chunk = {job->text + offset, next_chunk_bytes(job), 0, job->pinned};
    job->issued += chunk.bytes;
    if (neediest_job())
        pthread_cond_signal(&jt_cl_fleet.work);
    pthread_mutex_unlock(&jt_cl_fleet.lock);

    if (offset)
        chunk.before = jt_load64(chunk.text - sizeof chunk.before);
    const bool entered = jt_cl_enter_driver();
    if (!jt_cl_failure())
        jt_cl_queue_summarize(queue, &chunk);

    pthread_mutex_lock(&jt_cl_fleet.lock);
    s->status = SUMMARIZED;
    chain(job);
    while (s->status != CHAINED)
        pthread_cond_wait(&s->chained, &jt_cl_fleet.lock);
    pthread_mutex_unlock(&jt_cl_fleet.lock);

    const bool ok = !jt_cl_failure() && jt_cl_queue_emit(queue, &chunk, s->state, &s->tray);
    if (entered)
        jt_cl_leave_driver();

    pthread_mutex_lock(&jt_cl_fleet.lock);
    s->status = ok ? FILLED : LOST;
    if (s == job->first)
        pthread_cond_signal(&job->first_done);
}

bool jt_cl_ring_serve(jt_cl_queue *queue)
{
    jt_plugin_job *const job = neediest_job();
    if (job)
        index_next_chunk(queue, job);
    return job;
}

/* ---- Stage 2's side -------------------------------------------------------------------------- */

jt_plugin_job *jt_cl_job_begin(const uint8_t *text, size_t len)
{
    jt_plugin_job *const job = malloc(sizeof *job);
    if (!job)
        return NULL;
    *job = (jt_plugin_job){.text = text, .len = len, .pinned = jt_cl_is_pinned(text, len)};
    if (pthread_cond_init(&job->first_done, NULL) != 0) {
        free(job);
        return NULL;
    }
    pthread_mutex_lock(&jt_cl_fleet.lock);
    job->next = ring.jobs;
    ring.jobs = job;
    ring.job_count++;
    pthread_cond_signal(&jt_cl_fleet.work);
    pthread_mutex_unlock(&jt_cl_fleet.lock);
    return job;
}

static void await_first_slot(jt_plugin_job *job)
{
    while (!job->first || job->first->status < FILLED)
        pthread_cond_wait(&job->first_done, &jt_cl_fleet.lock);
}

static void free_first_slot(jt_plugin_job *job)
{
    slot *const s = job->first;
    job->first = s->next;
    job->slots--;
    s->next = ring.free_slots;
    ring.free_slots = s;
    if (neediest_job())
        pthread_cond_signal(&jt_cl_fleet.work);
}

/* A job gives its slot back before it waits for the next, so jobs cannot starve each other. */
static bool next_tray(jt_plugin_job *job)
{
    const uint64_t start = jt_clock_ns();
    pthread_mutex_lock(&jt_cl_fleet.lock);
    if (job->tray)
        free_first_slot(job);
    await_first_slot(job);
    job->tray = job->first->status == FILLED ? &job->first->tray : NULL;
    pthread_mutex_unlock(&jt_cl_fleet.lock);
    job->window = 0;
    job->wait_ns += jt_clock_ns() - start;
    return job->tray;
}

bool jt_cl_job_next(jt_plugin_job *job, jt_window *window)
{
    if (job->taken == job->len)
        return false;
    if ((!job->tray || job->window == jt_cl_tray_windows(job->tray)) && !next_tray(job))
        return false;
    if (!jt_cl_tray_window(job->tray, job->window, window))
        return false;
    job->window++;
    job->taken += window->bytes;
    return true;
}

static jt_carry carry_after(const jt_plugin_job *job)
{
    if (job->len == 0)
        return (jt_carry){0};
    const uint8_t last = job->text[job->len - 1];
    const bool outside = job->state == JT_CL_OUTSIDE;
    return (jt_carry){
        .last_bytes = jt_load32(job->text + job->len - sizeof(uint32_t)),
        .in_string = !outside,
        .escaped = job->state == JT_CL_ESCAPED,
        .backslash_found = job->state >= JT_CL_BACKSLASH_FOUND,
        .in_scalar = outside && last > ' ' && !strchr("{}[]:,\"", last),
        .in_space = outside && last <= ' ',
    };
}

uint64_t jt_cl_job_end(jt_plugin_job *job, jt_carry *carry)
{
    pthread_mutex_lock(&jt_cl_fleet.lock);
    jt_plugin_job **link = &ring.jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    ring.job_count--;
    while (job->first) {
        await_first_slot(job);
        free_first_slot(job);
    }
    pthread_mutex_unlock(&jt_cl_fleet.lock);

    if (job->taken == job->len)
        *carry = carry_after(job);
    const uint64_t wait_ns = job->wait_ns;
    pthread_cond_destroy(&job->first_done);
    free(job);
    return wait_ns;
}

/* ---- Setting up ------------------------------------------------------------------------------ */

static size_t slot_size(const jt_plugin_config *shape)
{
    return jt_cl_index_size(jt_min(shape->chunk_bytes, MOST_CHUNK_BYTES), shape->window_bytes);
}

size_t jt_cl_ring_size(const jt_plugin_config *shape)
{
    return shape->queues * SLOTS_PER_QUEUE * slot_size(shape);
}

bool jt_cl_ring_open(const jt_plugin_config *shape)
{
    for (slot *s = ring.slots; s < ring.slots + shape->queues * SLOTS_PER_QUEUE; s++) {
        if (!jt_cl_buffer_new(&s->buffer, slot_size(shape), true))
            return jt_cl_fail("the OpenCL driver is out of pinned memory");
        s->tray.words = s->buffer.host;
        s->chained = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        s->next = ring.free_slots;
        ring.free_slots = s;
    }
    ring.chunk_bytes = jt_min(shape->chunk_bytes, MOST_CHUNK_BYTES);
    ring.first_chunk_bytes = jt_max(ring.chunk_bytes / FIRST_CHUNK_DIVISOR, shape->window_bytes);
    return true;
}

void jt_cl_ring_close(void)
{
    for (size_t i = 0; i < JT_COUNT_OF(ring.slots); i++)
        jt_cl_buffer_free(&ring.slots[i].buffer);
}

bool jt_cl_ring_rehearse(jt_cl_queue *queue, bool largest)
{
    const size_t bytes = largest ? ring.chunk_bytes : JT_BLOCK_BYTES;
    const jt_cl_chunk chunk = {memset(ring.slots[0].buffer.host, ' ', bytes), bytes, 0, true};
    return jt_cl_queue_summarize(queue, &chunk) &&
           jt_cl_queue_emit(queue, &chunk, JT_CL_OUTSIDE, &ring.slots[1].tray);
}
