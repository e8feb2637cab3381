/* For every host: threads that start, parse and end at once. ThreadSanitizer can watch this. */
#include <pthread.h>
#include <string.h>

#include "observe.h"
#include "support/must.h"

enum { THREADS = 6, ROUNDS = 200 };

static pthread_barrier_t together;
static pthread_key_t late_key;

/* May run after the shim has freed this thread's workspace. */
static void parse_at_thread_exit(void *unused)
{
    (void)unused;
    MUST(parse_first("[1]", 3) == 3);
}

static void compare_own_documents(const void *id)
{
    text json = {0}, seen[2] = {{0}, {0}};
    for (int i = 0; i < ROUNDS; i++) {
        text_clear(&json);
        text_printf(&json, "{\"thread\\t\":\"%p\",\"round\":[", id);
        text_repeat(&json, "true,", i % 50 ? 1 : 5000);
        text_printf(&json, "%d.5]}", i);
        for (side who = SHIM; who <= HOST; who++) {
            text_clear(&seen[who]);
            observe(who, 0, json.bytes, json.len, &seen[who]);
        }
        MUST(strcmp(seen[SHIM].bytes, seen[HOST].bytes) == 0);
    }
    text_free(&json);
    text_free(&seen[SHIM]);
    text_free(&seen[HOST]);
}

static void make_late_key(void)
{
    MUST(pthread_key_create(&late_key, parse_at_thread_exit) == 0);
}

static void *work(void *id)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_barrier_wait(&together);
    compare_own_documents(id);
    /* Errors come apart from the comparisons, since cJSON keeps its last one in a global. */
    pthread_barrier_wait(&together);
    for (int i = 0; i < ROUNDS; i++)
        MUST(parse_first("[1 2]", 5) == 0 && parse_first("[12] 3", 4) == 4);
    pthread_once(&once, make_late_key);
    MUST(pthread_setspecific(late_key, id) == 0);
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    char ids[THREADS];
    new_counts();
    MUST(pthread_barrier_init(&together, NULL, THREADS) == 0);
    for (int i = 0; i < THREADS; i++)
        MUST(pthread_create(&threads[i], NULL, work, &ids[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        MUST(pthread_join(threads[i], NULL) == 0);

    const jt_shim_counts counts = new_counts();
    const uint64_t valid = THREADS * (2 * ROUNDS + 1), invalid = THREADS * ROUNDS;
    MUST(counts.fast == (jt_shim_vouched_version() ? valid : 0));
    MUST(counts.fast + counts.passed_on == valid + invalid);
    return 0;
}
