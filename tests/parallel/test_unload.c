/* What the library keeps between calls, when it is unloaded or the process forks or exits. */
#include <criterion/criterion.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "jtape.h"
#include "mappings.h"
#include "os/heap.h"
#include "support/must.h"
#include "support/run.h"
#include "support/text.h"

enum { THREADS = 8, LOADS = 40 };

/* It counts for AddressSanitizer, whose malloc glibc knows nothing of. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t heap_in_use(void)
{
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                   : mallinfo2().uordblks;
}

static bool (*module_parse)(const char *json, size_t len);

static void *load_module(void)
{
    const char *const path = built_path("tests/parallel-module.so");
    MUST(!dlopen(path, RTLD_NOW | RTLD_NOLOAD)); /* the last dlclose did unload it */
    void *const module = dlopen(path, RTLD_NOW);
    MUST(module);
    module_parse = dlsym(module, "module_parse");
    return module;
}

static pthread_barrier_t barrier;

static void *parse_once_a_load(void *loads)
{
    for (size_t i = 0; i < *(const size_t *)loads; i++) {
        pthread_barrier_wait(&barrier);
        MUST(module_parse("[1]", 3));
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

/* The threads outlive every load but the last, and end while that one is undone. */
static void load_beside_threads(size_t loads)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (size_t i = 0; i < THREADS; i++)
        MUST(pthread_create(&threads[i], NULL, parse_once_a_load, &loads) == 0);
    for (size_t i = 0; i < loads; i++) {
        void *const module = load_module();
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
        dlclose(module);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
}

Test(unload, leaves_no_block_of_any_thread)
{
    load_beside_threads(LOADS);
    const size_t before = heap_in_use();
    load_beside_threads(LOADS);
    for (size_t i = 0; i < LOADS; i++)
        load_beside_threads(1);
    cr_assert_lt(heap_in_use(), before + LOADS * 1000);
}

Test(unload, leaves_no_large_block)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", 1 << 20);
    text_add(&json, "1]");
    const size_t before = mapped_bytes_with_flag("nh");
    void *const module = load_module();
    cr_assert(module_parse(json.bytes, json.len));
    cr_assert(mapped_bytes_with_flag("nh") > before || !large_blocks_are_mapped());
    dlclose(module);
    cr_assert_eq(mapped_bytes_with_flag("nh"), before);
    text_free(&json);
}

static atomic_size_t parses;

static void *parse_for_ever(void *unused)
{
    for (;; parses++) {
        jt_doc *const doc = jt_parse("[1,2]", 5, NULL, NULL);
        MUST(jt_size(jt_root(doc)) == 2);
        jt_doc_free(doc);
    }
    return unused;
}

Test(unload, the_process_may_exit_while_threads_parse)
{
    for (int round = 0; round < 20; round++) {
        const pid_t child = fork();
        if (child == 0) {
            pthread_t thread;
            for (size_t i = 0; i < 3; i++)
                MUST(pthread_create(&thread, NULL, parse_for_ever, NULL) == 0);
            close(STDERR_FILENO); /* LeakSanitizer would warn of the parent's threads */
            while (parses < 1000)
                sched_yield();
            exit(0);
        }
        int status;
        cr_assert(waitpid(child, &status, 0) == child && status == 0);
    }
}

enum { BLOCK = 3000 };

/* Had the block been freed, the call of malloc would get it. */
static void *reuse_own_block(void *unused)
{
    void *const block = malloc(BLOCK);
    jt_spare_release(0, block, BLOCK);
    void *volatile const other = malloc(BLOCK);
    pthread_barrier_wait(&barrier);
    MUST(jt_spare_take(0, BLOCK) == block);
    free(block);
    free(other);
    return unused;
}

Test(spare, each_thread_gets_its_own_block_back)
{
    enum { MANY = 64 };
    pthread_t threads[MANY];
    pthread_barrier_init(&barrier, NULL, MANY);
    for (size_t i = 0; i < MANY; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, reuse_own_block, NULL), 0);
    for (size_t i = 0; i < MANY; i++)
        pthread_join(threads[i], NULL);
}
