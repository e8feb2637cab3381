/* Finding a shared library's file, and loading it. Only with JT_HAS_GPU. */
#ifndef JT_OS_LIBRARY_H
#define JT_OS_LIBRARY_H

#include "os/platform.h"

enum { JT_LIBRARY_PATH_BYTES = 4096 };

typedef struct jt_library {
    const char *file; /* the name to look for */
    char path[JT_LIBRARY_PATH_BYTES];
    void *handle;
} jt_library;

/*
 * Each of these says whether the file is there, and if so leaves its absolute name in `path`.
 * An empty or relative folder would mean the working directory, so it is passed over.
 */
bool jt_library_find_in(jt_library *library, const char *folder);
bool jt_library_find_in_list(jt_library *library, const char *folders_between_colons);

/*
 * In subfolders of the one that holds this code. A program may lie in a place such as /tmp, so a
 * file that a stranger could have put there does not count. In a setuid program none does.
 */
bool jt_library_find_beside_self(jt_library *library, const char *const *subfolders, size_t count);

/* Loads `path`. NULL, or the system's words for why not, which are to be copied at once. */
const char *jt_library_open(jt_library *library);
void jt_library_close(jt_library *library);

/* NULL, or a function to cast to its true type. */
typedef void jt_library_fn(void);
jt_library_fn *jt_library_function(const jt_library *library, const char *name);

#endif
