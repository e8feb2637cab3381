#include "programs/view/viewer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/signals.h"

struct jt_view_searcher {
    const jt_doc *doc;
    jt_options options;
    pthread_t thread;
    int wake_pipe[2]; /* a pipe */

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    jt_view_query query;
    uint64_t round; /* counts the questions and withdrawals */
    bool asked, working, answered, stopping;
    jt_view_answer answer;
};

static jt_view_answer answer_query(jt_search *search, const jt_view_query *query)
{
    const double started = jt_cli_now();
    jt_error err;
    jt_matches *const matches =
        jt_search_find(search, query->text, query->len, &query->options, &err);
    return (jt_view_answer){.matches = matches,
                            .failure = matches ? NULL : err.message,
                            .query_len = query->len,
                            .seconds = jt_cli_now() - started,
                            .by_gpu = jt_search_gpu_report(search).path == JT_PATH_GPU};
}

static void *serve(void *argument)
{
    jt_view_searcher *const s = argument;
    jt_error err;
    jt_search *const search = jt_search_new(s->doc, &s->options, &err);
    pthread_mutex_lock(&s->lock);
    while (!s->stopping) {
        s->working = s->asked;
        if (!s->asked) {
            pthread_cond_wait(&s->changed, &s->lock);
            continue;
        }
        const jt_view_query query = s->query;
        const uint64_t round = s->round;
        s->asked = false;
        pthread_mutex_unlock(&s->lock);
        const jt_view_answer answer =
            search ? answer_query(search, &query) : (jt_view_answer){.failure = err.message};
        pthread_mutex_lock(&s->lock);
        if (round != s->round) {
            jt_matches_free(answer.matches);
            continue;
        }
        s->answer = answer;
        s->answered = true;
        /* This fails only if the pipe is full, and then it is readable already. */
        const ssize_t written = write(s->wake_pipe[1], "", 1);
        (void)written;
    }
    pthread_mutex_unlock(&s->lock);
    jt_search_free(search);
    return NULL;
}

static void destroy(jt_view_searcher *s)
{
    close(s->wake_pipe[0]);
    close(s->wake_pipe[1]);
    free(s);
}

jt_view_searcher *jt_view_searcher_start(const jt_doc *doc, const jt_options *options)
{
    jt_view_searcher *const s = malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (jt_view_searcher){.doc = doc,
                            .options = *options,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER,
                            .working = true};
    if (pipe2(s->wake_pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        free(s);
        return NULL;
    }
    /* Signals must wake the thread that reads keys. */
    if (jt_create_masked_thread(&s->thread, NULL, serve, s) == 0)
        return s;
    destroy(s);
    errno = EAGAIN;
    return NULL;
}

void jt_view_searcher_ask(jt_view_searcher *s, const jt_view_query *query)
{
    pthread_mutex_lock(&s->lock);
    if (s->answered)
        jt_matches_free(s->answer.matches);
    s->answered = false;
    s->round++;
    s->asked = query != NULL;
    if (query)
        s->query = *query;
    pthread_cond_signal(&s->changed);
    pthread_mutex_unlock(&s->lock);
}

int jt_view_searcher_fd(const jt_view_searcher *s)
{
    return s->wake_pipe[0];
}

bool jt_view_searcher_take(jt_view_searcher *s, jt_view_answer *answer)
{
    char bytes[64];
    while (read(s->wake_pipe[0], bytes, sizeof bytes) > 0)
        continue;
    pthread_mutex_lock(&s->lock);
    const bool answered = s->answered;
    if (answered)
        *answer = s->answer;
    s->answered = false;
    pthread_mutex_unlock(&s->lock);
    return answered;
}

bool jt_view_searcher_stop(jt_view_searcher *s)
{
    jt_view_searcher_ask(s, NULL);
    pthread_mutex_lock(&s->lock);
    const bool working = s->working;
    s->stopping = true;
    pthread_cond_signal(&s->changed);
    pthread_mutex_unlock(&s->lock);
    if (working)
        return false;
    pthread_join(s->thread, NULL);
    destroy(s);
    return true;
}
