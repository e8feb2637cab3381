/*
 * The tasks on a parsed tree, the same for every library. An adapter defines the type `node`,
 * includes this, and defines the three functions declared here.
 */
#include "parser.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Takes a leaf in place, and calls visit_children for a container. */
ALWAYS_INLINE uint64_t visit(node v, digest *check);
static uint64_t visit_children(node v, digest *check);

/* The member or element that a step names. False if there is none. */
static bool follow(node v, const pick *step, node *child);

static uint64_t take_picks(node v, const pick *at, digest *check)
{
    if (!at->child)
        return visit(v, check);
    uint64_t sum = 0;
    for (const pick *step = at->child; step; step = step->next) {
        node child;
        if (follow(v, step, &child))
            sum += take_picks(child, step, check);
    }
    return sum;
}

static void do_task(node root, const task *job)
{
    if (job->kind == TASK_VISIT)
        bench_keep(visit(root, job->check));
    else if (job->kind == TASK_PICK)
        bench_keep(take_picks(root, job->picks, job->check));
}
