#include "errands.h"

#include <stdlib.h>

#include "base/assert.h"
#include "fleet.h"
#include "process.h"
#include "tape.h"

/* Whose move it is. All of this is under the fleet's lock. */
typedef enum turn {
    UNUSED,
    QUEUES_TURN,
    HAS_NEWS, /* that the core has yet to fetch */
    CORES_TURN
} turn;

typedef struct errand {
    jt_errand shared; /* first, so that `place` finds the rest */
    jt_tape_job *job;
    turn turn;
    pthread_cond_t placed;
    struct errand *next; /* in the line */
} errand;

struct jt_tape_job {
    jt_cl_source source;
    pthread_cond_t news;
    size_t unanswered; /* errands that have had no news at all yet */
    errand errands[];
};

static errand *line, **line_end = &line;

static size_t range_limit(void)
{
    return jt_cl_fleet.shape.chunk_bytes;
}

/* With more than there are queues, a queue that comes free need not wait for the core. */
static size_t errand_limit(void)
{
    return jt_cl_fleet.shape.queues + 2;
}

/* ---- The queues' side ------------------------------------------------------------------------ */

/* Waking the core costs as much as a launch, so a written tape waits for news that is to come. */
static void tell(errand *e, jt_errand_news news)
{
    e->shared.news = news;
    e->turn = HAS_NEWS;
    if (news != JT_ERRAND_WRITTEN || e->job->unanswered == 0)
        pthread_cond_signal(&e->job->news);
}

/* A queue is out of the driver while it waits for the core, whose thread may be in exit(). */
static jt_errand_news take_step(jt_cl_queue *queue, errand *e)
{
    pthread_mutex_unlock(&jt_cl_fleet.lock);
    jt_errand_news news = JT_ERRAND_LOST;
    if (!jt_cl_failure() && jt_cl_enter_driver()) {
        if (!e->shared.tape)
            news = jt_cl_queue_outline(queue, &e->job->source, &e->shared);
        else if (jt_cl_queue_deliver(queue, &e->shared))
            news = JT_ERRAND_WRITTEN;
        jt_cl_leave_driver();
    }
    pthread_mutex_lock(&jt_cl_fleet.lock);
    return news;
}

bool jt_cl_errands_serve(jt_cl_queue *queue)
{
    errand *const e = line;
    if (!e)
        return false;
    line = e->next;
    if (line)
        pthread_cond_signal(&jt_cl_fleet.work);
    else
        line_end = &line;

    jt_errand_news news = take_step(queue, e);
    e->job->unanswered--;
    if (news == JT_ERRAND_OUTLINED) {
        tell(e, news);
        while (e->turn != QUEUES_TURN)
            pthread_cond_wait(&e->placed, &jt_cl_fleet.lock);
        news = e->shared.tape ? take_step(queue, e) : JT_ERRAND_DECLINED;
    }
    tell(e, news); /* after which the job may end as soon as the lock is free */
    return true;
}

/* ---- The core's side ------------------------------------------------------------------------- */

static jt_tape_job *begin_job(const uint8_t *text, size_t len, bool pin_text)
{
    jt_tape_job *const job = malloc(sizeof *job + errand_limit() * sizeof(errand));
    if (!job)
        return NULL;
    const bool pinned = jt_cl_is_pinned(text, len);
    job->source =
        (jt_cl_source){text, pinned, pinned ? NULL : jt_cl_hold_text(text, len, pin_text)};
    job->unanswered = 0;
    job->news = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    for (errand *e = job->errands; e < job->errands + errand_limit(); e++) {
        e->job = job;
        e->turn = UNUSED;
        e->placed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    }
    return job;
}

static errand *find_errand(jt_tape_job *job, turn wanted)
{
    for (errand *e = job->errands; e < job->errands + errand_limit(); e++) {
        if (e->turn == wanted)
            return e;
    }
    return NULL;
}

static void send_range(jt_tape_job *job, size_t begin, size_t end, bool cut_before, bool cut_after,
                       void *tag)
{
    pthread_mutex_lock(&jt_cl_fleet.lock);
    errand *const e = find_errand(job, UNUSED);
    jt_assert(e && begin < end);
    e->shared = (jt_errand){
        .begin = begin, .end = end, .cut_before = cut_before, .cut_after = cut_after, .tag = tag};
    if (end - begin > range_limit() || end > JT_OFFSET_LIMIT) {
        tell(e, JT_ERRAND_DECLINED);
    } else {
        e->turn = QUEUES_TURN;
        job->unanswered++;
        e->next = NULL;
        *line_end = e;
        line_end = &e->next;
        pthread_cond_signal(&jt_cl_fleet.work);
    }
    pthread_mutex_unlock(&jt_cl_fleet.lock);
}

static jt_errand *next_news(jt_tape_job *job, bool wait)
{
    pthread_mutex_lock(&jt_cl_fleet.lock);
    errand *e;
    while (!(e = find_errand(job, HAS_NEWS)) && wait)
        pthread_cond_wait(&job->news, &jt_cl_fleet.lock);
    if (e)
        e->turn = e->shared.news == JT_ERRAND_OUTLINED ? CORES_TURN : UNUSED;
    pthread_mutex_unlock(&jt_cl_fleet.lock);
    return e ? &e->shared : NULL;
}

static void place_tape(jt_errand *shared)
{
    errand *const e = (errand *)shared;
    pthread_mutex_lock(&jt_cl_fleet.lock);
    e->turn = QUEUES_TURN;
    pthread_cond_signal(&e->placed);
    pthread_mutex_unlock(&jt_cl_fleet.lock);
}

static void end_job(jt_tape_job *job)
{
    jt_cl_let_go(job->source.hold);
    for (errand *e = job->errands; e < job->errands + errand_limit(); e++)
        pthread_cond_destroy(&e->placed);
    pthread_cond_destroy(&job->news);
    free(job);
}

extern const struct jt_plugin_tape jt_cl_tape;
const struct jt_plugin_tape jt_cl_tape = {
    .range_limit = range_limit,
    .errand_limit = errand_limit,
    .begin = begin_job,
    .send = send_range,
    .next = next_news,
    .place = place_tape,
    .end = end_job,
    .hold = jt_cl_hold,
    .let_go = jt_cl_let_go,
};
