#include "support/guard.h"

#include <stdbool.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#elif !defined(__wasi__)
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "support/must.h"

#ifdef _WIN32

static size_t page_size(void)
{
    return 4096;
}

static char *map_untouchable(size_t size)
{
    char *const map = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS);
    MUST(map);
    return map;
}

static void open_room(const guard *g, bool to_write)
{
    DWORD before;
    MUST(VirtualProtect(g->room, g->size, to_write ? PAGE_READWRITE : PAGE_READONLY, &before));
}

static void unmap(char *map, size_t size)
{
    (void)size;
    MUST(VirtualFree(map, 0, MEM_RELEASE));
}

#elif defined(__wasi__) /* whose pages cannot be protected */

#define page_size() 4096
#define map_untouchable(size) (char *)calloc(size, 1)
#define open_room(g, to_write) ((void)0)
#define unmap(map, size) free(map)

#else

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static char *map_untouchable(size_t size)
{
    char *const map = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(map != MAP_FAILED);
    return map;
}

static void open_room(const guard *g, bool to_write)
{
    MUST(mprotect(g->room, g->size, to_write ? PROT_READ | PROT_WRITE : PROT_READ) == 0);
}

static void unmap(char *map, size_t size)
{
    MUST(munmap(map, size) == 0);
}

#endif

guard guard_new(size_t capacity)
{
    const size_t page = page_size(), size = (capacity / page + 1) * page;
    return (guard){map_untouchable(size + 2 * page) + page, size};
}

const char *guard_place(const guard *g, const void *bytes, size_t len, guard_side side)
{
    MUST(len <= g->size);
    char *const copy = side == GUARD_BEFORE ? g->room : g->room + g->size - len;
    open_room(g, true);
    if (len > 0)
        memcpy(copy, bytes, len);
    open_room(g, false);
    return copy;
}

void guard_free(guard *g)
{
    unmap(g->room - page_size(), g->size + 2 * page_size());
    *g = (guard){0};
}
