/* The ordered pipeline of pipeline.h. One mutex guards all of its state. */
#include "os/pipeline.h"

/* How far a block that was taken has come. */
enum { BLOCK_TAKEN, BLOCK_PREPARED, BLOCK_WORKED };

/* ---- With the lock held, which these give up while a step runs ------------------------------- */

/* Runs an ordered step on each block that is next and has reached `stage`. */
static void run_in_order(jt_pipeline *p, struct jt_ordered_step *step, uint8_t stage,
                         bool (*run)(void *context, size_t number))
{
    while (!step->busy && !p->stopped && step->done < p->taken &&
           p->stages[step->done % p->ring_size] >= stage) {
        if (run) {
            const size_t number = step->done;
            step->busy = true;
            jt_mutex_unlock(&p->lock);
            const bool goes_on = run(p->context, number);
            jt_mutex_lock(&p->lock);
            step->busy = false;
            p->stopped |= !goes_on;
        }
        step->done++;
        jt_cond_broadcast(&p->progress);
        if (step == &p->drain && p->taken < p->queued)
            jt_cond_signal(&p->work_ready);
    }
}

/* False if there is no block to begin. */
static bool run_one_block(jt_pipeline *p, size_t worker)
{
    if (p->stopped || p->taken == p->queued || p->taken == p->drain.done + p->ring_size)
        return false;
    const size_t number = p->taken++;
    uint8_t *const stage = &p->stages[number % p->ring_size];
    *stage = BLOCK_TAKEN;
    if (p->steps->prepare) {
        jt_mutex_unlock(&p->lock);
        p->steps->prepare(p->context, worker, number);
        jt_mutex_lock(&p->lock);
        *stage = BLOCK_PREPARED;
        run_in_order(p, &p->cut, BLOCK_PREPARED, p->steps->cut);
        while (!p->stopped && p->cut.done <= number)
            jt_cond_wait(&p->progress, &p->lock);
        if (p->stopped)
            return true;
    }
    if (p->steps->work) {
        jt_mutex_unlock(&p->lock);
        p->steps->work(p->context, worker, number);
        jt_mutex_lock(&p->lock);
    }
    *stage = BLOCK_WORKED;
    run_in_order(p, &p->drain, BLOCK_WORKED, p->steps->drain);
    return true;
}

/* ---- The threads ----------------------------------------------------------------------------- */

static void *run_pipeline_worker(void *argument)
{
    jt_pipeline *const p = argument;
    jt_mutex_lock(&p->lock);
    const size_t worker = ++p->workers_numbered;
    while (!p->stopped)
        if (!run_one_block(p, worker))
            jt_cond_wait(&p->work_ready, &p->lock);
    jt_mutex_unlock(&p->lock);
    return NULL;
}

static void make_pipeline_locks(jt_pipeline *p)
{
    p->forks = jt_fork_count();
    p->thread_count = 0;
    p->lock = (jt_mutex)JT_MUTEX_INIT;
    p->work_ready = p->progress = (jt_cond)JT_COND_INIT;
}

/* Takes the lock for the caller. After a fork the threads are gone, and one may have held it. */
static void enter_pipeline(jt_pipeline *p)
{
    if (p->forks != jt_fork_count()) {
        make_pipeline_locks(p);
        for (size_t number = p->drain.done; number < p->taken; number++) {
            if (p->stages[number % p->ring_size] != BLOCK_WORKED && p->steps->abandon)
                p->steps->abandon(p->context, number);
            p->stages[number % p->ring_size] = BLOCK_WORKED;
        }
        p->drain.done = p->taken;
    }
    jt_mutex_lock(&p->lock);
}

void jt_pipeline_start(jt_pipeline *p, const jt_pipeline_steps *steps, void *context,
                       size_t threads, size_t ring_size)
{
    *p = (jt_pipeline){.steps = steps, .context = context, .ring_size = ring_size};
    make_pipeline_locks(p);
    while (p->thread_count + 1 < threads &&
           jt_thread_start(&p->threads[p->thread_count], run_pipeline_worker, p))
        p->thread_count++;
}

void jt_pipeline_queue(jt_pipeline *p, size_t count)
{
    enter_pipeline(p);
    p->queued += count;
    jt_mutex_unlock(&p->lock);
    if (count > 1)
        jt_cond_broadcast(&p->work_ready);
    else
        jt_cond_signal(&p->work_ready);
}

bool jt_pipeline_await(jt_pipeline *p, size_t count)
{
    /* The steps may call the user's functions, and a block that was begun must be finished. */
    const int cancel_state = jt_cancel_put_off();
    enter_pipeline(p);
    /* With no other thread, queued output would wait while the caller waits for input. */
    if (p->thread_count == 0 && p->steps->drain)
        count = p->queued;
    while (!p->stopped && p->drain.done < count)
        if (!run_one_block(p, 0))
            jt_cond_wait(&p->progress, &p->lock);
    const bool goes_on = !p->stopped;
    jt_mutex_unlock(&p->lock);
    jt_cancel_restore(cancel_state);
    return goes_on;
}

bool jt_pipeline_await_turn(jt_pipeline *p, size_t number)
{
    jt_mutex_lock(&p->lock);
    while (!p->stopped && p->drain.done < number)
        jt_cond_wait(&p->progress, &p->lock);
    const bool goes_on = !p->stopped;
    jt_mutex_unlock(&p->lock);
    return goes_on;
}

void jt_pipeline_end(jt_pipeline *p)
{
    enter_pipeline(p);
    p->stopped = true;
    jt_cond_broadcast(&p->work_ready);
    jt_cond_broadcast(&p->progress);
    jt_mutex_unlock(&p->lock);
    while (p->thread_count > 0)
        jt_thread_join(&p->threads[--p->thread_count]);
    jt_cond_destroy(&p->progress);
    jt_cond_destroy(&p->work_ready);
    jt_mutex_destroy(&p->lock);
}
