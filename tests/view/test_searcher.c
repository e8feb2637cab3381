/* Typing never waits for a search. An allocator that blocks holds the search up for as long as
 * wanted. */
#include <criterion/criterion.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "programs/view/viewer.h"

static atomic_bool hold_next;
static sem_t held, released;

static void *allocate(void *context, size_t size)
{
    (void)context;
    if (atomic_exchange(&hold_next, false)) {
        sem_post(&held);
        sem_wait(&released);
    }
    return malloc(size);
}

static void release(void *context, void *ptr, size_t size)
{
    (void)context;
    (void)size;
    free(ptr);
}

static void ask(jt_view_searcher *searcher, const char *text)
{
    jt_view_query query = {.len = strlen(text)};
    memcpy(query.text, text, query.len);
    jt_view_searcher_ask(searcher, &query);
}

static void expect_answer_once_released(jt_view_searcher *searcher, size_t count)
{
    jt_view_answer answer;
    cr_assert_not(jt_view_searcher_take(searcher, &answer));
    sem_post(&released);
    while (!jt_view_searcher_take(searcher, &answer))
        poll(&(struct pollfd){.fd = jt_view_searcher_fd(searcher), .events = POLLIN}, 1, -1);
    cr_assert_eq(jt_matches_count(answer.matches), count);
    jt_matches_free(answer.matches);
}

Test(searcher, asking_does_not_wait_and_only_the_last_question_is_answered, .timeout = 60)
{
    static const jt_allocator allocator = {.allocate = allocate, .release = release};
    jt_options opt = {.flags = JT_KEEP_SPANS};
    jt_doc *const doc = jt_parse("[1,12,123]", 10, &opt, NULL);
    opt.allocator = &allocator;
    sem_init(&held, 0, 0);
    sem_init(&released, 0, 0);

    hold_next = true; /* while it prepares */
    jt_view_searcher *const searcher = jt_view_searcher_start(doc, &opt);
    sem_wait(&held);
    ask(searcher, "1");
    ask(searcher, "12");
    expect_answer_once_released(searcher, 2);

    hold_next = true; /* and in the middle of a query */
    ask(searcher, "1");
    sem_wait(&held);
    ask(searcher, "123");
    expect_answer_once_released(searcher, 1);

    cr_assert(jt_view_searcher_stop(searcher));
    jt_doc_free(doc);
}
