/* These first: their parameters named `text` would shadow the tests' type. */
#include "os/thread.h"
#include "parse/threads.h"

#include "schedule.h"

enum { ONE_IN_REAL = 64 };

void __tsan_init(void) __attribute__((weak));
__typeof__(jt_run_tasks) __real_jt_run_tasks, __wrap_jt_run_tasks;
__typeof__(jt_ranges_produce_next) __real_jt_ranges_produce_next, __wrap_jt_ranges_produce_next;

static rng turns;
static bool real_threads;

void fuzz_draw_schedule(const fuzz_case *c)
{
    uint64_t seed = c->knobs;
    for (size_t i = 0; i < c->len; i++)
        seed = seed * 31 + (uint8_t)c->text[i];
    turns = (rng){seed};
    real_threads = __tsan_init || rng_one_in(&turns, ONE_IN_REAL);
}

void __wrap_jt_run_tasks(size_t threads, size_t tasks, jt_task_fn *run, void *context)
{
    __real_jt_run_tasks(real_threads ? threads : 1, tasks, run, context);
}

bool __wrap_jt_ranges_produce_next(jt_ranges *p, size_t thread)
{
    return __real_jt_ranges_produce_next(p, real_threads ? thread : rng_below(&turns, p->threads));
}
