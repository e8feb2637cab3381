#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "programs/jtape/console.h"

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
#include <malloc.h>

enum { WORTH_IT = 128 << 10, HUGE_PAGE = 2 << 20, PREPARED = 8 * HUGE_PAGE };

void jt_cli_prepare_pages(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || file.st_size < WORTH_IT || file.st_size > PREPARED)
        return;

    /* The block must come from the heap, and stay there when it is freed. */
    mallopt(M_MMAP_THRESHOLD, 2 * PREPARED - 1);
    mallopt(M_TRIM_THRESHOLD, 2 * PREPARED);
    char *const block = malloc(PREPARED);
    if (!block)
        return;
    const size_t misaligned = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    (void)madvise(block + misaligned, PREPARED - HUGE_PAGE, MADV_HUGEPAGE);

    /* What lies before the first huge page stays taken, and so is never touched. */
    static void *volatile kept;
    kept = realloc(block, misaligned);
    (void)kept;
}
#else
void jt_cli_prepare_pages(const char *path)
{
    (void)path;
}
#endif
