#include "os/spare.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "os/thread.h"

#if JT_HAS_THREADS && JT_HAS_PTHREADS

/* A block that is kept must still count as freed, or a use after free would go unseen. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#endif

static pthread_key_t spare_key;
static atomic_bool has_spare_key;

/* What frees a block is libc's own `free`, which stays if this library is unloaded first. */
__attribute__((constructor)) static void make_spare_key(void)
{
    has_spare_key = pthread_key_create(&spare_key, free) == 0;
}

/* A process has few keys, so a plugin that is loaded again and again must give its one back. */
__attribute__((destructor)) static void drop_spare_key(void)
{
    if (!atomic_exchange(&has_spare_key, false))
        return;
    free(pthread_getspecific(spare_key));
    (void)pthread_key_delete(spare_key);
}

void *jt_spare_allocate(size_t size)
{
    void *const block = has_spare_key ? pthread_getspecific(spare_key) : NULL;
    if (jt_unlikely(!block))
        return malloc(size);
    (void)pthread_setspecific(spare_key, NULL);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void jt_spare_release(void *block, size_t size)
{
    if (has_spare_key && !pthread_getspecific(spare_key) &&
        pthread_setspecific(spare_key, block) == 0)
        ASAN_POISON_MEMORY_REGION(block, size);
    else
        free(block);
}

#else

void *jt_spare_allocate(size_t size)
{
    return malloc(size);
}

void jt_spare_release(void *block, size_t size)
{
    (void)size;
    free(block);
}

#endif
