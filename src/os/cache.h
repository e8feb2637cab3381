/* Small text files in the folder jtape of $XDG_CACHE_HOME or ~/.cache. Only with JT_HAS_GPU. */
#ifndef JT_OS_CACHE_H
#define JT_OS_CACHE_H

#include "os/platform.h"

/* Returns how many bytes it has read, at most `size`; 0 after any failure. It never waits. */
size_t jt_cache_read(const char *name, char *bytes, size_t size);

/* Returns 0 or an errno. A reader sees the old file or the new one, never a part. */
int jt_cache_replace(const char *name, jt_str content);

#endif
