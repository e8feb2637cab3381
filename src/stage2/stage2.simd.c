/*
 * Stage 2: from the index to the tape. It trusts the index, and checks the grammar.
 * Read reader.h, cursor.h, containers.h and grammar.h in that order.
 */
#include "stage2/containers.h"

#define GRAMMAR parse_plain
#define SPANS false
#include "stage2/grammar.h"

#define GRAMMAR parse_with_spans
#define SPANS true
#include "stage2/grammar.h"

bool JT_SIMD_NAME(jt_stage2)(jt_pass *pass);

bool JT_SIMD_NAME(jt_stage2)(jt_pass *pass)
{
    return pass->builder->slot_words == 1 ? parse_plain(pass) : parse_with_spans(pass);
}
