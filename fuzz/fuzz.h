/*
 * What fuzz targets share. A target is one file in fuzz/targets that defines
 * LLVMFuzzerTestOneInput, and aborts when it finds a fault. It may use all of tests/support.
 *
 * An input is a text, which may follow a header of '#', eight hex digits and a space. The digits
 * are its knobs, from which a target draws its options. No header means all zeros.
 */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "jtape.h"
#include "support/generate.h"
#include "support/must.h"

#ifdef __cplusplus
extern "C" {
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct fuzz_case {
    char *text; /* in a block of exactly `len` bytes, so that a stray read is caught */
    size_t len;
    uint32_t knobs;
} fuzz_case;

fuzz_case fuzz_case_read(const uint8_t *data, size_t size);
void fuzz_case_free(fuzz_case *c);

/* Takes a number below `bound` off the knobs. They are all spent after 32 bits. */
uint32_t fuzz_draw(fuzz_case *c, uint32_t bound);

/* Parsing flags, and sometimes a low max_depth; the GPU is off. Takes the low 12 bits. */
jt_options fuzz_draw_options(fuzz_case *c);

/* The number of SIMD kernels. jt_kernel_name lists the scalar one after them. */
uint32_t fuzz_simd_kernels(void);

/* Aborts unless `difference` is NULL, as the functions of support/compare.h return it. */
void fuzz_expect_same(const fuzz_case *c, const char *subject, const char *difference);

/* Changes the knobs of a whole input, or the JSON in it. */
void fuzz_mutate(rng *r, text *input);

#ifdef __cplusplus
}
#endif

#endif
