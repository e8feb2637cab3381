/*
 * Filling a struct straight from a text, without a tape. This route only ever says yes: whatever it
 * is not sure of, a fault included, it declines. The decoder then takes its stores back, and has a
 * parse and jt_decode_with do the work.
 */
#ifndef JT_STRUCT_DIRECT_H
#define JT_STRUCT_DIRECT_H

#include "base/hash.h"
#include "document/doc.h"
#include "struct/memory.h"
#include "struct/plan.h"

typedef struct jt_direct_job {
    /*
     * Gives its text, options and arena; with a tape started if the plan has values. Its text is
     * then changed to a copy in the arena, into which the struct's strings and values point.
     */
    jt_doc *doc;
    const jt_plan *plan;
    jt_hash_seed seed; /* for the keys of maps */
    char *out;
    const jt_journal *journal; /* NULL at first; then what was overwritten in `out` */
} jt_direct_job;

typedef bool jt_direct_fn(jt_direct_job *job);

#define JT_DECLARE_DIRECT(name) jt_direct_fn jt_direct_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_DIRECT)

#endif
