/* One run of a SIMD kernel, over a whole text or over one thread's segment of it. */
#ifndef JT_ENGINE_STAGE2_PASS_H
#define JT_ENGINE_STAGE2_PASS_H

#include "engine/stage1/window.h"
#include "tape/checkpoint.h"

/* Stage 2 reads up to this far past a window. */
#define JT_READ_AHEAD 64

/* Stage 1 already done, up to the pass's `end`, after which JT_READ_AHEAD bytes are readable. */
typedef struct jt_indexed {
    const uint16_t *next; /* NULL if there is none; afterwards, the first position not taken */
    const uint16_t *last;
    size_t start; /* the position of the text's first byte */
} jt_indexed;

typedef struct jt_pass {
    jt_builder *builder;
    const uint8_t *text;
    size_t end;
    uint32_t flags;
    jt_index_source *source; /* NULL for the kernel's own stage 1 */
    jt_indexed indexed;      /* only with JT_ONE_VALUE */

    /*
     * Where to begin, outside any string; then, where the pass stopped. A pass succeeds only at the
     * end of the root. If it does not, `place` is at or before whatever it could not take.
     */
    jt_checkpoint place;

    /*
     * If set, this is called at each token in lane 0 after a value, with `place` on it. To go on,
     * it moves `place` past a closing bracket, or into a lane that it opens, and returns true.
     */
    bool (*at_edge)(struct jt_pass *pass);
    void *context;

    bool unclosed_string; /* the pass failed because the text ends in a string */
} jt_pass;

#endif
