/* The plugin's one scheduler: the requests of all jobs wait in one backlog for a free queue. */
#include <stdlib.h>

#include "base/assert.h"
#include "queue.h"
#include "threads.h"

/* How soon a job that waits sees that another has found the device hung. */
#define SLICE_MS 100

typedef enum entry_state {
    UNUSED,
    IN_BACKLOG,
    ON_QUEUE,
    HAS_RESULT, /* that the core has yet to fetch */
    WITH_CORE,
    ABANDONED /* it was given up as lost. A queue may still be at work on it */
} entry_state;

/* A queue's thread, as it waits for the core to resume its request. */
typedef struct waiting_queue {
    pthread_cond_t resumed;
    bool is_resumed;
} waiting_queue;

typedef struct entry {
    jt_request request; /* first, so that `resume` finds the rest */
    jt_device_job *job;
    entry_state state;
    waiting_queue *queue;
    struct entry *next; /* in the backlog */
} entry;

struct jt_device_job {
    jt_cl_source source;
    pthread_cond_t has_result;
    size_t unanswered; /* requests that have had no result at all yet */
    jt_request lost;   /* stands for an abandoned request, which its queue may still write to */
    entry entries[];
};

static struct {
    pthread_mutex_t lock; /* over all that the queues share with the jobs */
    pthread_cond_t work;  /* idle queues wait for it */
    entry *first, **end;
} backlog = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, &backlog.first};

static size_t range_limit(void)
{
    return jt_cl_config.chunk_bytes;
}

static size_t queue_count(void)
{
    return jt_cl_config.queues;
}

/* With more than there are queues, a queue that comes free need not wait for the core. */
static size_t request_limit(void)
{
    return queue_count() + 2;
}

/* ---- The queues' side ------------------------------------------------------------------------ */

/* Waking the parsing thread is slow. If another request is about to report, that one wakes it. */
static void report(entry *e, jt_request_result result)
{
    e->request.result = result;
    e->state = HAS_RESULT;
    if (result != JT_RESULT_WRITTEN || e->job->unanswered == 0)
        pthread_cond_signal(&e->job->has_result);
}

/* A queue is out of the driver while it waits for the core, whose thread may be in exit(). */
static jt_request_result take_step(jt_cl_queue *queue, entry *e)
{
    jt_request *const request = &e->request;
    pthread_mutex_unlock(&backlog.lock);
    jt_request_result result = JT_RESULT_LOST;
    if (!jt_cl_failure() && jt_cl_enter_driver()) {
        if (request->index_bytes)
            result = jt_cl_queue_index(queue, &e->job->source, request);
        else if (!request->tape)
            result = jt_cl_queue_outline(queue, &e->job->source, request);
        else if (jt_cl_queue_deliver(queue, request))
            result = JT_RESULT_WRITTEN;
        jt_cl_leave_driver();
    }
    pthread_mutex_lock(&backlog.lock);
    return result;
}

/* Once a request has ended, its job may be freed as soon as the lock is. */
static void serve(jt_cl_queue *queue, waiting_queue *self, entry *e)
{
    e->state = ON_QUEUE;
    e->queue = self;
    jt_request_result result = take_step(queue, e);
    e->job->unanswered--;
    if (e->state != ABANDONED && (result == JT_RESULT_OUTLINED || result == JT_RESULT_INDEXED)) {
        report(e, result);
        for (self->is_resumed = false; !self->is_resumed;)
            pthread_cond_wait(&self->resumed, &backlog.lock);
        if (result == JT_RESULT_INDEXED)
            return;
        result = e->request.tape ? take_step(queue, e) : JT_RESULT_DECLINED;
    }
    if (e->state != ABANDONED)
        report(e, result);
}

void *jt_cl_serve_requests(void *queue)
{
    jt_cl_ask_for_quick_wakes();
    waiting_queue self = {PTHREAD_COND_INITIALIZER, false};
    pthread_mutex_lock(&backlog.lock);
    for (;;) {
        while (!backlog.first)
            pthread_cond_wait(&backlog.work, &backlog.lock);
        entry *const e = backlog.first;
        backlog.first = e->next;
        if (backlog.first)
            pthread_cond_signal(&backlog.work);
        else
            backlog.end = &backlog.first;
        if (e->state != ABANDONED)
            serve(queue, &self, e);
    }
    return NULL;
}

/* ---- The core's side ------------------------------------------------------------------------- */

static jt_device_job *begin_job(const uint8_t *text, size_t len)
{
    jt_device_job *const job = malloc(sizeof *job + request_limit() * sizeof(entry));
    if (!job)
        return NULL;
    job->source = (jt_cl_source){text, jt_cl_is_pinned(text, len)};
    job->unanswered = 0;
    jt_cl_cond_init(&job->has_result);
    for (entry *e = job->entries; e < job->entries + request_limit(); e++) {
        e->job = job;
        e->state = UNUSED;
    }
    return job;
}

static entry *find_entry(jt_device_job *job, entry_state wanted)
{
    for (entry *e = job->entries; e < job->entries + request_limit(); e++) {
        if (e->state == wanted)
            return e;
    }
    return NULL;
}

static void send_request(jt_device_job *job, const jt_request *request)
{
    pthread_mutex_lock(&backlog.lock);
    entry *const e = find_entry(job, UNUSED);
    jt_assert(e && request->begin < request->end);
    e->request = *request;
    if (request->end - request->begin > range_limit() || request->end > JT_OFFSET_LIMIT) {
        report(e, JT_RESULT_DECLINED);
    } else {
        e->state = IN_BACKLOG;
        job->unanswered++;
        e->next = NULL;
        *backlog.end = e;
        backlog.end = &e->next;
        pthread_cond_signal(&backlog.work);
    }
    pthread_mutex_unlock(&backlog.lock);
}

/* Gives up one request that is out, if any is. */
static jt_request *abandon_request(jt_device_job *job)
{
    entry *const waiting = find_entry(job, IN_BACKLOG);
    entry *const e = waiting ? waiting : find_entry(job, ON_QUEUE);
    if (!e)
        return NULL;
    e->state = ABANDONED;
    jt_cl_await_copies();
    job->lost = (jt_request){.tag = e->request.tag, .result = JT_RESULT_LOST};
    return &job->lost;
}

/* Time in the backlog does not count: if the queues ahead are stuck, their own jobs will tell. */
static jt_request *next_result(jt_device_job *job, bool wait)
{
    pthread_mutex_lock(&backlog.lock);
    entry *e;
    for (uint32_t left_ms = jt_cl_deadline_ms();
         !(e = find_entry(job, HAS_RESULT)) && wait && !jt_cl_has_hung();) {
        uint32_t uncounted = UINT32_MAX;
        jt_cl_wait(&job->has_result, &backlog.lock, SLICE_MS,
                   find_entry(job, ON_QUEUE) ? &left_ms : &uncounted);
    }
    jt_request *request = NULL;
    if (e) {
        request = &e->request;
        const jt_request_result result = request->result;
        e->state = result == JT_RESULT_OUTLINED || result == JT_RESULT_INDEXED ? WITH_CORE : UNUSED;
    } else if (jt_cl_has_hung()) {
        request = abandon_request(job);
    }
    pthread_mutex_unlock(&backlog.lock);
    return request;
}

static void resume_request(jt_request *request)
{
    entry *const e = (entry *)request;
    pthread_mutex_lock(&backlog.lock);
    e->state = request->result == JT_RESULT_INDEXED ? UNUSED : ON_QUEUE;
    e->queue->is_resumed = true;
    pthread_cond_signal(&e->queue->resumed);
    pthread_mutex_unlock(&backlog.lock);
}

static void end_job(jt_device_job *job)
{
    pthread_mutex_lock(&backlog.lock);
    if (find_entry(job, ABANDONED)) {
        jt_cl_keep_for_ever(job);
    } else {
        pthread_cond_destroy(&job->has_result);
        free(job);
    }
    pthread_mutex_unlock(&backlog.lock);
}

const struct jt_plugin_requests jt_cl_requests = {
    .range_limit = range_limit,
    .request_limit = request_limit,
    .queue_count = queue_count,
    .ask_for_quick_wakes = jt_cl_ask_for_quick_wakes,
    .begin = begin_job,
    .send = send_request,
    .next = next_result,
    .resume = resume_request,
    .end = end_job,
    .pin_region = jt_cl_pin_region,
    .unpin_region = jt_cl_unpin_region,
};
