/* Choosing a few fields of any document, without regard to who finds them fastest. */
#ifndef BENCH_PARSERS_PICKS_H
#define BENCH_PARSERS_PICKS_H

#include "parser.h"

/* The steps to the leaves in the middle of each quarter of the document's leaves. */
pick *picks_new(corpus_text text);
void picks_free(pick *picks);

#endif
