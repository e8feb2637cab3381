/* What the three shims' targets share. Each is linked with its own host's ways. */
#ifndef FUZZ_TARGETS_SHIM_TARGET_H
#define FUZZ_TARGETS_SHIM_TARGET_H

#include "fuzz.h"
#include "shim/observe.h"

/* The way that the knobs draw, and two that follow from the text, so that plain seeds meet all. */
static inline void fuzz_shim(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    text input = {0};
    text_append(&input, c.text, c.len);
    rng r = {c.len};
    for (size_t i = 0; i < c.len; i++)
        r.state = r.state * 31 + (unsigned char)c.text[i];
    for (int round = 0; round < 3; round++) {
        const unsigned way = round ? (unsigned)rng_below(&r, way_count) : fuzz_draw(&c, way_count);
        fuzz_expect_same(&c, "shim and host", difference(way, input.bytes, input.len));
    }
    text_free(&input);
    fuzz_case_free(&c);
}

#endif
