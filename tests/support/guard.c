#include "support/guard.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/must.h"

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

guard guard_new(size_t capacity)
{
    const size_t page = page_size(), size = (capacity / page + 1) * page;
    char *const map = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(map != MAP_FAILED);
    return (guard){map + page, size};
}

const char *guard_place(const guard *g, const void *bytes, size_t len, guard_side side)
{
    MUST(len <= g->size);
    char *const copy = side == GUARD_BEFORE ? g->room : g->room + g->size - len;
    MUST(mprotect(g->room, g->size, PROT_READ | PROT_WRITE) == 0);
    if (len > 0)
        memcpy(copy, bytes, len);
    MUST(mprotect(g->room, g->size, PROT_READ) == 0);
    return copy;
}

void guard_free(guard *g)
{
    MUST(munmap(g->room - page_size(), g->size + 2 * page_size()) == 0);
    *g = (guard){0};
}
