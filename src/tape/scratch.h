/*
 * What the faster engines have learned, kept beside a builder. None of it is needed: without it the
 * two-pass engine writes the same values.
 */
#ifndef JT_TAPE_SCRATCH_H
#define JT_TAPE_SCRATCH_H

#include "tape/arena.h"

/* All zero at first. */
typedef struct jt_scratch {
    void *shapes; /* room for the shape engine's table, aligned to 8; NULL until it is asked for */
    size_t shapes_size;
    size_t rest;       /* bytes that the two-pass engine takes before another is tried again */
    size_t slow_bytes; /* in a row, that the wide engine has been the slower one on */
    uint8_t strikes;   /* how often a faster engine has given up of late */
    bool knows_shapes; /* `shapes` holds a table */
    bool for_many;     /* it serves text after text, so learning pays even on a short one */
    bool in_arena;     /* it is a thread's, and goes with the tape */
} jt_scratch;

/*
 * Makes `shapes` at least `size` bytes. If it has to grow, its contents are lost. False if the
 * memory is refused or too dear, which leaves it as it was and is no fault.
 */
bool jt_scratch_reserve(jt_scratch *scratch, jt_arena *arena, size_t size);

/* Gives back the memory of a scratch that is not in the arena, and forgets all that it learned. */
void jt_scratch_release(jt_scratch *scratch, jt_pool *pool);

#endif
