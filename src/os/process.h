/* What the GPU path asks of the process and the system. Without JT_HAS_GPU, it asks nothing. */
#ifndef JT_OS_PROCESS_H
#define JT_OS_PROCESS_H

#include "os/platform.h"

#if JT_HAS_GPU

#include <pthread.h>
#include <stdlib.h>

typedef pthread_once_t jt_once;
#define JT_ONCE_INIT PTHREAD_ONCE_INIT

/* The first call runs the function, and all others wait until it has returned. */
static inline void jt_run_once(jt_once *once, void (*run)(void))
{
    pthread_once(once, run);
}

/* From now on, each child of a fork begins by running this. */
static inline void jt_watch_forks(void (*in_child)(void))
{
    pthread_atfork(NULL, NULL, in_child);
}

/* As getenv, but NULL in a setuid program: whoever runs one is to choose nothing. */
static inline const char *jt_trusted_getenv(const char *name)
{
    return secure_getenv(name);
}

/* Starts a thread that nobody joins. From then on, dlclose leaves this library loaded. */
bool jt_run_in_background(void *(*run)(void *unused));

#else

typedef bool jt_once;
#define JT_ONCE_INIT false
#define jt_run_once(once, run) ((void)(once), (void)(run))
#define jt_watch_forks(in_child) ((void)(in_child))
#define jt_run_in_background(run) ((void)(run), false)

#endif

/* ---- library.c: finding a shared library's file, and loading it ------------------------------ */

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

/* ---- cache.c: small text files in the folder jtape of $XDG_CACHE_HOME or ~/.cache ------------ */

/* Returns how many bytes it has read, at most `size`; 0 after any failure. It never waits. */
size_t jt_cache_read(const char *name, char *bytes, size_t size);

/* Returns 0 or an errno. A reader sees the old file or the new one, never a part. */
int jt_cache_replace(const char *name, jt_str content);

#endif
