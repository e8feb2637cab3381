/* Passes over every slot of a finished tape, block by block: no walk of the tree, and no stack. */
#ifndef JT_TAPE_SWEEP_H
#define JT_TAPE_SWEEP_H

#include "tape/builder.h"

/* Gets some slots that lie side by side. False ends the sweep. */
typedef bool jt_sweep_fn(void *context, const uint64_t *first, const uint64_t *end);

/* Over one builder's slots, in no set order. False if `visit` was.
 * A builder without lanes has only its root. */
bool jt_sweep(const jt_builder *b, jt_sweep_fn *visit, void *context);

/* Makes slots that were written elsewhere part of the builder's sweep. Sets block->previous. */
bool jt_sweep_adopt(jt_builder *b, jt_block *block);

/* Of one builder's tape and records. */
size_t jt_sweep_bytes_used(const jt_builder *b);

#endif
