/* What the kernel says of this process's memory. */
#ifndef TESTS_PARALLEL_MAPPINGS_H
#define TESTS_PARALLEL_MAPPINGS_H

#include <stdbool.h>
#include <stddef.h>

/* By its name under VmFlags: "hg" where huge pages were asked for, and "nh" where refused. */
size_t mapped_bytes_with_flag(const char *flag);

/* False under LeakSanitizer, or on a kernel that has no transparent huge pages. */
bool large_blocks_are_mapped(void);

#endif
