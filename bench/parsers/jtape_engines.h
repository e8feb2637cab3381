/* What the benchmarks need of jtape's engines, and the public API does not offer. */
#ifndef BENCH_PARSERS_JTAPE_ENGINES_H
#define BENCH_PARSERS_JTAPE_ENGINES_H

#include <jtape.h>

/* The document keeps its memory, and nothing that it has learned. */
void forget_shapes(jt_doc *doc);

/* While held, every parse of the process goes to the two-pass engine. */
void hold_to_two_pass(bool held);

#endif
