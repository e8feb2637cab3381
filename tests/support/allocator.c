#include "support/allocator.h"

#include <string.h>

#include "support/must.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

/* Stands before each block, where it is poisoned so that AddressSanitizer still sees underruns. */
typedef struct header {
    const counter *owner;
    size_t size;
} header;

/* Fresh memory is dirtied this far, to expose code that expects zeros. */
enum { DIRTIED_BYTES = 1 << 16 };

static header *open_block(counter *c, void *ptr, size_t size)
{
    header *const h = (header *)ptr - 1;
    ASAN_UNPOISON_MEMORY_REGION(h, sizeof *h);
    MUST(h->owner == c);
    MUST(h->size == size);
    c->blocks--;
    c->bytes -= size;
    return h;
}

static void *reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    counter *const c = context;
    MUST(size > 0);
    c->calls++;
    if (c->calls == c->fail_at || (c->keep_failing && c->fail_at && c->calls > c->fail_at)) {
        c->refusals++;
        return NULL;
    }
    header *const h = realloc(ptr ? open_block(c, ptr, old_size) : NULL, sizeof *h + size);
    MUST(h);
    *h = (header){c, size};
    ASAN_POISON_MEMORY_REGION(h, sizeof *h);
    if (!ptr)
        memset(h + 1, 0xA5, size < DIRTIED_BYTES ? size : DIRTIED_BYTES);
    c->blocks++;
    c->bytes += size;
    c->peak = c->bytes > c->peak ? c->bytes : c->peak;
    return h + 1;
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, 0, size);
}

static void release(void *context, void *ptr, size_t size)
{
    MUST(ptr);
    free(open_block(context, ptr, size));
}

void counter_init(counter *c)
{
    *c = (counter){.allocator = {allocate, reallocate, release, c}};
}

jt_options counter_options(const counter *c)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.allocator = &c->allocator;
    return opt;
}
