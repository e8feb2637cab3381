#include "mappings.h"

#include <string.h>
#include <unistd.h>

#include "support/must.h"

size_t mapped_bytes_with_flag(const char *flag)
{
    FILE *const maps = fopen("/proc/self/smaps", "r");
    MUST(maps);
    size_t total = 0, size = 0;
    for (char line[512]; fgets(line, sizeof line, maps);) {
        if (strncmp(line, "Size:", 5) == 0)
            size = strtoul(line + 5, NULL, 10) << 10;
        else if (strncmp(line, "VmFlags:", 8) == 0 && strstr(line, flag))
            total += size;
    }
    fclose(maps);
    return total;
}

bool large_blocks_are_mapped(void)
{
#ifdef __SANITIZE_ADDRESS__
    return false;
#else
    return access("/sys/kernel/mm/transparent_hugepage", F_OK) == 0;
#endif
}
