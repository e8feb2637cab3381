/*
 * The library that a shim stands in for: its original functions, whether the shim may do their
 * work, and the count of calls that went each way.
 */
#ifndef JT_SHIM_HOST_H
#define JT_SHIM_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* Marks an override. Nothing else leaves the shared object. */
#define JT_SHIM_EXPORT __attribute__((visibility("default")))

typedef struct jt_shim_symbol {
    const char *name;
    void *pointer; /* the function pointer that takes its address */
} jt_shim_symbol;

/*
 * A shim names no symbol of its host to the linker: one that an older host lacks, or has under
 * another symbol version, would keep the program from starting. It calls through a struct of
 * pointers instead. These make a member of that struct, and its entry in `calls`.
 */
#define JT_SHIM_POINTER(function) __typeof__(function) *(function);
#define JT_SHIM_SYMBOL(table, function) {#function, &(table).function},

typedef struct jt_shim_host {
    const char *soname;
    const char *version_function; /* takes nothing, and returns a string */
    /* The versions whose parser has been compared with the shim, line by line. Ends in NULL. */
    const char *const *versions;
    const jt_shim_symbol *originals; /* what it overrides; ends in a NULL name */
    const jt_shim_symbol *calls;     /* what its fast path calls; likewise */
    uint32_t parse_flags;            /* what its builder needs of the tape */
} jt_shim_host;

/* Each shim defines this. */
extern const jt_shim_host jt_shim_this_host;

/*
 * The host's version if the shim vouches for it, or NULL. The first call finds the originals, so
 * every override begins here: another library's constructor may parse before ours would have run.
 */
const char *jt_shim_vouched_version(void);

typedef struct jt_shim_counts {
    uint64_t fast;
    uint64_t passed_on;
} jt_shim_counts;

/* Every call of an override ends in one of these. */
void jt_shim_count_fast(void);
void jt_shim_count_passed_on(void);

/* The counts so far. Threads would fight over them, so they run only under JTAPE_STATS=1 or from
 * the first call of this. */
jt_shim_counts jt_shim_read_counts(void);

#endif
