/* Copies that several of the plugin's threads share. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "setup.h"
#include "support/verify.h"

static void set_up_copies(void)
{
    set_up();
    cr_assert(jt_device_configure(&(jt_plugin_config){.cpus = 16, .chunk_bytes = 8 * MIB}));
}

TestSuite(copy, .init = set_up_copies, .timeout = 120);

static void *parse_on_the_device(void *context)
{
    const text *const t = context;
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    return jt_parse(t->bytes, t->len, &opt, NULL);
}

/* Ranges of 2 MiB go up in several pieces, and their larger tapes come down in several. */
Test(copy, two_parses_share_the_threads)
{
    text t = plain_text(12 * MIB);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, parse_on_the_device, &t), 0);
    void *docs[2] = {parse_on_the_device(&t)};
    pthread_join(thread, &docs[1]);
    for (size_t i = 0; i < JT_COUNT_OF(docs); i++) {
        cr_assert_eq(jt_doc_gpu_report(docs[i]).tape_bytes, t.len);
        cr_assert_null(verify_document(jt_root(docs[i]), t.bytes, t.len, 0));
        jt_doc_free(docs[i]);
    }
    text_free(&t);
}

enum { LOCKED_BYTES = 4 << 20, READERS_WANTED = 3, PATIENCE_MS = 20000 };

static uint8_t *locked;
static atomic_size_t readers;

/* Holds each thread at its first byte of the text, until several have come. */
static void on_first_read(int signal)
{
    (void)signal;
    readers++;
    for (size_t ms = 0; readers < READERS_WANTED && ms < PATIENCE_MS; ms++)
        usleep(1000);
    mprotect(locked, LOCKED_BYTES, PROT_READ);
}

/* A search's upload is one copy at a time, so all of its readers are in the same one. */
Test(copy, one_copy_is_made_by_several_threads)
{
    const struct jt_plugin_search *const search = start_device()->search;
    search->release(search->upload((const uint8_t *)"0", 1, 64));
    locked = mmap(NULL, LOCKED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(locked, MAP_FAILED);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_first_read}, NULL);
    jt_plugin_text *const uploaded = search->upload(locked, LOCKED_BYTES, 64);
    cr_assert_not_null(uploaded);
    cr_assert_geq(readers, READERS_WANTED);
    search->release(uploaded);
    munmap(locked, LOCKED_BYTES);
}
